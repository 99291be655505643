"""What a field is compared with. It may be a whole list, which must not be walked for each element."""

from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from antigen_daemon.body.measures import Measure
from antigen_daemon.invariants.compare import ORDERINGS, Value
from antigen_daemon.invariants.model import Operator

_FEW = 32


class Operands:
    def __init__(self, how: Operator, values: Sequence[Value]) -> None:
        self._how = how
        self._values = values

    def deciding(self, value: Value) -> Sequence[Value]:
        """A few of them, with which comparing `value` gives the same answer as with all."""
        if len(self._values) <= _FEW:
            return self._values
        if self._how in ORDERINGS:
            return self._extremes
        # Two that differ show that they are not all equal to the value.
        return [*islice(self._distinct.values(), 2), *filter(None, [self._distinct.get(_identity(value))])]

    def greatest_like(self, value: Value) -> Measure | None:
        return next((each.measure for each in reversed(self._extremes) if value.same_scale(each)), None)

    @cached_property
    def _distinct(self) -> dict[Hashable, Value]:
        return {_identity(each): each for each in self._values}

    @cached_property
    def _extremes(self) -> list[Value]:
        """The least and the greatest on each scale."""
        scales: dict[type, list[Value]] = {}
        for each in self._values:
            scales.setdefault(type(each.measure or each.plain), []).append(each)
        return [end(same, key=_rank) for same in scales.values() for end in (min, max)]


def _rank(value: Value) -> Any:
    return value.measure.amount if value.measure else value.plain if isinstance(value.plain, str) else 0


def _identity(value: Value) -> Hashable:
    """Equal for the values that `compare.same` takes to be the same."""
    if value.measure and not value.is_code:
        return type(value.measure).__name__, value.measure.amount
    return isinstance(value.plain, bool), _frozen(value.plain)


def _frozen(plain: Any) -> Hashable:
    if isinstance(plain, dict):
        return frozenset((key, _frozen(each)) for key, each in plain.items())
    return tuple(map(_frozen, plain)) if isinstance(plain, list) else plain
