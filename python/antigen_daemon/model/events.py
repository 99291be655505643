"""Logic never prints: it emits events, and the console and the Gradle plugin show their text."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar


class Event(ABC):
    warning: ClassVar[bool] = False

    @abstractmethod
    def text(self) -> str:
        """What a person reads; it may have several lines."""


Emit = Callable[[Event], None]


@dataclass(frozen=True)
class Message(Event):
    message: str

    def text(self) -> str:
        return self.message


class Notice(Message):
    warning = True


@dataclass(frozen=True)
class ReplayProgress(Event):
    done: int
    total: int
    seconds_left: float

    def text(self) -> str:
        return f"Antigen: {self.done} of {self.total} replays, about {self.seconds_left:.0f} s left"
