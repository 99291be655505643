"""What the gate made of one attempt, and how attempts compare."""

from collections.abc import Sequence
from dataclasses import dataclass

from antigen_daemon.generation.core.contracts.evidence import Leak
from antigen_daemon.generation.core.contracts.generator import Draft
from antigen_daemon.generation.core.contracts.result import Stage
from antigen_daemon.generation.core.gate.scoring import Score
from antigen_daemon.model.run import Run
from antigen_daemon.score.model import ResultAttempt, ResultRuling

_ORDER = tuple(Stage)


@dataclass(frozen=True)
class Assessment:
    """`problems` and `advice` are for a generator, and keep every value but credentials."""

    stage: Stage
    summary: str
    problems: tuple[str, ...] = ()  # the most important first
    defects: int = 0  # how many things are wrong, escapes apart
    run: Run | None = None
    score: Score | None = None
    brittle: bool = False
    advice: tuple[str, ...] = ()  # worth another attempt, but no reason to refuse this one
    notes: tuple[str, ...] = ()  # for the user
    leaks: tuple[Leak, ...] = ()
    console_problems: tuple[str, ...] = ()  # `problems` for the user, if they quote traffic

    @property
    def accepted(self) -> bool:
        return self.stage is Stage.ACCEPTED

    @property
    def passes(self) -> bool:
        """Whether it could land without breaking the build."""
        return self.stage in (Stage.METATEST, Stage.ACCEPTED)


@dataclass(frozen=True)
class Advice:
    """What the reviewer and the judge had to say."""

    wanted: tuple[str, ...] = ()  # each is worth another attempt
    remarks: tuple[str, ...] = ()  # passed on if there is one anyway
    rulings: tuple[ResultRuling, ...] = ()
    unmet: int = 0


@dataclass(frozen=True)
class Attempt:
    batch: str
    number: int
    draft: Draft
    assessment: Assessment
    advice: Advice
    cost: float
    log: str = ""  # not masked

    @property
    def finished(self) -> bool:
        return self.assessment.accepted and not (self.assessment.advice or self.advice.wanted)

    @property
    def summary(self) -> ResultAttempt:
        found = self.assessment
        rates = (found.score.rate, found.score.invariant_rate) if found.score else (None, None)
        return ResultAttempt(self.batch, self.number, found.stage, *rates, self.cost, found.summary)


def best_of(attempts: Sequence[Attempt]) -> Attempt:
    def rank(attempt: Attempt) -> tuple[int, ...]:
        stage, caught, defects, unmet = _merits(attempt)
        judged = unmet if attempt.assessment.accepted else 0
        return stage, not attempt.assessment.brittle, judged, caught, defects, attempt.number

    return max(attempts, key=rank)


def stalled(attempts: Sequence[Attempt]) -> bool:
    """Whether the last two attempts gained nothing."""
    return len(attempts) > 2 and not _gained(attempts) and not _gained(attempts[:-1])


def _gained(attempts: Sequence[Attempt]) -> bool:
    *earlier, latest = map(_merits, attempts)
    beats_each = all(
        latest[0] > other[0] or (latest[0] == other[0] and any(map(int.__gt__, latest, other)))
        for other in earlier
    )
    # A rewrite that broke the suite may take two steps to get back to where it was.
    recovering = earlier[-1][0] < latest[0] < max(other[0] for other in earlier)
    return beats_each or recovering


def _merits(attempt: Attempt) -> tuple[int, int, int, int]:
    found = attempt.assessment
    caught = found.score.merit if found.score else 0
    return _ORDER.index(found.stage), caught, -found.defects, -attempt.advice.unmet
