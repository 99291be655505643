"""The one place that changes the user's source tree."""

import ctypes
import os
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path

from antigen_daemon.errors import AntigenError
from antigen_daemon.generation.core.jobs import header
from antigen_daemon.generation.core.jobs.placement import Tree
from antigen_daemon.generation.workspace import read_files
from antigen_daemon.system.files import write_atomic

_AT_FDCWD = -100
_EXCHANGE = 2  # RENAME_EXCHANGE on Linux, RENAME_SWAP on macOS

Changes = Mapping[str, str | None]


def read_tree(output: Path) -> Tree:
    return {name: header.read(text) for name, text in read_files(output, "*.java").items()}


def land(output: Path, changes: Changes, scratch: Path) -> list[Path]:
    """Builds the new folder aside, and puts it in place in one step. Returns the files written."""
    if edited := [name for name in changes if _is_a_persons(output / name)]:
        raise AntigenError(
            f"{output / edited[0]} is a person's, or was edited during the run, so nothing has landed."
        )
    target, prepared = output.resolve(), scratch / "landing"
    try:
        shutil.rmtree(prepared, ignore_errors=True)
        if target.exists():
            shutil.copytree(target, prepared, symlinks=True)
        _apply(prepared, changes)
        target.parent.mkdir(parents=True, exist_ok=True)
        if not _swap(prepared, target):
            _apply(target, changes)
    except OSError as error:
        raise AntigenError(f"Cannot write {output}: {error.strerror or error}.") from error
    finally:
        shutil.rmtree(prepared, ignore_errors=True)
    return [output / name for name, text in changes.items() if text is not None]


def _is_a_persons(file: Path) -> bool:
    """The file system is asked, since the name may lead through a link or differ in case."""
    return file.is_file() and not header.read(file.read_bytes().decode(errors="replace")).replaceable


def _apply(folder: Path, changes: Changes) -> None:
    # Removals first: where case does not count, a removed name may also be that of a new file.
    for name, text in sorted(changes.items(), key=lambda change: change[1] is not None):
        if text is None:
            (folder / name).unlink(missing_ok=True)
        else:
            write_atomic(folder / name, text)


def _swap(prepared: Path, target: Path) -> bool:
    """False where the system cannot, as on Windows or across file systems; then each file lands by itself."""
    if not target.exists():
        try:
            prepared.rename(target)
        except OSError:
            return False
        return True
    if sys.platform == "win32":
        return False
    libc, one, other = ctypes.CDLL(None), os.fsencode(prepared), os.fsencode(target)
    if hasattr(libc, "renameat2"):
        return bool(libc.renameat2(_AT_FDCWD, one, _AT_FDCWD, other, _EXCHANGE) == 0)
    return hasattr(libc, "renamex_np") and libc.renamex_np(one, other, _EXCHANGE) == 0
