"""Field paths as GPath, which RestAssured compiles as Groovy after quoting some parts by itself.

It leaves alone all that comes before the last single quote, so whatever it might misread is quoted here.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from antigen_daemon.body.paths import FieldPath, Step, Wild
from antigen_daemon.java.literals import ascii_char, unicode_escape

_IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
# RestAssured rewrites names that hold `class` or `properties`; the others cannot follow a dot in some Groovy.
_NEEDS_QUOTES = re.compile(r".*(class|properties).*|_|new|this|super|true|false|null|in|as|def|var|val|trait")
# Groovy would answer with a property of the map or list itself.
_SHADOWED = frozenset(
    {"class", "properties", "metaClass", "metaPropertyValues", "empty", "size", "first", "last", "indices"}
    | {"elementData", "modCount", "head", "tail", "table", "threshold", "keySet", "entrySet", "values", ""}
)


@dataclass(frozen=True, slots=True)
class Selection:
    """A Groovy expression for one value or, if `many`, for a flat list of values."""

    text: str = ""  # empty for the whole body
    many: bool = False
    safe: bool = False  # a null on the way gives null, not an error

    @property
    def gpath(self) -> str:
        return self.text or "$"

    def then(self, member: str, many: bool | None = None) -> "Selection":
        dot = ("?." if self.safe else ".") if self.text else ""
        return Selection(self.text + dot + member, self.many if many is None else many, self.safe)

    def call(self, method: str) -> "Selection":
        """Calls the method on each selected value."""
        if not self.many:
            return self.then(method)
        if self.text:
            return Selection(f"{self.text}*.{method}", True, self.safe)
        return self.then(f"collect {{ it?.{method} }}")


def select(
    path: FieldPath, *, start: str = "", safe: bool = False, where: Mapping[int, str] | None = None
) -> Selection:
    """`where` maps the position of a wildcard in `path` to a Groovy condition on `it`."""
    selection = Selection(start, safe=safe)
    for position, step in enumerate(path):
        following = path[position + 1] if position + 1 < len(path) else None
        selection = _step(selection, step, following)
        if where and position in where:
            selection = selection.then(f"findAll {{ {where[position]} }}")
    return selection


def groovy_string(text: str) -> str:
    return "'" + "".join(map(_groovy_char, text)).replace("**", "*" + unicode_escape("*")) + "'"


def groovy_number(number: Decimal) -> str:
    text = format(number, "f")
    return text if text.isdigit() else f"'{text}'.toBigDecimal()"


def groovy_literal(value: object) -> str:
    if value is None or isinstance(value, bool):
        return "null" if value is None else str(value).lower()
    if isinstance(value, int | float | Decimal):
        return groovy_number(Decimal(str(value)))
    return groovy_string(str(value))


def _step(selection: Selection, step: Step, following: Step | None) -> Selection:
    if step is Wild.ELEMENTS:
        if not selection.many:
            return Selection(selection.text, True, selection.safe)
        return selection.then("flatten()" if isinstance(following, str) else "collectMany { it ?: [] }")
    if step is Wild.VALUES:
        return selection.then("collectMany { it?.values() ?: [] }" if selection.many else "values()", True)
    if isinstance(step, int):
        if selection.many or selection.safe:
            return selection.call(f"getAt({step})")
        return Selection(f"{selection.text}[{step}]")
    if step in _SHADOWED or step.startswith(("*", "@")):
        return selection.call(f"get({groovy_string(step)})")
    plain = _IDENTIFIER.fullmatch(step) and not _NEEDS_QUOTES.fullmatch(step)
    return selection.then(step if plain else groovy_string(step))


def _groovy_char(char: str) -> str:
    return {"'": "\\'", "\\": "\\\\", "\n": "\\n", "\r": "\\r"}.get(char) or ascii_char(char)
