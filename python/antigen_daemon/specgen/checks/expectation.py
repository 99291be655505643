"""All that a test demands of one answer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from antigen_daemon.body.document import LimitError
from antigen_daemon.body.paths import FieldPath, Wild, format_path
from antigen_daemon.java.layout import Code
from antigen_daemon.model.exchange import header
from antigen_daemon.openapi.operation import is_json, media_type
from antigen_daemon.openapi.schema import Schema
from antigen_daemon.plan.reading.fields import Body
from antigen_daemon.specgen.checks.echoes import Echo, changes, echoes
from antigen_daemon.specgen.checks.outcomes import emptied, outcomes
from antigen_daemon.specgen.checks.shapes import Shaper
from antigen_daemon.specgen.learning.journal import Answer, Trace
from antigen_daemon.specgen.requests.calls import Call, Ref, Side

_PAGING = {
    "limit",
    "page",
    "size",
    "offset",
    "cursor",
    "per_page",
    "perpage",
    "pagesize",
    "page_size",
    "skip",
}


@dataclass(frozen=True)
class Expectation:
    statuses: Sequence[int] = ()  # none stands for any success
    media_type: str = ""
    labelled: bool = True  # the body is JSON, and says so
    shape: Code | None = None
    echoes: Sequence[Echo] = ()
    outcomes: Sequence[tuple[FieldPath, str]] = ()
    finding: str = ""  # how the answer breaks the spec


@dataclass(frozen=True)
class Setting:
    """What the test has done, and can refer to, by the time of a call."""

    earlier: Sequence[Call]
    creates: bool
    name: str  # for a matcher that has no schema's name
    tidy: bool  # what it adds to a shared list does not stay there

    @property
    def follows_change(self) -> bool:
        return any(not each.reads and each.on_own_data for each in self.earlier[-1:])

    @property
    def follows_delete(self) -> bool:
        return any(each.operation.method == "DELETE" for each in self.earlier[-1:])


def observed(call: Call, traces: Sequence[Trace], setting: Setting, shaper: Shaper) -> Expectation:
    answers = [trace[call] for trace in traces]
    statuses = sorted({answer.status for answer in answers})
    types = {media_type(header(answer.response.headers, "content-type") or "") for answer in answers}
    if len(statuses) != 1 or len(types) != 1 or not all(answer.root for answer in answers):
        return Expectation(statuses)
    kind = types.pop()
    schema = call.operation.response_schema(statuses[0], kind if is_json(kind) else None)
    bodies = _bodies(answers, schema)
    if not bodies:
        return Expectation(statuses, kind)
    name = setting.name if answers[0].succeeded else "error"
    name = "deletion" if answers[0].succeeded and call.operation.method == "DELETE" else name
    shaper = replace(shaper, ignored=frozenset(each for body in bodies for each in body.too_deep))
    # The same mistake gets the same kind of error, and another kind may be loose enough to match anything.
    shaper = replace(shaper, only_seen=not answers[0].succeeded)
    shape = shaper.shape(schema, [body.sites[body.root] for body in bodies], name)
    found = echoes(call, setting.earlier, traces, creates=setting.creates) if answers[0].succeeded else []
    found = [each for each in found if each.within is None or setting.tidy or _stays_in_view(call)]
    if answers[0].succeeded and call.reads and setting.follows_change:
        found += [each for each in changes(call, traces) if all(each.path != echo.path for echo in found)]
    own = answers[0].succeeded and not call.reads and (setting.creates or call.on_own_data)
    # A single run shows nothing of what is steady.
    steady = outcomes(bodies, {each.path for each in found}) if own and len(answers) > 1 else []
    if answers[0].succeeded and call.on_own_data and setting.follows_delete:
        steady += emptied(bodies)
    return Expectation(statuses, kind, is_json(kind), shape, found, steady, _finding(answers, schema))


def declared(call: Call, statuses: Sequence[int], name: str, shaper: Shaper) -> Expectation:
    """For a call that has not run."""
    status = next((each for each in statuses if str(each) in call.operation.responses), None)
    schema = call.operation.response_schema(status) if status else None
    if not (status and schema):
        return Expectation([status] if status else [])
    return Expectation([status], "application/json", shape=shaper.shape(schema, [], name))


def _bodies(answers: Sequence[Answer], schema: Schema | None) -> list[Body]:
    distinct = {answer.response.body: answer.root for answer in answers}.values()
    roots = [root for root in distinct if root and root.is_container]
    try:
        return [Body(root, schema) for root in roots] if len(roots) == len(distinct) else []
    except LimitError:
        return []


def _stays_in_view(call: Call) -> bool:
    """Whether a new item will still be in the answer once a shared list has grown past a page."""
    filtered = any(isinstance(v, Ref) and v.side is Side.RECEIVED for v in call.parameters.values())
    paged = any(each.name.lower().strip("_$") in _PAGING for each in call.operation.parameters)
    return call.on_own_data or filtered or not paged


def _finding(answers: Sequence[Answer], schema: Schema | None) -> str:
    for answer in answers if schema else ():
        for violation in schema.violations(answer.received) if schema else ():
            path = tuple(Wild.ELEMENTS if isinstance(step, int) else step for step in violation.path)
            return f"{format_path(path)} {violation.message}"
    return ""
