"""Writing files so that a reader never sees half of one."""

import secrets
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from antigen_daemon.errors import AntigenError


def write_atomic(path: Path, content: str | bytes | Iterable[bytes]) -> None:
    if isinstance(content, str):
        content = content.encode(errors="backslashreplace")
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            file.writelines([content] if isinstance(content, bytes) else content)
        draft.replace(path)
    except OSError as error:
        raise AntigenError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()
