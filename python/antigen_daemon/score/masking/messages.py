"""Filters text word by word, since a message may quote traffic truncated, encoded or reformatted."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

from antigen_daemon.score.masking.allow_list import AllowList, describe_number, describe_string
from antigen_daemon.score.masking.sensitive import (
    MAX_VISIBLE_DIGITS,
    contains_personal_data,
    count_digits,
    has_sensitive_shape,
)
from antigen_daemon.score.masking.source_index import WORD
from antigen_daemon.score.masking.vocabulary import COMMON_WORDS

_LETTER = r"(?:\w|[^\x00-\x7f\s…“”‘’«»])"  # noqa: RUF001
_TOKEN = re.compile(
    # Digits in groups are one token: a card number, or a string printed as bytes. So are spelled-out strings.
    rf"(?:\d{{1,6}}(?:, ?-?|[ /]|\) )){{2,}}+(?:\d{{1,6}}\b)?|(?:\w,? ){{3,}}+(?:\w\b)?"
    rf"|{_LETTER}++(?:(?:[-.@+:~%$]{{1,2}}|'(?=t\b)){_LETTER}++)*+"
)
_NUMBER = re.compile(r"\d+(\.\d+)?(E-?\d+)?[LFfd]?")
_CLASS_NAME = re.compile(
    r"(javax?|jakarta|jdk|sun|kotlin|groovy|okhttp3|org|com|io|net)(\.[a-z][a-z0-9]*)+(\.[A-Z][\w$]*)(\.\w+)?"
)
_SOURCE_LOCATION = re.compile(r"[A-Z][\w$]*\.(java|kt|groovy)(:\d{1,6})?")
_JOINER = re.compile(r"[ /=\\!#&*^_|~+%@$?-]{0,3}")
# In Antigen's own text: an exception's message, the lines after the first, a quotation, and a path or URL.
_QUOTED_PART = re.compile(
    r"(?<![\w.])(?:[a-z]\w*\.)+[A-Z][\w$]*(?<!Exception)(?<!Error): .*"
    r"|(?:(?<=Exception: )|(?<=Error: )|\n).*"
    r"|\"[^\"\n]*\"|(?<!\w)'[^'\n]*'|(?<!\S)[^\s/]*+/\S*",
    re.DOTALL,
)
_MIN_HIDDEN_LENGTH = 3


class MessageFilter:
    """`names` are the field names and path segments that the report shows anyway."""

    def __init__(self, allow_list: AllowList, names: Collection[str], mutated_values: Iterable[str]) -> None:
        self._allow_list = allow_list
        self._names = names
        self._name_words = {word for name in names for word in WORD.findall(name)}
        self._is_allowed = lru_cache(maxsize=2**16)(self._check_token)
        # A hidden value stays hidden even if its words are allowed one by one.
        self._hidden_tokens: set[str] = set()
        self._hidden_pairs: set[tuple[str, str]] = set()
        for text in (*allow_list.hidden_strings, *mutated_values):
            tokens = _TOKEN.findall(text)
            if len(tokens) == 1 and not (text.isdigit() and len(text) < _MIN_HIDDEN_LENGTH):
                self._hidden_tokens.update(tokens)
            self._hidden_pairs.update(pair for pair in pairwise(tokens) if not all(map(_is_generic, pair)))
            if contains_personal_data(text):
                self._hidden_tokens.update(_find_digit_fragments(text))
        for text in allow_list.private_strings:
            words = (word for word in WORD.findall(text) if len(word) >= _MIN_HIDDEN_LENGTH)
            self._hidden_tokens.update(word for word in words if word.lower() not in COMMON_WORDS)

    def filter_message(self, text: str, visible_value: str = "") -> str:
        """For text that a test or a library wrote. `visible_value` is allowed besides the allow-list."""
        matches = list(_TOKEN.finditer(text))
        tokens = [match[0] for match in matches]
        visible_tokens = _TOKEN.findall(visible_value)
        is_hidden = [token not in visible_tokens and not self._is_allowed(token) for token in tokens]
        for index, pair in enumerate(pairwise(tokens)):
            if pair in self._hidden_pairs and _is_same_phrase(text, matches[index], matches[index + 1]):
                for offset, token in enumerate(pair):
                    is_hidden[index + offset] |= token not in self._names
        return _describe_matches(
            text, [match for match, hide in zip(matches, is_hidden, strict=True) if hide]
        )

    def filter_reason(self, text: str) -> str:
        """For text that Antigen wrote, in which only the quoted parts can come from traffic."""
        parts, end = [], 0
        for quoted in _QUOTED_PART.finditer(text):
            parts += [_describe_sensitive_tokens(text[end : quoted.start()]), self.filter_message(quoted[0])]
            end = quoted.end()
        return "".join([*parts, _describe_sensitive_tokens(text[end:])])

    def _check_token(self, token: str) -> bool:
        if token in self._names:
            return True
        if token in self._hidden_tokens:
            return False
        if _NUMBER.fullmatch(token):
            return self._allow_list.allows_number(token.rstrip("LFfd"))
        if self._allow_list.allows_string(token) or _is_code_reference(token):
            return True
        words = WORD.findall(token.removesuffix("'t"))
        if not words or has_sensitive_shape(token) or count_digits(token) > MAX_VISIBLE_DIGITS:
            return False
        return all(map(self._is_allowed_word, words)) and (token.isascii() or token == words[0])

    def _is_allowed_word(self, word: str) -> bool:
        if word in self._name_words:
            return True
        return word not in self._hidden_tokens and (word.isdigit() or self._allow_list.is_known_word(word))


def _is_generic(token: str) -> bool:
    """A matcher says `greater than <0>`, and so may an error response."""
    return token.lower() in COMMON_WORDS or (token.isdigit() and len(token) < _MIN_HIDDEN_LENGTH)


def _find_digit_fragments(text: str) -> Iterator[str]:
    """The first and last digits of a card number would pass as short numbers."""
    for digits in re.findall(r"\d{4,}", text):
        for length in range(4, MAX_VISIBLE_DIGITS + 1):
            yield from (digits[:length], digits[-length:])


def _is_same_phrase(text: str, first: re.Match[str], second: re.Match[str]) -> bool:
    return "\n" not in text[first.end() : second.start()]


def _is_code_reference(token: str) -> bool:
    return bool(_CLASS_NAME.fullmatch(token) or _SOURCE_LOCATION.fullmatch(token))


def _describe_sensitive_tokens(text: str) -> str:
    matches = _TOKEN.finditer(text)
    return _describe_matches(text, [match for match in matches if _is_sensitive_token(match[0])])


def _is_sensitive_token(token: str) -> bool:
    """A qualified name is that of a class or a test."""
    return has_sensitive_shape(token) and not (token.count(".") and "@" not in token)


def _describe_matches(text: str, matches: list[re.Match[str]]) -> str:
    spans: list[tuple[int, int]] = []
    for match in matches:
        is_adjacent = spans and _JOINER.fullmatch(text, spans[-1][1], match.start())
        spans.append((spans.pop()[0] if is_adjacent else match.start(), match.end()))
    parts, previous_end = [], 0
    for start, end in spans:
        hidden = text[start:end]
        is_number = _NUMBER.fullmatch(hidden) and count_digits(hidden) > MAX_VISIBLE_DIGITS
        parts += [text[previous_end:start], describe_number(hidden) if is_number else describe_string(hidden)]
        previous_end = end
    return "".join([*parts, text[previous_end:]])
