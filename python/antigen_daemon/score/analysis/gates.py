"""Whether a result should fail the build."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from antigen_daemon.model.run import Doubt, Verdict
from antigen_daemon.score.analysis.baseline import Baseline, Comparison, Regression
from antigen_daemon.score.analysis.baseline_names import align_baseline_names
from antigen_daemon.score.model import Result
from antigen_daemon.score.naming import counted
from antigen_daemon.score.rate import percent, tally

MAX_DOUBTFUL_SHARE = 0.1


@dataclass(frozen=True)
class Gates:
    """`names` are the gates that were applied."""

    names: tuple[str, ...] = ()
    failures: tuple[str, ...] = ()
    regressions: tuple[Regression, ...] = ()


def apply_gates(result: Result, min_rate: float | None, baseline: Baseline | None) -> Gates:
    names = [f"minDetectionRate {percent(min_rate)}"] if min_rate is not None else []
    names += ["baseline"] if baseline else []
    if not names or result.generation:
        return Gates()
    if result.shard and result.shard.count > 1:
        # Another shard may catch what escapes here, so the rest waits for the merge.
        return Gates(tuple(names), tuple(_lost(result))) if result.lost else Gates()

    comparison = Comparison(align_baseline_names(baseline, result), result) if baseline else None
    failures = list(why_untrustworthy(result, comparison.no_longer_scored if comparison else ()))
    if min_rate is not None:
        excused = comparison.caught_by_unheard() if comparison and result.narrowed else set()
        rate = tally(Verdict.CAUGHT if f.id in excused else f.verdict for f in result.faults).detection_rate
        if rate is not None and rate < min_rate:
            scope = " of the tests that ran" if result.narrowed else ""
            failures.append(
                f"The detection rate{scope} is {percent(rate)}, below minDetectionRate ({percent(min_rate)})."
            )
    regressions = comparison.regressions() if comparison and not result.lost else []
    if regressions:
        failures.append(f"{counted(len(regressions), 'regression')} against antigen-baseline.json.")
    return Gates(tuple(names), tuple(failures), tuple(regressions))


def why_untrustworthy(result: Result, excused_tests: Collection[str] = ()) -> Iterator[str]:
    """The reasons that fail every gate, whatever the rate."""
    yield from _lost(result)
    summary = result.summary
    if not summary.caught + summary.escaped:
        yield "No fault was caught or escaped, so there is no detection rate."
    doubtful = sum(
        fault.verdict is Verdict.INCONCLUSIVE
        and any(
            each.reason not in (None, Doubt.DIVERGED) and each.test not in excused_tests
            for each in fault.tests
        )
        for fault in result.faults
    )
    total = summary.caught + summary.escaped + summary.inconclusive
    if doubtful > total * MAX_DOUBTFUL_SHARE:
        yield (
            f"{doubtful:,} of {counted(total, 'fault')} are inconclusive for a reason other than divergence, "
            f"and at most {percent(MAX_DOUBTFUL_SHARE)} may be. See the unreplayable tests in the report."
        )


def _lost(result: Result) -> Iterator[str]:
    return (f"The run is incomplete: {loss}" for loss in result.lost)
