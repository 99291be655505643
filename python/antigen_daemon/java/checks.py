"""What can be demanded of one value, as a matcher of `org.hamcrest.Matchers`, taken as imported."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from antigen_daemon.body.document import Kind
from antigen_daemon.java.literals import (
    IN_FULL,
    Imports,
    decimal_literal,
    double_literal,
    fits_double,
    string_literal,
)
from antigen_daemon.java.regexes import java_regex


@dataclass(frozen=True, slots=True)
class Check:
    matcher: str
    convert: str = ""  # a Groovy method to call on the value first

    def negated(self) -> "Check":
        return Check(f"not({self.matcher})", self.convert)


NOT_EMPTY_STRING = Check("not(emptyString())")
NOT_EMPTY_LIST = Check("not(empty())")

_CLASSES = {
    Kind.STRING: "String",
    Kind.NUMBER: "Number",
    Kind.BOOLEAN: "Boolean",
    Kind.ARRAY: "java.util.List",
    Kind.OBJECT: "java.util.Map",
}
# Loose enough for every value that servers send under these formats.
_FORMATS = {
    "date": r"\d{4}-\d{2}-\d{2}",
    "date-time": r"\d{4}-\d{2}-\d{2}[Tt ]\d{2}:\d{2}.*",
    "uuid": r"\p{XDigit}{8}(-\p{XDigit}{4}){3}-\p{XDigit}{12}",
    "email": r".+@.+",
    "uri": r"[A-Za-z][A-Za-z0-9+.-]*:.*",
}
_COMPARISONS = {">": "greaterThan", ">=": "greaterThanOrEqualTo", "<": "lessThan", "<=": "lessThanOrEqualTo"}


def of_kind(kinds: Collection[Kind], imports: Imports = IN_FULL) -> Check:
    names = [imports.name(name) if "." in name else name for kind, name in _CLASSES.items() if kind in kinds]
    return Check(_any_of(f"instanceOf({name}.class)" for name in names) if names else "nullValue()")


def among(values: Sequence[object], imports: Imports = IN_FULL, *, whole: bool = False) -> Check | None:
    """One of these strings, numbers or booleans; None for others. `whole` numbers come with no point."""
    numbers = [Decimal(str(value)) for value in values if _is_number(value)]
    if not values or not all(isinstance(value, str | bool) or _is_number(value) for value in values):
        return None
    if len(numbers) == len(values):
        # RestAssured gives an Integer, a Long or a Float, depending on how the number is written.
        if whole and all(n == int(n) and abs(n) < 2**31 for n in numbers):
            return Check(_one_of(str(int(n)) for n in numbers))
        if all(map(fits_double, numbers)):
            return Check(_one_of(map(double_literal, numbers)), "toDouble()")
        return Check(
            _any_of(f"comparesEqualTo({decimal_literal(n, imports)})" for n in numbers), "toBigDecimal()"
        )
    texts = [str(value).lower() if isinstance(value, bool) else str(value) for value in values]
    if all(isinstance(value, bool) for value in values):
        return Check(_one_of(texts))
    return Check(_one_of(map(string_literal, texts)), "" if texts == list(values) else "toString()")


def compared(symbol: str, bound: Decimal, imports: Imports = IN_FULL, *, exact: bool = False) -> Check:
    """A number, or a number in a string, that is `>`, `>=`, `<` or `<=` the bound."""
    if fits_double(bound) and not exact:
        return Check(f"{_COMPARISONS[symbol]}({double_literal(bound)})", "toDouble()")
    return Check(f"{_COMPARISONS[symbol]}({decimal_literal(bound, imports)})", "toBigDecimal()")


def of_length(least: int | None, most: int | None) -> Check:
    # A regular expression counts characters as a schema does; `length()` counts an emoji twice.
    return _matching(f"(?s).{{{least or 0},{'' if most is None else min(most, 2**31 - 1)}}}")


def of_size(symbol: str, count: int) -> Check:
    return Check(f"hasSize({_COMPARISONS[symbol]}({min(count, 2**31 - 1)}))")


def of_pattern(pattern: str) -> Check | None:
    regex = java_regex(pattern)
    return None if regex is None else _matching(regex)


def of_format(name: str) -> Check | None:
    return _matching(_FORMATS[name]) if name in _FORMATS else None


def _matching(regex: str) -> Check:
    return Check(f"matchesPattern({string_literal(regex)})")


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def _one_of(literals: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(literals))
    return f"equalTo({distinct[0]})" if len(distinct) == 1 else f"is(oneOf({', '.join(distinct)}))"


def _any_of(matchers: Iterable[str]) -> str:
    listed = list(matchers)
    return listed[0] if len(listed) == 1 else f"anyOf({', '.join(listed)})"
