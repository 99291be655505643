"""A batch's detection rate, which no attempt can raise by testing less."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial

from antigen_daemon.generation.core.gate.variety import Variety
from antigen_daemon.model.exchange import SETUP_METHOD, Phase, is_success
from antigen_daemon.model.fault import Basis
from antigen_daemon.model.run import Doubt, Run, Status, Trial, Verdict
from antigen_daemon.project import Project
from antigen_daemon.score.analysis.gates import why_untrustworthy
from antigen_daemon.score.assembly.result import build_result
from antigen_daemon.score.model import ResultFault
from antigen_daemon.score.naming import method_of, short_name
from antigen_daemon.score.rate import group, summarize, tally


@dataclass(frozen=True)
class Score:
    caught: int
    escaped: list[ResultFault]
    dropped: list[ResultFault]  # met by an earlier attempt, and not by this one
    diverged: list[ResultFault]  # against the spec, and used in a request before any assertion
    invariants_caught: int
    invariants_total: int
    doubts: list[str]
    merit: int  # the catches by which attempts compare
    real: Sequence[ResultFault] = ()  # escaped, and no faults after all

    @property
    def total(self) -> int:
        return self.caught + len(self.escaped) + len(self.dropped) + len(self.diverged)

    @property
    def rate(self) -> float | None:
        return self.caught / self.total if self.total else None

    @property
    def invariant_rate(self) -> float | None:
        return self.invariants_caught / self.invariants_total if self.invariants_total else None


class Scorer:
    def __init__(self, project: Project, operations: Collection[str]) -> None:
        self._project = project
        self._operations = set(operations)
        self.variety = Variety(project)
        self._seen: dict[str, ResultFault] = {}

    def score(self, run: Run) -> Score:
        result = build_result(run, self._project)
        faults = [fault for fault in result.faults if fault.operation in self._operations]
        open_faults = [fault for fault in faults if fault.basis is not Basis.INVARIANT]
        decided = {f.id: f for f in open_faults if f.verdict in (Verdict.CAUGHT, Verdict.ESCAPED)}
        promised = {f.id: f for f in open_faults if f.basis is Basis.SPEC and is_success(f.status)}
        # Otherwise a test could pass every value on to a request, and have no fault count against it.
        diverged = {key: f for key, f in promised.items() if key not in decided and _diverged(f)}
        self._seen |= {key: f for key, f in promised.items() if key in decided or key in diverged}
        own = replace(result, faults=tuple(open_faults), summary=summarize(open_faults))
        held_out = tally(fault.verdict for fault in faults if fault.basis is Basis.INVARIANT)
        # The score stays held out only if it plays no part in choosing an attempt.
        gated = self._project.config.validation.invariant_threshold is not None
        escaped = group(
            (f for f in decided.values() if f.verdict is Verdict.ESCAPED),
            partial(self.variety.really_happens, run),
        )
        return Score(
            caught=own.summary.caught,
            escaped=escaped.get(False, []),
            dropped=[
                fault for key, fault in self._seen.items() if key not in decided and key not in diverged
            ],
            diverged=list(diverged.values()),
            invariants_caught=held_out.caught,
            invariants_total=held_out.caught + held_out.escaped,
            doubts=list(why_untrustworthy(own)),
            merit=own.summary.caught + (held_out.caught if gated else 0),
            real=escaped.get(True, []),
        )


def _diverged(fault: ResultFault) -> bool:
    return any(each.reason == Doubt.DIVERGED for each in fault.tests)


def idle_tests(run: Run) -> list[str]:
    """What a shared hook catches is no merit of the test that it runs around."""
    tests = (trial for trial in run.trials if trial.recording.method != SETUP_METHOD)
    by_method = group(tests, lambda trial: method_of(trial.recording.name))
    return [short_name(name) for name, trials in by_method.items() if all(map(_is_idle, trials))]


def _is_idle(trial: Trial) -> bool:
    exchanges = trial.recording.exchanges
    in_body = {index for index, exchange in enumerate(exchanges) if exchange.phase is Phase.BODY}
    if trial.status is Status.NO_TRAFFIC:
        return True
    met = any(patch.exchange in in_body for each in trial.outcomes for patch in each.planned.patches)
    caught = [each for each in trial.outcomes if each.verdict is Verdict.CAUGHT]
    by_body = any(each.failure is None or each.failure.phase is Phase.BODY for each in caught)
    # With every fault of its calls switched off, a test has nothing to catch.
    return trial.status is Status.SCORED and not by_body and (met or not in_body)
