"""The one owner of subprocesses, their deadlines and their cleanup."""

import math
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import IO

from antigen_daemon.errors import AntigenError, CancelledError
from antigen_daemon.system.logs import log
from antigen_daemon.system.reaper import Reaper, kill_tree

# An interrupted child gets this long to tidy up.
GRACE_SECONDS = 2.0
# One that has timed out gets longer: if Claude Code reports no cost, its whole allowance is charged.
TIMEOUT_GRACE_SECONDS = 15.0
POLL_SECONDS = 0.02

_REAPER = Reaper()


@dataclass(frozen=True, slots=True)
class Completed:
    exit_code: int
    stdout: str
    stderr: str
    timed_out: bool


class Deadline:
    """A timeout that another thread may move while the command runs."""

    def __init__(self, seconds: float) -> None:
        self.reset(seconds)

    def reset(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    @property
    def passed(self) -> bool:
        return time.monotonic() >= self._end


class Running:
    def __init__(
        self, child: subprocess.Popen[bytes], pumps: ThreadPoolExecutor, on_line: Callable[[str], None] | None
    ) -> None:
        assert child.stdin and child.stdout and child.stderr  # noqa: PT018
        self._child = child
        self._pumps = pumps
        self._stdin = child.stdin
        self._stdout = pumps.submit(_drain, child.stdout, on_line)
        self._stderr = pumps.submit(_drain, child.stderr, None)
        self.timed_out = False

    def feed(self, data: bytes, more: bool = False) -> None:
        self._pumps.submit(_feed, self._stdin, data, more)

    def wait(
        self, timeout: float | Deadline | None, cancel: Event | None, until: Event | None = None
    ) -> None:
        """Returns when the command has ended, its time is up, or `until` is set."""
        deadline = (
            timeout if isinstance(timeout, Deadline) else Deadline(math.inf if timeout is None else timeout)
        )
        cancel = cancel or Event()
        while self._child.poll() is None and not (until and until.is_set()):
            if deadline.passed:
                self.timed_out = True
                return
            if cancel.wait(POLL_SECONDS):
                raise CancelledError

    def interrupt(self) -> bool:
        return _interrupt(self._child)

    def completed(self) -> Completed:
        """Once `started` has been left."""
        return Completed(self._child.returncode, self._stdout.result(), self._stderr.result(), self.timed_out)


def search_path(env: Mapping[str, str]) -> str:
    """Windows spells it Path."""
    return next((value for name, value in env.items() if name.upper() == "PATH"), "")


def run(
    argv: Sequence[str | Path],
    *,
    cwd: Path,
    env: Mapping[str, str],
    timeout: float | Deadline | None = None,
    cancel: Event | None = None,
    until: Event | None = None,
    stdin: bytes = b"",
    on_line: Callable[[str], None] | None = None,
) -> Completed:
    """Runs a command with exactly this environment, and leaves nothing of it running.

    `on_line` gets each line of stdout, on another thread. Setting `cancel` raises CancelledError;
    setting `until` just ends the command.
    """
    with started(argv, cwd=cwd, env=env, on_line=on_line) as running:
        running.feed(stdin)
        running.wait(timeout, cancel, until)
        if running.timed_out and running.interrupt():
            running.wait(TIMEOUT_GRACE_SECONDS, cancel, until)
    return running.completed()


@contextmanager
def started(
    argv: Sequence[str | Path],
    *,
    cwd: Path,
    env: Mapping[str, str],
    on_line: Callable[[str], None] | None = None,
) -> Iterator[Running]:
    """As `run`, for a command whose input comes later."""
    pipe = subprocess.PIPE
    with ThreadPoolExecutor(3) as pumps, _child(argv, cwd, env, pipe, pipe, pipe) as child:
        yield Running(child, pumps, on_line)


def run_attached(argv: Sequence[str], *, cwd: Path, env: Mapping[str, str], stdout: int | None = None) -> int:
    """Runs a command on our own terminal, and returns its exit code."""
    with _child(argv, cwd, env, None, stdout, None) as child:
        # On Windows, Ctrl-C does not interrupt a plain wait.
        while child.poll() is None:
            time.sleep(POLL_SECONDS)
    return child.returncode


@contextmanager
def _child(
    argv: Sequence[str | Path],
    cwd: Path,
    env: Mapping[str, str],
    stdin: int | None,
    stdout: int | None,
    stderr: int | None,
) -> Iterator[subprocess.Popen[bytes]]:
    _REAPER.start()
    try:
        child = subprocess.Popen(
            argv, cwd=cwd, env=env, stdin=stdin, stdout=stdout, stderr=stderr, start_new_session=True
        )
    except OSError as error:
        raise AntigenError(f"Cannot run {argv[0]}: {error.strerror}.") from error
    try:
        _REAPER.watch(child.pid)
        # Arguments may hold secrets.
        log.debug("started", program=str(argv[0]), pid=child.pid)
        yield child
    finally:
        _stop(child)
        log.debug("ended", pid=child.pid, exit_code=child.returncode)
        _REAPER.forget(child.pid)


def _interrupt(child: subprocess.Popen[bytes]) -> bool:
    """Returns whether the child was asked to end."""
    if child.poll() is None and sys.platform != "win32":
        with suppress(OSError):
            os.killpg(child.pid, signal.SIGINT)
            return True
    return False


def _stop(child: subprocess.Popen[bytes]) -> None:
    if _interrupt(child):
        with suppress(subprocess.TimeoutExpired):
            child.wait(GRACE_SECONDS)
    kill_tree(child.pid)
    child.wait()
    if child.stdin:
        with suppress(OSError):
            child.stdin.close()


def _feed(stream: IO[bytes], data: bytes, more: bool) -> None:
    # A child that exits without reading says why on stderr.
    with suppress(OSError, ValueError):
        stream.write(data)
        stream.flush()
        if not more:
            stream.close()


def _drain(stream: IO[bytes], on_line: Callable[[str], None] | None) -> str:
    lines = []
    with stream:
        for raw in stream:
            lines.append(raw.decode(errors="replace"))
            if on_line:
                on_line(lines[-1].rstrip("\r\n"))
    return "".join(lines)
