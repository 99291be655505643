"""A schema's `pattern` is ECMA-262, or Java's if it came from an annotation. The validator's is stricter."""

import re
from collections.abc import Iterator
from functools import cache

from antigen_daemon.openapi.validation import ASCII_WORD_EDGES, Validator

_TOKEN = re.compile(
    r"\\[pPuxk]\{[^}]*\}|\\k<[^>]*>|\\.|\{\d+(?:,\d*)?\}|\(\?P?<[A-Za-z_]\w*>|\[\^?\]|.", re.DOTALL
)
_SHORTHAND = re.compile(r"\\[dDsSwW]|\\[pP]\{.*")
# The others, such as `\h`, are a plain letter in ECMA-262, one thing in Java and another in the validator.
_DISPUTED_ESCAPE = re.compile(r"\\(?![AbBcdDfknpPrsStuvwWxzZ])[A-Za-z]")
_DOT_MATCHES_ALL = re.compile(r"\(\?[a-z]*s[a-z]*[:)]")
ANY_CHARACTER = r"[\s\S]"
# ECMA-262 has no classes of these names. The validator lacks some, and has others with another meaning.
_JAVA_CLASSES = {
    r"\p{Alnum}": "0-9A-Za-z",
    r"\p{Blank}": r" \t",
    r"\p{Digit}": "0-9",
    r"\p{Graph}": "!-~",
    r"\p{Print}": " -~",
    r"\p{Punct}": r"!-/:-@\[-`{-~",
    r"\p{XDigit}": "0-9A-Fa-f",
}


def tokens(pattern: str) -> Iterator[tuple[str, bool]]:
    """Each with whether it stands in a character class, as the closing bracket does."""
    in_class = False
    for token in _TOKEN.findall(pattern):
        yield token, in_class
        in_class = token not in ("]", "[]", "[^]") if in_class else token == "["


@cache
def portable(pattern: str) -> str | None:
    """The same pattern in a spelling that all accept. None if it does not compile, or has two meanings."""
    parts = list(tokens(pattern))
    # To Java, `[a-z&&[^b]]` is one class. To ECMA-262, the last bracket is a literal.
    nested = ("[", True) in parts and ("]", False) in parts
    if nested or any(_DISPUTED_ESCAPE.fullmatch(token) for token, _ in parts):
        return None
    if _DOT_MATCHES_ALL.search(pattern):  # a flag that the validator overlooks
        parts = [(ANY_CHARACTER, False) if part == (".", False) else part for part in parts]
    texts = ["", *(token for token, _ in parts), ""]
    spelled = "".join(
        _spelled(token, in_class, beside=texts[at : at + 3 : 2]) for at, (token, in_class) in enumerate(parts)
    )
    try:
        Validator({"pattern": _with_ascii_words(spelled)})
    except ValueError:
        return None
    return spelled


@cache
def for_validator(pattern: str) -> str | None:
    spelled = portable(pattern)
    return spelled and _with_ascii_words(spelled)


def _with_ascii_words(pattern: str) -> str:
    parts = tokens(pattern)
    return "".join(token if in_class else ASCII_WORD_EDGES.get(token, token) for token, in_class in parts)


def _spelled(token: str, in_class: bool, beside: list[str]) -> str:
    if token in _JAVA_CLASSES:
        return _JAVA_CLASSES[token] if in_class else f"[{_JAVA_CLASSES[token]}]"
    if token in (r"\<", r"\>"):  # the validator takes them for the ends of a word
        return token[1]
    if in_class:
        # In `[\w-.]`, the hyphen makes no range.
        between = token == "-" and beside[1] != "]" and any(map(_SHORTHAND.fullmatch, beside))
        return r"\-" if between else token
    return "\\" + token if token in ("{", "}") else token
