"""One replay's report becomes one test's verdict on one fault."""

from antigen_daemon.model.exchange import Recording
from antigen_daemon.model.plan import PlannedFault
from antigen_daemon.model.run import Doubt, Outcome, Verdict
from antigen_daemon.replay.divergence import Volatile, describe, first_divergence
from antigen_daemon.replay.report import Ending, ReplayReport

_DOUBTFUL_ENDINGS = {
    Ending.TIMEOUT: Doubt.TIMEOUT,
    Ending.BLOCKED: Doubt.UNREPLAYABLE,
    Ending.ERROR: Doubt.ERROR,
}
_NOT_THE_SAME = (
    "It depends on something that replays do not restore: pass what it needs in a field of the test class, "
    "and check the API's effects through the API."
)
_ADVICE = {
    Ending.ABORTED: _NOT_THE_SAME,
    Ending.BLOCKED: "A replay may not do that: move it to a @BeforeAll method or a test of its own.",
    Ending.TIMEOUT: "It may be waiting for something that only the real server does.",
}


def doubt_of(recording: Recording, volatile: Volatile, report: ReplayReport) -> tuple[Doubt, str] | None:
    """Why this replay says nothing about its patches, if it does not."""
    if deviation := first_divergence(recording, volatile, report):
        return Doubt.DIVERGED if deviation.after_delivery else Doubt.UNREPLAYABLE, describe(deviation)
    if report.ending in _DOUBTFUL_ENDINGS:
        return _DOUBTFUL_ENDINGS[report.ending], report.detail
    if not report.delivered:
        return Doubt.UNDELIVERED, ""
    return None


def judge(planned: PlannedFault, recording: Recording, volatile: Volatile, report: ReplayReport) -> Outcome:
    if doubt := doubt_of(recording, volatile, report):
        return inconclusive(planned, *doubt)
    if report.ending is Ending.FAILED:
        return Outcome(planned, Verdict.CAUGHT, failure=report.failure)
    # A failed assumption skips the test, and the build stays green.
    return Outcome(planned, Verdict.ESCAPED, changed_files=report.changed_files)


def confirm(first: Outcome, second: Outcome) -> Outcome:
    """A catch by a test that is not quite repeatable stands only if it fails in the same way again."""
    one, other = first.failure, second.failure
    if one and other and (one.type, one.location) == (other.type, other.location):
        return first
    return inconclusive(first.planned, Doubt.UNREPLAYABLE, "a second replay ended differently")


def control_problem(recording: Recording, report: ReplayReport) -> str | None:
    """Why a control shows that its test cannot be replayed, and what to do about it, if it does.

    A failure's message changes with the data, so it comes after the first line.
    """
    quoted = ""
    if unrecorded := next((d for d in report.deviations if d.exchange is None), None):
        problem, advice = describe(unrecorded), _NOT_THE_SAME
    elif report.ending is Ending.PASSED:
        return None
    elif failure := report.failure:
        place = f" at {failure.location}" if failure.location else ""
        problem = f"{report.follower or 'it'} failed{place}: {failure.type}"
        advice, quoted = _NOT_THE_SAME, failure.message.strip()
    else:
        problem, advice = report.detail or "an assumption did not hold", _ADVICE.get(report.ending, "")
    if (state := recording.concurrently_changed_state) and report.ending is not Ending.BLOCKED:
        advice = f"A parallel test changed {state} while it ran: run them one at a time, with @ResourceLock."
    elif report.setup_problem and report.ending is not Ending.BLOCKED:
        advice = f"Its class's set-up could not be repeated, which may be why: {report.setup_problem}."
    return f"{problem.removesuffix('.')}. {advice}\n{quoted}".strip()


def inconclusive(planned: PlannedFault, doubt: Doubt, detail: str) -> Outcome:
    return Outcome(planned, Verdict.INCONCLUSIVE, doubt=doubt, detail=detail)
