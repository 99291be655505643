"""Following `$ref` within and between the files of a spec. A URL is never fetched."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from antigen_daemon.openapi.keywords import boolean

# Gives the content of a file, named from the root document's folder; raises LookupError if there is none.
ReadFile = Callable[[str], Any]

_URL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
_NAMES = (("$id", ""), ("$anchor", "#"), ("$dynamicAnchor", "#"))


@dataclass(frozen=True, slots=True)
class Part:
    """A piece of a document, with the file that its references start from. Forgives any wrong shape."""

    value: Any
    file: str = ""  # empty for the root document

    def __getitem__(self, key: str) -> "Part":
        return Part(self.value.get(key) if isinstance(self.value, dict) else None, self.file)

    def __contains__(self, key: str) -> bool:
        return isinstance(self.value, dict) and key in self.value

    def entries(self) -> Iterator[tuple[str, "Part"]]:
        if isinstance(self.value, dict):
            yield from ((str(key), Part(value, self.file)) for key, value in self.value.items())

    def elements(self) -> Iterator["Part"]:
        if isinstance(self.value, list):
            yield from (Part(value, self.file) for value in self.value)

    @property
    def text(self) -> str:
        return "" if self.value is None or isinstance(self.value, dict | list) else str(self.value)

    @property
    def flag(self) -> bool:
        return bool(boolean(self.value))


@dataclass(frozen=True, slots=True)
class Target:
    part: Part
    pointer: tuple[str, ...]


class References:
    def __init__(self, root: Mapping[str, Any], name: str, read: ReadFile) -> None:
        self._label = name
        self._name = posixpath.basename(name)
        self._read = read
        self._files: dict[str, Any] = {"": root}
        self._identified: dict[str, dict[str, list[Target]]] = {}
        self.problems: dict[str, None] = {}

    def find(self, reference: str, file: str) -> Target | None:
        """None, and a recorded problem, if the reference leads nowhere."""
        try:
            return self._find(reference, file)
        except LookupError as error:
            self.report(file, f'$ref "{reference}" {error.args[0]}')
            return None

    def report(self, file: str, problem: str) -> None:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(self._label), file or self._name))
        self.problems[f"{path}: {problem}"] = None

    def resolve(self, part: Part) -> Part:
        """Follows a reference to a path item, parameter, body, response or example."""
        seen = set()
        while isinstance(reference := part["$ref"].value, str):
            target = self.find(reference, part.file)
            if target is None or (target.part.file, target.pointer) in seen:
                return Part(None)
            seen.add((target.part.file, target.pointer))
            part = target.part
        return part

    def _find(self, reference: str, file: str) -> Target:
        address, _, fragment = reference.partition("#")
        if address and (identified := self._identifiers(file).get(address)):
            return _descend(identified[-1], fragment)
        if _URL.match(address):
            raise LookupError("is a URL, which Antigen never fetches")
        if address:
            folder = posixpath.dirname(file)
            file = posixpath.normpath(posixpath.join(folder, unquote(address).replace("\\", "/")))
            file = "" if file == self._name else file
        if file not in self._files:
            self._files[file] = self._read(file)
        if anchored := fragment[:1] != "/" and self._identifiers(file).get(f"#{fragment}"):
            # Generic schemas repeat an anchor, and mean the one on the way by which they were reached.
            if len(anchored) > 1:
                raise LookupError("names an anchor that several schemas have")
            return anchored[0]
        return _descend(Target(Part(self._files[file], file), ()), fragment)

    def _identifiers(self, file: str) -> dict[str, list[Target]]:
        """The schemas of a file that have an `$id` or an `$anchor`."""
        if file not in self._identified:
            found = self._identified[file] = {}
            pending: list[tuple[Any, tuple[str, ...]]] = [(self._files[file], ())]
            while pending:
                value, pointer = pending.pop()
                if isinstance(value, dict):
                    names = {mark + value[key] for key, mark in _NAMES if isinstance(value.get(key), str)}
                    for name in names:
                        found.setdefault(name, []).append(Target(Part(value, file), pointer))
                    pending += [(each, (*pointer, str(key))) for key, each in value.items()]
                elif isinstance(value, list):
                    pending += [(each, (*pointer, str(index))) for index, each in enumerate(value)]
        return self._identified[file]


def _descend(start: Target, fragment: str) -> Target:
    value = start.part.value
    steps = unquote(fragment).removeprefix("/").split("/") if fragment.strip("/") else []
    steps = [step.replace("~1", "/").replace("~0", "~") for step in steps]
    for step in steps:
        if isinstance(value, dict) and step in value:
            value = value[step]
        elif isinstance(value, list) and step.isdecimal() and int(step) < len(value):
            value = value[int(step)]
        else:
            raise LookupError("points at nothing")
    return Target(Part(value, start.part.file), (*start.pointer, *steps))
