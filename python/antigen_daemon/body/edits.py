"""Edits that change one thing in a body, and no other byte."""

import json
from collections.abc import Sequence

from antigen_daemon.body.document import Kind, Node
from antigen_daemon.model.fault import Edit, Edits

_ENCODER = json.JSONEncoder(separators=(",", ":"))


def encode(value: object) -> bytes:
    """ASCII, so it fits a body of any encoding."""
    return _ENCODER.encode(value).encode()


def replace(node: Node, text: bytes) -> Edit:
    return Edit(node.start, node.end, text)


def removal(nodes: Sequence[Node]) -> Edits:
    """Takes members or elements out, each with one comma. They are in order, and no two are siblings."""
    starts, ends = [], []
    for node in nodes:
        assert node.parent is not None
        siblings, following = node.parent.children, node.index + 1
        last = following == len(siblings)
        starts.append(siblings[-2].end if last and node.index else node.key_start)
        ends.append(node.end if last else siblings[following].key_start)
    return Edits(tuple(starts), tuple(ends), (b"",) * len(nodes))


def add_member(node: Node, key: str, text: bytes) -> Edit:
    at = node.children[-1].end if node.children else node.start + 1
    return Edit(at, at, (b"," if node.children else b"") + encode(key) + b":" + text)


def resized(node: Node, count: int) -> bytes:
    """The text of a list that has items, shortened, or lengthened with copies of its last."""
    source, items = node.source, node.children
    kept = items[min(count, len(items)) - 1].end if count else items[0].start
    copies = (b"," + items[-1].text) * (count - len(items))
    return source[node.start : kept] + copies + source[items[-1].end : node.end]


def reverse_keys(node: Node, objects: set[Node]) -> bytes:
    """The node's text with the members of these objects in the opposite order."""
    source, children = node.source, node.children
    members = children[::-1] if node.kind is Kind.OBJECT and node in objects else children
    parts, done = [], node.start
    for place, member in zip(children, members, strict=True):
        parts.append(source[done : place.key_start])
        if member.children:
            parts += [source[member.key_start : member.start], reverse_keys(member, objects)]
        else:
            parts.append(source[member.key_start : member.end])
        done = place.end
    return b"".join([*parts, source[done : node.end]])
