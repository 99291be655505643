"""PyYAML's parser events, also for what YAML 1.2 allows and libyaml, which reads 1.1, does not."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

# As UTF-8. Text pasted into descriptions has them; libyaml refuses them, or takes them for line ends.
_DISPUTED = re.compile(rb"\x7f|\xc2[\x80-\x9f]|\xe2\x80[\xa8\xa9]")
_PRIVATE_USE = 0xF0000
_ORIGINALS = {_PRIVATE_USE + code: code for code in (*range(0x7F, 0xA0), 0x2028, 0x2029)}
# An emoji escaped as JSON does it, a tab that starts a block of text, and an anchor such as `&v1.order`.
_ONLY_LIBYAML_MINDS = re.compile(
    "invalid Unicode character escape|tab character where an indentation|alphabetic or numeric character"
)
_ANCHOR = re.compile(r"[&*]((?:[^\s\0,:\[\]{}]|:(?![\s\0]))+)")


class _Lenient(yaml.BaseLoader):
    def scan_anchor(self, kind: Any) -> Any:
        found = _ANCHOR.match(self.buffer, self.pointer)
        if not found:
            return super().scan_anchor(kind)  # type: ignore[no-untyped-call]
        start = self.get_mark()
        self.forward(len(found[0]))
        return kind(found[1], start, self.get_mark())


FAST = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
LENIENT = _Lenient


def is_libyamls_own(error: yaml.MarkedYAMLError) -> bool:
    """Whether `LENIENT`, which is far slower, may read what `FAST` refused."""
    return bool(_ONLY_LIBYAML_MINDS.search(error.problem or ""))


def events(content: bytes, loader: Any) -> Iterator[Any]:
    utf16 = content.startswith((b"\xff\xfe", b"\xfe\xff"))
    hidden, count = (content, 0) if utf16 else _DISPUTED.subn(_stand_in, content)
    found = iter(loader(hidden).get_event, None)
    return map(_restored, found) if count or loader is LENIENT else found


def _stand_in(match: re.Match[bytes]) -> bytes:
    return chr(_PRIVATE_USE + ord(match[0].decode())).encode()


def _restored(event: Any) -> Any:
    if type(event) is yaml.ScalarEvent:
        units = event.value.translate(_ORIGINALS).encode("utf-16", "surrogatepass")
        event.value = units.decode("utf-16", "replace")
    return event
