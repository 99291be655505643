"""The smallest change that breaks a rule which applied and held."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import Protocol

from antigen_daemon.body.document import Kind, LimitError, Node, parse
from antigen_daemon.body.edits import add_member, encode, replace
from antigen_daemon.body.measures import just_past
from antigen_daemon.body.neighbours import neighbours
from antigen_daemon.invariants.compare import OPPOSITES, ORDERINGS, Value, compare
from antigen_daemon.invariants.evaluate import Evaluation, Slot, quantifier_of
from antigen_daemon.invariants.model import Operator, Quantifier
from antigen_daemon.invariants.operands import Operands
from antigen_daemon.model.fault import Edit, Edits

_EMPTY = {Kind.STRING: b'""', Kind.ARRAY: b"[]", Kind.OBJECT: b"{}"}
_TRIES = 8


class Advice(Protocol):
    """What the spec has to say. Values are JSON text."""

    def proposals(self, slot: Slot, operands: Sequence[Value]) -> Iterable[bytes]:
        """Values that would be natural there."""

    def allows(self, slot: Slot, text: bytes) -> bool: ...


@dataclass(frozen=True, slots=True)
class Break:
    values: Mapping[Slot, bytes]
    edits: Edits


def break_rule(held: Evaluation, advice: Advice) -> Break | None:
    """New values for the rule's field, within the schema if possible. None if no change of it will do."""
    quantifier = quantifier_of(held.rule.then)
    slots = [slot for slot in held.truths if slot.node or (slot.holder and slot.holder.kind is Kind.OBJECT)]
    attempts: Iterable[dict[Slot, bytes]]
    if quantifier is Quantifier.ANY:
        flips = {slot: _flips(held, slot, advice) for slot in slots if held.truths[slot]}
        attempts = [{slot: texts[0] for slot, texts in flips.items() if texts}]
    else:
        last_first = islice(reversed(slots), _TRIES)
        attempts = ({slot: text} for slot in last_first for text in _flips(held, slot, advice))
    for attempt in islice(attempts, _TRIES):
        with suppress(LimitError):
            if held.is_broken_by({slot: parse(text) for slot, text in attempt.items()}):
                return Break(attempt, Edits.of(_edit(held, *each) for each in attempt.items()))
    return None


def _edit(held: Evaluation, slot: Slot, text: bytes) -> Edit:
    if slot.node:
        return replace(slot.node, text)
    assert slot.holder is not None
    return add_member(slot.holder, str(held.path[-1]), text)


def _flips(held: Evaluation, slot: Slot, advice: Advice) -> list[bytes]:
    """The values that turn the condition around at this slot, best first."""
    condition, truth = held.rule.then, held.truths[slot]
    operands = held.operands(condition, slot)
    wanted = OPPOSITES[condition.operator] if truth else condition.operator
    node = slot.node
    near = operands.deciding(Value.at(node))
    texts = chain(
        _nearest(wanted, node, operands), advice.proposals(slot, near), neighbours(node) if node else ()
    )
    values = {text: Value.read(text) for text in texts}
    flips = [
        text
        for text, value in values.items()
        if compare(condition.operator, value, operands.deciding(value)) is (not truth)
    ]
    # A change of type would let a mere type check pass for a check of the rule.
    if node and node.kind is not Kind.NULL:
        flips = [
            t
            for t in flips
            if values[t].plain is None or isinstance(values[t].plain, str) == (node.kind is Kind.STRING)
        ]
    return sorted(flips, key=lambda text: (not advice.allows(slot, text), text == b"null"))


def _nearest(wanted: Operator, node: Node | None, every: Operands) -> Iterator[bytes]:
    value = Value.at(node)
    operands = every.deciding(value)
    if wanted is Operator.IS_EMPTY and node and node.kind in _EMPTY:
        yield _EMPTY[node.kind]
    elif wanted in (Operator.IS_NULL, Operator.IS_EMPTY):
        yield b"null"
    elif wanted in ORDERINGS:
        yield from (text for operand in operands for text in _across(wanted, value, operand))
    elif wanted in (Operator.EQUALS, Operator.IN):
        yield from (_spelled_like(value, operand) for operand in operands)
    elif wanted is Operator.NOT_IN and value.measure and (greatest := every.greatest_like(value)):
        # Past the largest member, should all of the value's neighbours be members too.
        yield from filter(None, [just_past(value.measure, greatest.amount, 1, or_at=False)])


def _across(wanted: Operator, value: Value, operand: Value) -> Iterator[bytes]:
    above = wanted in (Operator.GREATER_THAN, Operator.GREATER_THAN_OR_EQUAL)
    or_at = wanted in (Operator.GREATER_THAN_OR_EQUAL, Operator.LESS_THAN_OR_EQUAL)
    if value.measure and operand.measure:
        yield from filter(
            None, [just_past(value.measure, operand.measure.amount, 1 if above else -1, or_at=or_at)]
        )
    elif isinstance(operand.plain, str):
        yield encode(operand.plain if or_at else operand.plain + "x" if above else operand.plain[:-1])


def _spelled_like(value: Value, operand: Value) -> bytes:
    if value.measure and operand.measure and value.same_scale(operand) and not operand.is_code:
        return value.measure.spell(operand.measure.amount) or encode(operand.plain)
    is_number_in_text = isinstance(value.plain, str) and type(operand.plain) in (int, float)
    return encode(str(operand.plain) if is_number_in_text else operand.plain)
