"""The baseline: what a team has accepted, and what counts as getting worse."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import Literal

from antigen_daemon.model.fault import WHOLE_RESPONSE
from antigen_daemon.model.run import Doubt, Status, Verdict
from antigen_daemon.score.analysis.alignment import align_names
from antigen_daemon.score.assembly.identity import get_plain_operation
from antigen_daemon.score.assembly.reach import excluded_operations, find_callers
from antigen_daemon.score.assembly.unscored import DATABASE_ACCESS, ENCODING_NAMES
from antigen_daemon.score.model import NamedFault, Result, ResultFault, ResultResponse
from antigen_daemon.score.naming import (
    method_of,
    parents_of,
    short_name,
    split_module,
    title_of,
    toggle_service_in_id,
)
from antigen_daemon.score.rate import group

# Revision 0 has catches of tests that use a database, and no response in Brotli or zstd encoding.
_REVISION = 1
# These say more about the machine than about the test.
_PASSING_DOUBTS = (Doubt.TIMEOUT, Doubt.ERROR)


@dataclass(frozen=True, slots=True)
class BaselineFault(NamedFault):
    verdict: Verdict
    caught_by: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class BaselineOperation:
    operation: str
    in_spec: bool
    tests: tuple[str, ...]
    responses: tuple[ResultResponse, ...]
    service: str = ""


@dataclass(frozen=True, slots=True)
class Baseline:
    """Tests are named without their invocation numbers, which move with their data."""

    format: Literal[1]
    faults: tuple[BaselineFault, ...]
    operations: tuple[BaselineOperation, ...]
    # Raised when Antigen changes which tests it scores, since that is no regression of the suite.
    revision: int = 0

    def tests(self) -> set[str]:
        return {test for operation in self.operations for test in operation.tests}


@dataclass(frozen=True, slots=True)
class Regression:
    id: str
    title: str
    why: str
    test: str = ""
    location: str = ""


def baseline_of(result: Result) -> Baseline:
    callers = find_callers(result)
    return Baseline(
        1,
        tuple(
            BaselineFault(f.id, f.operation, f.status, f.field, f.type, f.variant, f.verdict, _catchers(f))
            for f in result.faults
            if f.verdict in (Verdict.CAUGHT, Verdict.ESCAPED)
        ),
        tuple(
            BaselineOperation(
                each.operation,
                each.in_spec,
                tuple(sorted(callers.get(each.operation, ()))),
                each.responses,
                each.service,
            )
            for each in result.operations
            if each.responses
        ),
        _REVISION,
    )


class _Standing(Enum):
    """What became of a test that used to catch a fault which is not caught now."""

    UNHEARD = auto()  # left out of this run, or failed for real
    MISSES = auto()
    EXCUSED = auto()  # it still makes the call, but today's data or a passing doubt gave no verdict
    GONE = auto()


class Comparison:
    def __init__(self, baseline: Baseline, result: Result) -> None:
        known_operations: defaultdict[str, dict[str, tuple[str, ...]]] = defaultdict(dict)
        for each in baseline.operations:
            known_operations[get_plain_operation(each.operation, each.service)][each.service] = each.tests
        result, self._original_faults = align_names(result, known_operations)
        self._baseline = baseline
        self._result = result
        self._faults = {fault.id: fault for fault in result.faults}
        self._callers = find_callers(result)
        self._known = {operation.operation: _Known(operation) for operation in baseline.operations}

    @cached_property
    def unheard(self) -> set[str]:
        """The baseline's tests about which this run can say nothing."""
        present = {method_of(test.name) for test in self._result.tests}
        failed = {method_of(test.name) for test in self._result.tests if test.status is Status.FAILED}
        tests = self._baseline.tests()
        return (tests & failed) | (tests - present if self._result.narrowed else set())

    @cached_property
    def no_longer_scored(self) -> set[str]:
        """The tests that the baseline's revision scored, and this one does not."""
        tests = () if self._baseline.revision else self._result.tests
        return {test.name for test in tests if test.unscored_cause == DATABASE_ACCESS}

    def caught_by_unheard(self) -> set[str]:
        ids = (fault.id for fault in self._baseline.faults if not self.unheard.isdisjoint(fault.caught_by))
        return {fault.id for fault_id in ids for fault in self._original_faults.get(fault_id, ())}

    def regressions(self) -> list[Regression]:
        return [self._restore_names(each) for each in (*self._lost_catches(), *self._new_escapes())]

    def _restore_names(self, regression: Regression) -> Regression:
        """Gives it the id, title and test name that the reports of this run use."""
        for fault in self._original_faults.get(regression.id, ()):
            for each in fault.tests:
                if regression.test in ("", each.test, split_module(each.test)[1]):
                    test = regression.test and each.test
                    return replace(regression, id=fault.id, title=title_of(fault), test=test)
        return regression

    def _lost_catches(self) -> Iterator[Regression]:
        operations = self._result.operations
        dropped = {each.id for each in self._result.left_out}
        retired = {name for name, known in self._known.items() if known.operation.in_spec}
        retired -= {each.operation for each in operations if each.in_spec or each.responses}
        retired |= excluded_operations(self._result)
        services = {each.operation: each.service for each in self._baseline.operations}
        for old in self._baseline.faults:
            now = self._faults.get(old.id)
            # The config names operations and faults without their service.
            service = services.get(old.operation, "")
            is_retired = get_plain_operation(old.operation, service) in retired
            if (now and now.verdict is Verdict.CAUGHT) or is_retired:
                continue
            standings = group(old.caught_by, lambda test: self._standing(test, old, now))  # noqa: B023
            if not standings or _Standing.UNHEARD in standings:
                continue
            if now and (missing := standings.get(_Standing.MISSES)):
                met = next(each for each in now.tests if method_of(each.test) == missing[0])
                doubt = f" (inconclusive: {met.reason})" if met.reason else ""
                why = f"{short_name(missing[0])} no longer catches it{doubt}"
                yield Regression(old.id, title_of(old), why, met.test, met.location)
            elif _Standing.EXCUSED not in standings and toggle_service_in_id(old.id, service) not in dropped:
                why = f"{short_name(old.caught_by[0])} caught it, and no longer runs or makes this call"
                yield Regression(old.id, title_of(old), why)

    def _standing(self, test: str, old: BaselineFault, now: ResultFault | None) -> _Standing:
        if test in self.unheard:
            return _Standing.UNHEARD
        met = [each for each in now.tests if method_of(each.test) == test] if now else []
        if met and all(
            each.reason not in _PASSING_DOUBTS and each.test not in self.no_longer_scored for each in met
        ):
            return _Standing.MISSES
        return _Standing.EXCUSED if test in self._callers.get(old.operation, ()) else _Standing.GONE

    def _new_escapes(self) -> Iterator[Regression]:
        newly_scored = {
            test.name
            for test in self._result.tests
            if not self._baseline.revision
            and not test.status_only_responses.keys().isdisjoint(ENCODING_NAMES)
        }
        for fault in self._result.faults:
            if fault.verdict is not Verdict.ESCAPED or all(each.test in newly_scored for each in fault.tests):
                continue
            known = self._known.get(fault.operation)
            # A test that was left out may be the one that checks it.
            suspects = known.operation.tests if known else self.unheard
            if (known and not known.is_new(fault)) or not self.unheard.isdisjoint(suspects):
                continue
            met = next(each for each in fault.tests if each.test == fault.evidence.test)
            why = f"it escapes, on a new {'field' if known else 'operation'}"
            yield Regression(fault.id, title_of(fault), why, met.test, met.location)


class _Known:
    """The fields that an operation had, or could have had with other data, when the baseline was made."""

    def __init__(self, operation: BaselineOperation) -> None:
        self.operation = operation
        self._fields = {name for each in operation.responses for name in (*each.seen, *each.declared)}
        self._seen = {each.status: set(each.seen) - {WHOLE_RESPONSE} for each in operation.responses}
        self._filled = {
            status: {parent for name in seen for parent in parents_of(name)}
            for status, seen in self._seen.items()
        }

    def is_new(self, fault: ResultFault) -> bool:
        if fault.field == WHOLE_RESPONSE or fault.field in self._fields:
            return False
        if fault.status not in self._seen:
            # The same tests may get another status from other data: a 409 for a 201.
            return any(method_of(each.test) not in self.operation.tests for each in fault.tests)
        seen, filled = self._seen[fault.status], self._filled[fault.status]
        # Inside what was then null or an empty list, nobody could have known the fields.
        nearest = next((p for p in parents_of(fault.field) if p in seen or p in filled), "")
        return nearest in filled and fault.field not in filled


def _catchers(fault: ResultFault) -> tuple[str, ...]:
    return tuple(sorted({method_of(each.test) for each in fault.tests if each.verdict is Verdict.CAUGHT}))
