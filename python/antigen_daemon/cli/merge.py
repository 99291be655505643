"""`antigen merge`: shards or modules into one set of reports, and the gates on the whole."""

import glob
from argparse import ArgumentParser, Namespace
from pathlib import Path

from antigen_daemon.cli.reply import Reply
from antigen_daemon.errors import AntigenError
from antigen_daemon.load.project import load_project
from antigen_daemon.model.events import Emit
from antigen_daemon.model.run import Status
from antigen_daemon.report.documents import plain, read_result
from antigen_daemon.report.publish import publish_result
from antigen_daemon.report.shelf import HTML, RESULT
from antigen_daemon.report.views.text import console_text
from antigen_daemon.score.assembly.builds import qualify_separate_builds
from antigen_daemon.score.assembly.merge import merge_reports
from antigen_daemon.score.assembly.shards import check_parts
from antigen_daemon.score.assembly.silence import describe_empty_result


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("results", nargs="+", metavar="RESULT", help=f"an {RESULT}, or a folder to search")


def execute(args: Namespace, emit: Emit) -> Reply:
    project = load_project(args.project)
    parts = [(str(path), read_result(path)) for argument in args.results for path in _files(argument)]
    check_parts(parts)
    result = merge_reports(qualify_separate_builds([(Path(file).resolve(), part) for file, part in parts]))
    if not result.lost and all(test.status in (Status.NO_TRAFFIC, Status.SKIPPED) for test in result.tests):
        raise AntigenError(
            console_text(["None of these results holds any HTTP.", describe_empty_result(result)])
        )
    conclusion = publish_result(result, project, emit)
    document = {
        "merged": [file for file, _ in parts],
        "summary": plain(result.summary),
        "result": str(project.reports_dir / RESULT),
        "report": str(project.reports_dir / HTML),
        "message": conclusion.message,
    }
    return Reply(document, conclusion.message, conclusion.exit_code)


def _files(argument: str) -> list[Path]:
    # Shells on Windows leave wildcards to the program.
    matches = [argument] if Path(argument).exists() else sorted(glob.glob(argument))  # noqa: PTH207
    paths = [Path(match) for match in matches or [argument]]
    files = [file for path in paths for file in (sorted(path.rglob(RESULT)) if path.is_dir() else [path])]
    if not files:
        raise AntigenError(f"There is no {RESULT} in {argument}.")
    return files
