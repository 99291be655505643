"""Keeps users' text as text on a console, where terminals and CI systems look for commands."""

import re
from collections.abc import Iterable, Sequence

# Azure Pipelines, TeamCity and GitHub's older syntax act on these anywhere in a line.
_SERVICE_MESSAGE = re.compile(r"##(?=\w{0,20}\[)")


def printable(text: str) -> str:
    """One line, with control characters spelled out."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def inline(text: str) -> str:
    """Safe anywhere in a line but at its start."""
    return _SERVICE_MESSAGE.sub("## ", printable(text))


def console_text(lines: Iterable[str]) -> str:
    return "\n".join(map(_inert, lines))


def _inert(line: str) -> str:
    line = inline(line)
    return line.replace("::", "\\::", 1) if line.lstrip().startswith("::") else line


def shorten(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


def table(rows: Sequence[Sequence[str]], left: int = 1) -> list[str]:
    """The first `left` columns are text, and the rest are numbers."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [
        "  ".join(
            cell.ljust(width) if index < left else cell.rjust(width)
            for index, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in cells
    ]
