"""Strings, numbers and booleans that a schema accepts, the likeliest to please a server first."""

import math
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import TypeGuard

from rstr.xeger import Xeger

from antigen_daemon.openapi.view import View
from antigen_daemon.specgen import words
from antigen_daemon.specgen.requests.calls import Alphabet, Unique, Upload, Value

_RANDOM_LENGTH = 8
_LONGEST_EXAMPLE = 300
_UNUSED_NUMBER = 1_500_000_000
_PAST, _FUTURE = "2020-03-15", "2040-03-15"
# A server may fetch an address that it is given, so these lead nowhere.
_HOST = "example.invalid"
_FORMATS: dict[str, Value] = {
    "uuid": Unique(Alphabet.UUID),
    "email": Unique(Alphabet.LETTERS, _RANDOM_LENGTH, "user", "@example.com"),
    "password": Unique(Alphabet.LETTERS, _RANDOM_LENGTH, "Pw1!"),
    "uri": Unique(Alphabet.LETTERS, _RANDOM_LENGTH, f"https://{_HOST}/"),
    "hostname": _HOST,
    "ipv4": "192.0.2.1",
    "ipv6": "2001:db8::1",
    "time": "10:30:00Z",
    "duration": "PT1H",
    "byte": "c2FtcGxl",
    "binary": Upload(),
    "phone": Unique(Alphabet.DIGITS, 7, "555"),
    "color": "#3366cc",
}
_FORMAT_OF_WORD = {
    **dict.fromkeys(words.PASSWORD, "password"),
    **dict.fromkeys(("url", "uri", "website", "link", "href"), "uri"),
    **dict.fromkeys(("phone", "telephone", "mobile"), "phone"),
    **dict.fromkeys(("color", "colour"), "color"),
    **dict.fromkeys(("at", "time", "timestamp", "deadline"), "date-time"),
    **{word: word for word in ("email", "uuid", "date")},
}
# What is held should cover what is spent.
_PLENTY = {"initial", "balance", "cash", "credit", "budget", "capacity", "stock", "available"}
_FEW = {"quantity", "qty", "count"}


def scalars(view: View, name: str, examples: Sequence[object] = (), *, changed: bool = False) -> list[Value]:
    """Never empty. `changed` asks for other numbers than a record was created with."""
    given = [each for each in (*examples, *view.examples, view.default) if _usable(each, name)]
    kinds = view.types or {"string"}
    found: list[Value]
    if view.enum:
        found = [each for each in (*given, *view.enum) if each in view.enum and each is not None]
        found.sort(key=lambda each: not words.DESTRUCTIVE.isdisjoint(words.words(str(each))))
    elif "string" in kinds:
        found = list(_strings(view, name, given))
    elif "boolean" in kinds:
        found = [*given, False, True]
    else:
        found = list(_numbers(view, name, given, changed))
    fitting = [each for each in found if isinstance(each, Upload) or view.schema.accepts(specimen(each))]
    if not fitting:
        fitting = [each for pattern in view.patterns for each in _matching(pattern)]
    return [each for n, each in enumerate(fitting) if each not in fitting[:n]] or found[:1] or [None]


def made_up(view: View, name: str) -> Value:
    """An id that no record has, as far as the schema leaves room for one."""
    if view.types and "string" not in view.types and view.schema.accepts(_UNUSED_NUMBER):
        return Unique(Alphabet.NUMBER)
    # The digit keeps it apart from any word that the server knows.
    marked = Unique(Alphabet.LETTERS, _RANDOM_LENGTH, "t0")
    if not (view.format or view.enum) and view.schema.accepts(specimen(marked)):
        return marked
    found = scalars(view, name)
    return next((each for each in found if isinstance(each, Unique)), found[0])


def specimen(value: Value) -> object:
    """Stands for any value that a Unique may take."""
    if not isinstance(value, Unique):
        return value
    if value.alphabet is Alphabet.NUMBER:
        return _UNUSED_NUMBER
    if value.alphabet is Alphabet.UUID:
        return "3f2b8c1e-7d4a-4e9b-a5c6-0f1e2d3c4b5a"
    pool = {Alphabet.LETTERS: "zaq", Alphabet.CAPITALS: "ZAQ", Alphabet.DIGITS: "091"}[value.alphabet]
    return value.prefix + (pool * value.length)[: value.length] + value.suffix


def _usable(example: object, name: str) -> TypeGuard[Value]:
    """An example's id may be that of a real record, and its URL that of a real host."""
    if isinstance(example, str):
        useful = example not in ("", "string") and len(example) <= _LONGEST_EXAMPLE and "://" not in example
    else:
        useful = isinstance(example, int | float) and math.isfinite(example)
    return useful and not words.is_id(name)


def _strings(view: View, name: str, given: list[Value]) -> Iterator[Value]:
    last = words.last_word(name)
    stated = {"url": "uri", "uuid4": "uuid"}.get(view.format or "", view.format)
    meant = _FORMAT_OF_WORD.get(last, "")
    form = stated if stated in (*_FORMATS, "date", "date-time") else meant
    fresh = last in words.NAMING or words.is_id(name) or form in ("email", "uuid", "password")
    if not fresh:
        yield from given
    if form in ("date", "date-time"):
        days = (
            (_PAST, _FUTURE) if {"birth", "created", "since"} & set(words.words(name)) else (_FUTURE, _PAST)
        )
        yield from (day + ("T10:30:00Z" if form == "date-time" else "") for day in days)
    elif form:
        yield _FORMATS[form]
    yield from _unique_texts(view, last if last.isalpha() else "text")
    yield from given


def _unique_texts(view: View, prefix: str) -> Iterator[Unique]:
    least, most = view.min_length or 0, view.max_length or math.inf
    for start in (prefix, prefix.title(), "/" + prefix):
        if len(start) + _RANDOM_LENGTH <= most:
            yield Unique(Alphabet.LETTERS, max(_RANDOM_LENGTH, min(least, 10_000) - len(start)), start)
    counts = [int(count) for pattern in view.patterns for count in re.findall(r"\{(\d{1,2})[,}]", pattern)]
    for length in (int(max(min(least, 10_000), min(most, 10))), *counts):
        yield from (Unique(each, length) for each in (Alphabet.LETTERS, Alphabet.CAPITALS, Alphabet.DIGITS))
    yield Unique(Alphabet.UUID)


def _numbers(view: View, name: str, given: list[Value], changed: bool) -> Iterator[Value]:
    said = set(words.words(name))
    if words.is_id(name):
        yield Unique(Alphabet.NUMBER)
    yield from (each for each in given if each)
    yield (10_000 if said & _PLENTY else 2 if said & _FEW else 25) + changed
    yield from (1, 0, 0.5, *given)
    step = view.multiple_of or 1
    bounds = [bound.value for bound in (view.minimum, view.maximum) if bound and math.isfinite(bound.value)]
    for bound in bounds or [0]:
        yield from ((math.floor(bound / step) + offset) * step for offset in (1, 0, -1))
    if len(bounds) == 2:
        yield sum(bounds) / 2


def _matching(pattern: str) -> list[str]:
    # Python's parser does not know every construct of a schema's patterns, and rstr not all of Python's.
    with suppress(re.error, KeyError, IndexError, ValueError), warnings.catch_warnings(action="ignore"):
        if not re.search(r"\{\d{0,3},?\d{4,}", pattern):
            drawn = [Xeger(Random(seed)).xeger(pattern) for seed in range(8)]
            return sorted((text for text in drawn if len(text) <= _LONGEST_EXAMPLE), key=_awkwardness)[:2]
    return []


def _awkwardness(text: str) -> tuple[bool, bool, int]:
    return not text, not text.isprintable(), len(text)
