"""The contract between the loop and a writer of tests."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from antigen_daemon.generation.core.contracts.evidence import Leak
from antigen_daemon.model.run import Run

Files = Mapping[str, str]  # Java sources by name, relative to the batch's package: "OrdersTest.java"


@dataclass(frozen=True)
class Batch:
    """Operations whose tests are written, gated and landed together, in a package of their own."""

    name: str
    package: str  # "generated" or "generated.orders"
    operations: tuple[str, ...]  # "GET /orders/{id}": each needs a 2xx, or an answer that shows why not
    prerequisites: tuple[str, ...] = ()  # others that the tests may need, to log in or to create things


@dataclass(frozen=True)
class Draft:
    """The whole suite of one batch, without Antigen's headers."""

    files: Files
    notes: tuple[str, ...] = ()  # for the user, such as what could not be reached and why; not yet masked
    overreach: tuple[str, ...] = ()  # other files that the writer wrote, or tried to


@dataclass(frozen=True)
class Lesson:
    """What a generator may know of an attempt that was sent back."""

    files: Files
    feedback: str  # masked, and ready for a prompt
    # None if nothing ran. If the second real run failed, that run. Holds nothing of the invariants, and
    # under blind feedback no faults. Its values are not masked.
    run: Run | None = None
    leaks: tuple[Leak, ...] = ()


class Generator(Protocol):
    def write(self, batch: Batch, lessons: Sequence[Lesson]) -> Draft:
        """Lessons are those of this batch, oldest first. The same files are not tried again."""
        ...
