"""Field paths: `status`, `owner.name`, `items[*].price`, `$[*].id`, `accounts.*.cash`, `$['a.b']`."""

import re
from collections.abc import Iterable
from enum import Enum

from antigen_daemon.model.fault import HIDDEN_NAME


class Wild(Enum):
    ELEMENTS = "[*]"  # every element of a list
    VALUES = ".*"  # every value of a map


Step = str | int | Wild
FieldPath = tuple[Step, ...]

_PLAIN_KEY = re.compile(r"[\w@#:/+-][\w@#:/+$-]*|\$[\w@#:/+$-]+|" + HIDDEN_NAME)
_STEP = re.compile(
    r"""\[\s*(?:(?P<elements>\*?)|(?P<index>[0-9]{1,9})|(?P<quote>['"])(?P<key>(?:\\.|(?!(?P=quote))[^\\])*)(?P=quote))\s*\]
      | \.(?=\[)
      | \.'(?P<quoted>(?:\\.|[^'\\])*)'
      | \.(?P<plain>[^.\[\]]+)""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|U00(?:0[0-9a-f]|10)[0-9a-f]{4}|['\"\\])")


def format_path(path: FieldPath) -> str:
    text = "".join(map(_format_step, path))
    return text[1:] if text.startswith(".") and path[0] is not Wild.VALUES else "$" + text


def parse_path(text: str) -> FieldPath:
    """Raises ValueError, with the reason, for text that is not a path."""
    rest = text.strip()
    if not rest:
        raise ValueError("a field path cannot be empty")
    if rest == "$" or rest.startswith(("$.", "$[")):
        rest = rest[1:]
    elif not rest.startswith("["):
        rest = "." + rest
    steps: list[Step] = []
    at = 0
    while at < len(rest):
        match = _STEP.match(rest, at)
        if not match:
            raise ValueError(
                f'cannot read "{rest[at:]}" in the field path "{text}". '
                "Write it like owner.name, items[*].price, items[0] or $['a.b']"
            )
        if match.lastgroup:
            steps.append(_parse_step(match))
        at = match.end()
    return tuple(steps)


def appears(field: str, seen: Iterable[str]) -> bool:
    """Whether a field as a rule spells it (`$.total`, `items[0].id`) is among those of responses."""
    wanted = parse_path(field)
    return not wanted or any(_overlap(wanted, parse_path(other)) for other in seen)


def _overlap(one: FieldPath, other: FieldPath) -> bool:
    def covers(pattern: Step, step: Step) -> bool:
        return pattern == step or pattern is (Wild.ELEMENTS if isinstance(step, int) else _any_key(step))

    return len(one) == len(other) and all(
        covers(a, b) or covers(b, a) for a, b in zip(one, other, strict=True)
    )


def _any_key(step: Step) -> Wild | None:
    return Wild.VALUES if isinstance(step, str) else None


def _format_step(step: Step) -> str:
    if isinstance(step, Wild):
        return step.value
    if isinstance(step, int):
        return f"[{step}]"
    if _PLAIN_KEY.fullmatch(step):
        return f".{step}"
    return "['" + "".join(map(_escape, step)) + "']"


def _escape(char: str) -> str:
    if char in "'\\":
        return "\\" + char
    if char.isprintable():
        return char
    return f"\\u{ord(char):04x}" if ord(char) <= 0xFFFF else f"\\U{ord(char):08x}"


def _parse_step(match: re.Match[str]) -> Step:
    if match["elements"] is not None:
        return Wild.ELEMENTS
    if match["index"]:
        return int(match["index"])
    if match["plain"]:
        return Wild.VALUES if match["plain"] == "*" else match["plain"]
    quoted = match["quoted"] if match["key"] is None else match["key"]
    return _ESCAPE.sub(lambda found: chr(int(found[1][1:], 16)) if found[1][1:] else found[1], quoted)
