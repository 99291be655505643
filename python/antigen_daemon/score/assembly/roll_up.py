"""Combines the verdicts of all tests on one fault into the suite's verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from antigen_daemon.model.fault import BASIS_RANK
from antigen_daemon.model.run import Status, Verdict
from antigen_daemon.score.model import Encounter, Result, ResultFault
from antigen_daemon.score.rate import group

# One catch is enough. An escape needs every scored test to have let the fault pass.
_VERDICT_RANK = {Verdict.CAUGHT: 0, Verdict.INCONCLUSIVE: 1, Verdict.ESCAPED: 2, Verdict.NOT_REACHED: 3}
# An unreplayable test decides a fault only if no scored test met it.
_UNREPLAYABLE_RANK = len(_VERDICT_RANK)


def roll_up_faults(parts: Sequence[Result]) -> tuple[ResultFault, ...]:
    copies = (fault for part in parts for fault in _mark_unreplayable_tests(part))
    return tuple(map(_combine_copies, group(copies, lambda fault: fault.id).values()))


def _mark_unreplayable_tests(part: Result) -> Iterator[ResultFault]:
    """Yields the faults that a test met, with `might_catch` filled in from the statuses in `part.tests`."""
    unreplayable = {test.name for test in part.tests if test.status is Status.UNREPLAYABLE}
    for fault in part.faults:
        if fault.verdict is not Verdict.NOT_REACHED:
            names = [each.test for each in fault.tests if each.test in unreplayable]
            yield replace(fault, might_catch=(*fault.might_catch, *names)) if names else fault


def _combine_copies(copies: list[ResultFault]) -> ResultFault:
    if len(copies) == len(copies[0].tests) == 1 and not copies[0].might_catch:
        return copies[0]
    ranked = sorted(
        ((_rank_encounter(each, copy), each, copy) for copy in copies for each in copy.tests),
        key=lambda entry: entry[0],
    )
    if not ranked:
        return copies[0]
    _, deciding_encounter, deciding_copy = ranked[0]
    by_test = {each.test: (rank[0], each) for rank, each, _ in reversed(ranked)}
    messages = {
        each.test: copy.evidence.messages[each.test]
        for _, each, copy in reversed(ranked)
        if each.test in copy.evidence.messages
    }
    names = sorted(by_test)
    is_caught = deciding_encounter.verdict is Verdict.CAUGHT
    return replace(
        deciding_copy,
        basis=min((copy.basis for copy in copies), key=BASIS_RANK.__getitem__),
        verdict=deciding_encounter.verdict,
        tests=tuple(by_test[name][1] for name in names),
        evidence=replace(deciding_copy.evidence, messages=messages),
        might_catch=tuple(name for name in names if by_test[name][0] == _UNREPLAYABLE_RANK and not is_caught),
    )


def _rank_encounter(encounter: Encounter, fault: ResultFault) -> tuple[int, bool, str, str, str, str]:
    """The encounter with the lowest rank decides the fault, and is the best location for an assertion."""
    return (
        _UNREPLAYABLE_RANK if encounter.test in fault.might_catch else _VERDICT_RANK[encounter.verdict],
        encounter.hook,
        encounter.test,
        encounter.location,
        encounter.reason or "",
        encounter.caught_by or "",
    )
