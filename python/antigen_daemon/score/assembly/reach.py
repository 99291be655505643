"""The operations and invariants that no passing test reached, and why not."""

from collections.abc import Iterator

from antigen_daemon.body.paths import appears
from antigen_daemon.model.exchange import is_success
from antigen_daemon.model.fault import INVARIANT_PREFIX, WHOLE_RESPONSE, Basis, Fault
from antigen_daemon.model.run import Verdict
from antigen_daemon.model.spelling import did_you_mean
from antigen_daemon.score.model import WHOLE_OPERATION, Result, ResultFault, ResultInvariant, ResultOperation
from antigen_daemon.score.naming import method_of
from antigen_daemon.score.rate import group

NEVER_CALLED = "No passing test calls this operation."
NEVER_APPEARED = "never appeared"


def excluded_operations(result: Result) -> set[str]:
    """Those that the config names, and those whose every response was left out."""
    dropped = {each.operation for each in result.left_out if each.id is None}
    dropped -= {each.operation for each in result.operations if each.responses}
    return dropped | {each.operation for each in result.operations if each.excluded}


def calls_made(result: Result) -> set[tuple[str, str]]:
    """Pairs of a test and an operation. The config can keep a call off the list and still have it faulted."""
    listed = {(call.test, call.operation) for call in result.calls}
    return listed | {(each.test, fault.operation) for fault in result.faults for each in fault.tests}


def find_callers(result: Result) -> dict[str, set[str]]:
    """The test methods that call each operation."""
    by_operation = group(calls_made(result), lambda pair: pair[1])
    return {operation: {method_of(test) for test, _ in same} for operation, same in by_operation.items()}


def names_unseen_field(fault: ResultFault) -> bool:
    return NEVER_APPEARED in (fault.reason or "")


def not_reached(result: Result) -> Iterator[ResultFault]:
    excluded = excluded_operations(result)
    operations = {operation.operation: operation for operation in result.operations}
    for operation in result.operations:
        if operation.in_spec and not operation.responses and operation.operation not in excluded:
            yield _entry(operation, WHOLE_RESPONSE, WHOLE_OPERATION, Basis.SPEC, NEVER_CALLED)

    reached = {(fault.operation, fault.type) for fault in result.faults}
    reached |= {(each.operation, each.type) for each in result.left_out if each.type}
    reached |= {
        (each.operation, INVARIANT_PREFIX + each.invariant) for each in result.findings if each.invariant
    }
    for rule in result.invariants:
        operation = operations.get(rule.operation, ResultOperation(rule.operation))
        fault_type = INVARIANT_PREFIX + rule.name
        if (rule.operation, fault_type) not in reached and rule.operation not in excluded:
            reached.add((rule.operation, fault_type))
            yield _entry(operation, rule.fields[0], fault_type, Basis.INVARIANT, _why_not(rule, operation))


def _entry(operation: ResultOperation, field: str, fault_type: str, basis: Basis, reason: str) -> ResultFault:
    status = next((int(code) for code in operation.statuses if code.isdecimal() and code[0] == "2"), 200)
    fault = Fault(operation.operation, status, field, fault_type)
    return ResultFault(
        fault.id, fault.operation, status, field, fault_type, None, basis, Verdict.NOT_REACHED, reason=reason
    )


def _why_not(rule: ResultInvariant, operation: ResultOperation) -> str:
    if not operation.responses:
        return NEVER_CALLED
    successes = [response for response in operation.responses if is_success(response.status)]
    if not successes:
        return "No passing test gets a 2xx from this operation."
    seen = {field for response in successes for field in response.seen}
    declared = {field for response in successes for field in response.declared}
    for field in rule.fields:
        if not appears(field, seen):
            hint = "" if appears(field, declared) else did_you_mean(field, sorted(seen | declared))
            return f'The field "{field}" {NEVER_APPEARED}.{hint}'
    return "The rule applied to no response, or no change of one could break it."
