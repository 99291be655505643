"""Nested method calls, broken over lines only where they do not fit."""

from dataclasses import dataclass
from functools import cached_property

WIDTH = 100
CONTINUATION = 4


@dataclass(frozen=True)
class Invocation:
    head: str
    arguments: tuple["Code", ...]
    pairs: bool = False  # the arguments are keys and values, and each pair keeps to one line

    @cached_property
    def flat(self) -> str:
        return f"{self.head}({', '.join(map(flat, self.arguments))})"


Code = str | Invocation


def invoke(head: str, *arguments: Code) -> Invocation:
    return Invocation(head, arguments)


def flat(code: Code) -> str:
    return code if isinstance(code, str) else code.flat


def lay_out(code: Code, indent: int, lead: str = "") -> str:
    """The text that follows `lead` on a line with this indent; later lines carry their own."""
    if isinstance(code, str) or not code.arguments or indent + len(lead) + len(code.flat) < WIDTH - 1:
        return lead + flat(code)
    inner, arguments = indent + CONTINUATION, code.arguments
    *short, last = arguments
    if isinstance(last, Invocation) and len(short) <= 1 and all(isinstance(each, str) for each in short):
        opening = f"{lead}{code.head}({''.join(f'{each}, ' for each in short)}"
        if indent + len(opening) + len(last.head) < WIDTH - 1:
            return lay_out(last, indent, opening) + ")"
    if code.pairs:
        keyed = zip(arguments[::2], arguments[1::2], strict=True)
        lines = [lay_out(value, inner, f"{flat(key)}, ") for key, value in keyed]
    elif all(isinstance(each, str) for each in arguments):
        lines = _filled([flat(each) for each in arguments], WIDTH - inner - 3)
    else:
        lines = [lay_out(each, inner) for each in arguments]
    return f"{lead}{code.head}(" + ",".join(f"\n{' ' * inner}{line}" for line in lines) + ")"


def _filled(items: list[str], room: int) -> list[str]:
    lines = items[:1]
    for item in items[1:]:
        if len(lines[-1]) + len(item) + 2 <= room:
            lines[-1] += f", {item}"
        else:
            lines.append(item)
    return lines
