"""API findings: where a real response already breaks the spec. No message quotes a value."""

from collections.abc import Iterator

from antigen_daemon.body.document import Kind, Node
from antigen_daemon.body.paths import FieldPath, format_path
from antigen_daemon.model.fault import WHOLE_RESPONSE
from antigen_daemon.model.plan import Finding
from antigen_daemon.openapi.operation import is_json
from antigen_daemon.plan.reading.calls import Call
from antigen_daemon.plan.reading.fields import FORBIDDEN, NULL, Body

_PARTIAL_CONTENT = 206  # a range of bytes may end anywhere


def spec_findings(call: Call) -> Iterator[Finding]:
    """Also marks each broken rule on its field, which is then not faulted for that rule."""
    for field, message in _breaches(call):
        yield Finding(call.operation, call.status, field, message)


def _breaches(call: Call) -> Iterator[tuple[str, str]]:
    operation = call.target.declared
    if operation is None:
        return
    # A spec need not list every error, but it has to list its successes.
    listed = operation.response(call.status) or "default" in operation.responses
    if call.succeeded and operation.responses and not listed:
        yield WHOLE_RESPONSE, f"the status {call.status} is not declared"
    schema = operation.response_schema(call.status, call.content_type)
    if call.body and schema:
        yield from _in_body(call.body)
    elif schema and is_json(call.content_type) and not call.unread and call.status != _PARTIAL_CONTENT:
        if call.json:
            yield from ((WHOLE_RESPONSE, f"the body {v.message}") for v in schema.violations(call.json.value))
        elif call.response.body and schema.view().types not in (None, {"string"}):
            yield WHOLE_RESPONSE, "the body is labelled as JSON, but is not JSON"


def _in_body(body: Body) -> Iterator[tuple[str, str]]:
    members: dict[Node, dict[str, Node]] = {}
    for violation in body.schema.violations(body.root.value) if body.schema else ():
        node, absent = _find(body.root, violation.path, members)
        path = (*body.sites[node].field.path, *absent)
        if field := body.fields.get(path):
            is_null = node.kind is Kind.NULL and violation.keyword != FORBIDDEN
            field.broken.add(NULL if is_null else violation.keyword)
        yield format_path(path), f"{format_path(path) if path else 'the body'} {violation.message}"
    for field in body.fields.values():
        if any(cohort.holder and field.path[-1] in cohort.holder.hidden for cohort in field.cohorts):
            field.broken.add(FORBIDDEN)
            yield field.name, f"{field.name} is writeOnly, but was in the response"


def _find(
    node: Node, path: tuple[str | int, ...], members: dict[Node, dict[str, Node]]
) -> tuple[Node, FieldPath]:
    """The deepest value on the path, and the steps that lead nowhere."""
    for position, step in enumerate(path):
        if node.kind is Kind.ARRAY:
            node = node.children[int(step)]
            continue
        if node not in members:
            members[node] = node.members()
        # The validator gives a key of digits as a number.
        if str(step) not in members[node]:
            return node, tuple(map(str, path[position:]))
        node = members[node][str(step)]
    return node, ()
