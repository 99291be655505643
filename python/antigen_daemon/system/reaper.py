"""Ends child processes, even when Antigen itself is killed.

Run as a program, it reads "+PID" and "-PID" lines, and ends the processes still listed when its input closes.
"""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from threading import Lock

import psutil


def kill_tree(pid: int) -> None:
    """Kills a process that leads its own group, with all that it started."""
    with suppress(psutil.Error):
        leader = psutil.Process(pid)
        for process in [leader, *leader.children(recursive=True)]:
            with suppress(psutil.Error):
                process.kill()
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


class Reaper:
    """Our end of that program."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        """Does nothing while it runs."""
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                self._process = subprocess.Popen(
                    [sys.executable, "-P", __file__],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    bufsize=0,
                    start_new_session=True,
                )

    def watch(self, pid: int) -> None:
        self._send(b"+%d\n" % pid)

    def forget(self, pid: int) -> None:
        self._send(b"-%d\n" % pid)

    def _send(self, line: bytes) -> None:
        # If it was killed, we are still here to end our children.
        with self._lock, suppress(OSError):
            if self._process and self._process.stdin:
                self._process.stdin.write(line)


def main() -> None:
    # Windows sends Ctrl-C to every process of the console.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    watched: set[int] = set()
    for line in sys.stdin:
        (watched.add if line[0] == "+" else watched.discard)(int(line[1:]))
    for pid in watched:
        kill_tree(pid)


if __name__ == "__main__":
    main()
