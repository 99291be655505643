"""The end of a simulation: reports, the summary and the gates."""

from dataclasses import dataclass
from pathlib import Path

from antigen_daemon.errors import AntigenError, ExitCode
from antigen_daemon.model.events import Emit, Message, Notice
from antigen_daemon.model.run import Run
from antigen_daemon.project import Project
from antigen_daemon.report.actions import tell_github
from antigen_daemon.report.content import Content
from antigen_daemon.report.documents import read_baseline
from antigen_daemon.report.rendering import render
from antigen_daemon.report.shelf import BASELINE, HTML, Shelf
from antigen_daemon.report.source_reader import read_source_files
from antigen_daemon.report.sources import source_finder
from antigen_daemon.report.views.console import failure_message, summary
from antigen_daemon.report.views.text import console_text
from antigen_daemon.score.analysis.baseline import Baseline
from antigen_daemon.score.analysis.gates import Gates, apply_gates
from antigen_daemon.score.assembly.result import build_report_result
from antigen_daemon.score.assembly.silence import describe_empty_result, why_silent
from antigen_daemon.score.masking.source_index import build_source_index
from antigen_daemon.score.model import Generation, Result


@dataclass(frozen=True)
class Conclusion:
    result: Result
    exit_code: ExitCode = ExitCode.OK
    message: str = ""  # why a gate failed


def publish(
    run: Run,
    project: Project,
    emit: Emit,
    report_path: Path | None = None,
    generation: Generation | None = None,
    shelf: Shelf | None = None,
) -> Conclusion:
    """Raises AntigenError if a simulation recorded no HTTP. Generation has its own gate, so none applies."""
    result = build_report_result(run, project, build_source_index(read_source_files(project)), generation)
    if not generation and (problem := why_silent(run, result)):
        raise AntigenError(console_text([problem, *result.notices]))
    if run.narrowed and not run.trials and not run.shard:
        # In a build of several projects, the tests that were asked for may all be in another.
        notice = f"Antigen: no test of {project.root} was selected, so none was scored."
        emit(Notice(console_text([describe_empty_result(result) if result.unsupported_tests else notice])))
        return Conclusion(result)
    return publish_result(result, project, emit, report_path, shelf)


def publish_result(
    result: Result, project: Project, emit: Emit, report_path: Path | None = None, shelf: Shelf | None = None
) -> Conclusion:
    try:
        baseline = None if result.generation else baseline_in(project)
    except AntigenError as error:
        # The reports are still written: a new baseline is made from them.
        gates = Gates(failures=(f"{error} `antigen baseline` records it afresh.",))
        on_failure = error.exit_code
    else:
        gates = apply_gates(result, project.config.simulation.min_detection_rate, baseline)
        on_failure = ExitCode.FAILED
    content = Content(result, gates, project.root.resolve().name)
    (shelf or Shelf()).write(project, report_path, content, render)
    for notice in result.notices:
        emit(Notice(console_text([notice])))
    find_source = source_finder(project.root)
    tell_github(content, project, find_source, emit)
    emit(Message(summary(content, project.reports_dir.resolve() / HTML, find_source)))
    return Conclusion(
        result, on_failure if gates.failures else ExitCode.OK, failure_message(gates, find_source)
    )


def has_gate(project: Project) -> bool:
    return project.config.simulation.min_detection_rate is not None or (project.root / BASELINE).exists()


def baseline_in(project: Project) -> Baseline | None:
    path = project.root / BASELINE
    return read_baseline(path) if path.exists() else None
