"""Reads and writes the versioned JSON files: the result and the baseline."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from antigen_daemon.errors import AntigenError
from antigen_daemon.model.json_errors import not_json
from antigen_daemon.score.analysis.baseline import Baseline
from antigen_daemon.score.model import FORMAT, Result

T = TypeVar("T")

_ENCODER = json.JSONEncoder(ensure_ascii=False, sort_keys=True, check_circular=False)
_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


def plain(value: object) -> Any:
    """One of our frozen values as dicts, lists and scalars."""
    return _adapter(type(value)).dump_python(value, mode="json")


def json_lines(members: Iterable[tuple[str, Any]]) -> Iterator[bytes]:
    """An object with a line for each member, and for each entry of one that is a list, so that it diffs well.

    It comes in pieces, which keeps a large result small in memory. Members are given in sorted order.
    """
    yield b"{"
    for position, (key, value) in enumerate(members):
        yield b"%b\n %b: " % (b"," if position else b"", _encoded(key))
        if isinstance(value, list | tuple) and value:
            yield from (b"%b\n  %b" % (b"," if n else b"[", _encoded(each)) for n, each in enumerate(value))
            yield b"\n ]"
        else:
            yield _encoded(value)
    yield b"\n}\n"


def _encoded(value: object) -> bytes:
    return _ENCODER.encode(plain(value) if is_dataclass(value) else value).encode(errors="backslashreplace")


def document_of(value: Result | Baseline) -> Iterator[bytes]:
    return json_lines(sorted((each.name, getattr(value, each.name)) for each in fields(value)))


def result_schema() -> dict[str, Any]:
    schema = _adapter(Result).json_schema()
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def read_result(path: Path) -> Result:
    return _read(path, Result, "an Antigen result", ("summary", "tests", "faults"))


def read_baseline(path: Path) -> Baseline:
    return _read(path, Baseline, "an Antigen baseline", ("faults", "operations"))


def _read(path: Path, kind: type[T], what: str, keys: tuple[str, ...]) -> T:
    try:
        document = json.loads(path.read_bytes())
    except OSError as error:
        raise AntigenError(f"Cannot read {path}: {error.strerror}.") from error
    except json.JSONDecodeError as error:
        raise AntigenError(not_json(path, error)) from error
    except (ValueError, RecursionError) as error:
        raise AntigenError(f"{path} is not {what}: it cannot be read as JSON.") from error
    version = document.get("format") if isinstance(document, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise AntigenError(f"{path} has format {version}, from a later Antigen. Upgrade to read it.")
    if missing := [key for key in ("format", *keys) if version is None or key not in document]:
        raise AntigenError(f'{path} is not {what}: it has no "{missing[0]}".')
    try:
        value: T = _adapter(kind).validate_python(document)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        raise AntigenError(f"{path} is not {what}: {where}: {first['msg']}.") from error
    return value
