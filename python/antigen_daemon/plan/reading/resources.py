"""The resource that a body shows: the envelopes around it, and the names by which a URL may address it."""

import re

from antigen_daemon.body.document import Kind, Node
from antigen_daemon.plan.reading.ids import identities, plain_name

_PLAIN_IDS = {"id", "uuid", "uid", "guid"}
_WRAPPERS = {"data", "result", "payload", "item", "response", "body", "content", "entity", "record", "value"}
_ENVELOPE_KEY = re.compile(
    r"code|status(code)?|success|ok|errors?|message|msg|meta(data)?|links|timestamp|(request|trace)id"
)
_DEEPEST_ENVELOPE = 2


def unwrapped(root: Node, collection: str = "") -> Node:
    """The object inside envelopes such as `{"code": 0, "data": {"user": {...}}}`, or else the body."""
    node = root
    for _ in range(_DEEPEST_ENVELOPE):
        members = {plain_name(key): member for key, member in node.members().items()}
        content = [key for key in members if not _ENVELOPE_KEY.fullmatch(key)]
        inner = [
            members[key]
            for key in content
            if members[key].kind is Kind.OBJECT
            and (len(content) == 1 or key in _WRAPPERS or is_singular_of(key, collection))
        ]
        if len(inner) != 1 or members.keys() & _PLAIN_IDS:
            break
        node = inner[0]
    return node


def own_ids(node: Node, collection: str) -> list[Node]:
    """Under /orders, `id` and `order_id`, but not `user_id`."""
    return [
        member
        for key, member in node.members().items()
        if member.kind in (Kind.STRING, Kind.NUMBER)
        and (
            (name := plain_name(key)) in _PLAIN_IDS
            or (name.endswith("id") and is_singular_of(name.removesuffix("id"), collection))
        )
    ]


def own_names(node: Node, collection: str, *, guess: bool = True) -> list[Node]:
    """Its ids, then its slug or the like. With `guess`, any other `..._id` that is the only id there is."""
    ids = own_ids(node, collection)
    others = [each for each in identities(node) if each not in ids]
    foreign = [each for each in others if _ends_in_id(each)]
    words = [each for each in others if not _ends_in_id(each) and each.kind is Kind.STRING]
    return [*(ids or (foreign if guess and len(foreign) == 1 else ())), *words]


def _ends_in_id(member: Node) -> bool:
    return plain_name(str(member.key)).endswith("id")


def names_in(root: Node, collection: str, *, guess: bool = True) -> list[Node]:
    """Those of the resource, and an id that stands beside it in the envelope."""
    resource = unwrapped(root, collection)
    beside = own_ids(root, collection) if resource is not root else []
    return [*beside, *own_names(resource, collection, guess=guess)]


def is_singular_of(word: str, collection: str) -> bool:
    plurals = (word, f"{word}s", f"{word}es", f"{word[:-1]}ies")
    return len(word) > 1 and plain_name(collection).endswith(plurals)
