"""Reads the source files that decide which values a report may show."""

import os
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from antigen_daemon.project import Project
from antigen_daemon.score.masking.source_index import SourceFile, SourceKind

# What is past a limit is not read, so its values are described instead of shown.
MAX_FILE_BYTES = 2**20
MAX_TOTAL_BYTES = 16 * 2**20
MAX_DIRECTORY_COUNT = 50_000

_CODE_SUFFIXES = {".java", ".kt", ".groovy"}
_OUTPUT_DIRECTORIES = {"build", "target", "out", "bin", "node_modules", "venv"}
_TEST_SOURCE_SET = re.compile(r".*test.*|it|e2e|integration", re.IGNORECASE)


def read_source_files(project: Project) -> Iterator[SourceFile]:
    """Test code comes first, and the order is fixed, so that every shard reads the same files."""
    files = [*((SourceKind.TEST_RESOURCE, path) for path in project.files), *_find_source_files(project.root)]
    remaining_bytes = MAX_TOTAL_BYTES
    for kind, path in sorted(files, key=lambda file: file[0].value):
        if remaining_bytes <= 0:
            return
        content = _read_text_bytes(path)
        remaining_bytes -= len(content)
        yield SourceFile(kind, content.decode("utf-8-sig", errors="replace"))


def _read_text_bytes(path: Path) -> bytes:
    """Empty for a file that is binary, unreadable or not a regular file."""
    try:
        if not path.is_file():
            return b""
        with path.open("rb") as file:
            head = file.read(1024)
            return b"" if b"\0" in head else head + file.read(MAX_FILE_BYTES - len(head))
    except OSError:
        return b""


def _find_source_files(root: Path) -> Iterator[tuple[SourceKind, Path]]:
    for directory, subdirectories, file_names in islice(os.walk(root), MAX_DIRECTORY_COUNT):
        parts = Path(directory).relative_to(root).parts
        source_set = _get_source_set(parts)
        # Inside a source set, `build` is a package.
        skipped = set() if source_set and "src" in parts else _OUTPUT_DIRECTORIES
        subdirectories[:] = sorted(name for name in subdirectories if name[0] != "." and name not in skipped)
        for path in (Path(directory, name) for name in sorted(file_names) if source_set and name[0] != "."):
            is_code = path.suffix in _CODE_SUFFIXES
            is_test = _TEST_SOURCE_SET.fullmatch(source_set)
            if is_code:
                yield SourceKind.TEST_CODE if is_test else SourceKind.MAIN_CODE, path
            elif is_test and ("src" in parts or "resources" in parts):
                # A module named `tests` may hold the reports of earlier runs at its top.
                yield SourceKind.TEST_RESOURCE, path


def _get_source_set(parts: tuple[str, ...]) -> str:
    """`test` for `orders/src/test/java` and for `orders/test`, and an empty string for `orders`."""
    if "src" in parts[:-1]:
        return parts[parts.index("src") + 1]
    return next((part for part in parts if part in ("test", "tests")), "")
