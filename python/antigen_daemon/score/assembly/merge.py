"""Adds results up. Tests, forks, shards and modules all come together here, in any order."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from operator import attrgetter

from antigen_daemon.model.run import Shard, Status
from antigen_daemon.score.assembly.identity import resolve_identities
from antigen_daemon.score.assembly.reach import not_reached
from antigen_daemon.score.assembly.roll_up import roll_up_faults
from antigen_daemon.score.assembly.services import combine_evidence
from antigen_daemon.score.assembly.unscored import (
    combine_unsupported_tests,
    count_unscored_tests,
    sum_status_only_responses,
)
from antigen_daemon.score.masking.hidden_names import combine_hidden_faults
from antigen_daemon.score.model import (
    Call,
    Result,
    ResultFault,
    ResultFinding,
    ResultOperation,
    ResultResponse,
    ResultTest,
    Timing,
)
from antigen_daemon.score.rate import group, summarize

# For a test that ran twice, as under two Test tasks: the run that says most about it.
_STATUSES = (
    Status.SCORED,
    Status.UNREPLAYABLE,
    Status.FAILED,
    Status.NO_TRAFFIC,
    Status.EXCLUDED,
    Status.SKIPPED,
)


def merge(parts: Sequence[Result], shard: Shard | None = None) -> Result:
    """`shard` is the share of the tests that the parts add up to, if it is not all of them."""
    return combine_parts(resolve_identities(parts), shard)


def merge_reports(parts: Sequence[Result], shard: Shard | None = None) -> Result:
    """Like `merge`, for finished results, in which a fault with a hidden name may stand for several."""
    return merge(combine_hidden_faults(resolve_identities(parts)), shard)


def combine_parts(parts: Sequence[Result], shard: Shard | None) -> Result:
    """Takes equal names in `parts` for the same test, operation or fault."""
    tests = group((test for part in parts for test in part.tests), attrgetter("name"))
    operations = group((each for part in parts for each in part.operations), attrgetter("operation"))
    findings = group((finding for part in parts for finding in part.findings), _finding_key)
    calls = group((call for part in parts for call in part.calls), _call_key)
    merged = Result(
        tests=tuple(_test(tests[name]) for name in sorted(tests)),
        faults=roll_up_faults(parts),
        findings=tuple(_finding(findings[key]) for key in sorted(findings)),
        left_out=tuple(sorted({each for part in parts for each in part.left_out}, key=repr)),
        operations=tuple(_operation(operations[name]) for name in sorted(operations, key=by_path)),
        invariants=tuple(sorted({rule for part in parts for rule in part.invariants}, key=repr)),
        calls=tuple(calls[key][0] for key in sorted(calls)),
        notices=_union(part.notices for part in parts),
        lost=_union(part.lost for part in parts),
        shard=shard,
        narrowed=any(part.narrowed for part in parts),
        unsupported_tests=combine_unsupported_tests(parts),
        generation=next((part.generation for part in parts if part.generation), None),
        timing=Timing(
            sum(part.timing.replays for part in parts),
            round(sum(part.timing.replay_seconds for part in parts), 3),
        ),
    )
    faults = tuple(sorted([*merged.faults, *not_reached(merged)], key=_fault_order))
    summary = replace(
        summarize(faults),
        unscored_tests=count_unscored_tests(merged.tests, merged.unsupported_tests),
        status_only_responses=sum_status_only_responses(merged.tests),
    )
    return replace(merged, faults=faults, summary=summary)


def by_path(operation: str) -> tuple[str, str]:
    method, _, path = operation.partition(" ")
    return path, method


def _union(collections: Iterable[Iterable[str]]) -> tuple[str, ...]:
    return tuple(sorted({item for collection in collections for item in collection}))


def _fault_order(fault: ResultFault) -> tuple[object, ...]:
    return by_path(fault.operation), fault.status, fault.field, fault.type, fault.variant or "", fault.id


def _test(copies: list[ResultTest]) -> ResultTest:
    first = min(
        copies, key=lambda copy: (_STATUSES.index(copy.status), copy.unscored_cause or "", copy.reason or "")
    )
    brittle_on = _union(copy.brittle_on for copy in copies)
    return replace(
        first,
        brittle=any(copy.brittle for copy in copies),
        brittle_on=brittle_on,
        status_only_responses=sum_status_only_responses(copies),
    )


def _finding_key(finding: ResultFinding) -> tuple[tuple[str, str], int, str, str, str]:
    return by_path(finding.operation), finding.status, finding.field, finding.invariant or "", finding.message


def _finding(copies: list[ResultFinding]) -> ResultFinding:
    return replace(copies[0], tests=_union(copy.tests for copy in copies))


def _call_key(call: Call) -> tuple[tuple[str, str], int, str, str, tuple[str, ...]]:
    return by_path(call.operation), call.status, call.test, call.location, call.query


def _operation(copies: list[ResultOperation]) -> ResultOperation:
    responses = group((response for copy in copies for response in copy.responses), attrgetter("status"))
    declared = [copy for copy in copies if copy.in_spec or copy.excluded]
    return ResultOperation(
        copies[0].operation,
        in_spec=any(copy.in_spec for copy in copies),
        excluded=bool(declared) and all(copy.excluded for copy in declared),
        statuses=_union(copy.statuses for copy in copies),
        responses=tuple(
            ResultResponse(status, _union(r.seen for r in same), _union(r.declared for r in same))
            for status, same in sorted(responses.items())
        ),
        service=copies[0].service,
        evidence=combine_evidence([copy.evidence for copy in copies if copy.evidence]),
    )
