"""What an existing suite lets escape or never reaches."""

from antigen_daemon.generation.core.gate.reach import Reach
from antigen_daemon.generation.core.jobs.job import Gaps, Order
from antigen_daemon.model.fault import Basis
from antigen_daemon.model.run import Run, Verdict
from antigen_daemon.score.assembly.result import build_result


def gaps_of(run: Run, order: Order) -> Gaps:
    escapes = tuple(
        fault
        for fault in build_result(run, order.project).faults
        if fault.verdict is Verdict.ESCAPED and fault.basis is not Basis.INVARIANT
    )
    reached = Reach(order.project, order.resources).reached(run)
    unreached = {each.name for each in order.scope.operations} - reached
    return Gaps(run, escapes, frozenset(unreached | {fault.operation for fault in escapes}))
