"""A YAML or JSON file as plain values, and where in the file each of them stands."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from antigen_daemon.errors import AntigenError
from antigen_daemon.load.duplicates import Conflict, reconcile
from antigen_daemon.load.yaml import MAX_DEPTH, TOO_DEEP, Marks, YamlError, parse_yaml
from antigen_daemon.model.json_errors import not_json
from antigen_daemon.openapi.values import deeper_than

Steps = Sequence[str | int]

YAML_SUFFIXES = (".yml", ".yaml")
MAX_SETTINGS_MB = 4
MAX_SPEC_MB = 64


@dataclass(frozen=True)
class Document:
    name: str
    value: Any
    marks: Marks = field(default_factory=Marks)

    def where(self, steps: Steps = ()) -> str:
        """`antigen.yml:12`: the line of the value, or of the nearest one around it."""
        line, value = None, self.value
        for step in steps:
            if (id(value), step) in self.marks.lines:
                line, value = self.marks.lines[id(value), step], value[step]
        return f"{self.name}:{line}" if line else self.name

    def is_blank(self, steps: Steps) -> bool:
        """Nothing follows the key, as opposed to `null`."""
        value = self.value
        for step in steps[:-1]:
            if (id(value), step) in self.marks.lines:
                value = value[step]
        return (id(value), steps[-1]) in self.marks.blanks


class Files:
    """Reads a project's files, and remembers which."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.read: list[Path] = []

    def name(self, path: Path) -> str:
        return (path.relative_to(self.root) if path.is_relative_to(self.root) else path).as_posix()

    def one_of(self, folder: Path, names: Iterable[str]) -> Path | None:
        """The one YAML file that exists under any of these names, which come without an extension."""
        found = [
            path
            for wanted in (folder / name for name in names)
            for path in sorted(wanted.parent.glob("*"))
            if path.stem.lower() == wanted.name and path.suffix.lower() in YAML_SUFFIXES
        ]
        if len(found) > 1:
            first, second = map(self.name, found[:2])
            raise AntigenError(f"{first} and {second} are both there, and hold the same settings. Keep one.")
        return found[0] if found else None

    def text(self, path: Path, encoding: str = "utf-8-sig") -> str:
        try:
            return self._bytes(path, MAX_SETTINGS_MB).decode(encoding)
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise AntigenError(f"{self.name(path)}:{line}: not UTF-8. Save the file as UTF-8.") from error

    def settings(self, path: Path) -> Document:
        marks = Marks()
        return Document(self.name(path), self._yaml(path, self._bytes(path, MAX_SETTINGS_MB), marks), marks)

    def spec(self, path: Path) -> Any:
        content = self._bytes(path, MAX_SPEC_MB)
        try:
            value = json.loads(content, object_pairs_hook=_json_object)
        except RecursionError:
            raise AntigenError(f"{self.name(path)}: {TOO_DEEP}") from None
        except json.JSONDecodeError as error:
            if path.suffix.lower() == ".json":
                raise AntigenError(not_json(self.name(path), error)) from error
        except (Conflict, ValueError):
            pass  # The YAML reader takes JSON too, and knows the line.
        else:
            if deeper_than(MAX_DEPTH, value):
                raise AntigenError(f"{self.name(path)}: {TOO_DEEP}")
            return value
        return self._yaml(path, content, None)

    def _yaml(self, path: Path, content: bytes, marks: Marks | None) -> Any:
        try:
            return parse_yaml(content, marks)
        except YamlError as error:
            raise AntigenError(f"{self.name(path)}:{error.line}: {error}") from error

    def _bytes(self, path: Path, limit_mb: int) -> bytes:
        try:
            if path.exists() and not path.is_file():
                raise AntigenError(f"Cannot read {path}: it is not a file.")
            if path.stat().st_size > limit_mb * 2**20:
                raise AntigenError(f"{self.name(path)}: larger than the limit of {limit_mb} MB.")
            self.read.append(path)
            return path.read_bytes()
        except OSError as error:
            raise AntigenError(f"Cannot read {self.name(path)}: {error.strerror}.") from error


def _json_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) < len(pairs):
        result = {}
        for key, value in pairs:
            result[key] = reconcile(key, result[key], value) if key in result else value
    return result
