"""Values that the spec allows at a place: for breaking an invariant, and for filling an empty list."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import islice

from antigen_daemon.body.document import Kind
from antigen_daemon.body.edits import encode
from antigen_daemon.body.measures import just_past
from antigen_daemon.body.paths import FieldPath
from antigen_daemon.invariants.compare import Value
from antigen_daemon.invariants.evaluate import Slot
from antigen_daemon.java.demands import allowed_values, branches, stated_kinds
from antigen_daemon.openapi.schema import Schema
from antigen_daemon.openapi.view import View
from antigen_daemon.plan.changes.drafts import value_of
from antigen_daemon.plan.reading.fields import Body

_BY_FORMAT = {
    "date-time": "2024-01-01T00:00:00Z",
    "date": "2024-01-01",
    "uuid": "00000000-0000-4000-8000-000000000000",
    "email": "someone@example.com",
    "uri": "https://example.com/",
}
_TIME_NAME = re.compile(r".*(_at|At|_on|[Tt]ime|[Dd]ate|[Tt]imestamp)")
_DEEPEST = 4


def step_of(view: View) -> Fraction | None:
    """None where the step is the value's last written place."""
    if view.multiple_of:
        return exactly(view.multiple_of)
    return Fraction(1) if "integer" in (view.types or ()) else None


def exactly(number: float) -> Fraction:
    return Fraction(Decimal(str(number)))


class SpecAdvice:
    def __init__(self, body: Body, path: FieldPath) -> None:
        self._body = body
        self._path = path

    def proposals(self, slot: Slot, operands: Sequence[Value]) -> Iterator[bytes]:
        schema, node = self._schema(slot), slot.node
        yield from map(encode, (allowed_values(schema) or ()) if schema else ())
        view, number = node and self._body.sites[node].view, Value.at(node).measure
        if node and node.kind is Kind.NUMBER and view and number and (step := step_of(view)):
            for bound in (each.measure.amount for each in operands[:1] if each.measure):
                steps = [
                    just_past(number, bound, side, or_at=at, step=step)
                    for at in (True, False)
                    for side in (-1, 1)
                ]
                yield from filter(None, steps)
        if node is None or node.value in (None, "", [], {}):
            yield from self._fillers(schema, node.kind if node else Kind.NULL)

    def allows(self, slot: Slot, text: bytes) -> bool:
        schema = self._schema(slot)
        return schema is None or schema.accepts(value_of(text))

    def _schema(self, slot: Slot) -> Schema | None:
        if slot.node:
            return self._body.sites[slot.node].schema
        holder = self._body.sites[slot.holder].view if slot.holder else None
        return holder.member(str(self._path[-1])) if holder else None

    def _fillers(self, schema: Schema | None, kind: Kind) -> Iterator[bytes]:
        """Values to stand where there is none: another element's, one from the schema, or a plain guess."""
        field = self._body.fields.get(self._path)
        others = (site.node.value for site in (field.sites if field else ()) if site.node.value)
        yield from map(encode, islice(others, 1))
        yield from map(encode, _samples(schema, 0) if schema else ())
        text = _BY_FORMAT["date-time"] if self._path and _TIME_NAME.fullmatch(str(self._path[-1])) else "text"
        yield encode({Kind.ARRAY: [text], Kind.OBJECT: {"key": text}}.get(kind, text))


def _samples(schema: Schema, depth: int) -> Iterator[object]:
    """Likely to be valid, the likeliest first."""
    for view in branches(schema):
        yield from (each for each in (*(view.enum or ()), *view.examples, view.default) if each is not None)
        kinds = stated_kinds(view) or {Kind.OBJECT if view.properties else Kind.STRING}
        if Kind.STRING in kinds:
            plain = "text".ljust(min(view.min_length or 0, 10_000), "x")[: view.max_length]
            yield from (_BY_FORMAT.get(view.format or "", plain), "1", "A")
        if Kind.NUMBER in kinds:
            bounds = [bound.value for bound in (view.minimum, view.maximum) if bound]
            yield from (view.multiple_of or 1, *(bound + step for bound in bounds for step in (0, 1, -1)))
        if Kind.BOOLEAN in kinds:
            yield True
        if Kind.ARRAY in kinds and depth < _DEEPEST:
            yield [sample_of(view.items, depth)] * min(view.min_items or 1, 100)
        if Kind.OBJECT in kinds and depth < _DEEPEST:
            keys = sorted(view.required or ()) or list(view.properties)[:1] or ["key"]
            yield {key: sample_of(view.member(key), depth) for key in keys}


def sample_of(schema: Schema | None, depth: int = 0) -> object:
    """A valid value, or None if none was found."""
    return (
        next((each for each in _samples(schema, depth + 1) if schema.accepts(each)), None)
        if schema
        else "text"
    )
