"""What became of each batch, and of the run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from antigen_daemon.generation.core.contracts.generator import Files
from antigen_daemon.generation.core.gate.assessment import Attempt, best_of
from antigen_daemon.generation.core.jobs.job import UNACCEPTED, Job, Order
from antigen_daemon.generation.core.jobs.placement import Tree, superseded
from antigen_daemon.model.run import Run


class Fate(Enum):
    CURRENT = auto()  # what has landed is up to date
    ACCEPTED = auto()
    TAKEN = auto()  # refused by the gate, and taken by --accept-best
    REFUSED = auto()


@dataclass(frozen=True)
class Outcome:
    job: Job
    fate: Fate
    files: Files | None = None
    attempts: tuple[Attempt, ...] = ()

    @property
    def best(self) -> Attempt | None:
        return best_of(self.attempts) if self.attempts else None


def outcome_of(job: Job, attempts: Sequence[Attempt], accept_best: bool) -> Outcome:
    if not attempts:
        return Outcome(job, Fate.REFUSED)
    best = best_of(attempts)
    fate = fate_of(best.assessment.accepted, best.assessment.passes, accept_best)
    return Outcome(job, fate, best.draft.files, tuple(attempts))


def fate_of(accepted: bool, passes: bool, accept_best: bool) -> Fate:
    """Not even --accept-best lands a suite that would break the build."""
    return Fate.ACCEPTED if accepted else Fate.TAKEN if passes and accept_best else Fate.REFUSED


def changes_of(outcomes: Sequence[Outcome], suite: str, tree: Tree) -> dict[str, str | None]:
    changes: dict[str, str | None] = {}
    if outcomes and all(each.fate is not Fate.REFUSED for each in outcomes):
        changes = dict.fromkeys(superseded(tree, suite, {each.job.batch.name for each in outcomes}))
    for each in outcomes:
        if each.files and each.fate is not Fate.REFUSED:
            fingerprint = each.job.fingerprint + ("" if each.fate is Fate.ACCEPTED else UNACCEPTED)
            changes |= each.job.place.changes(each.files, suite, each.job.batch.name, fingerprint)
    return changes


def run_of(order: Order, outcomes: Sequence[Outcome]) -> Run | None:
    """The simulations of the best attempts, and with --gaps the existing suite's, as one."""
    bests = [each.best.assessment for each in outcomes if each.best]
    runs = [best.run for best in bests if best.run and best.passes]
    if not runs:
        return None
    runs += [order.gaps.run] if order.gaps else []
    return replace(
        runs[0],
        trials=tuple(trial for run in runs for trial in run.trials),
        replays=sum(run.replays for run in runs),
        replay_seconds=sum(run.replay_seconds for run in runs),
        narrowed=len(bests) < len(outcomes) or bool(order.project.config.operations),
    )


def rates_of(outcomes: Sequence[Outcome]) -> tuple[float | None, float | None]:
    """The detection rate and the rate on invariants, over the best attempts."""
    scores = [each.best.assessment.score for each in outcomes if each.best and each.best.assessment.score]
    total, held_out = sum(s.total for s in scores), sum(s.invariants_total for s in scores)
    return (
        sum(s.caught for s in scores) / total if total else None,
        sum(s.invariants_caught for s in scores) / held_out if held_out else None,
    )
