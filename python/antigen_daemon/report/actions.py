"""Shows a result in GitHub Actions, when that is where we run."""

from pathlib import Path

from antigen_daemon.model.events import Emit, Message, Notice
from antigen_daemon.project import Project
from antigen_daemon.report.content import Content
from antigen_daemon.report.sources import FindSource
from antigen_daemon.report.views.github import annotations, job_summary


def tell_github(content: Content, project: Project, find_source: FindSource, emit: Emit) -> None:
    environment, result = project.environment, content.result
    if summary_file := environment.get("GITHUB_STEP_SUMMARY"):
        try:
            with Path(summary_file).open("a", encoding="utf-8", errors="backslashreplace") as summary:
                summary.write(job_summary(content))
        except OSError as error:
            emit(Notice(f"Cannot write the job summary {summary_file}: {error.strerror}."))
    # A shard's escapes may be caught in another, so they are annotated after the merge.
    if environment.get("GITHUB_ACTIONS") == "true" and not (result.shard and result.shard.count > 1):
        workspace = Path(environment.get("GITHUB_WORKSPACE") or project.root).resolve()
        for line in annotations(content, find_source, workspace):
            emit(Message(line))
