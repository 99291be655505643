"""What a schema demands of one value, as checks. Suggestions and generated tests share these."""

from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache

from antigen_daemon.body.document import Kind, kind_of
from antigen_daemon.java import checks
from antigen_daemon.java.checks import Check
from antigen_daemon.java.gpath import groovy_string, select
from antigen_daemon.java.literals import IN_FULL, Imports
from antigen_daemon.openapi.schema import Schema
from antigen_daemon.openapi.view import View

MAX_BRANCHES = 128


@lru_cache(maxsize=2**16)
def branches(schema: Schema) -> tuple[View, ...]:
    return schema.alternatives(MAX_BRANCHES)


@lru_cache(maxsize=2**16)
def stated_kinds(view: View) -> frozenset[Kind] | None:
    """Null aside. None if the schema does not say."""
    if view.types is not None:
        return frozenset(Kind.NUMBER if name == "integer" else Kind(name) for name in view.types)
    return None if view.enum is None else frozenset(map(kind_of, view.enum)) - {Kind.NULL}


@lru_cache(maxsize=2**16)
def allowed_kinds(schema: Schema) -> frozenset[Kind] | None:
    """By any branch."""
    stated = [stated_kinds(view) for view in branches(schema)]
    return None if None in stated else frozenset(kind for kinds in stated for kind in kinds or ())


def allowed_values(*schemas: Schema) -> list[object] | None:
    """By any branch, null aside. None unless every branch lists its values."""
    enums = [view.enum for schema in schemas for view in branches(schema)]
    return None if None in enums else [value for enum in enums for value in enum or () if value is not None]


@lru_cache(maxsize=2**16)
def tag_of(view: View) -> tuple[str, str] | None:
    """The key and the string by which an object shows that it belongs to this branch."""
    for key, schema in view.properties.items():
        values = allowed_values(schema) or ()
        if len(values) == 1 and isinstance(values[0], str) and key in (view.required or ()):
            return key, values[0]
    return next(iter(view.tags.items()), None)


def tag_filter(key: str, value: str) -> str:
    return f"it instanceof Map && {select((key,), start='it').text} == {groovy_string(value)}"


def bound_checks(
    view: View, imports: Imports = IN_FULL, *, exact: bool = False
) -> Iterator[tuple[str, Check]]:
    """Each with the name of its keyword."""
    for bound, keyword, symbol in ((view.minimum, "minimum", ">"), (view.maximum, "maximum", "<")):
        if bound:
            name = f"exclusive{keyword.title()}" if bound.exclusive else keyword
            symbol += "" if bound.exclusive else "="
            yield name, checks.compared(symbol, Decimal(str(bound.value)), imports, exact=exact)


def value_checks(view: View, kind: Kind, imports: Imports = IN_FULL) -> list[Check]:
    """All that the view demands of a value of this kind, type and `enum` aside."""
    found: list[Check | None] = []
    if kind is Kind.NUMBER:
        found += [check for _, check in bound_checks(view, imports)]
    if kind is Kind.STRING:
        if view.min_length or view.max_length is not None:
            found.append(checks.of_length(view.min_length, view.max_length))
        found += [*map(checks.of_pattern, view.patterns), checks.of_format(view.format or "")]
    if kind is Kind.ARRAY:
        found.append(checks.of_size(">=", view.min_items) if view.min_items else None)
        found.append(None if view.max_items is None else checks.of_size("<=", view.max_items))
    return [check for check in found if check]
