"""An invariant, as read from a rule file."""

from dataclasses import dataclass, replace
from enum import StrEnum

from antigen_daemon.config.glob import any_glob_matches, class_matches
from antigen_daemon.config.simulation import Quantifier

__all__ = ["Condition", "FieldReference", "Operand", "Operator", "Quantifier", "Rule", "Scalar", "Selector"]


class Operator(StrEnum):
    EQUALS = "equals"
    NOT_EQUALS = "not_equals"
    GREATER_THAN = "greater_than"
    GREATER_THAN_OR_EQUAL = "greater_than_or_equal"
    LESS_THAN = "less_than"
    LESS_THAN_OR_EQUAL = "less_than_or_equal"
    IN = "in"
    NOT_IN = "not_in"
    IS_NULL = "is_null"
    IS_NOT_NULL = "is_not_null"
    IS_EMPTY = "is_empty"
    IS_NOT_EMPTY = "is_not_empty"


@dataclass(frozen=True, slots=True)
class FieldReference:
    """An operand that names another field, as written: `$.updated_at`, `$[*].updated_at`."""

    field: str


Scalar = str | int | float | bool | None  # a date is its text
Operand = Scalar | FieldReference | tuple[Scalar, ...]


@dataclass(frozen=True, slots=True)
class Condition:
    """`in` and `not_in` take a tuple or a reference. The `is_` operators take None: the loader turns
    `is_null: false` into `is_not_null`."""

    field: str  # as written: status, items[*].price, $[*].price
    operator: Operator
    operand: Operand = None
    quantifier: Quantifier | None = None  # never None in the rules that Project.rules_for gives


@dataclass(frozen=True, slots=True)
class Selector:
    """One entry of `include_only`."""

    class_name: str = "*"
    methods: tuple[str, ...] = ()

    def selects(self, class_name: str, method: str) -> bool:
        return class_matches(self.class_name, class_name) and any_glob_matches(self.methods or ["*"], method)


@dataclass(frozen=True, slots=True)
class Rule:
    name: str
    operation: str  # as the spec spells it; as the rule does where the spec has no such operation
    then: Condition
    when: Condition | None = None  # the rule's `if`
    include_only: tuple[Selector, ...] = ()
    source: str = ""  # orders.yml:12, from the project folder

    def applies_to(self, class_name: str, method: str) -> bool:
        return not self.include_only or any(each.selects(class_name, method) for each in self.include_only)

    def with_default(self, quantifier: Quantifier) -> "Rule":
        def filled(condition: Condition) -> Condition:
            return replace(condition, quantifier=condition.quantifier or quantifier)

        return replace(self, then=filled(self.then), when=self.when and filled(self.when))
