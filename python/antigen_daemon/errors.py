"""Failures that users read, and the exit codes that go with them."""

import errno
import traceback
from enum import IntEnum

# A machine that is out of something, or refuses us, is no bug of ours.
_MACHINE_FAULTS = frozenset(
    {errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.EMFILE, errno.ENOMEM}
)


class ExitCode(IntEnum):
    OK = 0
    FAILED = 1
    USAGE = 2
    BUG = 3
    CANCELLED = 130


class AntigenError(Exception):
    """Bad usage, config or environment. The message is the whole story: no stack trace is shown."""

    exit_code = ExitCode.USAGE


class CancelledError(AntigenError):
    exit_code = ExitCode.CANCELLED

    def __init__(self) -> None:
        super().__init__("Cancelled.")


def explain(error: BaseException) -> tuple[ExitCode, str]:
    """How any failure ends a command. Only a bug of ours shows a stack trace."""
    if isinstance(error, KeyboardInterrupt):
        error = CancelledError()
    if isinstance(error, AntigenError):
        return error.exit_code, str(error)
    if isinstance(error, OSError) and error.errno in _MACHINE_FAULTS:
        where = f": {error.filename}" if error.filename else ""
        return ExitCode.USAGE, f"Antigen cannot go on. {error.strerror}{where}."
    trace = "".join(traceback.format_exception(error))
    return ExitCode.BUG, f"This is a bug in Antigen. Please report it with these lines:\n{trace}"
