"""Decides which strings, numbers and names from traffic a report may show."""

import re
from collections.abc import Iterable
from functools import lru_cache

from antigen_daemon.model.exchange import Exchange
from antigen_daemon.score.masking.masker import Masker
from antigen_daemon.score.masking.names import split_name
from antigen_daemon.score.masking.scalars import Scalar, find_scalars
from antigen_daemon.score.masking.sensitive import MAX_VISIBLE_DIGITS, count_digits, has_sensitive_shape
from antigen_daemon.score.masking.source_index import WORD, SourceIndex
from antigen_daemon.score.masking.vocabulary import COMMON_WORDS, RESOURCE_NOUNS

_MIXED_CASE = re.compile(r"[a-z][A-Z]|\d[A-Za-z]")
_IDENTIFIER = re.compile(r"[@$#]?[\w:-]+")
_SERIAL_NUMBER = re.compile(r"\d{4}")
_PATH_PARAMETER = re.compile(r"\{[^{}]*\}")
_VERSION = re.compile(r"v?\d{1,2}(\.\d{1,2})*((alpha|beta)\d*)?")
# A shorter PIN equals too many counts and ids to be hidden wherever it occurs.
_MIN_PRIVATE_NUMBER_LENGTH = 3


def describe_string(text: str) -> str:
    return f"<string, {len(text):,} character{'s' * (len(text) != 1)}>"


def describe_number(text: str) -> str:
    digit_count = count_digits(text)
    return f"<number, {digit_count:,} digit{'s' * (digit_count != 1)}>"


class AllowList:
    """`declared` holds the strings of the spec and of the invariants.

    Values depend on all the traffic of the run. Names do not, so that every shard gives the same fault ids.
    """

    def __init__(
        self, sources: SourceIndex, declared: set[str], masker: Masker, exchanges: Iterable[Exchange]
    ) -> None:
        self._sources = sources
        self._declared = declared
        self._declared_words = {word for text in declared for word in WORD.findall(text)}
        self._masker = masker
        scalars: set[Scalar] = set()
        for exchange in exchanges:
            scalars.update(find_scalars(exchange, masker.is_secret))
        self.private_strings = sources.credentials | {scalar.text for scalar in scalars if scalar.is_private}
        self._sent = {scalar.text for scalar in scalars if scalar.in_request_body}
        self.allows_name = lru_cache(maxsize=2**14)(self._allows_name)
        self.hidden_strings = {scalar.text for scalar in scalars if not self.allows_string(scalar.text)}

    def allows_string(self, text: str) -> bool:
        if not text:
            return True
        sources = self._sources
        # A stub's response bodies are embedded strings too, and they imitate real data.
        is_embedded = text in sources.embedded_strings and (text in self._sent or _is_plain(text))
        return (
            (text in self._declared or text in sources.literals or is_embedded)
            and text not in self.private_strings
            and not has_sensitive_shape(text)
            and self._masker.mask(text) == text
        )

    def allows_number(self, text: str) -> bool:
        digits = text.removeprefix("-")
        if len(digits) >= _MIN_PRIVATE_NUMBER_LENGTH and digits in self.private_strings:
            return False
        return count_digits(digits.removesuffix(".0")) <= MAX_VISIBLE_DIGITS or self.allows_string(digits)

    def is_known_word(self, word: str) -> bool:
        return word in self._sources.words or word in self._declared_words or word.lower() in COMMON_WORDS

    def is_declared(self, text: str) -> bool:
        return text in self._declared

    def allows_segment(self, segment: str) -> bool:
        """Whether a segment of a path that the spec does not declare may be part of an operation's name."""
        text = _PATH_PARAMETER.sub("", segment)
        if _VERSION.fullmatch(text):
            return True
        return self._is_harmless_name(text) and all(map(self._is_name_word, WORD.findall(text)))

    def _allows_name(self, key: str) -> bool:
        """A field that no test checks is in no source, so a key that is spelled as an identifier passes."""
        if key in self._declared:
            return self._masker.mask_name(key) == key
        if not all(self.is_known_word(word) for word in WORD.findall(key) if _SERIAL_NUMBER.search(word)):
            return False
        is_name = _IDENTIFIER.fullmatch(key) or all(map(self._is_name_word, WORD.findall(key)))
        return bool(is_name or _is_qualified_name(key)) and self._is_harmless_name(key)

    def _is_harmless_name(self, name: str) -> bool:
        return (
            not has_sensitive_shape(name)
            and count_digits(name) <= MAX_VISIBLE_DIGITS
            and self._masker.mask_name(name) == name
        )

    def _is_name_word(self, word: str) -> bool:
        """`listWarehouses()` in a test stands for `/warehouses`, and for `/warehouse` too."""
        vocabularies = (self._sources.route_words, RESOURCE_NOUNS, COMMON_WORDS)
        return (
            word.isdigit()
            or self.is_known_word(word)
            or all(
                any(
                    form in known
                    for known in vocabularies
                    for form in (part, part.removesuffix("s"), f"{part}s")
                )
                for part in (word.isascii() and split_name(word)) or [word.lower()]
            )
        )


def _is_plain(text: str) -> bool:
    return not _MIXED_CASE.search(text) and count_digits(text) <= MAX_VISIBLE_DIGITS


def _is_qualified_name(key: str) -> bool:
    """`@odata.context` or `server.http.port`, unlike the user name `jane.doe`."""
    parts = key.split(".")
    return (key.startswith("@") or len(parts) > 2) and all(map(_IDENTIFIER.fullmatch, parts))
