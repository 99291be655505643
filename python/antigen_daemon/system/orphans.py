"""Ends test JVMs that are not our children, when the build that started them is gone."""

from collections.abc import Iterable
from contextlib import suppress

import psutil

# For their shutdown hooks, which may stop containers.
GRACE_SECONDS = 2.0


def end_jvms(pids: Iterable[int], argument: str) -> None:
    """A process id may be stale, or from a container, so only a process with this argument is ended."""
    jvms = []
    for pid in pids:
        with suppress(psutil.Error):
            if argument in (process := psutil.Process(pid)).cmdline():
                process.terminate()
                jvms.append(process)
    _, alive = psutil.wait_procs(jvms, GRACE_SECONDS)
    for process in alive:
        with suppress(psutil.Error):
            process.kill()
