"""Which report goes where, and what happens when several projects of one build choose the same place."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from antigen_daemon.config.simulation import Reports
from antigen_daemon.errors import AntigenError
from antigen_daemon.project import Project
from antigen_daemon.system.files import write_atomic

if TYPE_CHECKING:
    # The tests wait for a shelf to be cleared, and should not wait for the views to load.
    from antigen_daemon.report.content import Content

RESULT = "antigen_result.json"
HTML = "antigen_report.html"
BY_PATH = "fault_simulation_report.json"
JUNIT = "antigen_junit.xml"
BASELINE = "antigen-baseline.json"


class View(Enum):
    BY_PATH = auto()
    COVERAGE = auto()
    COVERAGE_WITH_GAPS = auto()
    GAPS = auto()
    JUNIT = auto()
    HTML = auto()
    RESULT = auto()


Render = Callable[["Content", View], Iterable[bytes]]


def _places(root: Path, settings: Reports, by_path: Path | None) -> dict[View, Path]:
    folder, coverage = (root / settings.dir).resolve(), settings.coverage
    places = {View.BY_PATH: (root / (by_path or folder / BY_PATH)).resolve()}
    if coverage.enabled:
        view = View.COVERAGE_WITH_GAPS if coverage.gap_analysis else View.COVERAGE
        places[view] = (folder / coverage.file).resolve()
    if coverage.gap_analysis and coverage.gap_file:
        places[View.GAPS] = (folder / coverage.gap_file).resolve()
    # The record is last, so that one on disk means that its views are there too.
    return places | {View.JUNIT: folder / JUNIT, View.HTML: folder / HTML, View.RESULT: folder / RESULT}


class Shelf:
    """The reports of one build. A file that several of its projects write holds them all, merged."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._contents: dict[Path, dict[Path, Content]] = {}

    def clear(self, root: Path, settings: Reports, by_path: Path | None = None) -> None:
        """Removes what earlier builds left, and finds out now if the new reports could not be written."""
        with self._lock:
            paths = _places(root, settings, by_path).values()
            for path in reversed(paths):
                if self._contents.get(path, {}).keys() - {root}:
                    continue
                try:
                    path.unlink(missing_ok=True)
                except OSError as error:
                    raise AntigenError(f"Cannot replace the report {path}: {error.strerror}.") from error
            for path in paths:
                folder = next((each for each in path.parents if each.exists()), path.parent)
                if not os.access(folder, os.W_OK):
                    raise AntigenError(f"Cannot write {path}: {folder} is read-only.")

    def write(self, project: Project, by_path: Path | None, content: "Content", render: Render) -> None:
        with self._lock:
            places = _places(project.root, project.config.reports, by_path)
            merged: dict[frozenset[Path], Content] = {}
            try:
                for view, path in places.items():
                    sharers = self._contents.setdefault(path, {})
                    sharers[project.root] = content
                    if (roots := frozenset(sharers)) not in merged:
                        first, *others = (sharers[root] for root in sorted(roots))
                        merged[roots] = first.together_with(others)
                    write_atomic(path, render(merged[roots], view))
            except BaseException:
                # Half a set of reports would pass for a whole one.
                for path in places.values():
                    with suppress(OSError):
                        path.unlink()
                raise
