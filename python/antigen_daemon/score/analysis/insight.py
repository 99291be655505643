"""What a result says about where to act: each test's worth, and the assertions that would gain most."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from antigen_daemon.model.fault import Basis, FaultType
from antigen_daemon.model.run import Status, Verdict
from antigen_daemon.score.model import Encounter, Result, ResultFault, ResultTest, Tally
from antigen_daemon.score.naming import method_of
from antigen_daemon.score.rate import group, tally

MAX_ASSERTIONS = 3
_GRAVEST_FIRST = (Basis.INVARIANT, Basis.REQUEST, Basis.SPEC, Basis.OBSERVED)


@dataclass(frozen=True, slots=True)
class Row:
    """One test's verdicts."""

    test: ResultTest
    tally: Tally
    own: int  # faults that no other test method catches

    @property
    def total(self) -> int:
        return self.tally.caught + self.tally.escaped

    @property
    def catches_nothing(self) -> bool:
        return self.test.status is Status.SCORED and self.total > 0 and not self.tally.caught

    @property
    def nothing_of_its_own(self) -> bool:
        return self.tally.caught > 0 and not self.own


@dataclass(frozen=True, slots=True)
class Gain:
    """The escapes of one field that a few assertions in one test would catch."""

    faults: tuple[ResultFault, ...]

    @property
    def first(self) -> ResultFault:
        return self.faults[0]

    @property
    def place(self) -> Encounter:
        return place_of(self.first)

    @property
    def code(self) -> str:
        return "\n".join(dict.fromkeys(filter(None, (fault.evidence.suggestion for fault in self.faults))))


def place_of(fault: ResultFault) -> Encounter:
    """The encounter that the fault's evidence comes from."""
    return next((each for each in fault.tests if each.test == fault.evidence.test), fault.tests[0])


def counts_for_test(encounter: Encounter) -> bool:
    """A test is not blamed for what its shared set-up lets pass."""
    return not encounter.hook or encounter.verdict is Verdict.CAUGHT


def rows_of(result: Result) -> list[Row]:
    verdicts: defaultdict[str, list[Verdict]] = defaultdict(list)
    own: Counter[str] = Counter()
    for fault in result.faults:
        for each in filter(counts_for_test, fault.tests):
            verdicts[each.test].append(each.verdict)
        catchers = [each.test for each in fault.tests if each.verdict is Verdict.CAUGHT]
        if len(set(map(method_of, catchers))) == 1:
            own.update(catchers)
    return [Row(test, tally(verdicts[test.name]), own[test.name]) for test in result.tests]


def gains_of(result: Result, limit: int) -> list[Gain]:
    """Most escapes first. Among equals, operations take turns, each with its gravest faults first."""
    escapes = sorted((fault for fault in result.faults if fault.verdict is Verdict.ESCAPED), key=_gravity)
    # An assertion may hold what one test sent, so only those written for the same test belong together.
    fields = group(escapes, lambda fault: (fault.operation, fault.status, fault.field, fault.evidence.test))
    turns: Counter[tuple[str, int]] = Counter()
    ranked: list[tuple[int, int, int, Gain]] = []
    for faults in fields.values():
        by_assertion = group(faults, lambda fault: fault.evidence.suggestion).values()
        best = sorted(by_assertion, key=len, reverse=True)[:MAX_ASSERTIONS]
        gain = Gain(tuple(fault for same in best for fault in same))
        turns[gain.first.operation, len(gain.faults)] += 1
        ranked.append((-len(gain.faults), turns[gain.first.operation, len(gain.faults)], len(ranked), gain))
    return [gain for *_, gain in sorted(ranked)[:limit]]


def _gravity(fault: ResultFault) -> tuple[int, bool]:
    """A wrong value does more harm than a wrong shape, and a value just past a bound does least."""
    return _GRAVEST_FIRST.index(fault.basis), fault.type == FaultType.BOUNDARY_VALUE
