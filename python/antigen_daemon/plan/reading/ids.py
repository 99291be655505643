"""Telling ids from names, where no spec does: in a URL's segments and in an object's keys."""

import re
from functools import lru_cache

from antigen_daemon.body.document import Kind, Node

_ID = re.compile(
    r"""-?\d+(\.\d+)*
      | [0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}
      | (?=[a-f]*\d)[0-9a-f]{12,}
      | \d{4}-\d{2}(-\d{2}([T\ ].*)?)?
      | [^@\s]+@[^@\s]+\.[^@\s]+
      | ([a-z]+[-_:])?(?=(\D*\d+){3})(?=.*\d[a-z])[a-z0-9]{12,}""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_NUMBERED = re.compile(r".*([-_:.~]\w*\d|\d{3}|\d[a-z]+\d).*", re.IGNORECASE)
_VERSION = re.compile(r"(.*[-_])?v\d+(\.\d+)*((alpha|beta)\d*)?|(utf|sha|x|iso|base)-?\d+", re.IGNORECASE)
_IDENTITY = re.compile(
    r"_?id|uu?id|guid|key|slug|code|symbol|sku|username|login|name|.*[-_]id|.*[a-z]I[dD]|I[dD]"
)
_FEW, _MANY = 2, 10
_LONGEST_ID = 256


@lru_cache(maxsize=2**12)
def plain_name(name: str) -> str:
    """`user_id`, `userId` and `user-id` are one name."""
    return name.replace("_", "").replace("-", "").lower()


def is_id(text: str) -> bool:
    return len(text) <= _LONGEST_ID and bool(_ID.fullmatch(text))


def is_id_segment(segment: str) -> bool:
    """A URL has few fixed words with digits in them, so `order-17` and `user8231` count here."""
    return is_id(segment) or (
        bool(_NUMBERED.fullmatch(segment[:_LONGEST_ID])) and not _VERSION.fullmatch(segment)
    )


def identities(node: Node) -> list[Node]:
    """The members by which an object may be addressed."""
    return [
        member
        for key, member in node.members().items()
        if _is_identity(key) and member.kind in (Kind.STRING, Kind.NUMBER)
    ]


_is_identity = lru_cache(maxsize=2**12)(_IDENTITY.fullmatch)


def is_keyed_by_id(members: dict[str, Node]) -> bool:
    """Whether these are the entries of a map, though their keys are not plain ids: `AAPL`, `order-1`."""
    entries = list(members.values())
    if not entries or any(entry.kind is not entries[0].kind for entry in entries):
        return False
    if not entries[0].is_container:
        return len(entries) >= _FEW and all(_is_code(key, entries[0].kind) for key in members)
    if all(map(is_id_segment, members)):
        return True
    if entries[0].kind is Kind.ARRAY:
        return False
    if all(key in (str(own.value) for own in identities(entry)) for key, entry in members.items()):
        return len(entries) > 1 or all(map(str.isupper, members))
    alike = bool(entries[0].value) and all(entry.value.keys() == entries[0].value.keys() for entry in entries)
    return alike and len(entries) >= (_FEW if all(map(str.isupper, members)) else _MANY)


def _is_code(key: str, kind: Kind) -> bool:
    """`SKU-001`, or `EUR` before a number. `line_1` is the name of a field."""
    ticker = kind is Kind.NUMBER and key.isupper() and key.isalpha() and len(key) <= 5
    return ticker or (is_id_segment(key) and ("-" in key or ":" in key))
