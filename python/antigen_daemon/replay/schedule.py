"""The replays of one test, in order: control, faults, harmless changes, and a last control."""

from collections.abc import Generator, Iterator, Sequence
from typing import TypeVar

from antigen_daemon.model.exchange import RealResult, Recording
from antigen_daemon.model.plan import Plan
from antigen_daemon.model.run import Doubt, Status, Trial, Verdict
from antigen_daemon.replay.divergence import volatile_parts
from antigen_daemon.replay.integrity import IntegrityAwareRunner
from antigen_daemon.replay.report import CONTROL, Batch, Ending, Replay, ReplayReport
from antigen_daemon.replay.signatures import withdraw_catch
from antigen_daemon.replay.verdict import confirm, control_problem, doubt_of, inconclusive, judge

T = TypeVar("T")
# Yields batches, is sent their reports, and returns a T.
Steps = Generator[Batch, Sequence[ReplayReport], T]

# Small enough for steady progress lines, large enough for round trips not to count.
BATCH_SIZE = 250
# A fault in a long list has an edit for each element, and the batch has to fit the tests' heap.
BATCH_EDITS = 50_000
# Far above any honest replay, so that a loaded machine gives the same verdicts.
MIN_TIMEOUT_SECONDS = 15.0
TIMEOUT_FACTOR = 10

_UNANSWERED = ReplayReport(Ending.ERROR)


def settle(recording: Recording, plan: Plan) -> Trial | None:
    """The trial of a test that has nothing to replay; None if it has."""
    if recording.result is RealResult.SKIPPED:
        return Trial(recording, Status.SKIPPED)
    if recording.result is RealResult.FAILED:
        return Trial(recording, Status.FAILED, recording.failure.message if recording.failure else None)
    if plan.excluded:
        return Trial(recording, Status.EXCLUDED, plan.excluded, plan)
    if recording.unreplayable:
        return _unreplayable(recording, plan, recording.unreplayable)
    if not recording.exchanges:
        return Trial(recording, Status.NO_TRAFFIC)
    return None if plan.faults else Trial(recording, Status.SCORED, plan=plan)


def try_test(recording: Recording, plan: Plan) -> Steps[Trial]:
    if trial := settle(recording, plan):
        return trial
    # The first control may pay for class loading and for what the class starts once.
    real_seconds = recording.duration_millis / 1000
    (control,) = yield from _ask([CONTROL], 4 * _timeout(real_seconds))
    if control is _UNANSWERED:
        return _cut_short(recording, plan)
    if problem := control_problem(recording, control):
        return _unreplayable(recording, plan, f"With nothing changed, {problem}")
    volatile = volatile_parts(recording, control)
    timeout = _timeout(control.seconds)
    runner = IntegrityAwareRunner(recording, lambda replays: _ask(replays, timeout))

    replays = [planned.patches for planned in plan.faults]
    reports = yield from runner.run_replays(replays)
    outcomes = [judge(p, recording, volatile, r) for p, r in zip(plan.faults, reports, strict=True)]
    for index in (yield from runner.find_signature_failures(replays, reports)):
        outcomes[index] = withdraw_catch(outcomes[index])
    if volatile:
        caught = [index for index, outcome in enumerate(outcomes) if outcome.verdict is Verdict.CAUGHT]
        reports = yield from runner.run_replays([replays[index] for index in caught])
        for index, report in zip(caught, reports, strict=True):
            outcomes[index] = confirm(outcomes[index], judge(plan.faults[index], recording, volatile, report))

    replays = [change.patches for change in plan.harmless]
    reports = yield from runner.run_replays(replays)
    signature_failures = yield from runner.find_signature_failures(replays, reports)
    (last_control,) = yield from _ask([CONTROL], timeout)
    if last_control is _UNANSWERED:
        return _cut_short(recording, plan)
    if problem := control_problem(recording, last_control):
        return _unreplayable(recording, plan, f"After its replays, with nothing changed, {problem}")
    brittle = tuple(
        change
        for index, (change, report) in enumerate(zip(plan.harmless, reports, strict=True))
        if report.ending is Ending.FAILED
        and index not in signature_failures
        and not doubt_of(recording, volatile, report)
    )
    return Trial(recording, Status.SCORED, plan=plan, outcomes=tuple(outcomes), brittle=brittle)


def _ask(replays: Sequence[Replay], timeout: float) -> Steps[list[ReplayReport]]:
    reports: list[ReplayReport] = []
    for batch in _batches(replays):
        answers = yield Batch(batch, timeout)
        reports += [*answers, *[_UNANSWERED] * (len(batch) - len(answers))]
    return reports


def _batches(replays: Sequence[Replay]) -> Iterator[tuple[Replay, ...]]:
    batch: list[Replay] = []
    edits = 0
    for position, replay in enumerate(replays, 1):
        batch.append(replay)
        edits += sum(len(patch.edits) for patch in replay)
        if len(batch) == BATCH_SIZE or edits >= BATCH_EDITS or position == len(replays):
            yield tuple(batch)
            batch, edits = [], 0


def _timeout(seconds: float) -> float:
    return max(MIN_TIMEOUT_SECONDS, TIMEOUT_FACTOR * seconds)


def _cut_short(recording: Recording, plan: Plan) -> Trial:
    return _unreplayable(recording, plan, "Its JVM stopped replaying before this test was done.", Doubt.ERROR)


def _unreplayable(recording: Recording, plan: Plan, reason: str, doubt: Doubt = Doubt.UNREPLAYABLE) -> Trial:
    outcomes = tuple(inconclusive(planned, doubt, "") for planned in plan.faults)
    return Trial(recording, Status.UNREPLAYABLE, reason, plan, outcomes)
