"""Scenarios, and what the server answered each time one ran."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from itertools import zip_longest
from urllib.parse import urljoin

from antigen_daemon.body.document import LimitError, Node
from antigen_daemon.model.exchange import Exchange, Headers, Phase, Recording, Response, header, is_success
from antigen_daemon.openapi.spec import Spec
from antigen_daemon.plan.reading.calls import read_json
from antigen_daemon.specgen import words
from antigen_daemon.specgen.requests.calls import Call
from antigen_daemon.specgen.requests.signin import Session


class Purpose(Enum):
    SUCCESS = ()
    NO_CREDENTIALS = (401, 403)
    UNKNOWN_ID = (404,)
    INVALID_INPUT = (400, 422)


@dataclass(frozen=True)
class Scenario:
    """One test: the history of a call, the call, and a read that shows what it did."""

    main: Call
    session: Session | None
    purpose: Purpose = Purpose.SUCCESS
    read_back: Call | None = None
    # By the call that creates. They follow from the calls, so they do not tell scenarios apart.
    cleanups: Mapping[Call, Call] = field(default_factory=dict, compare=False)
    flaw: str = field(default="", compare=False)  # of invalid input, in words

    @property
    def steps(self) -> tuple[Call, ...]:
        return (*self.main.history, self.main, *filter(None, [self.read_back]))


@dataclass(frozen=True, eq=False)
class Answer:
    exchange: Exchange
    response: Response

    @property
    def status(self) -> int:
        return self.response.status

    @property
    def succeeded(self) -> bool:
        return is_success(self.status)

    def fulfils(self, call: Call) -> bool:
        return self.status == 201 if call.must_be_new else self.succeeded

    @property
    def is_empty(self) -> bool:
        """A list with no items, alone or in an envelope."""
        body = self.received
        if isinstance(body, dict) and not any(map(words.is_id, body)):
            lists = [each for each in body.values() if isinstance(each, list)]
            return bool(lists) and not any(lists)
        return body == []

    @cached_property
    def root(self) -> Node | None:
        return _json(self.response.body, self.response.headers)

    @property
    def received(self) -> object:
        return self.root.value if self.root else None

    @cached_property
    def sent(self) -> object:
        root = _json(self.exchange.request.body, self.exchange.request.headers)
        return root.value if root else None


def _json(body: bytes, headers: Headers) -> Node | None:
    try:
        return read_json(body, headers)
    except LimitError:
        return None


def _without_hops(exchanges: Sequence[Exchange]) -> Iterator[Exchange]:
    """A redirect that the client followed is one call: the first request, and the last answer."""
    first: Exchange | None = None
    for exchange, following in zip_longest(exchanges, exchanges[1:]):
        response = exchange.response
        target = header(response.headers, "location") if response and response.status // 100 == 3 else None
        if target and following and following.request.url == urljoin(exchange.request.url, target):
            first = first or exchange
        else:
            yield replace(first, response=response) if first else exchange
            first = None


# One run of a scenario. A call that was not reached, was blocked or timed out has no answer.
Trace = Mapping[Call, Answer]


class Journal:
    def __init__(self, spec: Spec) -> None:
        self._spec = spec
        self._runs: dict[Scenario, list[Trace]] = {}
        self._by_call: dict[Call, list[Trace]] = defaultdict(list)

    def expect(self, scenario: Scenario) -> None:
        """It counts as tried from now on, even if it leaves no recording."""
        self._runs.setdefault(scenario, [])

    def record(self, scenario: Scenario, recording: Recording) -> None:
        # A cleanup may repeat the call under test, whose own answer is the one that counts.
        trace = dict(reversed(list(self._answers(scenario, recording))))
        self._runs.setdefault(scenario, []).append(trace)
        for call in trace:
            self._by_call[call].append(trace)

    def _answers(self, scenario: Scenario, recording: Recording) -> Iterator[tuple[Call, Answer]]:
        waiting = {
            Phase.BODY: list(scenario.steps),
            Phase.AFTER: list(scenario.cleanups.values())[::-1],
            Phase.BEFORE: [],
        }
        for exchange in _without_hops(recording.exchanges):
            calls = waiting[exchange.phase]
            call = next((each for each in calls if self._is(each, exchange)), None)
            if call:
                del calls[: calls.index(call) + 1]
                if exchange.response:
                    yield call, Answer(exchange, exchange.response)

    def _is(self, call: Call, exchange: Exchange) -> bool:
        request = exchange.request
        if exchange.phase is Phase.BODY or request.method != call.operation.method:
            return request.method == call.operation.method
        match = self._spec.match(request.method, request.url)
        return match is None or match.operation is call.operation

    def tried(self, scenario: Scenario) -> bool:
        return scenario in self._runs

    def runs(self, scenario: Scenario) -> list[Trace]:
        return self._runs.get(scenario, [])

    def answers(self, scenario: Scenario, call: Call) -> list[Answer]:
        return [trace[call] for trace in self.runs(scenario) if call in trace]

    def successes(self, call: Call) -> list[Trace]:
        """In any scenario."""
        return [trace for trace in self._by_call.get(call, ()) if trace[call].succeeded]

    def is_unreliable(self, cleanup: Call) -> bool:
        """Whether it was refused where the test had deleted nothing: another record may hold on to it."""
        return any(
            cleanup in trace and not trace[cleanup].succeeded
            for scenario, traces in self._runs.items()
            if scenario.main.operation.method != "DELETE" and cleanup in scenario.cleanups.values()
            for trace in traces
        )

    def has_cleanup_race(self, scenario: Scenario) -> bool:
        """Whether the server accepted a creation with 202, and has refused the deletion that followed."""
        return any(
            any(trace[creation].status == 202 for trace in self.successes(creation))
            and any(not trace[cleanup].succeeded for trace in self._by_call.get(cleanup, ()))
            for creation, cleanup in scenario.cleanups.items()
        )

    def was_answered(self, call: Call) -> bool:
        return call in self._by_call
