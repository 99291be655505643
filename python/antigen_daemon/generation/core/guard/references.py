"""The other records that a write refers to, and may change: a transfer does its `from_account`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from urllib.parse import parse_qsl, urlsplit

from antigen_daemon.generation.core.guard.bodies import parse_request_body
from antigen_daemon.generation.core.guard.creations import Steps, steps_of
from antigen_daemon.generation.core.guard.reference_fields import FieldType, classify_field
from antigen_daemon.model.exchange import Request, header
from antigen_daemon.openapi.effects import Effect, EffectClassifier
from antigen_daemon.openapi.operation import Operation
from antigen_daemon.openapi.resources import Resources, items, noun, parts, shape
from antigen_daemon.openapi.schema import Schema
from antigen_daemon.openapi.view import View
from antigen_daemon.specgen import words
from antigen_daemon.specgen.requests.calls import Path, leaves
from antigen_daemon.specgen.requests.relations import creators_referred_to

_MAX_IDENTIFIER_LENGTH = 200


class Evidence(Enum):
    """Why a field may refer to a record of one collection."""

    KIND = auto()  # its name or its description names that kind of record
    IDENTIFIER = auto()  # it holds an identifier, of an unknown kind
    VALUE = auto()  # none, unless the run has seen its value as an identifier in that collection


@dataclass(frozen=True)
class Reference:
    key: str
    value: str
    creator: Operation
    item: str | None  # the path of one such record, if the spec has one
    collection: Steps  # with the values of its path parameters
    evidence: Evidence


@dataclass(frozen=True)
class _SentField:
    key: str
    value: str
    type: FieldType
    description: str


class ReferenceFinder:
    def __init__(self, resources: Resources, effects: EffectClassifier) -> None:
        self._resources = resources
        posts = (each for each in resources.operations if each.method == "POST" and parts(each.path))
        self._creators = [
            each
            for each in posts
            if "{" not in parts(each.path)[-1] and effects.classify(each) is Effect.CREATE
        ]
        self._kinds = {noun(step) for each in resources.operations for step in shape(each.path)} - {""}

    def find_references(self, request: Request, operation: Operation) -> Iterator[Reference]:
        """Only to what a test could have created for itself."""
        resources = self._resources
        sent_steps = steps_of(request.url)[-len(parts(operation.path)) :]

        def build_references(
            field: _SentField, creators: Iterable[Operation], evidence: Evidence
        ) -> Iterator[Reference]:
            for creator in creators:
                # A nested collection is addressable if the request's own path gives its parents.
                parents = shape("".join(items(creator.path)[-1:]))
                if shape(operation.path)[: len(parents)] == parents:
                    collection = (*sent_steps[: len(parents)], *parts(creator.path)[len(parents) :])
                    item = resources.item_in(parts(creator.path))
                    yield Reference(field.key, field.value, creator, item, collection, evidence)

        for field in dict.fromkeys(_list_fields(request, operation)):
            if named := creators_referred_to(field.key, resources) or resources.creators_of(field.key):
                found = list(build_references(field, named, Evidence.KIND))
                yield from sorted(found, key=lambda each: each.item is None)[:1]
            elif field.type is FieldType.LITERAL or self._is_classified_by_name(field.key):
                continue
            elif field.type is FieldType.UNKNOWN:
                yield from build_references(field, self._creators, Evidence.VALUE)
            else:
                described = [
                    each for word in words.words(field.description) for each in resources.creators_of(word)
                ]
                described = [each for each in dict.fromkeys(described) if each in self._creators]
                # "The account that receives the payment" names the field's kind first.
                found = list(build_references(field, described, Evidence.KIND))[:1]
                yield from found or build_references(field, self._creators, Evidence.IDENTIFIER)

    def _is_classified_by_name(self, key: str) -> bool:
        """Whether `key` is the record's own id, or names a kind of record that no operation creates."""
        kinds = words.kinds_referred_to(key) or [key]
        return key.lower().strip("_[]") in words.ID or any(noun(kind) in self._kinds for kind in kinds)


def _list_fields(request: Request, operation: Operation) -> Iterator[_SentField]:
    parameters = {each.name: each for each in operation.parameters}
    for name, text in parse_qsl(urlsplit(request.url).query):
        declared = parameters.get(name)
        view = declared.schema.alternatives()[0] if declared else None
        description = declared.description if declared else ""
        yield _SentField(name, text, classify_field(name, text, view, description), description)
    body = operation.request_body
    content = body and body.content(header(request.headers, "Content-Type"))
    for path, value in leaves(parse_request_body(request)):
        keys = [step for step in path if isinstance(step, str)]
        if keys and type(value) in (str, int) and 0 < len(str(value)) <= _MAX_IDENTIFIER_LENGTH:
            # {"account": {"id": 1}} says what "account_id" does.
            key = ".".join(keys[-2:] if keys[-1].lower() in words.ID else keys[-1:])
            view, description = _find_schema(content.schema if content else None, path)
            name = key + "[]" * isinstance(path[-1], int)
            yield _SentField(
                key, str(value), classify_field(name, str(value), view, description), description
            )


def _find_schema(schema: Schema | None, path: Path) -> tuple[View | None, str]:
    """The view at `path`, and its description or that of the list that holds it."""
    view, description = schema.alternatives()[0] if schema else None, ""
    for step in path:
        if not view:
            break
        # A parsed form is a list, where its schema is an object.
        child = view.member(step) if isinstance(step, str) else view.element(step) or view.schema
        inherited = "" if isinstance(step, str) else description
        view = child.alternatives()[0] if child else None
        description = (view.description if view else "") or inherited
    return view, description
