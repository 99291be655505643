"""Puts the parts of the loop together, and takes each batch through it."""

import shutil
from functools import cache, cached_property

from antigen_daemon.generation.bench.candidate import CandidateBench
from antigen_daemon.generation.bench.cleanup import ServerDataGuard
from antigen_daemon.generation.bench.runner import Rig
from antigen_daemon.generation.claude.advisers import Advisers
from antigen_daemon.generation.claude.briefing import Briefing, project_conventions
from antigen_daemon.generation.claude.installation import Installation
from antigen_daemon.generation.claude.session import Claude
from antigen_daemon.generation.core.contracts.budget import Budget, StoppedError
from antigen_daemon.generation.core.contracts.generator import Generator
from antigen_daemon.generation.core.gate.assessment import Advice, Attempt, best_of
from antigen_daemon.generation.core.gate.gate import Gate
from antigen_daemon.generation.core.gate.quoting import create_console_quoter
from antigen_daemon.generation.core.guard.address import base_url_of
from antigen_daemon.generation.core.jobs.job import Job, Order
from antigen_daemon.generation.core.loop.attempts import Advise, Loop
from antigen_daemon.generation.core.loop.outcome import Outcome, outcome_of
from antigen_daemon.generation.core.loop.rehearsal import Rehearsal
from antigen_daemon.generation.core.toolchain.naming import naming_for
from antigen_daemon.generation.generators.claude import ClaudeGenerator
from antigen_daemon.generation.workspace import Workspace
from antigen_daemon.java.naming import Naming
from antigen_daemon.model.events import Message
from antigen_daemon.report.source_reader import read_source_files
from antigen_daemon.score.masking.project import masker_for
from antigen_daemon.score.masking.source_index import build_source_index
from antigen_daemon.score.naming import counted


class Worker:
    def __init__(
        self, rig: Rig, order: Order, workspace: Workspace, installation: Installation | None
    ) -> None:
        self.budget = Budget(order.project.config.budget_usd)
        self.masker = masker_for(order.project)
        # A candidate can read these, and may show them in a failure.
        self.masker.learn_value(dict(rig.setup.system_properties), "")
        get_sources = cache(lambda: build_source_index(read_source_files(order.project)))
        self.console = create_console_quoter(self.masker, order.project, get_sources)
        self.data_guard = ServerDataGuard(order, self.masker, self.console, workspace)
        self.stopped: StoppedError | None = None
        self._rig = rig
        self._order = order
        self._workspace = workspace
        self._installation = installation

    def work(self, job: Job, accept_best: bool) -> Outcome:
        rig, order, workspace = self._rig, self._order, self._workspace
        attempts: list[Attempt] = []
        if self.stopped:
            return outcome_of(job, attempts, accept_best)
        rig.emit(Message(f"Writing {job.batch.package}: {counted(len(job.batch.operations), 'operation')}"))
        shutil.rmtree(workspace.attempts(job.batch.name), ignore_errors=True)
        gate = Gate(order, job, self.masker, self.console, rig.setup.selections)
        bench = CandidateBench(rig, job, gate.reach.is_beyond_tests, self.data_guard)
        generator, advise = self._writer(job, Rehearsal(job, bench, gate, self.masker, rig.emit))
        loop = Loop(
            order.project.config, job, generator, bench, gate, advise, self.budget, self.masker, rig.emit
        )
        try:
            for attempt in loop.attempts():
                attempts.append(attempt)
                workspace.keep_attempt(attempt, self.masker)
                workspace.save_best(job, best_of(attempts))
        except StoppedError as error:
            self.stopped = error
        finally:
            bench.close()
        return outcome_of(job, attempts, accept_best)

    def _writer(self, job: Job, rehearse: Rehearsal) -> tuple[Generator, Advise]:
        rig, order, config = self._rig, self._order, self._order.project.config
        if not self._installation:
            from antigen_daemon.generation.generators.spec import SpecGenerator

            base_url = base_url_of(order.project) or ""
            naming = naming_for(rig.setup.selections, job.batch.package) or Naming()
            generator = SpecGenerator(
                order.spec,
                config,
                base_url,
                order.scope.named,
                rehearse,
                naming,
                lambda each: not self.data_guard.get_restriction(each),
            )
            return generator, lambda *_: Advice()
        timeout = config.timeouts.llm.total_seconds()
        claude = Claude(
            self._installation, self._workspace.staging, self.budget, timeout, rig.emit, rig.cancel
        )
        briefing = Briefing(order, job, self._conventions)
        return (
            ClaudeGenerator(claude, briefing, rig.setup, self._workspace, self.masker),
            Advisers(claude, briefing, self._workspace, self.masker).advise,
        )

    @cached_property
    def _conventions(self) -> str:
        return project_conventions(self._order.project)
