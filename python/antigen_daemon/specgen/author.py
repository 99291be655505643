"""Rehearses, writes the suite, and learns from the attempts that are sent back."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from antigen_daemon.model.exchange import RealResult, Recording
from antigen_daemon.model.fault import Basis
from antigen_daemon.model.run import Run, Status, Trial, Verdict
from antigen_daemon.openapi.operation import Operation
from antigen_daemon.specgen.learning.explorer import Explorer, Repertoire
from antigen_daemon.specgen.learning.journal import Purpose, Scenario
from antigen_daemon.specgen.writing.expectations import Mode
from antigen_daemon.specgen.writing.suite import Suite, Writer

# Runs these files once against the API.
Rehearse = Callable[[Mapping[str, str]], Sequence[Recording]]

_MOST_SUGGESTIONS = 40
_FAILING = "it kept failing"


class Author:
    def __init__(self, writer: Writer, operations: Sequence[Operation], rehearse: Rehearse | None) -> None:
        """With no way to rehearse, the suite rests on the spec alone."""
        self._writer = writer
        self._operations = operations
        self._rehearse = rehearse
        self._journal = writer.ground.journal
        self._explorer = Explorer(writer.ground)
        self._last = Suite({}, {})
        self._suggested: dict[Scenario, list[str]] = defaultdict(list)
        self._spoiled: set[Scenario] = set()
        self._failed: list[Scenario] = []
        self._failures: Counter[Scenario] = Counter()
        self._lenient: set[Scenario] = set()
        self._left_out: dict[Scenario, str] = {}

    def write(self) -> tuple[Mapping[str, str], list[str]]:
        """The files, and notes for the user."""
        if self._rehearse:
            repertoire = self._explorer.explore(self._operations, self._run_rehearsal)
        else:
            repertoire = self._explorer.guess(self._operations)
        racy = filter(self._journal.has_cleanup_race, repertoire.scenarios)
        self._left_out |= dict.fromkeys(racy, "its clean-up can run before the server has created the record")
        suite = self._suite(repertoire)
        # Where the answers do not explain a failure, the test demands less or, if it cannot, is left out.
        if suite.files == self._last.files and self._failed:
            self._lenient.update(self._failed)
            suite = self._suite(repertoire)
        if suite.files == self._last.files and self._failed:
            self._left_out |= dict.fromkeys(self._failed, _FAILING)
            suite = self._suite(repertoire)
        self._last, self._failed = suite, []
        left_out = [
            f"A test of {each.main.operation.name} is left out: {why}."
            for each, why in self._left_out.items()
        ]
        return suite.files, _notes(repertoire) + list(dict.fromkeys(left_out))

    def _suite(self, repertoire: Repertoire) -> Suite:
        kept = [each for each in repertoire.scenarios if each not in self._left_out]
        extra = {each: lines for each, lines in self._suggested.items() if each not in self._spoiled}
        return self._writer.write(replace(repertoire, scenarios=kept), Mode.SUITE, extra, self._lenient)

    def learn(self, run: Run, leaking_tests: Collection[tuple[str, str]]) -> None:
        """From a run of the last suite. Each answer narrows what is demanded; each escape adds a demand."""
        self._record(self._last, (trial.recording for trial in run.trials))
        # A failed test ends the replays, so the other tests' faults and statuses show nothing.
        has_replays = all(trial.recording.result is not RealResult.FAILED for trial in run.trials)
        for trial in run.trials:
            scenario = _scenario_of(self._last, trial.recording)
            if scenario and (trial.recording.class_name, trial.recording.method) in leaking_tests:
                self._left_out[scenario] = "it did not delete a record that it created"
            elif scenario and trial.recording.result is RealResult.FAILED:
                self._note_failure(scenario)
            elif scenario and has_replays and (why := _why_refused(trial)):
                self._left_out[scenario] = why
        self._spoiled.update(each for each in self._failed if self._suggested.get(each))
        if has_replays:
            self._learn_from_escapes(run)

    def _learn_from_escapes(self, run: Run) -> None:
        outcomes = [(trial, outcome) for trial in run.trials for outcome in trial.outcomes]
        settled = {outcome.planned.fault for _, outcome in outcomes if outcome.verdict is Verdict.CAUGHT}
        for trial, outcome in outcomes:
            if outcome.verdict is Verdict.NOT_REACHED:
                continue
            planned, scenario = outcome.planned, _scenario_of(self._last, trial.recording)
            # The suggestion for what a test sent holds the value of one run.
            if not scenario or planned.fault in settled or planned.basis is Basis.REQUEST:
                continue
            on_main = any(patch.exchange == len(scenario.main.history) for patch in planned.patches)
            lines = self._suggested[scenario]
            if on_main and planned.suggestion not in lines and len(lines) < _MOST_SUGGESTIONS:
                lines.append(planned.suggestion)
                settled.add(planned.fault)

    def _note_failure(self, scenario: Scenario) -> None:
        """The loop ends when two attempts gain nothing, so there is no waiting for a third failure."""
        self._failed.append(scenario)
        self._failures[scenario] += 1
        if self._failures[scenario] > 1:
            self._left_out[scenario] = _FAILING

    def _run_rehearsal(self, repertoire: Repertoire) -> None:
        suite = self._writer.write(repertoire, Mode.REHEARSAL, {}, ())
        self._record(suite, self._rehearse(suite.files) if self._rehearse else ())

    def _record(self, suite: Suite, recordings: Iterable[Recording]) -> None:
        for recording in recordings:
            if recording.exchanges and (scenario := _scenario_of(suite, recording)):
                self._journal.record(scenario, recording)


def _why_refused(trial: Trial) -> str:
    """A test that passes, and for which the gate would still refuse the whole suite."""
    if trial.status is Status.UNREPLAYABLE:
        return "it cannot be replayed"
    return "it fails on a harmless change" if trial.brittle else ""


def _scenario_of(suite: Suite, recording: Recording) -> Scenario | None:
    return suite.tests.get((recording.class_name.rpartition(".")[2], recording.method))


def _notes(repertoire: Repertoire) -> list[str]:
    """The gate lists the operations that the server refused, with its answers."""
    silent = [operation.name for operation, answer in repertoire.unreached if answer is None]
    notes = [f"No request to these operations was answered: {', '.join(silent)}"] if silent else []
    for scenario, answer in repertoire.unrefused:
        what = {Purpose.NO_CREDENTIALS: "no credentials", Purpose.UNKNOWN_ID: "an unknown id"}
        flaw = what.get(scenario.purpose, scenario.flaw)
        notes.append(f"{scenario.main.operation.name} answers {answer.status} to a request with {flaw}.")
    return notes
