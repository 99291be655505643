"""Replaces credentials in text and in JSON values."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache

from pydantic import JsonValue

from antigen_daemon.model.exchange import Recording, Request
from antigen_daemon.score.masking.escapes import Unescaped, has_escapes
from antigen_daemon.score.masking.names import carries_parent, is_secret_name, may_be_number
from antigen_daemon.score.masking.shapes import Span, shaped_spans
from antigen_daemon.score.masking.traffic import NOT_SECRETS, secrets_in, secrets_in_value

MASK = "***"
# Anything shorter is masked only where a name announces it.
MIN_LENGTH = 4
# Anything shorter is masked only as a whole word: the password `test` leaves `latest` alone.
MIN_LENGTH_INSIDE_WORDS = 8
# The start of a longer secret is masked by itself too, for messages that cut their values short.
PREFIX_LENGTH = 16

_KEY = re.compile(r"[\w-]+")
_PLAIN_WORDS = re.compile(r"[A-Za-z_-]{1,23}|.{1,7}")


class Masker:
    """`names` are headers, parameters and fields that hold a credential without sounding like one."""

    def __init__(
        self,
        secrets: Iterable[str] = (),
        names: Iterable[str] = (),
        path_parameters: Callable[[Request], Mapping[str, str]] = lambda request: {},
    ) -> None:
        self._path_parameters = path_parameters
        self._names = {name.lower() for name in names}
        self._secrets: set[str] = set()
        self._spellings: set[str] = set()
        self._inside_words: set[str] = set()  # of a long secret, even if undoing escapes made them short
        # Indexed by first characters, so that the time to mask does not grow with the number of secrets.
        self._lengths: dict[str, frozenset[int]] = {}
        # The characters at each place of those beginnings, by which most of a text is passed over at once.
        self._letters = ("",) * MIN_LENGTH
        self._last_key = lru_cache(maxsize=2**12)(self._find_last_key)
        self.add(secrets)

    def add(self, secrets: Iterable[str]) -> None:
        for secret in set(secrets) - self._secrets - NOT_SECRETS:
            self._secrets.add(secret)
            for spelling in _spellings(secret):
                head = spelling[:MIN_LENGTH]
                self._spellings.add(spelling)
                if len(secret) >= MIN_LENGTH_INSIDE_WORDS:
                    self._inside_words.add(spelling)
                self._lengths[head] = self._lengths.get(head, frozenset()) | {len(spelling)}
                pairs = zip(self._letters, head, strict=True)
                self._letters = tuple(known if new in known else known + new for known, new in pairs)

    def learn(self, recordings: Iterable[Recording]) -> None:
        for recording in recordings:
            for exchange in recording.exchanges:
                self.add(secrets_in(exchange, self.is_secret))
                in_path = self._path_parameters(exchange.request)
                self.add(value for name, value in in_path.items() if self.is_secret(name))

    def learn_value(self, value: JsonValue, field: str) -> None:
        self.add(secrets_in_value(value, *self._last_key(field), self.is_secret))

    def knows(self, value: str) -> bool:
        return value in self._spellings

    def is_secret(self, name: str) -> bool:
        return is_secret_name(name) or name.lower() in self._names

    def is_secret_field(self, field: str) -> bool:
        return self._last_key(field)[1]

    def mask(self, text: str, keep: str = "") -> str:
        """The path `keep` is on show anyway: the password `password` must not hide the field of that name."""
        known = (span for span in self._known_spans(text) if text[slice(*span)] not in _KEY.findall(keep))
        return _blank(text, [*known, *shaped_spans(text, self.is_secret)])

    def mask_name(self, name: str) -> str:
        """For a path, an operation or code made from the spec, where only an unmistakable secret is one."""
        spans = [span for span in self._known_spans(name) if not _PLAIN_WORDS.fullmatch(name[slice(*span)])]
        return _blank(name, spans)

    def mask_value(self, value: JsonValue, field: str = "") -> JsonValue:
        """A JSON value that was found at the path `field`."""
        return self._mask_value(value, *self._last_key(field))

    def _mask_value(self, value: JsonValue, name: str, secret: bool) -> JsonValue:
        if isinstance(value, str):
            return MASK if secret and value else self.mask(value)
        if isinstance(value, list):
            return [self._mask_value(child, name, secret) for child in value]
        if isinstance(value, dict):
            return {
                self.mask_name(key): self._mask_value(
                    child, key, self.is_secret(key) or (secret and carries_parent(key))
                )
                for key, child in value.items()
            }
        if type(value) is int and ((secret and may_be_number(name)) or str(value) in self._spellings):
            return MASK
        return value

    def _find_last_key(self, field: str) -> tuple[str, bool]:
        key, secret = "", False
        for key in _KEY.findall(field):
            secret = self.is_secret(key) or (secret and carries_parent(key))
        return key, secret

    def _known_spans(self, text: str) -> Iterator[Span]:
        yield from self._literal_spans(text)
        if self._lengths and has_escapes(text) and (plain := Unescaped(text)).text != text:
            for start, end in self._literal_spans(plain.text):
                yield plain.origin(start), plain.origin(end)

    def _literal_spans(self, text: str) -> Iterator[Span]:
        letters = self._letters
        for start in map(re.Match.start, _beginnings(letters).finditer(text) if letters[0] else ()):
            for length in self._lengths.get(text[start : start + MIN_LENGTH], ()):
                end = start + length
                if end > len(text) or text[start:end] not in self._spellings:
                    continue
                if length == PREFIX_LENGTH and (rest := _KEY.match(text, end, end + 4096)):
                    end = rest.end()
                inside_word = text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()
                if text[start : start + length] in self._inside_words or not inside_word:
                    yield start, end


@lru_cache(maxsize=16)
def _beginnings(letters: tuple[str, ...]) -> re.Pattern[str]:
    first, *rest = (f"[{re.escape(each)}]" for each in letters)
    return re.compile(f"{first}(?={''.join(rest)})")


def _spellings(secret: str) -> set[str]:
    """It may have been learnt in an escaped form, and a form has `+` for a space."""
    spellings = {secret, Unescaped(secret).text, secret.replace(" ", "+")}
    if len(secret) > PREFIX_LENGTH and _KEY.fullmatch(secret[:PREFIX_LENGTH]):
        spellings.add(secret[:PREFIX_LENGTH])
    return {spelling for spelling in spellings if len(spelling) >= MIN_LENGTH}


def _blank(text: str, spans: list[Span]) -> str:
    parts, done = [], 0
    for start, end in sorted(spans):
        if start >= done and end > start:
            parts += [text[done:start], MASK]
        done = max(done, end) if end > start else done
    return "".join([*parts, text[done:]])
