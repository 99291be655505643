"""Decides whether a suite that ran is accepted. One gate sees all the attempts of one batch."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from antigen_daemon.config.model import Feedback, GeneratorName
from antigen_daemon.generation.core.contracts.evidence import RealRun
from antigen_daemon.generation.core.contracts.result import Stage
from antigen_daemon.generation.core.gate import wording
from antigen_daemon.generation.core.gate.assessment import Assessment
from antigen_daemon.generation.core.gate.findings import (
    DISABLED_PREFIX,
    is_excused,
    spec_findings,
    with_findings_of_failures,
)
from antigen_daemon.generation.core.gate.quoting import Quoter
from antigen_daemon.generation.core.gate.reach import Reach, Shortfall
from antigen_daemon.generation.core.gate.scoring import Score, Scorer, idle_tests
from antigen_daemon.generation.core.gate.wording import section
from antigen_daemon.generation.core.jobs.job import Job, Order
from antigen_daemon.generation.core.toolchain.naming import instruction, naming_for
from antigen_daemon.generation.core.toolchain.selection import Selection, is_run
from antigen_daemon.model.exchange import Exchange, RealResult
from antigen_daemon.model.plan import Finding
from antigen_daemon.model.run import Run, Status
from antigen_daemon.score.masking.masker import Masker
from antigen_daemon.score.model import ResultFault
from antigen_daemon.score.naming import counted, short_name, title_of
from antigen_daemon.score.rate import percent

_REAL = "These faults were not counted, since in another run the server itself answered so:"
_LEAKS = "These tests leave a record on the server. Delete each one that a test creates, also when it fails:"


class Gate:
    def __init__(
        self, order: Order, job: Job, masker: Masker, console: Quoter, selections: Sequence[Selection] = ()
    ) -> None:
        """`console` quotes traffic for the user, and shares `masker`."""
        self._selections = selections
        self._order = order
        self._job = job
        self._feedback = Quoter(masker)
        self.console = console
        self._validation = order.project.config.validation
        self.reach = Reach(order.project, order.resources)
        self._scorer = Scorer(order.project, job.batch.operations)
        self._findings: list[Finding] = []
        self._advised = False

    def learn(self, run: Run) -> Run:
        """Notes a run's secrets, answers and findings. Returns it with the findings of its failed tests."""
        run = with_findings_of_failures(run, self._order.project)
        self.console.learn(trial.recording for trial in run.trials)
        self.reach.learn(run)
        self._scorer.variety.learn(trial.recording for trial in run.trials)
        self._findings += spec_findings(run.trials)
        return run

    def check_runs(self, runs: Sequence[RealRun]) -> Assessment | None:
        for number, real in enumerate(runs):
            run = self.learn(real.run)
            if not real.clean:
                return self._failed(replace(real, run=run), again=number > 0)
        if not any(test.result is RealResult.PASSED for test in runs[0].results):
            return Assessment(Stage.TEST, "no test ran", ("No test ran.",), 1, runs[0].run)
        overlooked = (
            t for t in runs[0].results if not is_run(self._selections, t.class_name, t.method, t.tags)
        )
        names = list(dict.fromkeys(test.name for test in overlooked))
        if names and (naming := naming_for(self._selections, self._job.batch.package)):
            title = f"The project's build would not run these tests. {instruction(naming)}"
            summary = f"{counted(len(names), 'test')} that the build would not run"
            return Assessment(Stage.TEST, summary, tuple(section(title, names)), len(names), runs[0].run)
        return None

    def check_faults(self, real: RealRun) -> Assessment:
        passed = counted(sum(test.result is RealResult.PASSED for test in real.results), "test")
        leaks = [f"{short_name(f'{each.class_name}.{each.method}')}: {each.operation}" for each in real.leaks]
        # The spec generator drops a test that leaks, so that test's faults must not enter the denominator.
        drops_tests = self._order.project.config.generator is GeneratorName.SPEC
        if leaks and (drops_tests or not self._validation.enabled):
            summary = f"{counted(len(leaks), 'record')} not deleted"
            return Assessment(Stage.TEST, summary, tuple(section(_LEAKS, leaks)), len(leaks), real.run)
        if not self._validation.enabled:
            notes = self._notes(self._shortfall(real.run))
            return Assessment(Stage.ACCEPTED, f"{passed} passed twice; no faults were simulated", notes=notes)
        existing = self._order.gaps.run.trials if self._order.gaps else ()
        together = replace(real.run, trials=existing + real.run.trials)
        score = self._scorer.score(together)
        shortfall = self._shortfall(together)
        defects = self._list_defects(real, score, shortfall, self._feedback) | {_LEAKS: leaks}
        problems = self._format_problems(defects, score, self._feedback)
        console_defects = self._list_defects(real, score, shortfall, self.console) | {_LEAKS: leaks}
        not_counted = [title_of(fault) for fault in _quote_faults(score.real, self.console)]
        rate = f"{score.caught} of {score.total} faults caught ({percent(score.rate)}) by {passed}"
        return Assessment(
            stage=Stage.METATEST if problems else Stage.ACCEPTED,
            summary=rate,
            problems=tuple(problems),
            defects=sum(map(len, defects.values())),
            run=real.run,
            score=score,
            brittle=any(trial.brittle for trial in real.run.trials),
            advice=self._advice(shortfall, last_word=not problems),
            notes=(*self._notes(shortfall), *section(_REAL, not_counted)),
            console_problems=tuple(self._format_problems(console_defects, score, self.console)),
        )

    def _list_defects(
        self, real: RealRun, score: Score, shortfall: Shortfall, quoter: Quoter
    ) -> dict[str, list[str]]:
        brittle = [
            f"{short_name(trial.recording.name)}: {quoter.quote_operation(first.operation)}, "
            + quoter.quote_reason(first.change)
            for trial in real.run.trials
            for first in trial.brittle[:1]
        ]
        unreplayable = [
            f"{short_name(trial.recording.name)}: {quoter.quote_reason(trial.reason or '')}"
            for trial in real.run.trials
            if trial.status is Status.UNREPLAYABLE
        ]
        doubts = [real.replays_unfinished] if real.replays_unfinished else score.doubts
        return {
            "The simulation gave no result to rely on:": list(map(quoter.quote_reason, doubts)),
            "These tests fail on a harmless change. Assert fields, not whole bodies:": brittle,
            "These tests cannot be replayed offline:": unreplayable,
            "These tests catch no fault. Give each real assertions, or remove it:": idle_tests(real.run),
            "Tests may be disabled only for a confirmed API finding:": self._disabled(real),
            "Each operation needs a test that succeeds:": shortfall.missing,
        }

    def _format_problems(self, defects: Mapping[str, list[str]], score: Score, quoter: Quoter) -> list[str]:
        problems = [text for title, lines in defects.items() for text in section(title, lines, 30)]
        return problems + self._below_thresholds(score, quoter)

    def _failed(self, real: RealRun, again: bool) -> Assessment:
        blocked_count = len(_list_blocked_requests(real, self._feedback))
        if blocked_count:
            summary = f"{counted(blocked_count, 'request')} blocked"
        elif real.unfinished:
            summary = "the tests did not finish"
        else:
            summary = f"{counted(len(real.failures), 'test')} failed{' on the second run' if again else ''}"
        return Assessment(
            Stage.TEST,
            summary,
            self._format_failures(real, again, self._feedback),
            blocked_count + len(real.failures) + bool(real.unfinished),
            real.run,
            console_problems=self._format_failures(real, again, self.console),
        )

    def _format_failures(self, real: RealRun, again: bool, quoter: Quoter) -> tuple[str, ...]:
        failed = (trial for trial in real.run.trials if trial.status is Status.FAILED)
        findings = [
            f"{quoter.quote_operation(each.operation)} {each.status} {quoter.quote_field(each.field)}: "
            + quoter.quote_reason(each.message.replace(each.field, quoter.quote_field(each.field)))
            for each in spec_findings(failed)
        ]
        problems = [
            *section("These requests were blocked:", _list_blocked_requests(real, quoter)),
            *([quoter.quote_reason(real.unfinished, 2000)] if real.unfinished else []),
            *section(
                "These tests passed once and failed on a second run. Use fresh data each time:"
                if again
                else "These tests fail:",
                wording.failures(real.failures, real.run, quoter),
            ),
            *section(
                "Here the API breaks its own spec. Move each assertion that fails for this reason to a test "
                f'of its own, marked @Disabled("{DISABLED_PREFIX}: <operation> <field> <what is wrong>"):',
                findings,
            ),
        ]
        return tuple(problems)

    def _below_thresholds(self, score: Score, quoter: Quoter) -> list[str]:
        threshold, held_out = self._validation.fault_detection_threshold, self._validation.invariant_threshold
        problems = []
        if score.rate is not None and score.rate < threshold:
            problems.append(
                f"The detection rate is {percent(score.rate)}, and must reach {percent(threshold)}."
            )
            if self._validation.feedback is Feedback.NAMED:
                problems += wording.escapes("These faults escaped:", _quote_faults(score.escaped, quoter))
                problems += wording.escapes(
                    "These faults changed a later request before any assertion failed. Assert first:",
                    _quote_faults(score.diverged, quoter),
                )
                problems += wording.escapes(
                    "An earlier attempt met these faults, so they still count, and no test catches them now:",
                    _quote_faults(score.dropped, quoter),
                )
        if held_out is not None and score.invariant_rate is not None and score.invariant_rate < held_out:
            problems.append(
                f"The rate on hidden business rules is {percent(score.invariant_rate)}, and must reach "
                f"{percent(held_out)}. Assert exact values, and how fields relate to each other."
            )
        return problems

    def _shortfall(self, run: Run) -> Shortfall:
        """A user's own template decides what to cover. The spec generator tries all, and never shirks."""
        wanted = [] if self._order.template else self._job.operations[: len(self._job.batch.operations)]
        found = self.reach.shortfall(run, wanted)
        if self._order.project.config.generator is GeneratorName.SPEC and not self.reach.is_locked_out(
            wanted
        ):
            return replace(found, missing=[], given_up=found.missing)
        return found

    def _advice(self, shortfall: Shortfall, last_word: bool) -> tuple[str, ...]:
        """Nothing says that these lists can be filled, so an attempt is spent on them only once."""
        if self._advised:
            return ()
        self._advised = last_word
        return tuple(section("These lists were always empty. If you can, give them items:", shortfall.empty))

    def _notes(self, shortfall: Shortfall) -> tuple[str, ...]:
        def said(exchange: Exchange) -> str:
            return " ".join(wording.answer(exchange, self.console, 200).split())

        excused = [f"{name}: {said(exchange)}" for name, exchange in shortfall.excused.items()]
        given_up = [
            f"{line}: {said(shortfall.evidence[line])}" if line in shortfall.evidence else line
            for line in shortfall.given_up
        ]
        return (
            *section("No test got a 2xx from these operations. The server's answer:", excused, 50),
            *section("These operations were not reached:", given_up, 50),
            *section("No test saw these lists with an item in them:", shortfall.empty, 50),
        )

    def _disabled(self, real: RealRun) -> list[str]:
        skipped = (test for test in real.results if test.result is RealResult.SKIPPED)
        return [test.name for test in skipped if not is_excused(test, self._findings)]


def _list_blocked_requests(real: RealRun, quoter: Quoter) -> list[str]:
    lines = (
        f"{wording.request_line(each.request, quoter, origin=True)}: {each.reason}" for each in real.refusals
    )
    return list(dict.fromkeys(lines))


def _quote_faults(faults: Iterable[ResultFault], quoter: Quoter) -> list[ResultFault]:
    return [
        replace(each, operation=quoter.quote_operation(each.operation), field=quoter.quote_field(each.field))
        for each in faults
    ]
