"""What to demand of each call, given how it went before."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from antigen_daemon.specgen.checks.expectation import Expectation, Setting, declared, observed
from antigen_daemon.specgen.checks.shapes import Shaper
from antigen_daemon.specgen.learning.ground import Ground
from antigen_daemon.specgen.learning.journal import Scenario, Trace
from antigen_daemon.specgen.requests.calls import Call
from antigen_daemon.specgen.writing import names

_SUCCESSES = (201, 200, 202, 204)


class Mode(Enum):
    REHEARSAL = auto()  # asserts only what a later call depends on
    SUITE = auto()


@dataclass(frozen=True)
class Expectations:
    ground: Ground
    mode: Mode
    shaper: Shaper

    def in_scenario(self, scenario: Scenario, call: Call) -> Expectation:
        traces = [trace for trace in self.ground.journal.runs(scenario) if call in trace]
        refusals = scenario.purpose.value if call is scenario.main else ()
        # A run that went wrong is no ground for what to expect.
        traces = [
            each
            for each in traces
            if (each[call].status in refusals if refusals else each[call].status < 500)
        ]
        earlier = scenario.steps[: scenario.steps.index(call)]
        tidy = all(each in scenario.cleanups for each in call.after)
        return self.given(call, traces, earlier, refusals, tidy)

    def given(
        self,
        call: Call,
        traces: Sequence[Trace],
        earlier: Sequence[Call],
        refusals: Sequence[int] = (),
        tidy: bool = False,
    ) -> Expectation:
        name = names.thing(call.operation)
        if self.mode is Mode.REHEARSAL:
            return Expectation([201] if call.must_be_new else [])
        if not traces:
            return declared(call, refusals or _SUCCESSES, name, self.shaper)
        setting = Setting(earlier, self.ground.relations.creates(call.operation), name, tidy)
        return observed(call, traces, setting, self.shaper)
