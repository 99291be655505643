"""What names commonly mean, whatever the API."""

import re
import unicodedata
from functools import lru_cache

_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+")

ID = frozenset({"id", "ids", "uuid", "guid", "uid"})
# Servers tend to demand that these be unique, or to look records up by them.
NAMING = frozenset(
    {"name", "username", "login", "nickname", "title", "slug", "key", "sku", "handle", "alias"}
)
PROSE = frozenset({"description", "body", "content", "text", "comment", "note", "notes", "message", "bio"})
PASSWORD = frozenset({"password", "passwd", "pass", "pwd", "passphrase"})
DESTRUCTIVE = frozenset({"delete", "deleted", "remove", "drop", "purge", "clear", "reset", "shutdown"})
QUERYING = frozenset(
    {"search", "filter", "find", "count", "query", "login", "validate", "check", "batch", "paginate", "list"}
)
_FAR_ENDS = frozenset({"to", "target", "destination", "recipient", "receiver"})
_ENDS = _FAR_ENDS | {"from", "source", "sender"}


@lru_cache(maxsize=2**14)
def words(name: str) -> tuple[str, ...]:
    bare = "".join(each for each in unicodedata.normalize("NFKD", name) if not unicodedata.combining(each))
    return tuple(word.lower() for word in _WORD.findall(bare))


def last_word(name: str) -> str:
    return "".join(words(name)[-1:])


def is_id(name: str) -> bool:
    return last_word(name) in ID or words(name)[:1] == ("id",)


def is_far_end(name: str) -> bool:
    return not _FAR_ENDS.isdisjoint(words(name)[:1])


def kinds_referred_to(name: str) -> list[str]:
    """For `savings_account_id` or `from_account`, what the record may be, the most specific first."""
    said = [word for word in words(name) if word not in ID]
    refers = is_id(name) or not _ENDS.isdisjoint(said[:1])
    return ["".join(said[start:]) for start in range(len(said))] if refers else []


def singular(word: str) -> str:
    if re.search(r"(ss|us|is|series|news)$", word):
        return word
    word = re.sub(r"lves$", "lf", word)
    return re.sub(r"(?<=ss|sh|ch|us)es$|(?<=x)es$|(?<=.)s$", "", re.sub(r"(?<=..)ies$", "y", word))
