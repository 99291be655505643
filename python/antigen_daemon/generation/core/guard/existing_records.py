"""Indexes the records that responses have shown, and that the run did not create."""

from collections import defaultdict
from collections.abc import Iterator

from antigen_daemon.generation.core.guard.bodies import document_in
from antigen_daemon.generation.core.guard.creations import Creations, Steps, steps_of
from antigen_daemon.generation.core.guard.identifiers import Field, is_id, list_scalar_fields
from antigen_daemon.openapi.resources import Resources, noun, parts, plain
from antigen_daemon.openapi.spec import Match

# A list may be inside an envelope, as in {"data": {"items": []}}.
_MAX_ENVELOPE_DEPTH = 2
_LIST_KEYS = ("data", "items", "results", "content", "records")


class ExistingRecords:
    def __init__(self, resources: Resources, creations: Creations) -> None:
        self._resources = resources
        self._creations = creations
        self._collections: dict[str, set[Steps]] = defaultdict(set)  # by identifier

    def record_read(self, url: str, match: Match, body: bytes) -> None:
        """`url` is that of a collection, of a search in it, or of one of its records."""
        steps, template = steps_of(url), parts(match.operation.path)
        is_item = "{" in "".join(template[-1:])
        identifiers = list(steps[-1:]) if is_item and document_in(body) else []
        if is_item or self._resources.only_searches(match.operation):
            steps, template = steps[:-1], template[:-1]
        collection = "".join(steps[-1:])
        parameter = plain("".join(parts(self._resources.item_in(template) or "")[-1:]))
        for fields in [] if is_item else list_records(body, collection):
            identifiers += [value for key, value in fields if key == parameter or is_id(key, collection)]
        for identifier in identifiers:
            if not self._creations.includes_path((*steps, identifier), parameter):
                self._collections[identifier].add(steps)

    def contains(self, collection: Steps, identifier: str) -> bool:
        return collection in self._collections.get(identifier, ())


def list_records(body: bytes, collection: str) -> list[list[Field]]:
    """The scalar fields of each element in a list response."""
    elements = _find_elements(document_in(body), collection, _MAX_ENVELOPE_DEPTH)
    return [list_scalar_fields(each, collection) for each in elements]


def _find_elements(document: object, collection: str, depth: int) -> Iterator[object]:
    if isinstance(document, list):
        yield from document
    elif isinstance(document, dict) and depth:
        # Other lists beside the main one, such as `included`, hold records of other kinds.
        main_keys = [key for key in document if key in _LIST_KEYS or noun(key) == noun(collection)]
        for key in main_keys or document:
            yield from _find_elements(document[key], collection, depth - 1)
