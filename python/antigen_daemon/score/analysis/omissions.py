"""The sentences, shown beside the rate, on what a run did not examine."""

from collections import Counter
from collections.abc import Mapping

from antigen_daemon.model.run import Status
from antigen_daemon.score.model import Result
from antigen_daemon.score.naming import format_counts


def describe_omissions(result: Result) -> list[str]:
    summary = result.summary
    lines = [
        _describe_counts("Passing tests not scored", summary.unscored_tests),
        _describe_counts("Responses with only a status fault", summary.status_only_responses),
    ]
    partly_recorded = Counter(
        test.unrecorded_client
        for test in result.tests
        if test.unrecorded_client and test.status is Status.SCORED and not test.unscored_cause
    )
    if partly_recorded:
        lines.append(_describe_counts("Scored tests that also make unrecorded calls", partly_recorded))
    return lines


def _describe_counts(subject: str, counts: Mapping[str, int]) -> str:
    return f"{subject}: {sum(counts.values()):,}" + (f" ({format_counts(counts)})" if counts else "")
