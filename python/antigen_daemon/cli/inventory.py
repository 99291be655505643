"""`antigen inventory`: the operations, and what the last run covered and caught for each."""

from argparse import ArgumentParser, Namespace

from antigen_daemon.cli.last_result import add_result_option, last_result
from antigen_daemon.cli.reply import Reply
from antigen_daemon.errors import AntigenError
from antigen_daemon.load.project import load_project
from antigen_daemon.model.events import Emit
from antigen_daemon.report.documents import plain
from antigen_daemon.report.shelf import RESULT
from antigen_daemon.report.views.console import incompleteness
from antigen_daemon.report.views.text import console_text, table
from antigen_daemon.score.analysis.coverage import Coverage, coverage_of
from antigen_daemon.score.assembly.declared import declared_result
from antigen_daemon.score.assembly.merge import merge
from antigen_daemon.score.naming import counted
from antigen_daemon.score.rate import percent

_HEADINGS = ("Operation", "Statuses reached", "Not reached", "Fields checked", "Caught", "Escaped", "Rate")


def add_arguments(parser: ArgumentParser) -> None:
    add_result_option(parser)


def execute(args: Namespace, emit: Emit) -> Reply:
    project = load_project(args.project)
    has_run = bool(args.result) or (project.reports_dir / RESULT).exists()
    if not has_run and not project.spec:
        raise AntigenError("There is nothing to list. Set `spec` in antigen.yml, or run a simulation first.")
    # The spec may have grown since that run.
    result = merge([declared_result(project), *([last_result(project, args.result)] if has_run else [])])
    coverage = coverage_of(result)

    reached = f"{sum(each.reached for each in coverage):,} reached, detection rate "
    reached += percent(result.summary.detection_rate)
    total = f"{counted(len(coverage), 'operation')}: {reached if has_run else 'no run yet'}."
    document = {
        "operations": [_entry(each) for each in coverage],
        "summary": plain(result.summary) if has_run else None,
        "lost": result.lost,
    }
    rows = table([_HEADINGS, *map(_row, coverage)], left=3)
    return Reply(document, console_text([*rows, "", total, *incompleteness(result)]))


def _entry(each: Coverage) -> dict[str, object]:
    return {
        "operation": each.operation,
        "in_spec": each.in_spec,
        "excluded": each.excluded,
        "reached": each.reached,
        "statuses": each.statuses,
        "statuses_not_reached": each.statuses_not_reached,
        "fields_seen": sum(field.seen for field in each.fields),
        "fields_checked": sum(field.checked for field in each.fields),
        "caught": each.faults.caught,
        "escaped": each.faults.escaped,
        "inconclusive": each.faults.inconclusive,
        "detection_rate": each.faults.detection_rate,
    }


def _row(each: Coverage) -> tuple[str, ...]:
    missed = " ".join(each.statuses_not_reached)
    if not each.reached:
        return each.operation, "excluded" if each.excluded else "-", missed, "", "", "", ""
    fields = f"{sum(field.checked for field in each.fields)} of {sum(field.seen for field in each.fields)}"
    faults = str(each.faults.caught), str(each.faults.escaped), percent(each.faults.detection_rate)
    return each.operation, " ".join(map(str, each.statuses)), missed, fields, *faults
