"""API findings: where the server, not the test, is wrong."""

import re
from collections.abc import Iterable
from dataclasses import replace

from antigen_daemon.generation.core.contracts.evidence import TestResult
from antigen_daemon.model.exchange import RealResult
from antigen_daemon.model.plan import Finding
from antigen_daemon.model.run import Run, Trial
from antigen_daemon.plan.planner import plan_test
from antigen_daemon.project import Project

DISABLED_PREFIX = "API finding"


def with_findings_of_failures(run: Run, project: Project) -> Run:
    """A simulation plans only for tests that passed, but a finding is often why one failed."""

    def checked(trial: Trial) -> Trial:
        if trial.recording.result is not RealResult.FAILED:
            return trial
        plan = plan_test(replace(trial.recording, result=RealResult.PASSED), project, faults=False)
        return replace(trial, plan=replace(trial.plan, findings=plan.findings, seen=plan.seen))

    return replace(run, trials=tuple(map(checked, run.trials)))


def spec_findings(trials: Iterable[Trial]) -> list[Finding]:
    found = (each for trial in trials for each in trial.plan.findings if not each.invariant)
    return list({(each.operation, each.status, each.field): each for each in found}.values())


def is_excused(test: TestResult, confirmed: Iterable[Finding]) -> bool:
    """A test may be disabled only for a finding that a run has shown, and that its reason names."""
    words = set(re.findall(r"\w+", test.message))
    return test.message.startswith(DISABLED_PREFIX) and any(
        each.operation in test.message or words.intersection(re.findall(r"\w+", each.field)[-1:])
        for each in confirmed
    )
