"""The result of the last run, for the commands that read it."""

from argparse import ArgumentParser
from pathlib import Path

from antigen_daemon.errors import AntigenError
from antigen_daemon.project import Project
from antigen_daemon.report.documents import read_result
from antigen_daemon.report.shelf import RESULT
from antigen_daemon.score.model import Result


def add_result_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--result", type=Path, metavar="FILE", help=f"the {RESULT} to read, if not the last run's"
    )


def last_result(project: Project, file: Path | None) -> Result:
    path = file or project.reports_dir / RESULT
    if not file and not path.exists():
        raise AntigenError(
            f"There is no result at {path}. "
            "Run `./gradlew test -DrunWithAntigen=true` or `antigen run` first."
        )
    return read_result(path)
