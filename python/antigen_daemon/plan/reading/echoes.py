"""The fields of a response that repeat what the test sent."""

from collections.abc import Iterator, Mapping
from urllib.parse import parse_qsl

from antigen_daemon.body.document import Kind, Node
from antigen_daemon.body.paths import FieldPath
from antigen_daemon.invariants.compare import Value, same
from antigen_daemon.plan.reading.calls import Call
from antigen_daemon.plan.reading.fields import Body
from antigen_daemon.plan.reading.ids import plain_name
from antigen_daemon.plan.reading.operations import Target
from antigen_daemon.plan.reading.resources import names_in, unwrapped

Sent = dict[FieldPath, Value]  # by path, with indexes

_DEEPEST_PARAMETER = 3


def sent_in_body(call: Call) -> Sent:
    if call.request.is_form and not call.sent:
        pairs = parse_qsl(call.request.body.decode(errors="replace"))
        return {(name,): Value.of(text) for name, text in pairs}
    return {path: Value.at(node) for path, node in leaves(call.sent)} if call.sent else {}


def leaves(node: Node, path: FieldPath = ()) -> Iterator[tuple[FieldPath, Node]]:
    """The values within a value that hold no others."""
    if node.kind is Kind.OBJECT:
        for key, member in node.members().items():
            yield from leaves(member, (*path, key))
    elif node.kind is Kind.ARRAY:
        for element in node.children:
            yield from leaves(element, (*path, element.key))
    elif path:
        yield path, node


def repeats(node: Node, sent: Value) -> bool:
    if node.kind is Kind.BOOLEAN and isinstance(sent.plain, str):
        return node.text.decode() == sent.plain
    return same(Value.at(node), sent)


def echoes_of(resource: Node, sent: Mapping[FieldPath, Value]) -> list[Node]:
    """Either side may wrap the resource, as in `{"data": {...}}`: the best fit is taken."""
    fits: dict[tuple[FieldPath, int], list[Node]] = {}
    wrappers = {path[0] for path in sent if len(path) > 1}
    views = [sent, {path[1:]: value for path, value in sent.items()} if len(wrappers) == 1 else {}]
    envelope = unwrapped(resource).path[len(resource.path) :]
    for path, node in leaves(resource) if sent else ():
        deepest = 1 + (len(envelope) if path[: len(envelope)] == envelope else 0)
        for start in range(min(deepest + 1, len(path))):
            if start and isinstance(path[start - 1], int) and (start > 1 or len(resource.children) > 1):
                break
            for inner, values in enumerate(views):
                value = values.get(path[start:])
                if value and value.plain is not None and repeats(node, value):
                    fits.setdefault((path[:start], inner), []).append(node)
    best = max(fits, key=lambda fit: (len(fits[fit]), -len(fit[0]), -fit[1]), default=None)
    return fits[best] if best else []


def echoes_of_url(call: Call, body: Body) -> Iterator[Node]:
    """Fields named like a parameter and equal to it in every element, and the id in a resource's URL."""
    target = call.target
    named = [*((name, target.address[at]) for name, at in target.parameters), *call.query.items()]
    sent = {plain_name(name): Value.of(text) for name, text in named}
    # A bare `id` in the path says nothing of which object's id it is.
    if any(plain_name(name) == "id" for name, _ in target.parameters):
        del sent["id"]
    depths: dict[str, int] = {}  # `?id=3` speaks of `id`, and then not of `user.id`
    near = (each for each in body.fields.values() if 0 < len(each.path) <= _DEEPEST_PARAMETER)
    for field in sorted(near, key=lambda each: len(each.path)):
        name = plain_name(key) if isinstance(key := field.path[-1], str) else None
        if (
            name is not None
            and name in sent
            and depths.setdefault(name, len(field.path)) == len(field.path)
            and all(repeats(site.node, sent[name]) for site in field.sites)
        ):
            yield from (site.node for site in field.sites)
    if target.is_item:
        yield from _own_id(body.root, target)


def _own_id(root: Node, target: Target) -> list[Node]:
    """`id` answers to `{id}`, and under /orders to `{order_id}`, but not to /positions/{account_id}."""
    parameter, segment = plain_name(target.parameters[-1][0]), target.address[-1]
    stem = parameter.removesuffix("id")
    if parameter == stem or not plain_name(target.collection).startswith(stem[:-1]):
        return []
    names = names_in(root, target.collection, guess=False)
    return [name for name in names if str(name.value) == segment][:1]
