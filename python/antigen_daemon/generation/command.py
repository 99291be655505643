"""Generation from preflight to landing, whoever asks for it."""

import shutil
from dataclasses import replace
from threading import Event

from antigen_daemon.config.model import TEST_SOURCES, GeneratorName
from antigen_daemon.errors import CancelledError, ExitCode
from antigen_daemon.generation import preflight
from antigen_daemon.generation.bench.existing import find_gaps
from antigen_daemon.generation.bench.runner import Rig
from antigen_daemon.generation.conclusion import conclude
from antigen_daemon.generation.core.contracts.options import Options
from antigen_daemon.generation.core.contracts.result import GenerationResult
from antigen_daemon.generation.core.jobs.job import Job, Order, plan_jobs
from antigen_daemon.generation.core.jobs.scope import describe_scope
from antigen_daemon.generation.core.loop.outcome import Fate, Outcome, changes_of, fate_of
from antigen_daemon.generation.core.toolchain.naming import naming_for, why_overlooked
from antigen_daemon.generation.core.toolchain.setup import TestSetup
from antigen_daemon.generation.landing import land, read_tree
from antigen_daemon.generation.order import read_order
from antigen_daemon.generation.preview import preview
from antigen_daemon.generation.worker import Worker
from antigen_daemon.generation.workspace import Workspace
from antigen_daemon.model.events import Emit, Message, Notice
from antigen_daemon.project import Project
from antigen_daemon.simulation.session import Host


def generate(
    project: Project, options: Options, setup: TestSetup | None, host: Host, emit: Emit, cancel: Event
) -> GenerationResult:
    """Raises AntigenError for bad usage, config or environment."""
    order = read_order(project, options)
    for notice in _notices(order, options):
        emit(Notice(notice))
    output = project.root / TEST_SOURCES / project.config.output_dir
    if options.dry_run:
        return GenerationResult(ExitCode.OK, preview(order, plan_jobs(order, read_tree(output)), options))

    if claude := preflight.check_environment(project):
        emit(Message(claude.description))
    workspace = Workspace(project.root, order.suite)
    with workspace.claimed():
        tree = read_tree(output)
        jobs = [] if options.gaps else plan_jobs(order, tree)
        if jobs and all(job.is_done(options.accept_best) for job in jobs):
            message = "The generated tests are up to date. Delete them to have them written again."
            return GenerationResult(ExitCode.OK, message)
        setup = setup or preflight.ask_build_tool(project, workspace.libraries, cancel)
        preflight.check_build(project, setup)
        rig = Rig(project, setup, host, workspace.scratch, emit, cancel)
        if options.gaps:
            order = replace(order, gaps=find_gaps(rig, order, tree))
            jobs = plan_jobs(order, tree)

        for job in jobs:
            if not naming_for(setup.selections, job.batch.package):
                emit(Notice(why_overlooked(setup.selections, job.batch.package)))
        worker = Worker(rig, order, workspace, claude)
        try:
            outcomes = [
                _settled(job, workspace, options) or worker.work(job, options.accept_best) for job in jobs
            ]
        finally:
            remaining = worker.data_guard.report_remaining(emit)
        # All batches land together, so that a cancelled run leaves the source tree as it was.
        if cancel.is_set():
            raise CancelledError
        changes = changes_of(outcomes, order.suite, tree)
        landed = land(output, changes, workspace.scratch) if changes else []
        for outcome in outcomes:
            if outcome.fate is not Fate.REFUSED:
                shutil.rmtree(workspace.best(outcome.job), ignore_errors=True)
        return conclude(order, outcomes, landed, remaining, worker, workspace, emit)


def _settled(job: Job, workspace: Workspace, options: Options) -> Outcome | None:
    """A batch is not generated again if it has landed, or if an earlier run left one that can land."""
    if job.is_done(options.accept_best):
        return Outcome(job, Fate.CURRENT)
    if saved := workspace.saved_best(job):
        mark, files = saved
        fate = fate_of(mark.accepted, mark.passes, options.accept_best)
        return None if fate is Fate.REFUSED else Outcome(job, fate, files)
    return None


def _notices(order: Order, options: Options) -> list[str]:
    config = order.project.config
    notices = list(order.project.notices)
    notices += describe_scope(order.scope, order.spec, config)
    if config.generator is GeneratorName.SPEC and (order.requirements or config.reviewer.enabled):
        notices.append("The spec generator uses no model, so requirements and the reviewer have no effect.")
    if options.gaps and options.dry_run:
        notices.append("A real run with --gaps first scores the existing suite, and narrows what follows.")
    return notices
