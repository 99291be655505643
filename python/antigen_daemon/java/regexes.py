"""The `pattern` of a schema as a regular expression for Hamcrest's `matchesPattern`."""

import re

from antigen_daemon.openapi.patterns import ANY_CHARACTER, tokens
from antigen_daemon.openapi.validation import ASCII_WORD_EDGES

_PORTABLE_PROPERTY = re.compile(r"\\[pP]\{[A-Z][a-z]?\}")
_MULTILINE = re.compile(r"\(\?[a-z]*m")
_SPACES = r"\s\p{Z}\ufeff"
# What Java reads otherwise than ECMA-262, or not at all.
_ANYWHERE = {r"\S": f"[^{_SPACES}]", r"\v": r"\x0B"}
_IN_CLASS = {**_ANYWHERE, r"\s": _SPACES, r"\b": r"\x08", "[": r"\[", "&": r"\&"}
_OUTSIDE_CLASS = {
    **_ANYWHERE,
    **ASCII_WORD_EDGES,
    r"\s": f"[{_SPACES}]",
    ".": r"[^\n\r\u2028\u2029]",
    "[]": "(?!)",
    "[^]": ANY_CHARACTER,
    "{": r"\{",
    "}": r"\}",
}
_ANYTHING = "(?s:.*)"


def java_regex(pattern: str) -> str | None:
    """None if Java has no sure equivalent. A pattern may match anywhere; Hamcrest's must match all."""
    if _MULTILINE.search(pattern):
        return None
    parts: list[str] = []
    depth, alternatives = 0, False
    for token, in_class in tokens(pattern):
        if respelled := (_IN_CLASS if in_class else _OUTSIDE_CLASS).get(token):
            parts.append(respelled)
        elif token.startswith("\\"):
            escape = _escape(token)
            if escape is None:
                return None
            parts.append(escape)
        elif in_class:
            parts.append(token.replace("[", r"\["))
        else:
            depth += token.startswith("(") - (token == ")")
            alternatives |= token == "|" and depth == 0
            parts.append(_outside_class(token))
    ends = parts[-1:] == [r"\z"] and not alternatives
    body = "".join([*parts[:-1], "$"] if ends else parts).replace(f"[{_SPACES}[^{_SPACES}]]", ANY_CHARACTER)
    if alternatives:
        return f"{_ANYTHING}(?:{body}){_ANYTHING}"
    return ("" if parts[:1] == ["^"] else _ANYTHING) + body + ("" if ends else _ANYTHING)


def _escape(token: str) -> str | None:
    if token.startswith((r"\u{", r"\x{")):
        return r"\x" + token[2:]
    if len(token) > 2:
        return token if _PORTABLE_PROPERTY.fullmatch(token) else None
    return None if re.fullmatch(r"\\(?![AdDfnrtuwWxzZ])[A-Za-z0]", token) else token


def _outside_class(token: str) -> str:
    if token == "$":  # Java's also matches before a last line end
        return r"\z"
    # Java's group names take no underscore, and nothing here refers to them.
    return "(" if token.startswith("(?") else token
