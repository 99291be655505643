"""A JSON reader that remembers where each value stands, so that a fault can leave all other bytes alone."""

import codecs
import json
import math
import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Any

from antigen_daemon.body.paths import FieldPath, Step

MAX_BYTES = 16 * 2**20
MAX_DEPTH = 64
MAX_NUMBER_LENGTH = 1000


class NotJsonError(ValueError):
    pass


class LimitError(ValueError):
    """The body may well be JSON, but it is past a stated limit."""


class Kind(StrEnum):
    NULL = "null"
    BOOLEAN = "boolean"
    NUMBER = "number"
    STRING = "string"
    ARRAY = "array"
    OBJECT = "object"


_KINDS = {
    type(None): Kind.NULL,
    bool: Kind.BOOLEAN,
    int: Kind.NUMBER,
    float: Kind.NUMBER,
    str: Kind.STRING,
    list: Kind.ARRAY,
    dict: Kind.OBJECT,
    tuple: Kind.OBJECT,  # its pairs, while it is being read
}


def kind_of(value: object) -> Kind:
    return next(kind for shape, kind in _KINDS.items() if isinstance(value, shape))


class Node:
    """One value of a body. Nodes are equal only to themselves, and nothing changes them once read."""

    __slots__ = ("children", "end", "index", "key", "key_start", "kind", "parent", "source", "start", "value")

    start: int
    end: int
    kind: Kind
    value: Any  # as `json.loads` gives it

    def __init__(
        self, source: bytes, parent: "Node | None", key: str | int, index: int, key_start: int
    ) -> None:
        self.source = source
        self.parent = parent
        self.key = key
        self.index = index  # among the parent's children
        self.key_start = key_start
        # Every member as written: where a key is repeated, the last one counts.
        self.children: Sequence[Node] = ()

    @property
    def text(self) -> bytes:
        return self.source[self.start : self.end]

    @property
    def is_container(self) -> bool:
        return self.kind is Kind.OBJECT or self.kind is Kind.ARRAY

    @property
    def repeats_keys(self) -> bool:
        return bool(self.children) and len(self.children) != len(self.value)

    @property
    def path(self) -> FieldPath:
        """With list indexes, so it names this value alone."""
        steps: list[Step] = [node.key for node in self.lineage() if node.parent]
        return tuple(reversed(steps))

    def members(self) -> dict[str, "Node"]:
        """In the body's order."""
        members = {str(child.key): child for child in self.children} if self.kind is Kind.OBJECT else {}
        return dict(sorted(members.items(), key=lambda pair: pair[1].index)) if self.repeats_keys else members

    def lineage(self) -> Iterator["Node"]:
        """This node, then each of its ancestors."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent


_SURROGATE = re.compile(r"[\ud800-\udfff]")
# In others, such as UTF-16 and Shift JIS, a byte of a letter can look like a quote or a backslash.
_KEEPS_ASCII = re.compile(r"utf-8.*|ascii|iso8859-.*|cp125.|koi8-.|euc_.*|gb2312")
_BOM = b"\xef\xbb\xbf"
# `json.loads` has checked the grammar by the time this runs, so commas and colons can be passed over.
_TOKEN = re.compile(rb'"[^"\\]*+(?:\\.[^"\\]*+)*+"|[\[\]{}]|[^\s,:\[\]{}"]++')


def parse(body: bytes, encoding: str = "utf-8") -> Node:
    """Raises NotJsonError or LimitError."""
    if len(body) > MAX_BYTES:
        raise LimitError(f"the body is larger than {MAX_BYTES // 2**20} MB")
    start = len(_BOM) if body.startswith(_BOM) else 0
    codec = _codec(encoding)
    try:
        text = body[start:].decode(codec)
        # Pairs keep repeated keys, so these values come in the same order as the tokens.
        loaded = json.loads(text, object_pairs_hook=tuple, parse_constant=_refuse)
    except RecursionError:
        raise _too_deep() from None
    except (json.JSONDecodeError, UnicodeError) as error:
        raise NotJsonError(str(error)) from None
    except NotJsonError:
        raise
    except ValueError:
        raise _too_long() from None
    if not (_KEEPS_ASCII.fullmatch(codec) or text.encode() == body[start:]):
        raise LimitError(f"the body is encoded as {codec}")
    tokens = _TOKEN.finditer(body, start)
    del text
    root = Node(body, None, 0, 0, 0)
    _read(root, next(tokens).span(), tokens, loaded, 1)
    return root


def _codec(encoding: str) -> str:
    """A name that is not a charset's, such as `utf8mb4`, leaves JSON's own."""
    try:
        b" ".decode(encoding, errors="ignore")
    except (LookupError, ValueError):
        return "utf-8"
    return codecs.lookup(encoding).name


def _read(
    node: Node, span: tuple[int, int], tokens: Iterator[re.Match[bytes]], loaded: Any, depth: int
) -> None:
    shape = type(loaded)
    node.start, node.end = span
    node.kind = _KINDS[shape]
    if shape is str:
        node.value = loaded if loaded.isascii() else _whole(loaded)
    elif shape is not tuple and shape is not list:
        if span[1] - span[0] > MAX_NUMBER_LENGTH or (shape is float and math.isinf(loaded)):
            raise _too_long()
        node.value = loaded
    elif depth > MAX_DEPTH:
        raise _too_deep()
    else:
        children: list[Node] = []
        node.children = children
        for index, item in enumerate(loaded):
            span = next(tokens).span()
            child = Node(node.source, node, index, index, span[0])
            if shape is tuple:
                key, item = item
                child.key = key if key.isascii() else _whole(key)
                span = next(tokens).span()
            _read(child, span, tokens, item, depth + 1)
            children.append(child)
            if shape is list:
                loaded[index] = None  # or a long list would be in memory twice
        node.value = {c.key: c.value for c in children} if shape is tuple else [c.value for c in children]
        node.end = next(tokens).end()


def _whole(text: str) -> str:
    """Half a surrogate pair is valid JSON, but neither the validator nor a report can hold it."""
    return _SURROGATE.sub("\ufffd", text)


def _refuse(constant: str) -> None:
    raise NotJsonError(f"{constant} is not a JSON value")


def _too_deep() -> LimitError:
    return LimitError(f"the body is nested more than {MAX_DEPTH} levels deep")


def _too_long() -> LimitError:
    return LimitError(f"the body has a number past a double's range or of over {MAX_NUMBER_LENGTH} digits")
