"""Per operation: the fields declared, seen and checked, and the statuses that no test got."""

from dataclasses import dataclass

from antigen_daemon.model.fault import WHOLE_RESPONSE
from antigen_daemon.model.run import Verdict
from antigen_daemon.score.assembly.reach import excluded_operations
from antigen_daemon.score.model import Call, Result, ResultFault, ResultOperation, Tally
from antigen_daemon.score.rate import group, tally


@dataclass(frozen=True, slots=True)
class FieldCoverage:
    status: int
    field: str
    declared: bool
    seen: bool
    checked: bool  # some fault on it was caught
    caught: int
    escaped: int


@dataclass(frozen=True, slots=True)
class Coverage:
    operation: str
    in_spec: bool
    excluded: bool
    reached: bool
    statuses: tuple[int, ...]
    statuses_not_reached: tuple[str, ...]
    faults: Tally
    fields: tuple[FieldCoverage, ...]
    calls: tuple[Call, ...]


def coverage_of(result: Result) -> list[Coverage]:
    met = (fault for fault in result.faults if fault.verdict is not Verdict.NOT_REACHED)
    faults = group(met, lambda fault: fault.operation)
    calls = group(result.calls, lambda call: call.operation)
    excluded = excluded_operations(result)
    return [
        _coverage(
            each, each.operation in excluded, faults.get(each.operation, []), calls.get(each.operation, [])
        )
        for each in result.operations
    ]


def _coverage(
    operation: ResultOperation, excluded: bool, faults: list[ResultFault], calls: list[Call]
) -> Coverage:
    by_field = group(faults, lambda fault: (fault.status, fault.field))
    fields = []
    for response in operation.responses:
        seen, declared = set(response.seen), set(response.declared)
        for name in sorted((seen | declared) - {WHOLE_RESPONSE}):
            verdicts = [fault.verdict for fault in by_field.get((response.status, name), ())]
            caught, escaped = verdicts.count(Verdict.CAUGHT), verdicts.count(Verdict.ESCAPED)
            fields.append(
                FieldCoverage(
                    response.status, name, name in declared, name in seen, caught > 0, caught, escaped
                )
            )
    statuses = tuple(response.status for response in operation.responses)
    got = {"DEFAULT", *map(str, statuses), *(f"{status // 100}XX" for status in statuses)}
    return Coverage(
        operation.operation,
        operation.in_spec,
        excluded,
        bool(statuses),
        statuses,
        () if excluded else tuple(code for code in operation.statuses if code.upper() not in got),
        tally(fault.verdict for fault in faults),
        tuple(fields),
        tuple(calls),
    )
