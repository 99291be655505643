"""What one run of a candidate has created, as its exchanges show."""

from collections import defaultdict
from dataclasses import dataclass
from enum import Enum, auto
from urllib.parse import urljoin, urlsplit

from antigen_daemon.generation.core.guard.identifiers import (
    Field,
    answered_fields,
    embedded_ids,
    identifies,
    sent_fields,
)
from antigen_daemon.model.exchange import Exchange, header
from antigen_daemon.openapi.operation import Operation
from antigen_daemon.openapi.resources import Resources, items, made_by, noun, parts, plain, shape
from antigen_daemon.openapi.routes import PARAMETER, segments
from antigen_daemon.openapi.spec import Match
from antigen_daemon.project import Project

Steps = tuple[str, ...]

_SEQUENCE_FIELDS = ("number", "iid")


def steps_of(url: str) -> Steps:
    return tuple(segments(urlsplit(url).path))


class Origin(Enum):
    """Of the record that a successful POST returned."""

    CREATED = auto()
    EXISTING = auto()
    UNKNOWN = auto()


@dataclass(frozen=True)
class _Value:
    """A value in the answer to a POST."""

    field: Field
    collection: Steps
    operation: Operation | None  # if it may have made a record that lives at another path
    has_number: bool  # whether the record has a sequence number beside its id

    @property
    def is_identifier(self) -> bool:
        return self.field[0] in _SEQUENCE_FIELDS or identifies(self.field, made_by(self.collection), "")

    def identifies(self, parameter: str) -> bool:
        key, value = self.field
        # /tickets/{ticket} may take either number, and the wrong one addresses another record.
        if self.has_number and value.isdigit() and not plain(parameter).endswith(key):
            return False
        return identifies(self.field, made_by(self.collection), parameter)


class Creations:
    def __init__(self, project: Project, resources: Resources) -> None:
        self._project = project
        self._resources = resources
        self._paths: set[Steps] = set()
        self._last_steps: set[str] = set()
        self._telling: set[Operation] = set()
        self._values: dict[str, list[_Value]] = defaultdict(list)
        self._embedded: set[Field] = set()

    def add(self, url: str) -> None:
        self._paths.add(steps_of(url))
        self._last_steps.update(steps_of(url)[-1:])

    def observe(self, exchange: Exchange) -> None:
        request, response = exchange.request, exchange.response
        if not response or response.status // 100 != 2:
            return
        if request.method == "PUT" and response.status == 201:
            self.add(request.url)
        if request.method in ("PUT", "PATCH"):
            self._observe_update(exchange.request.method, request.url, response.body)
        if request.method != "POST":
            return
        location = header(response.headers, "Location")
        if location and response.status == 201:
            made = steps_of(urljoin(request.url, location))
            # A Location that is the collection itself, or above it, does not make all of that ours.
            if made != steps_of(request.url)[: len(made)]:
                self.add(urljoin(request.url, location))
        match = self._project.match("POST", request.url)
        if match and (
            self.is_existing_record(match.operation, response.status)
            or self._resources.only_searches(match.operation)
        ):
            return
        # What a login shows was there before.
        if match and (response.status == 201 or match.operation not in self._resources.signing_in):
            self._embedded.update(embedded_ids(response.body))
        steps = steps_of(request.url)
        sent = sent_fields(request, made_by(steps))
        fields = answered_fields(response.body, made_by(steps)) or sent
        has_number = any(key in _SEQUENCE_FIELDS and value.isdigit() for key, value in fields)
        for key, value in fields:
            # POST /teams/7/users with a user's id links that user, and makes none.
            linked = match and match.path_parameters and any(k.endswith("id") and v == value for k, v in sent)
            maker = match.operation if match and not linked else None
            self._values[value].append(_Value((key, value), steps, maker, has_number))

    def _observe_update(self, method: str, url: str, body: bytes) -> None:
        """An update may change the field that addresses the record, as a new title does the slug."""
        match, steps = self._project.match(method, url), steps_of(url)
        name = match and PARAMETER.fullmatch("".join(parts(match.operation.path)[-1:]))
        if name and self.includes(url, match):
            fields = answered_fields(body, made_by(steps[:-1]))
            self._paths.update((*steps[:-1], value) for key, value in fields if key == plain(name[1]) != "id")

    def is_existing_record(self, operation: Operation, status: int) -> bool:
        """Where 201 means created, 200 means that it existed already."""
        if status == 201:
            self._telling.add(operation)
        return status == 200 and (operation in self._telling or {"200", "201"} <= operation.responses.keys())

    def includes(self, url: str, match: Match | None) -> bool:
        """Whether the URL names something that was created, or a part of it."""
        steps = steps_of(url)
        names = {value: name for name, value in match.path_parameters.items()} if match else {}
        for end, step in enumerate(steps, 1):
            siblings = (each for each in self._values.get(step, ()) if each.collection == steps[: end - 1])
            if steps[:end] in self._paths or any(each.identifies(names.get(step, "")) for each in siblings):
                return True
        return match is not None and any(
            self._made_elsewhere(item, match) for item in items(match.operation.path)
        )

    def includes_path(self, steps: Steps, parameter: str) -> bool:
        """Like `includes`, for the last step alone, which is the value of the path parameter `parameter`."""
        siblings = (each for each in self._values.get(steps[-1], ()) if each.collection == steps[:-1])
        return steps in self._paths or any(each.identifies(parameter) for each in siblings)

    def has_identifier(self, value: str) -> bool:
        """Whether `value` identifies a created record of any kind."""
        return value in self._last_steps or any(each.is_identifier for each in self._values.get(value, ()))

    def has_reference(self, key: str, value: str) -> bool:
        """Whether `value` identifies a created record of the kind that `key` names, as `account_id` does."""
        created = (each for each in self._values.get(value, ()) if each.is_identifier)
        return any(noun(key).endswith(noun(made_by(each.collection))) for each in created)

    def came_with(self, key: str, value: str) -> bool:
        """Whether the server gave this field to something that was created, as it does an owner's id."""
        field = (plain(key), value)
        return field in self._embedded or any(each.field == field for each in self._values.get(value, ()))

    def _made_elsewhere(self, item: str, match: Match) -> bool:
        """As POST /register makes /users/{id}."""
        creators = [each for each in self._resources.creators(item) if shape(each.path) != shape(item)[:-1]]
        return any(
            each.operation in creators and each.identifies(name)
            for name in PARAMETER.findall(parts(item)[-1])
            for each in self._values.get(match.path_parameters.get(name, ""), ())
        )
