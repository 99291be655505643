"""The values in a body that may name a record of a collection."""

from collections.abc import Iterator, Mapping

from antigen_daemon.generation.core.guard.bodies import document_in, parse_request_body
from antigen_daemon.model.exchange import Request
from antigen_daemon.openapi.resources import noun, plain

_IDS = ("id", "uuid", "uid", "guid")
_NAMES = ("key", "slug", "name", "username", "login", "code")
_ENVELOPES = ("data", "result", "item", "payload", "record", "entity")

Field = tuple[str, str]  # a plain key, and its value as text


def is_id(key: str, collection: str) -> bool:
    """An order's `account_id` names something else; its `order_id` names the order."""
    return key in _IDS or (key.endswith("id") and noun(key) == noun(collection))


def identifies(field: Field, collection: str, parameter: str) -> bool:
    """A number under `code` or `name` is no id, though some record may have it as one."""
    key, value = field
    return is_id(key, collection) or key == plain(parameter) or (key in _NAMES and not value.isdigit())


def sent_fields(request: Request, collection: str) -> list[Field]:
    records = [each for each in _listed(parse_request_body(request)) if isinstance(each, dict)]
    return [field for record in records for field in _fields(record, collection)]


def answered_fields(body: bytes, collection: str) -> list[Field]:
    document = document_in(body)
    if document is None and len(words := body.decode(errors="replace").split()) == 1:
        document = words[0]
    wrapped = list(document.values()) if isinstance(document, dict) else []
    if len(wrapped) == 1 and isinstance(wrapped[0], dict):
        document = wrapped[0]
    return [field for record in _listed(document) for field in list_scalar_fields(record, collection)]


def list_scalar_fields(record: object, collection: str) -> list[Field]:
    """A bare value counts as an id."""
    return list(_fields(record if isinstance(record, dict) else {"id": record}, collection))


def embedded_ids(body: bytes) -> Iterator[Field]:
    """Of the records inside the one in an answer: `{"owner": {"id": 1}}` gives an `owner_id`."""
    document = document_in(body)
    outer = document if isinstance(document, dict) else {}
    for record in (outer, *map(outer.get, _ENVELOPES)):
        for key, inner in record.items() if isinstance(record, dict) else ():
            if isinstance(inner, dict):
                yield from ((plain(key + name), str(inner[name])) for name in _IDS if name in inner)


def _listed(document: object) -> list[object]:
    return document if isinstance(document, list) else [document]


def _fields(record: Mapping[str, object], collection: str) -> Iterator[Field]:
    """Only an envelope is opened: any other object inside is another record, such as its owner."""
    found = [(plain(key), str(value)) for key, value in record.items() if type(value) in (str, int)]
    yield from found
    if not any(is_id(key, collection) for key, _ in found):
        for key, value in record.items():
            if isinstance(value, dict) and (key in _ENVELOPES or noun(key).endswith(noun(collection) or " ")):
                yield from _fields(value, collection)
