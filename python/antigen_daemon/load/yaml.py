"""YAML as its authors mean it, built straight from the parser's events.

PyYAML's own loader follows YAML 1.1, where `NO` is false, `007` is 7 and `2024-01-01` is not text. It also
drops duplicate keys in silence, has no limits, and is several times slower.
"""

import math
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import yaml

from antigen_daemon.load.duplicates import Conflict, reconcile
from antigen_daemon.load.yaml_events import FAST, LENIENT, events, is_libyamls_own
from antigen_daemon.openapi.values import SpelledNumber

MAX_DEPTH = 128
MAX_ALIASED_VALUES = 1_000_000
TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels."

_WORDS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_NUMBER = re.compile(
    r"[-+]?(?:(0|[1-9][0-9]{0,999})|(?:(?:0|[1-9][0-9]*)(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
)
_STANDARD_TAG = "tag:yaml.org,2002:"
_QUOTE = " Put quotes around text that starts with *, &, @ or %, or that holds brackets or a colon."
_NO_KEY: Any = object()


class YamlError(Exception):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


@dataclass
class Marks:
    """By the id of a mapping or list, and a key or index in it."""

    lines: dict[tuple[int, str | int], int] = field(default_factory=dict)
    blanks: set[tuple[int, str | int]] = field(default_factory=set)

    def cleared(self) -> "Marks":
        self.lines.clear()
        self.blanks.clear()
        return self


def parse_yaml(content: bytes, marks: Marks | None = None) -> Any:
    """Keys are always text. With `marks`, as for settings, every duplicate key is an error."""
    try:
        return _Builder(marks).build(events(content, FAST))
    except yaml.MarkedYAMLError as error:
        if is_libyamls_own(error):
            with suppress(yaml.reader.ReaderError, ValueError, OverflowError):  # such as a bad \U escape
                return _leniently(content, marks)
        raise _syntax_error(error, content) from error
    except yaml.reader.ReaderError as error:
        line = content.count(b"\n", 0, error.position) + 1
        raise YamlError(line, f"not UTF-8 text: {error.reason}. Save the file as UTF-8.") from error


def _leniently(content: bytes, marks: Marks | None) -> Any:
    try:
        return _Builder(marks and marks.cleared()).build(events(content, LENIENT))
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, content) from error


def _syntax_error(error: yaml.MarkedYAMLError, content: bytes) -> YamlError:
    lines = content.splitlines() or [b""]
    unclosed = error.context_mark and re.search("quoted scalar|simple key|flow", error.context or "")
    mark = error.context_mark if unclosed else error.problem_mark
    index = min(mark.line if mark else 0, len(lines) - 1)
    if "nesting depth" in (error.problem or ""):
        return YamlError(index + 1, TOO_DEEP)
    hint = ""
    if re.match(rb" *\t", lines[index]):
        hint = " Indent with spaces, not tabs."
    elif lines[index].startswith(b"```"):
        hint = " Remove the ``` lines around the text."
    elif any("\N{NO-BREAK SPACE}".encode() in line for line in lines[max(index - 1, 0) : index + 1]):
        hint = " This line or the one above has a no-break space: retype it as a plain one."
    elif "escape" in (error.problem or "") or "hexdecimal" in (error.problem or ""):
        hint = " Put text with backslashes in single quotes."
    elif re.search(rb"[:,\[-] *[*@%&]|\[\*\]|: .*: ", lines[index]):
        hint = _QUOTE
    return YamlError(index + 1, f"not valid YAML: {error.problem}.{hint}")


def _scalar(event: Any) -> Any:
    text: str = event.value
    if event.tag:
        if event.tag != "!" and not event.tag.startswith(_STANDARD_TAG):
            raise YamlError(
                event.start_mark.line + 1, f'"{event.tag}" is a YAML tag. Put the text in quotes.'
            )
        if not event.tag.endswith((":int", ":float", ":bool", ":null")):
            return text
    elif event.style:
        return text
    if text in _WORDS:
        return _WORDS[text]
    if not (number := _NUMBER.fullmatch(text)):
        return text
    if number[1]:
        return int(text)
    value = float(text)
    return value if repr(value) == text else SpelledNumber(text) if math.isfinite(value) else text


@dataclass(slots=True)
class _Open:
    """A mapping or list whose end has not come yet."""

    value: Any
    anchor: str | None
    line: int
    size_before: int
    height: int = 1
    key: Any = _NO_KEY
    key_line: int = 0
    merged: tuple[Any, ...] = ()


class _Builder:
    def __init__(self, marks: Marks | None) -> None:
        self._marks = marks
        self._open = [_Open([], None, 0, 0)]  # the outermost collects the documents
        self._anchors: dict[str, tuple[Any, int, int]] = {}  # value, size and height
        self._size = 0
        self._aliased = 0

    def build(self, parsed: Iterable[Any]) -> Any:
        for event in parsed:
            kind = type(event)
            if kind is yaml.ScalarEvent:
                self._add_scalar(event)
            elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
                self._start(event, {} if kind is yaml.MappingStartEvent else [])
            elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
                self._end()
            elif kind is yaml.AliasEvent:
                self._add_alias(event)
        return next((each for each in self._open[0].value if each is not None), None)

    def _add_scalar(self, event: Any) -> None:
        top, line = self._open[-1], event.start_mark.line + 1
        size = 1 + len(event.value) // 100
        self._size += size
        if top.key is _NO_KEY and type(top.value) is dict:
            value = top.key = event.value
            top.key_line = line
        else:
            value = _scalar(event)
            if value is None and not event.value and self._marks is not None:
                self._marks.blanks.add((id(top.value), len(top.value) if top.key is _NO_KEY else top.key))
            self._add(value, line)
        if event.anchor:
            self._anchors[event.anchor] = (value, size, 0)

    def _start(self, event: Any, value: Any) -> None:
        line = event.start_mark.line + 1
        if len(self._open) > MAX_DEPTH:
            raise YamlError(line, TOO_DEEP)
        self._size += 1
        self._open.append(_Open(value, event.anchor, line, self._size - 1))

    def _end(self) -> None:
        done = self._open.pop()
        for source in done.merged:
            for key, value in source.items():
                if key not in done.value:
                    done.value[key] = value
                    if self._marks is not None:
                        self._marks.lines[id(done.value), key] = self._marks.lines[id(source), key]
        if done.anchor:
            self._anchors[done.anchor] = (done.value, self._size - done.size_before, done.height)
        top = self._open[-1]
        top.height = max(top.height, done.height + 1)
        self._add(done.value, done.line)

    def _add_alias(self, event: Any) -> None:
        line, top = event.start_mark.line + 1, self._open[-1]
        if event.anchor not in self._anchors:
            raise YamlError(
                line, f"*{event.anchor} is an alias, but no finished anchor has that name.{_QUOTE}"
            )
        value, size, height = self._anchors[event.anchor]
        self._size += size
        self._aliased += size
        if self._aliased > MAX_ALIASED_VALUES:
            raise YamlError(line, f"aliases expand to more than the limit of {MAX_ALIASED_VALUES:,} values.")
        if len(self._open) + height > MAX_DEPTH + 1:
            raise YamlError(line, TOO_DEEP)
        top.height = max(top.height, height + 1)
        self._add(value, line)

    def _add(self, value: Any, line: int) -> None:
        top = self._open[-1]
        if type(top.value) is list:
            if len(self._open) == 1 and value is not None and any(each is not None for each in top.value):
                raise YamlError(line, "a second YAML document starts here. Keep one in each file.")
            if self._marks is not None:
                self._marks.lines[id(top.value), len(top.value)] = line
            top.value.append(value)
        elif top.key is _NO_KEY:
            if isinstance(value, dict | list):
                raise YamlError(line, f"a key must be text.{_QUOTE}")
            top.key, top.key_line = str(value), line
        else:
            self._set(top, top.key, value)
            top.key = _NO_KEY

    def _set(self, top: _Open, key: str, value: Any) -> None:
        if key == "<<":
            sources = value if isinstance(value, list) else [value]
            if not all(isinstance(source, dict) for source in sources):
                raise YamlError(top.key_line, "<< takes a mapping, or a list of mappings.")
            top.merged += tuple(sources)
            return
        if key in top.value:
            value = self._duplicate(top, key, value)
        top.value[key] = value
        if self._marks is not None:
            self._marks.lines[id(top.value), key] = top.key_line

    def _duplicate(self, top: _Open, key: str, value: Any) -> Any:
        if self._marks is not None:
            first = self._marks.lines[id(top.value), key]
            raise YamlError(top.key_line, f'duplicate key "{key}": it is on line {first} too.')
        try:
            in_example = any(str(each.key).startswith(("example", "x-")) for each in self._open[:-1])
            return value if in_example else reconcile(key, top.value[key], value)
        except Conflict:
            raise YamlError(top.key_line, f'duplicate key "{key}", with values that disagree.') from None
