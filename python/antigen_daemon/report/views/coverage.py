"""`schema_coverage.json`: what the tests saw and checked of each operation, and what they never reached."""

from collections.abc import Iterator, Sequence
from typing import Any

from antigen_daemon.model.fault import INVARIANT_PREFIX, Basis
from antigen_daemon.model.run import Verdict
from antigen_daemon.report.documents import json_lines
from antigen_daemon.score.analysis.coverage import Coverage
from antigen_daemon.score.model import FORMAT, Result


def coverage_report(result: Result, coverage: Sequence[Coverage], with_gaps: bool) -> Iterator[bytes]:
    document = {"format": FORMAT, "operations": list(coverage)}
    document |= {"not_reached": gaps(result, coverage)} if with_gaps else {}
    return json_lines(sorted(document.items()))


def gap_report(result: Result, coverage: Sequence[Coverage]) -> Iterator[bytes]:
    return json_lines(sorted({"format": FORMAT, **gaps(result, coverage)}.items()))


def gaps(result: Result, coverage: Sequence[Coverage]) -> dict[str, list[Any]]:
    missed = [fault for fault in result.faults if fault.verdict is Verdict.NOT_REACHED]
    return {
        "operations": [fault.operation for fault in missed if fault.basis is not Basis.INVARIANT],
        "statuses": [
            {"operation": each.operation, "statuses": list(each.statuses_not_reached)}
            for each in coverage
            if each.reached and each.statuses_not_reached
        ],
        "invariants": [
            {"operation": f.operation, "name": f.type.removeprefix(INVARIANT_PREFIX), "reason": f.reason}
            for f in missed
            if f.basis is Basis.INVARIANT
        ],
    }
