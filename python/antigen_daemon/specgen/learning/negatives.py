"""Tests of the refusals that the spec declares, each made by spoiling a call that works."""

from collections.abc import Iterator
from dataclasses import replace

from antigen_daemon.openapi.operation import Location, is_json
from antigen_daemon.openapi.view import View
from antigen_daemon.specgen.learning.journal import Purpose, Scenario
from antigen_daemon.specgen.requests.calls import Call, Ref, Unique, Value
from antigen_daemon.specgen.requests.relations import parameters_of
from antigen_daemon.specgen.requests.samples import made_up


def spoiled(good: Scenario, *, signed_in: bool) -> Iterator[tuple[Purpose, Call, str]]:
    """Each with its flaw in words."""
    call, declared = good.main, good.main.operation.responses.keys()
    bare = replace(call, after=())
    if "401" in declared and signed_in and not call.anonymous:
        # Refusing a stranger needs no data. A write keeps its own, in case it is not refused.
        stranger = _with_unknown_ids(replace(bare, parameters=_required(call)), 0) if call.reads else bare
        yield Purpose.NO_CREDENTIALS, replace(stranger or bare, anonymous=True), ""
    if "404" in declared and call.reads and call.path and (unknown := _with_unknown_ids(bare, -1)):
        yield Purpose.UNKNOWN_ID, unknown, ""
    content = call.operation.request_body and call.operation.request_body.json
    if declared & {"400", "422"} and content and content.schema and is_json(call.media_type):
        for body, flaw in _invalid(call.body, content.schema.alternatives()[0]):
            if not content.schema.accepts(_concrete(body)):
                yield Purpose.INVALID_INPUT, replace(bare, body=body), flaw
                return


def _required(call: Call) -> dict[tuple[Location, str], Value]:
    names = {each.name for each in call.operation.parameters if each.required}
    return {key: value for key, value in call.parameters.items() if key[1] in names}


def _with_unknown_ids(call: Call, start: int) -> Call | None:
    declared = {each.name: each for each in call.operation.parameters if each.location is Location.PATH}
    names = [name for name, _ in parameters_of(call.operation.path)][start:]
    unknown = [made_up(declared[name].schema.alternatives()[0], name) for name in names if name in declared]
    if len(unknown) < len(names) or not all(isinstance(value, Unique) for value in unknown):
        return None
    return replace(call, path=(*call.path[:start], *unknown))


def _invalid(body: Value, view: View) -> Iterator[tuple[Value, str]]:
    if not isinstance(body, dict):
        return
    for key, value in body.items():
        if key in (view.required or ()) and not isinstance(value, Ref):
            yield {name: each for name, each in body.items() if name != key}, f"missing {key}"
    for key, schema in view.properties.items():
        wrong: Value = "text" if schema.accepts({}) or schema.accepts([]) else {"not": "expected"}
        if key in body and not schema.accepts(wrong):
            yield {**body, key: wrong}, f"malformed {key}"


def _concrete(value: Value) -> object:
    if isinstance(value, dict):
        return {key: _concrete(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_concrete(each) for each in value]
    return value if value is None or isinstance(value, str | int | float) else "text"
