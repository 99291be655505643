"""Counts replays, and says now and then how many are left."""

import time
from collections.abc import Sequence
from threading import Lock

from antigen_daemon.model.events import Emit, ReplayProgress
from antigen_daemon.replay.report import ReplayReport

QUIET_SECONDS = 5.0


class Progress:
    def __init__(self, emit: Emit) -> None:
        self.replays = 0
        self.seconds = 0.0
        self._emit = emit
        self._expected = 0
        self._started = self._last_shown = 0.0
        self._lock = Lock()

    def expect(self, replays: int) -> None:
        with self._lock:
            self._expected += replays

    def advance(self, reports: Sequence[ReplayReport]) -> None:
        now = time.monotonic()
        with self._lock:
            if not self.replays:
                self._started = self._last_shown = now
            self.replays += len(reports)
            self.seconds += sum(report.seconds for report in reports)
            left = self._expected - self.replays
            if left > 0 and now - self._last_shown >= QUIET_SECONDS:
                self._last_shown = now
                seconds_left = left * (now - self._started) / self.replays
                self._emit(ReplayProgress(self.replays, self._expected, seconds_left))
