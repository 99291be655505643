"""The methods of Schemas.java: one for each kind of answer, shared by all tests that get it."""

import re

from antigen_daemon.java.layout import Code, Invocation, flat, lay_out
from antigen_daemon.specgen.writing.names import Names, camel
from antigen_daemon.specgen.writing.statements import INDENT, Method

_USE_OR_TEXT = re.compile(r'"(?:\\.|[^"\\])*"|Schemas\.(\w+)(?=\(\))')


class Matchers:
    def __init__(self) -> None:
        self.context = ""  # the operation at hand
        self._methods: list[Method] = []
        self._names = Names()
        self._known: dict[tuple[str, str], str] = {}
        self._first_keys: dict[str, list[str]] = {}

    def share(self, wish: str, code: Code) -> Code:
        if (wish, flat(code)) not in self._known:
            name = self._known[wish, flat(code)] = self._names.take(*self._wishes(wish, _keys(code)))
            self._methods.append(Method(name, " " * INDENT + lay_out(code, INDENT, "return ") + ";"))
        return f"Schemas.{self._known[wish, flat(code)]}()"

    def _wishes(self, wish: str, keys: list[str]) -> list[str]:
        """A second matcher for one kind of thing is named for how it differs from the first."""
        first = self._first_keys.setdefault(wish, keys)
        more = [camel(wish, "with", key) for key in keys if key not in first]
        fewer = [camel(wish, "without", key) for key in first if key not in keys]
        return [camel(wish), *(more + fewer)[:1], camel(wish, "of", self.context)]

    def used_by(self, code: str) -> list[Method]:
        wanted, kept = set(_USE_OR_TEXT.findall(code)), []
        for method in reversed(self._methods):
            if method.name in wanted:
                wanted.update(_USE_OR_TEXT.findall(method.body))
                body = _USE_OR_TEXT.sub(lambda found: found[1] or found[0], method.body)
                kept.append(Method(method.name, body))
        return sorted(kept, key=lambda method: method.name)


def _keys(code: Code) -> list[str]:
    """Those that the matcher demands, at any depth."""
    if not isinstance(code, Invocation):
        return []
    own = [flat(code.arguments[0])] if code.head == "field" else []
    return own + [key for argument in code.arguments for key in _keys(argument)]
