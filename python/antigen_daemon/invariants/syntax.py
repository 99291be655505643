"""Invariants as users write them. `schemas/invariants.schema.json` is generated from these models."""

import re
from decimal import Decimal
from typing import Annotated, Any, ClassVar, Self, cast

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, WithJsonSchema, model_validator

from antigen_daemon.body.measures import measure
from antigen_daemon.body.paths import Wild, parse_path
from antigen_daemon.config.base import FolderSection, Text, Texts
from antigen_daemon.config.simulation import Quantifier
from antigen_daemon.invariants.model import Condition, FieldReference, Operand, Operator, Scalar, Selector
from antigen_daemon.model.spelling import did_you_mean
from antigen_daemon.openapi.operation import METHODS
from antigen_daemon.openapi.values import SpelledNumber

_OPPOSITES = {Operator.IS_NULL: Operator.IS_NOT_NULL, Operator.IS_EMPTY: Operator.IS_NOT_EMPTY}
_OPPOSITES |= {opposite: operator for operator, opposite in _OPPOSITES.items()}
_SCALAR = {"type": ["string", "number", "boolean", "null"]}


def _field(text: str) -> str:
    parse_path(text)
    return text


def _value(value: Any) -> Scalar | FieldReference:
    if isinstance(value, list | dict):
        raise ValueError("expected one value. For several, use in or not_in; for [] or {}, is_empty")
    if isinstance(value, str) and value.startswith(("$.", "$[")):
        return FieldReference(_field(value))
    if isinstance(value, SpelledNumber):
        # Comparisons understand numbers in strings, which keep the digits that a float would lose.
        return float(value) if Decimal(value.spelling) == Decimal(repr(value)) else value.spelling
    return cast(Scalar, value)


def _bound(value: Any) -> Scalar | FieldReference:
    bound = _value(value)
    if not isinstance(bound, FieldReference) and measure(bound) is None:
        hint = (
            f' To name a field, write "$.{value}".' if isinstance(value, str) and value.isidentifier() else ""
        )
        raise ValueError(f"expected a number, an ISO date or another field.{hint}")
    return bound


def _choices(value: Any) -> Operand:
    if isinstance(value, str) and isinstance(reference := _value(value), FieldReference):
        return reference
    if not isinstance(value, list) or not value:
        raise ValueError("expected a list of values, such as [BUY, SELL]")
    choices = tuple(_value(each) for each in value if not isinstance(each, list | dict))
    plain = tuple(each for each in choices if not isinstance(each, FieldReference))
    if len(plain) < len(value):
        raise ValueError("the list may hold only plain values: no fields, lists or mappings")
    return plain


def _method(text: str) -> str:
    if text.upper() not in METHODS:
        raise ValueError(f'"{text}" is not an HTTP method.{did_you_mean(text, METHODS)}')
    return text


def _path(text: str) -> str:
    if not re.fullmatch(r"/?([^\s{}?]|\{[^{}/]+\})*", text) or "://" in text or text.upper() in METHODS:
        raise ValueError(f'expected a path such as /orders/{{id}}, with the method below it, got "{text}"')
    return text


Value = Annotated[Any, PlainValidator(_value), WithJsonSchema(_SCALAR)]
Limit = Annotated[Any, PlainValidator(_bound), WithJsonSchema({"type": ["string", "number"]})]
Choices = Annotated[
    Any, PlainValidator(_choices), WithJsonSchema({"type": ["array", "string"], "items": _SCALAR})
]


class SelectorSyntax(FolderSection):
    class_name: Text = Field("*", alias="class", description="A glob over the test class.")
    methods: Texts = Field((), description="Globs over its methods; none means all.")

    def selector(self) -> Selector:
        return Selector(self.class_name, self.methods)


class _Check(FolderSection):
    keeps_null: ClassVar[frozenset[str]] = frozenset(Operator)

    field: Annotated[Text, AfterValidator(_field)] | None = Field(
        None, description="Such as status, owner.name, items[*].price or $[*].price."
    )
    quantifier: Quantifier | None = Field(None, description="How many elements of a list must comply.")
    equals: Value = None
    not_equals: Value = None
    greater_than: Limit = None
    greater_than_or_equal: Limit = None
    less_than: Limit = None
    less_than_or_equal: Limit = None
    in_: Choices = Field(None, alias="in")
    not_in: Choices = None
    is_null: bool = True
    is_not_null: bool = True
    is_empty: bool = True
    is_not_empty: bool = True

    @property
    def operators(self) -> dict[Operator, Any]:
        attributes = {each: "in_" if each is Operator.IN else each.value for each in Operator}
        return {
            each: getattr(self, name) for each, name in attributes.items() if name in self.model_fields_set
        }

    def condition(self, quantifier: Quantifier | None = None) -> Condition:
        """Raises ValueError unless there is a field and one operator."""
        if self.field is None:
            raise ValueError('"field" is required')
        if not self.operators:
            raise ValueError(f"an operator is required. Choose from: {', '.join(Operator)}")
        if len(self.operators) > 1:
            raise ValueError(f"{' and '.join(self.operators)} cannot share a rule. Write a rule for each")
        ((operator, operand),) = self.operators.items()
        if operator in _OPPOSITES:
            operator, operand = (operator if operand else _OPPOSITES[operator]), None
        quantifier = self.quantifier or quantifier
        if quantifier is Quantifier.NONE and not any(isinstance(s, Wild) for s in parse_path(self.field)):
            raise ValueError(f'"quantifier: none" needs a field in a list, such as items[*].{self.field}')
        return Condition(self.field, operator, operand, quantifier)


class ConditionSyntax(_Check):
    """A field and one operator."""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        self.condition()
        return self


class RuleSyntax(_Check):
    """A name, and either a field with one operator, or `if` and `then`."""

    name: Text
    description: str = ""
    when: ConditionSyntax | None = Field(None, alias="if")
    then: ConditionSyntax | None = None
    include_only: tuple[SelectorSyntax, ...] = Field((), description="Replaces the file's include_only.")

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if (self.when is None) != (self.then is None):
            raise ValueError('"if" and "then" go together')
        if self.then is None:
            self.condition()
        elif self.field or self.operators:
            raise ValueError('with "if" and "then", the field and the operator go inside them')
        else:
            self.then.condition(self.quantifier)
        return self


class OperationRules(FolderSection):
    invariants: tuple[RuleSyntax, ...] = ()


def _just_the_rules(value: object) -> object:
    return {"invariants": value} if isinstance(value, list) or value is None else value


Endpoints = dict[
    Annotated[str, AfterValidator(_path)],
    Annotated[
        dict[
            Annotated[str, AfterValidator(_method)],
            Annotated[
                OperationRules,
                BeforeValidator(_just_the_rules, json_schema_input_type=OperationRules | list[RuleSyntax]),
            ],
        ],
        BeforeValidator(lambda methods: {} if methods is None else methods),
    ],
]


class RuleFile(FolderSection):
    """Business rules that every 2xx response of an operation must keep."""

    name: str = ""
    description: str = ""
    version: Any = Field(None, description="Accepted and unused.")
    include_only: tuple[SelectorSyntax, ...] = Field((), description="The tests that the rules are tried on.")
    invariants: Endpoints = Field(default_factory=dict, description="By path, then by method.")
    feature: str = Field("", description="Another name for name.")
    tests: tuple[SelectorSyntax, ...] = Field((), description="Another name for include_only.")
