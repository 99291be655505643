"""Whether a rule applies to a body, and whether it holds."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property

from antigen_daemon.body.document import Kind, Node
from antigen_daemon.body.paths import FieldPath, Step, Wild, parse_path
from antigen_daemon.invariants.compare import Value, compare
from antigen_daemon.invariants.model import Condition, FieldReference, Operator, Quantifier, Rule
from antigen_daemon.invariants.operands import Operands

path_of = cache(parse_path)

Position = tuple[Node | None, str | int]  # a holder, and a key or an index in it

_UNARY = (Operator.IS_NULL, Operator.IS_NOT_NULL, Operator.IS_EMPTY, Operator.IS_NOT_EMPTY)


@dataclass(frozen=True, slots=True)
class Slot:
    """A place in a body that a path names, whether or not a value stands there."""

    trail: tuple[Node | None, ...]  # the body, then what each step of the path led to

    @property
    def node(self) -> Node | None:
        return self.trail[-1]

    @property
    def holder(self) -> Node | None:
        return self.trail[-2] if len(self.trail) > 1 else None


def paths_of(rule: Rule) -> list[FieldPath]:
    """That of `then` first."""
    conditions = [each for each in (rule.then, rule.when) if each]
    references = [each.operand for each in conditions if isinstance(each.operand, FieldReference)]
    return [path_of(each.field) for each in conditions] + [path_of(each.field) for each in references]


def shared_steps(one: FieldPath, other: FieldPath) -> int:
    """How far two paths walk the same lists, and so speak of the same element."""
    shared = 0
    for count, (step, other_step) in enumerate(zip(one, other, strict=False), 1):
        if step != other_step:
            break
        if isinstance(step, Wild):
            shared = count
    return shared


class Evaluation:
    """One rule on one body."""

    def __init__(self, rule: Rule, root: Node, swaps: Mapping[Position, Node] | None = None) -> None:
        """`swaps` are values that stand in for the body's own."""
        self.rule = rule
        self.root = root
        self._swaps = swaps or {}
        self._members: dict[Node | None, dict[str, Node]] = {}
        # What does not depend on the element is worked out once, so that long lists stay linear.
        self._operands: dict[tuple[Condition, Slot], Operands] = {}
        self._applies: dict[Slot, bool] = {}
        self.path = path_of(rule.then.field)

    @cached_property
    def truths(self) -> dict[Slot, bool]:
        """Of each slot where the rule applies."""
        return {slot: truth for slot in self.slots(self.path) if (truth := self._truth_at(slot)) is not None}

    def is_broken_by(self, values: Mapping[Slot, Node]) -> bool:
        """A change may also turn the rule's `if` off, or move what the field is compared with."""
        if not self.path:
            return Evaluation(self.rule, next(iter(values.values()))).holds is False
        swaps = {(s.holder, s.node.key if s.node else str(self.path[-1])): new for s, new in values.items()}
        changed, quantifier = Evaluation(self.rule, self.root, swaps), quantifier_of(self.rule.then)
        if quantifier is Quantifier.ANY:
            return changed.holds is False
        truths = (changed._truth_at(Slot((*slot.trail[:-1], new))) for slot, new in values.items())
        return (quantifier is Quantifier.NONE) in truths

    @property
    def holds(self) -> bool | None:
        """None if the rule did not apply."""
        return _quantify(quantifier_of(self.rule.then), self.truths.values())

    def slots(self, path: FieldPath, start: Slot | None = None) -> list[Slot]:
        found = [start or Slot((self.root,))]
        for step in path[len(found[0].trail) - 1 :]:
            found = [Slot((*slot.trail, node)) for slot in found for node in self._follow(slot.node, step)]
        return found

    def operands(self, condition: Condition, slot: Slot) -> Operands:
        operand = condition.operand
        path = path_of(operand.field) if isinstance(operand, FieldReference) else None
        anchor = _anchor(slot, path_of(condition.field), path or ())
        if (condition, anchor) not in self._operands:
            if path is None:
                values = [Value.of(each) for each in (operand if isinstance(operand, tuple) else [operand])]
            else:
                values = [Value.at(each.node) for each in self.slots(path, anchor)]
            if condition.operator in (Operator.IN, Operator.NOT_IN):
                values = [each for value in values for each in _elements_of(value)]
            self._operands[condition, anchor] = Operands(condition.operator, values)
        return self._operands[condition, anchor]

    def _truth_at(self, slot: Slot) -> bool | None:
        return self._truth(self.rule.then, slot) if self._applies_at(slot) else None

    def _applies_at(self, slot: Slot) -> bool:
        when = self.rule.when
        if when is None:
            return True
        path = path_of(when.field)
        anchor = _anchor(slot, self.path, path)
        if anchor not in self._applies:
            truths = (self._truth(when, each) for each in self.slots(path, anchor))
            # On one element there is nothing to quantify over.
            quantifier = when.quantifier if has_own_list(path, self.path) else Quantifier.ALL
            self._applies[anchor] = bool(_quantify(quantifier, (t for t in truths if t is not None)))
        return self._applies[anchor]

    def _truth(self, condition: Condition, slot: Slot) -> bool | None:
        if condition.operator in _UNARY:
            return compare(condition.operator, Value(slot.node and slot.node.value), ())
        value = Value.at(slot.node)
        return compare(condition.operator, value, self.operands(condition, slot).deciding(value))

    def _follow(self, node: Node | None, step: Step) -> Iterable[Node | None]:
        if isinstance(step, str):
            return [self._swaps.get((node, step)) or self._members_of(node).get(step)]
        found: Iterable[Node] = node.children if node and node.kind is Kind.ARRAY else ()
        if step is Wild.VALUES:
            found = self._members_of(node).values()
        elif isinstance(step, int):
            found = list(found)[step : step + 1]
        return [self._swaps.get((node, each.key), each) for each in found]

    def _members_of(self, node: Node | None) -> Mapping[str, Node]:
        if node not in self._members:
            self._members[node] = node.members() if node else {}
        return self._members[node]


def has_own_list(path: FieldPath, other: FieldPath) -> bool:
    return any(isinstance(step, Wild) for step in path[shared_steps(path, other) :])


def quantifier_of(condition: Condition) -> Quantifier:
    """A default of `any` or `none` is about lists, and must not turn a rule on a single field around."""
    return (condition.quantifier if has_own_list(path_of(condition.field), ()) else None) or Quantifier.ALL


def _anchor(slot: Slot, path: FieldPath, other: FieldPath) -> Slot:
    return Slot(slot.trail[: shared_steps(path, other) + 1])


def _elements_of(value: Value) -> Iterator[Value]:
    yield from map(Value.of, value.plain) if isinstance(value.plain, list) else [value]


def _quantify(quantifier: Quantifier | None, truths: Iterable[bool]) -> bool | None:
    found = set(truths)
    if not found:
        return None
    if quantifier is Quantifier.ANY:
        return True in found
    return (quantifier is not Quantifier.NONE) in found and len(found) == 1
