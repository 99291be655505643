"""Rehearses until every operation has a call that works, or nothing is left to try."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from antigen_daemon.openapi.operation import Operation
from antigen_daemon.openapi.resources import shape
from antigen_daemon.specgen.learning.ground import Ground
from antigen_daemon.specgen.learning.journal import Answer, Purpose, Scenario
from antigen_daemon.specgen.learning.negatives import spoiled
from antigen_daemon.specgen.learning.survey import State, Survey
from antigen_daemon.specgen.requests.builder import get_rank_key
from antigen_daemon.specgen.requests.signin import Session

MAX_REHEARSALS = 8
_TOKEN_PREFIXES = ("Bearer ", "Token ", "")


@dataclass(frozen=True)
class Repertoire:
    """The tests of a suite, and what was left out of it."""

    scenarios: Sequence[Scenario]
    session: Session | None
    sign_in: Scenario | None  # of the session's login
    unreached: Sequence[tuple[Operation, Answer | None]] = ()
    unrefused: Sequence[tuple[Scenario, Answer]] = ()


class Explorer:
    def __init__(self, ground: Ground) -> None:
        self._ground = ground
        self._journal = ground.journal
        self._key_ranks: dict[tuple[str, ...], int] = {}
        self._prefixes = list(_TOKEN_PREFIXES)
        self._rehearsals = 0

    def explore(self, operations: Sequence[Operation], rehearse: Callable[[Repertoire], None]) -> Repertoire:
        while self._rehearsals < MAX_REHEARSALS:
            survey = self._survey(operations, final=False)
            wanted = [each for standing in survey.standings.values() for each in standing.to_try]
            wanted += [each for operation in operations for each in self._negatives(survey, operation)]
            untried = [each for each in dict.fromkeys(wanted) if not self._journal.tried(each)]
            if not untried:
                break
            self._rehearsals += 1
            for scenario in untried:
                self._journal.expect(scenario)
            rehearse(Repertoire(untried, survey.session, self._sign_in(survey)))
            self._reconsider_prefix(survey, untried)
        return self._conclude(self._survey(operations, final=True), operations)

    def guess(self, operations: Sequence[Operation]) -> Repertoire:
        """The suite that the spec alone suggests."""
        survey = self._survey(operations, final=False)
        firsts = [(survey.of(each).scenario, *self._negatives(survey, each)) for each in operations]
        scenarios = [each for group in firsts for each in group if each]
        return Repertoire(scenarios, survey.session, self._sign_in(survey))

    def _survey(self, operations: Sequence[Operation], *, final: bool) -> Survey:
        while True:
            survey = Survey(self._ground, dict(self._key_ranks), self._prefixes[0], final=final)
            for operation in operations:
                survey.of(operation)
            for operation in self._find_failing_cleanups(survey):
                survey.of(operation)
            # An operation's own rank, and the default for the other operations on that path.
            ranks = {
                key: standing.recipe.key_rank
                for operation, standing in survey.standings.items()
                for key in (get_rank_key(operation), shape(operation.path))
                if standing.recipe.key_rank is not None and key not in self._key_ranks
            }
            if not ranks:
                return survey
            self._key_ranks |= ranks

    def _find_failing_cleanups(self, survey: Survey) -> list[Operation]:
        """A DELETE outside the scope is explored too, as it may need another identifier."""
        scenarios = [each.scenario for each in survey.standings.values() if each.scenario]
        return [
            cleanup.operation
            for scenario in scenarios
            for cleanup in scenario.cleanups.values()
            if self._journal.was_answered(cleanup) and not self._journal.successes(cleanup)
        ]

    def _sign_in(self, survey: Survey) -> Scenario | None:
        return survey.scenario(survey.session.login) if survey.session else None

    def _reconsider_prefix(self, survey: Survey, rehearsed: Sequence[Scenario]) -> None:
        """A spec can say that a token goes in the Authorization header, but not after which word."""
        statuses = {
            answer.status
            for scenario in rehearsed
            if scenario.session and scenario.purpose is Purpose.SUCCESS and scenario.main.operation.secured
            for answer in self._journal.answers(scenario, scenario.main)
        }
        if survey.sign_up and statuses and statuses <= {401, 403} and len(self._prefixes) > 1:
            del self._prefixes[0]

    def _negatives(self, survey: Survey, operation: Operation) -> Iterator[Scenario]:
        standing = survey.of(operation)
        if standing.scenario and not standing.recipe.made_up:
            good = standing.scenario
            for purpose, call, flaw in spoiled(good, signed_in=bool(self._ground.auth or good.session)):
                yield replace(survey.scenario(call), purpose=purpose, read_back=None, flaw=flaw)

    def _conclude(self, survey: Survey, operations: Sequence[Operation]) -> Repertoire:
        scenarios, unreached, unrefused = [], [], []
        for operation in operations:
            standing = survey.of(operation)
            if standing.state is not State.WORKS or not standing.scenario:
                unreached.append((operation, standing.refusal))
                continue
            scenarios.append(standing.scenario)
            for negative in self._negatives(survey, operation):
                answers = self._journal.answers(negative, negative.main)
                statuses = {answer.status for answer in answers}
                if len(statuses) == 1 and statuses <= set(negative.purpose.value):
                    scenarios.append(negative)
                elif answers and (answers[0].succeeded or answers[0].status >= 500):
                    unrefused.append((negative, answers[0]))
        return Repertoire(scenarios, survey.session, self._sign_in(survey), unreached, unrefused)
