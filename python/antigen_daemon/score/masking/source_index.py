"""An index of the strings and words that occur in a project's test sources."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from antigen_daemon.score.masking.escapes import Unescaped
from antigen_daemon.score.masking.names import is_secret_name, split_name

WORD = re.compile(r"\w+")

_LITERAL = re.compile(
    r'''"""(.*?)(?:"""|\Z)|\'\'\'(.*?)(?:\'\'\'|\Z)|"((?:[^"\\\n]|\\.)*+)"?|'((?:[^'\\\n]|\\.)*+)'?'''
    r"|//[^\n]*|/\*.*?(?:\*/|\Z)",
    re.DOTALL,
)
_NUMBER = re.compile(r"(?<![\w.])\d[\d_]*+(?:\.\d++)?")
# Each pattern splits what the one before it gave: JSON strings, then YAML, CSV, XML, properties and forms.
_DELIMITERS = tuple(map(re.compile, (r'["\r\n]', r": |^- |[=<>|\t]", r"[',;&?\[\]{}]")))
_ASSIGNMENT = re.compile(
    r"""(?<![\w-])([\w-]{2,80}+)["']?[ \t]{0,9}[:=][ \t]{0,9}(["']?)([^"'\r\n]{1,200})"""
)
_MAX_STRING_LENGTH = 2000


class SourceKind(Enum):
    TEST_CODE = auto()
    TEST_RESOURCE = auto()
    MAIN_CODE = auto()


@dataclass(frozen=True, slots=True)
class SourceFile:
    kind: SourceKind
    text: str


@dataclass(slots=True)
class SourceIndex:
    words: set[str] = field(default_factory=set)
    # Whole string literals, identifiers and numbers of code, and the scalars of resources.
    literals: set[str] = field(default_factory=set)
    # Scalars inside a longer literal, such as those of a JSON body in a text block.
    embedded_strings: set[str] = field(default_factory=set)
    # Lowercase words that may name a route. An API client in the main code adds those of its paths.
    route_words: set[str] = field(default_factory=set)
    # Values that are assigned to a name such as `PASSWORD`.
    credentials: set[str] = field(default_factory=set)


def build_source_index(files: Iterable[SourceFile]) -> SourceIndex:
    index = SourceIndex()
    for file in files:
        if file.kind is SourceKind.MAIN_CODE:
            paths = (literal for literal in _find_literals(file.text) if "/" in literal)
            index.route_words.update(word for path in paths for word in split_name(path))
            continue
        is_code = file.kind is SourceKind.TEST_CODE
        if is_code:
            _index_code(file.text, index)
        else:
            index.literals.update(_split_scalars(Unescaped(file.text).text))
        index.words.update(WORD.findall(file.text))
        index.credentials.update(
            value.strip()
            for name, quote, value in _ASSIGNMENT.findall(file.text)
            if (quote or not is_code) and is_secret_name(name)
        )
    index.route_words.update(part for word in index.words for part in (word.lower(), *split_name(word)))
    return index


def _index_code(text: str, index: SourceIndex) -> None:
    code = _LITERAL.sub(" ", text)
    index.literals.update(WORD.findall(code))
    index.literals.update(number.replace("_", "") for number in _NUMBER.findall(code))
    for literal in set(_find_literals(text)):
        unescaped = Unescaped(literal).text
        if len(literal) <= _MAX_STRING_LENGTH:
            index.literals.update((literal, unescaped))
        index.embedded_strings.update(_split_scalars(unescaped), WORD.findall(unescaped))


def _find_literals(code: str) -> Iterator[str]:
    return (match[match.lastindex] for match in _LITERAL.finditer(code) if match.lastindex)


def _split_scalars(text: str) -> Iterator[str]:
    parts = {text}
    for delimiter in _DELIMITERS:
        parts = {piece.strip() for part in parts for piece in delimiter.split(part)}
        yield from (part for part in parts if len(part) <= _MAX_STRING_LENGTH)
