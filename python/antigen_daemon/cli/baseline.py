"""`antigen baseline`: accepts the last run, so that builds fail only on what gets worse."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from antigen_daemon.cli.last_result import add_result_option, last_result
from antigen_daemon.cli.reply import Reply
from antigen_daemon.errors import AntigenError
from antigen_daemon.load.project import load_project
from antigen_daemon.model.events import Emit, Notice
from antigen_daemon.model.run import Status
from antigen_daemon.project import Project
from antigen_daemon.report.documents import document_of
from antigen_daemon.report.publish import baseline_in
from antigen_daemon.report.shelf import BASELINE
from antigen_daemon.score.analysis.baseline import Comparison, baseline_of
from antigen_daemon.score.analysis.gates import why_untrustworthy
from antigen_daemon.score.model import Result
from antigen_daemon.score.naming import counted
from antigen_daemon.system.files import write_atomic


def add_arguments(parser: ArgumentParser) -> None:
    add_result_option(parser)
    parser.add_argument("--force", action="store_true", help="record even a run that is not the whole suite")


def execute(args: Namespace, emit: Emit) -> Reply:
    project = load_project(args.project)
    result = last_result(project, args.result)
    if not args.force and (objection := next(_objections(result, project), None)):
        raise AntigenError(f"No baseline was recorded. {objection} Use --force to record it anyway.")
    path = project.root / BASELINE
    write_atomic(path, document_of(baseline_of(result)))
    caught, escaped = result.summary.caught, result.summary.escaped
    if _is_partial(result):
        emit(
            Notice("Some tests failed or did not run. What only they reach will count as new when they pass.")
        )
    return Reply(
        {"baseline": str(path), "caught": caught, "escaped": escaped},
        f"Recorded {caught:,} caught and {escaped:,} escaped in {path}. Commit that file.",
    )


def _is_partial(result: Result) -> bool:
    return result.narrowed or any(test.status is Status.FAILED for test in result.tests)


def _objections(result: Result, project: Project) -> Iterator[str]:
    if result.shard and result.shard.count > 1:
        yield "The last run is one shard: run `antigen merge` first."
    if result.generation:
        yield "The last run scored a generated candidate, not the project's suite: run the tests first."
    yield from why_untrustworthy(result)
    if _is_partial(result) and (old := baseline_in(project)) and (unheard := Comparison(old, result).unheard):
        yield (
            f"{counted(len(unheard), 'test')} of the present baseline, such as {min(unheard)}, failed or did "
            "not run, and their catches would be forgotten."
        )
