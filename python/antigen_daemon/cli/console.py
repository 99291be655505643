"""Shows events on a terminal or in a log."""

import os
from typing import TextIO

from antigen_daemon.model.events import Event, ReplayProgress

_CLEAR_LINE = "\r\x1b[K"


class Console:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._line_open = False

    def show(self, event: Event) -> None:
        self.write(event.text(), passing=isinstance(event, ReplayProgress) and self._stream.isatty())

    def write(self, text: str, passing: bool = False) -> None:
        """A passing line is overwritten by the next."""
        encoding = self._stream.encoding or "utf-8"
        text = text.encode(encoding, "backslashreplace").decode(encoding)
        try:
            self._stream.write((_CLEAR_LINE if self._line_open else "") + text + ("" if passing else "\n"))
            self._stream.flush()
        except BrokenPipeError:
            # A reader such as `head` has had enough. The reports and the exit code still count.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
        self._line_open = passing
