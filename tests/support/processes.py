"""Finds the processes that one test started, by a mark in their environment."""

import os
import time
import uuid
from contextlib import suppress

import psutil

VARIABLE = "ANTIGEN_TEST_MARK"


class Mark:
    def __init__(self):
        self.env = {VARIABLE: uuid.uuid4().hex}

    def processes(self, word=""):
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.environ().get(VARIABLE) == self.env[VARIABLE] and word in " ".join(
                    process.cmdline()
                ):
                    found.append(process)
        return found

    def survivors(self, gradle_may_stay=True):
        return survivors(self.processes, "GradleDaemon" if gradle_may_stay else None)


def eventually(condition):
    """Whether it comes true. The wait is long, but shorter than anything that a test stalls would last."""
    deadline = time.monotonic() + 60
    while not (met := condition()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return met


def survivors(find, but=None):
    """The command lines of the processes that `find` gives, and that do not end."""

    def running():
        lines = []
        for process in find():
            with suppress(psutil.Error):
                if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                    lines.append(" ".join(process.cmdline()))
        return [line for line in lines if not (but and but in line)]

    return [] if eventually(lambda: not running()) else running()


def children(word):
    """Our own, by their command line. One that is ending has none."""
    own = (each for each in psutil.process_iter(["ppid", "cmdline"]) if each.info["ppid"] == os.getpid())
    return [child for child in own if word in " ".join(child.info["cmdline"] or ())]
