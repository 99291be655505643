"""`boundary_value`: one step outside each bound on a value, a length or a count of items."""

from collections.abc import Iterator
from functools import cache

from antigen_daemon.body.document import MAX_BYTES, Kind, Node
from antigen_daemon.body.edits import encode, resized
from antigen_daemon.body.measures import just_past, measure_node
from antigen_daemon.invariants.compare import Value
from antigen_daemon.java import checks
from antigen_daemon.java.demands import bound_checks
from antigen_daemon.model.fault import Basis
from antigen_daemon.openapi.view import Bound, View
from antigen_daemon.plan.changes.per_field import Proposal, Rewrite, becomes_first
from antigen_daemon.plan.changes.places import blurred
from antigen_daemon.plan.changes.samples import exactly, sample_of, step_of
from antigen_daemon.plan.reading.fields import Cohort
from antigen_daemon.plan.reading.history import Story

MAX_COUNT = 10_000
MAX_GROWTH = 4 * 2**20


def boundary_value(cohort: Cohort, _: Story) -> Iterator[Proposal]:
    view, broken = cohort.view, cohort.field.broken
    if view and "type" not in broken and cohort.kind in _BY_KIND:
        yield from (each for each in _BY_KIND[cohort.kind](cohort, view) if each.variant not in broken)


def _of_number(cohort: Cohort, view: View) -> Iterator[Proposal]:
    sides = [(bound, side) for bound, side in ((view.minimum, -1), (view.maximum, 1)) if bound]
    for position, (bound, side) in enumerate(sides):
        yield _past(cohort, view, bound, side, position)


def _past(cohort: Cohort, view: View, bound: Bound, side: int, position: int) -> Proposal:
    limit, step = Value.of(bound.value), step_of(view)
    outside: dict[bytes, bytes | None] = {}  # by how the value is written after its point

    def texts(node: Node) -> Iterator[bytes]:
        spelling = (
            node.text.lstrip(b"-0123456789").translate(_DIGITS_ALIKE)
            if b"e" not in node.text.lower()
            else node.text
        )
        if spelling not in outside and (number := measure_node(node)):
            outside[spelling] = just_past(
                number, exactly(bound.value), side, or_at=bound.exclusive, step=step
            )
        yield from filter(None, [outside.get(spelling)])

    nodes = {site.node.text: site.node for site in cohort.sites}.values()
    margin = abs(bound.value) / 1000 if isinstance(bound.value, float) else abs(bound.value) // 1000
    near = [node for node in nodes if bound.value - margin <= node.value <= bound.value + margin]
    changed = {text for node in nodes for text in texts(node)}
    exact = blurred((value, limit) for value in (*map(Value.at, near), *map(Value.read, changed)))
    keyword, check = list(bound_checks(view, exact=exact))[position]
    change = f"set {{}} just {'above' if side > 0 else 'below'} what its {keyword} allows"
    return Proposal(Basis.SPEC, change, becomes_first(texts), check, keyword, exact=exact)


def _of_string(_: Cohort, view: View) -> Iterator[Proposal]:
    least, most = view.min_length, view.max_length
    if least and least <= MAX_COUNT:

        def shorten(node: Node) -> bytes:
            return encode(node.value[: least - 1])

        yield Proposal(
            Basis.SPEC, "make {} one too short", shorten, checks.of_length(least, None), "minLength"
        )
    if most is not None and most <= MAX_COUNT:

        def lengthen(node: Node) -> bytes:
            padding = encode((node.value[-1:] or "x") * (most + 1 - len(node.value)))
            return node.text[:-1] + padding[1:]

        yield Proposal(
            Basis.SPEC, "make {} one too long", _limited(lengthen), checks.of_length(None, most), "maxLength"
        )


def _of_list(_: Cohort, view: View) -> Iterator[Proposal]:
    least, most = view.min_items, view.max_items
    if least and least <= MAX_COUNT:
        check = checks.of_size(">=", least)
        yield Proposal(
            Basis.SPEC,
            "give {} one item too few",
            lambda n: resized(n, least - 1) if n.children else None,
            check,
            "minItems",
        )
    if most is not None and most <= MAX_COUNT:
        check, overfill = checks.of_size("<=", most), _limited(_overfill(view, most + 1))
        yield Proposal(Basis.SPEC, "give {} one item too many", overfill, check, "maxItems")


def _limited(rewrite: Rewrite) -> Rewrite:
    """A fault that lengthens every element of a long list stops when it has added MAX_GROWTH."""
    growth = 0

    def limited(node: Node) -> bytes | None:
        nonlocal growth
        text = rewrite(node) if growth <= MAX_GROWTH else None
        growth += len(text) - len(node.text) if text else 0
        return text

    return limited


def _overfill(view: View, count: int) -> Rewrite:
    """With copies of the last item or, in an empty list, of one made up from the schema."""

    @cache
    def filled() -> bytes | None:
        item = sample_of(view.items)
        fits = item is not None and count * len(encode(item)) <= MAX_BYTES
        return encode([item] * count) if fits else None

    def rewrite(node: Node) -> bytes | None:
        if not node.children:
            return filled()
        growth = (count - len(node.children)) * len(node.children[-1].text)
        return resized(node, count) if growth <= MAX_BYTES else None

    return rewrite


_DIGITS_ALIKE = bytes.maketrans(b"123456789", b"0" * 9)
_BY_KIND = {Kind.NUMBER: _of_number, Kind.STRING: _of_string, Kind.ARRAY: _of_list}
