"""The exchanges of a recording, read once for all that planning asks of them."""

import traceback
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from functools import cached_property
from urllib.parse import parse_qsl, urlsplit

from antigen_daemon.body.document import Kind, LimitError, Node, NotJsonError, parse
from antigen_daemon.body.paths import FieldPath
from antigen_daemon.invariants.model import Rule
from antigen_daemon.model.exchange import Exchange, Headers, Recording, Request, Response, header, is_success
from antigen_daemon.openapi.operation import media_type
from antigen_daemon.openapi.routes import segments
from antigen_daemon.plan.reading.consumed_responses import find_consumed_responses
from antigen_daemon.plan.reading.fields import Body
from antigen_daemon.plan.reading.ids import identities
from antigen_daemon.plan.reading.operations import Target, identify, with_known_ids
from antigen_daemon.plan.reading.resources import unwrapped
from antigen_daemon.project import Project


@dataclass(eq=False)
class Call:
    index: int  # of the exchange in its recording
    request: Request
    response: Response
    target: Target
    json: Node | None = None  # the response's, even a bare scalar
    body: Body | None = None  # only of an object or a list
    sent: Node | None = None  # the request's JSON
    unread: str = ""  # why a body that may be JSON was not read
    rules: list[Rule] = field(default_factory=list)
    # The fields of all the successes of this operation in this test.
    known_fields: set[FieldPath] = field(default_factory=set)

    @property
    def operation(self) -> str:
        return self.target.name

    @property
    def method(self) -> str:
        return self.request.method.upper()

    @cached_property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(urlsplit(self.request.url).query))

    @property
    def status(self) -> int:
        return self.response.status

    @property
    def succeeded(self) -> bool:
        return is_success(self.status)

    @property
    def content_type(self) -> str:
        return header(self.response.headers, "content-type") or ""

    @property
    def media_type(self) -> str:
        return media_type(self.content_type)


def read_calls(recording: Recording, project: Project) -> list[Call]:
    """Those that got an answer which the test could see."""
    calls = list(_answered(recording.exchanges, project))
    if not all(call.target.declared for call in calls):
        ids = {each for call in calls for each in _ids(call)}
        for call in calls:
            call.target = with_known_ids(call.target, project, ids)
    rules: dict[str, list[Rule]] = {}
    for rule in project.rules_for(recording.class_name, recording.method):
        rules.setdefault(rule.operation, []).append(rule)
    for call in calls:
        call.rules = rules.get(call.operation, []) if call.succeeded else []
    _share_observations(calls)
    return calls


def own_failure(error: Exception) -> str:
    """Names the place and not the message, which may quote a secret."""
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"a bug in Antigen kept it from being planned ({type(error).__name__} in {place.name})"


def read_json(body: bytes, headers: Headers) -> Node | None:
    """Raises LimitError."""
    try:
        return parse(body, _charset(headers))
    except NotJsonError:
        return None


def _answered(exchanges: tuple[Exchange, ...], project: Project) -> Iterator[Call]:
    consumed = find_consumed_responses(exchanges)
    for index, exchange in enumerate(exchanges):
        if exchange.response is None or index in consumed:
            continue
        call = Call(index, exchange.request, exchange.response, identify(exchange.request, project))
        declared = call.target.declared
        try:
            call.json = read_json(call.response.body, call.response.headers)
            if call.json and call.json.is_container:
                schema = declared.response_schema(call.status, call.content_type) if declared else None
                call.body = Body(call.json, schema)
        except LimitError as error:
            call.unread = str(error)
        except Exception as error:  # noqa: BLE001 - one odd body must not cost the run
            call.json, call.unread = None, own_failure(error)
        with suppress(LimitError):
            call.sent = read_json(call.request.body, call.request.headers)
        yield call


def _ids(call: Call) -> Iterator[str]:
    """What the exchange shows to be an id, whatever it looks like."""
    near = (each for each in call.body.fields.values() if len(each.path) <= 2) if call.body else ()
    objects = [site.node for each in near for site in each.sites if site.node.kind is Kind.OBJECT]
    for node in (*objects, *([unwrapped(call.sent)] if call.sent else ())):
        yield from (str(each.value) for each in identities(node))
    if call.status == 201 and (location := header(call.response.headers, "location")):
        yield from segments(location.partition("?")[0])[-1:]
    # A test asks for /orders/unknown to see that there is no such order.
    address = call.target.address
    if call.status == 404 and len(address) > 1 and address[-2].endswith("s"):
        yield address[-1]


def _share_observations(calls: list[Call]) -> None:
    nulls: set[tuple[str, int, FieldPath]] = set()
    known: dict[str, set[FieldPath]] = {}
    bodies = [(call, call.body) for call in calls if call.body]
    for call, body in bodies:
        nulls.update(
            (call.operation, call.status, p) for p, each in body.fields.items() if Kind.NULL in each.kinds
        )
        if call.succeeded:
            call.known_fields = known.setdefault(call.operation, set())
            call.known_fields.update(body.fields)
    for call, body in bodies:
        for path, each in body.fields.items():
            each.seen_null = (call.operation, call.status, path) in nulls


def _charset(headers: Headers) -> str:
    message = Message()
    message["content-type"] = header(headers, "content-type") or ""
    return message.get_content_charset() or "utf-8"
