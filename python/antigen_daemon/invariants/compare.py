"""The operators. They understand numbers, numbers in strings and ISO dates; an absent field is null."""

import json
import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from antigen_daemon.body.document import Node
from antigen_daemon.body.measures import Measure, measure, measure_digits, measure_node
from antigen_daemon.invariants.model import Operator

ORDERINGS: dict[Operator, Callable[[Any, Any], bool]] = {
    Operator.GREATER_THAN: operator.gt,
    Operator.GREATER_THAN_OR_EQUAL: operator.ge,
    Operator.LESS_THAN: operator.lt,
    Operator.LESS_THAN_OR_EQUAL: operator.le,
}
OPPOSITES = {
    one: other
    for pair in (
        (Operator.EQUALS, Operator.NOT_EQUALS),
        (Operator.GREATER_THAN, Operator.LESS_THAN_OR_EQUAL),
        (Operator.LESS_THAN, Operator.GREATER_THAN_OR_EQUAL),
        (Operator.IN, Operator.NOT_IN),
        (Operator.IS_NULL, Operator.IS_NOT_NULL),
        (Operator.IS_EMPTY, Operator.IS_NOT_EMPTY),
    )
    for one, other in (pair, pair[::-1])
}

_CODE = re.compile(r"\+|-?0[0-9]")  # 007 and +4930123 are codes: they equal only themselves


@dataclass(frozen=True, slots=True)
class Value:
    plain: Any
    measure: Measure | None = None

    @staticmethod
    def of(plain: Any) -> "Value":
        return Value(plain, measure(plain))

    @staticmethod
    def at(node: Node | None) -> "Value":
        return Value(node.value, measure_node(node)) if node else Value(None)

    @staticmethod
    def read(text: bytes) -> "Value":
        plain = json.loads(text)
        return Value(plain, measure_digits(text) if type(plain) is float else measure(plain))

    @property
    def is_code(self) -> bool:
        return isinstance(self.plain, str) and bool(_CODE.match(self.plain))

    def same_scale(self, other: "Value") -> bool:
        return self.measure is not None and type(self.measure) is type(other.measure)


def same(one: Value, other: Value) -> bool:
    if one.measure and other.measure and one.same_scale(other) and not (one.is_code or other.is_code):
        return one.measure.amount == other.measure.amount
    return bool(one.plain == other.plain) and isinstance(one.plain, bool) == isinstance(other.plain, bool)


def compare(how: Operator, value: Value, operands: Sequence[Value]) -> bool | None:
    """None if it cannot be said: null is neither more nor less than anything."""
    if how in ORDERINGS:
        results = [_order(how, value, operand) for operand in operands]
        return False if False in results else True if True in results else None
    match how:
        case Operator.IS_NULL:
            return value.plain is None
        case Operator.IS_EMPTY:
            return value.plain in (None, "", [], {})
        case Operator.EQUALS:
            return all(same(value, operand) for operand in operands) if operands else None
        case Operator.IN:
            return any(same(value, operand) for operand in operands)
        case Operator.NOT_EQUALS:
            return not compare(Operator.IN, value, operands)
    return not compare(OPPOSITES[how], value, operands)


def _order(how: Operator, value: Value, operand: Value) -> bool | None:
    if value.plain is None or operand.plain is None:
        return None
    if value.measure and operand.measure and value.same_scale(operand):
        return ORDERINGS[how](value.measure.amount, operand.measure.amount)
    texts = all(isinstance(each.plain, str) and not each.measure for each in (value, operand))
    return texts and ORDERINGS[how](value.plain, operand.plain)
