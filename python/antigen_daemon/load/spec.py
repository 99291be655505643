"""Reads an OpenAPI document, and the files that it refers to."""

from pathlib import Path
from typing import Any

from antigen_daemon.load.document import Files
from antigen_daemon.openapi.parse import parse_spec
from antigen_daemon.openapi.spec import Spec


def load_spec(path: Path, files: Files | None = None) -> Spec:
    reader = files or Files(path.parent)

    def read(name: str) -> Any:
        if "\0" in name or not (path.parent / name).is_file():
            raise LookupError("names a file that was not found")
        return reader.spec(path.parent / name)

    return parse_spec(reader.spec(path), reader.name(path), read)
