"""Undoes the escapes of JSON, Java, URLs and XML. Each library escapes another set of characters."""

import html
import json
import re
from bisect import bisect_right
from urllib.parse import unquote

_ESCAPE = re.compile(
    r"\\+(?:ud[89ab][\da-f]{2}\\+ud[c-f][\da-f]{2}|u[\da-f]{4}|(?-i:[nrtbf]))?"
    r"|%[c-f][\da-f](?:%[89ab][\da-f]){1,3}|%[0-7][\da-f]"
    r"|&(?:#\d{1,7}|#x[\da-f]{1,6}|amp|lt|gt|quot|apos);",
    re.IGNORECASE | re.ASCII,
)
_BACKSLASHES = re.compile(r"\\+")


def has_escapes(text: str) -> bool:
    return any(mark in text for mark in "\\%&")


class Unescaped:
    """Backslashes count as nothing, however many there are, which serves JSON inside JSON too."""

    def __init__(self, original: str) -> None:
        parts, done, length = [], 0, 0
        self._offsets, self._origins = [0], [0]
        for match in _ESCAPE.finditer(original):
            meaning = _meaning(match[0])
            parts += [original[done : match.start()], meaning]
            length += match.start() - done + len(meaning)
            done = match.end()
            if meaning:
                self._offsets.append(length)
                self._origins.append(done)
            else:
                # The backslash goes with the character that it escapes.
                self._offsets.append(length + 1)
                self._origins.append(done + 1)
        self.text = "".join([*parts, original[done:]])

    def origin(self, offset: int) -> int:
        """Where this offset into `text` lies in the original."""
        index = bisect_right(self._offsets, offset) - 1
        return self._origins[index] + offset - self._offsets[index]


def _meaning(escape: str) -> str:
    if escape[0] == "%":
        return unquote(escape)
    if escape[0] == "&":
        return html.unescape(escape)
    code = _BACKSLASHES.sub(r"\\", escape.lower())
    return "" if code == "\\" else str(json.loads(f'"{code}"'))
