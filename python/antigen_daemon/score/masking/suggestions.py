"""Replaces hidden keys and values in a suggested assertion by string literals, so that it still compiles."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass

from antigen_daemon.java.gpath import groovy_string
from antigen_daemon.java.literals import string_literal
from antigen_daemon.model.fault import HIDDEN_NAME

_ARGUMENT = re.compile(
    r"(?:(?P<gpath>\.body\(|\.get\(|: nullValue\(\), )|(?P<key>hasKey\(|hasEntry\(equalTo\()"
    r"|(?P<media_type>\.parser\(|IgnoringCase\()|(?P<constant>matchesPattern\(|describedAs\()"
    r"|(?P<negated>not\(equalTo\()|\(|, )"
    r'(?P<literal>"(?:[^"\\]|\\.)*+"|-?\d[\d.eE+-]*+)'
)
# A quoted key, or an identifier that is neither a method nor part of a closure.
_GPATH_KEY = re.compile(r"'(?:[^'\\]|\\.)*+'|(?:^|(?<=\.))[A-Za-z_]\w*+(?!\(| \{)")
_INSTRUCTION = "replace the placeholder with the test's own value */"


@dataclass(frozen=True, slots=True)
class SuggestionFilter:
    allows_key: Callable[[str], bool]
    filter_value: Callable[[str, bool, bool], str]  # takes text, is_string and is_negated
    filter_media_type: Callable[[str], str]

    def filter_code(self, code: str) -> str:
        filtered = _ARGUMENT.sub(self._filter_argument, code)
        if filtered == code:
            return code
        has_comment = filtered.endswith(" */")
        return f"{filtered.removesuffix(' */')}{':' if has_comment else ' /*'} {_INSTRUCTION}"

    def _filter_argument(self, match: re.Match[str]) -> str:
        literal = match["literal"]
        is_string = literal.startswith('"')
        text = json.loads(literal, strict=False) if is_string else literal
        if match["gpath"]:
            filtered = _GPATH_KEY.sub(self._filter_gpath_key, text)
        elif match["key"]:
            filtered = text if self.allows_key(text) else HIDDEN_NAME
        elif match["media_type"]:
            filtered = self.filter_media_type(text)
        elif match["constant"]:
            filtered = text
        else:
            filtered = self.filter_value(text, is_string, bool(match["negated"]))
        return match[0] if filtered == text else match[0].removesuffix(literal) + string_literal(filtered)

    def _filter_gpath_key(self, match: re.Match[str]) -> str:
        key = match[0]
        if key.startswith("'"):
            escaped = re.sub(
                r'\\.|"', lambda found: {"\\'": "'", '"': '\\"'}.get(found[0], found[0]), key[1:-1]
            )
            key = json.loads(f'"{escaped}"', strict=False)
        return match[0] if self.allows_key(key) else groovy_string(HIDDEN_NAME)
