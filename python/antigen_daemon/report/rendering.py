"""Which view makes each report."""

from collections.abc import Callable, Iterable
from functools import cache

from antigen_daemon.report.content import Content
from antigen_daemon.report.documents import document_of
from antigen_daemon.report.shelf import View
from antigen_daemon.report.views.by_path import by_path_report
from antigen_daemon.report.views.coverage import coverage_report, gap_report
from antigen_daemon.report.views.junit import junit_report
from antigen_daemon.report.views.page import html_report
from antigen_daemon.score.analysis.gates import Gates
from antigen_daemon.score.model import Result

_VIEWS: dict[View, Callable[[Content], Iterable[bytes]]] = {
    View.BY_PATH: lambda c: by_path_report(c.result),
    View.COVERAGE: lambda c: coverage_report(c.result, c.coverage, False),
    View.COVERAGE_WITH_GAPS: lambda c: coverage_report(c.result, c.coverage, True),
    View.GAPS: lambda c: gap_report(c.result, c.coverage),
    View.JUNIT: lambda c: junit_report(c.result),
    View.HTML: html_report,
    View.RESULT: lambda c: document_of(c.result),
}


def render(content: Content, view: View) -> Iterable[bytes]:
    return _VIEWS[view](content)


@cache
def compile_templates() -> None:
    """Otherwise the first real report would, while the build waits."""
    list(html_report(Content(Result(), Gates(), "")))
