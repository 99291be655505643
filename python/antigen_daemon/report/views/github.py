"""For GitHub Actions: the job summary, and annotations on the lines of the tests."""

import re
from collections.abc import Iterator
from pathlib import Path

from markupsafe import Markup

from antigen_daemon.report.content import Content
from antigen_daemon.report.sources import FindSource
from antigen_daemon.report.views.templating import environment
from antigen_daemon.report.views.text import inline, printable, shorten
from antigen_daemon.score.naming import counted, title_of

# GitHub shows ten annotations of each level for a step.
MAX_ANNOTATIONS = 10

_MARKDOWN = re.compile(r"[&<>`*\[\]|\\~$@]|(?<![^\W_])_|_(?![^\W_])|:(?=[:/])")


def job_summary(content: Content) -> str:
    return (
        environment(_as_text)
        .get_template("job_summary.md")
        .render(
            result=content.result,
            gates=content.gates,
            title=content.title,
            gains=content.gains,
            useless=[row for row in content.rows if row.catches_nothing],
        )
    )


def _as_text(value: object) -> Markup:
    """Character references mean the same in Markdown, in a table cell and in HTML."""
    return Markup(_MARKDOWN.sub(lambda match: f"&#{ord(match[0])};", printable(shorten(str(value), 400))))


def annotations(content: Content, find_source: FindSource, workspace: Path) -> Iterator[str]:
    gates = content.gates

    def command(level: str, title: str, message: str, test: str = "", location: str = "") -> str:
        name, _, line = location.rpartition(":")
        path = find_source(test, name) if line.isdecimal() else None
        file = path.relative_to(workspace).as_posix() if path and path.is_relative_to(workspace) else None
        properties = {"file": file, "line": line, "title": title} if file else {"title": title}
        listed = ",".join(
            f"{key}={_escape(value).replace(':', '%3A').replace(',', '%2C')}"
            for key, value in properties.items()
        )
        return f"::{level} {listed}::{_escape(message)}"

    for loss in () if gates.failures else content.result.lost:
        yield command("error", "Antigen: the run is incomplete", loss)
    for failure in gates.failures:
        yield command("error", "Antigen gate", failure)
    for each in gates.regressions[:MAX_ANNOTATIONS]:
        message = f"{printable(each.title)}: {each.why}. Run: antigen explain {each.id}"
        yield command("error", "Antigen regression", message, each.test, each.location)
    for gain in content.gains[:MAX_ANNOTATIONS]:
        title = f"Antigen: {counted(len(gain.faults), 'escaped fault')}"
        lines = [*(printable(title_of(fault)) for fault in gain.faults[:10]), "Add after .then():", gain.code]
        yield command("warning", title, "\n".join(lines), gain.place.test, gain.place.location)


def _escape(text: str) -> str:
    return inline(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))
