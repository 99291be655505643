"""The Java for a value."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from antigen_daemon.config.auth import VARIABLE_REFERENCE
from antigen_daemon.java.layout import Code, Invocation, invoke
from antigen_daemon.java.literals import CollectedImports, decimal_literal, string_literal
from antigen_daemon.specgen.requests.calls import (
    Alphabet,
    Call,
    Configured,
    Path,
    Ref,
    Unique,
    Upload,
    Value,
)


@dataclass(frozen=True)
class Scope:
    """One Java method, and the variables that hold the results of calls in it."""

    variables: Mapping[Call, str]

    def value(self, value: Value) -> Code:
        match value:
            case dict():
                pairs = [each for key, v in value.items() for each in (string_literal(key), self.value(v))]
                return Invocation("json", tuple(pairs), pairs=True)
            case list():
                return invoke(
                    "array", *(self.value(each) if each is not None else "(Object) null" for each in value)
                )
            case Ref():
                return f"{self.variables[value.call]}.{value.side.value}({steps(value.path)})"
            case Unique():
                sized = value.alphabet not in (Alphabet.UUID, Alphabet.NUMBER)
                drawn = f"{value.alphabet.value}({value.length if sized else ''})"
                parts = (
                    value.prefix and string_literal(value.prefix),
                    drawn,
                    value.suffix and string_literal(value.suffix),
                )
                return " + ".join(filter(None, parts))
            case Configured():
                return _configured(value.text)
            case Upload():
                return string_literal("sample")
        return _literal(value)


def _configured(text: str) -> str:
    pieces = VARIABLE_REFERENCE.split(text)
    parts = (f"env({string_literal(p)})" if n % 2 else p and string_literal(p) for n, p in enumerate(pieces))
    return " + ".join(filter(None, parts)) or '""'


def steps(path: Path) -> str:
    return ", ".join(map(_literal, path))


def _literal(value: object) -> str:
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    if isinstance(value, int) and abs(value) < 2**63:
        return f"{value}{'L' if abs(value) >= 2**31 else ''}"
    if isinstance(value, int | float):
        return (
            decimal_literal(Decimal(str(value)), CollectedImports())
            if isinstance(value, int)
            else repr(value)
        )
    return string_literal(str(value))
