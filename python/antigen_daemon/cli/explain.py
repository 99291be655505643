"""`antigen explain`: one fault, and the assertion that catches it."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from antigen_daemon.cli.last_result import add_result_option, last_result
from antigen_daemon.cli.reply import Reply
from antigen_daemon.errors import AntigenError
from antigen_daemon.load.project import load_project
from antigen_daemon.model.events import Emit
from antigen_daemon.model.fault import FaultType
from antigen_daemon.report.documents import plain
from antigen_daemon.report.sources import FindSource, source_finder
from antigen_daemon.report.views.console import frame, incompleteness
from antigen_daemon.report.views.text import console_text
from antigen_daemon.score.model import Result, ResultFault
from antigen_daemon.score.naming import BASIS_MEANINGS, title_of


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("fault_id", metavar="FAULT_ID", help="a fault's id, or enough of its start")
    add_result_option(parser)


def execute(args: Namespace, emit: Emit) -> Reply:
    project = load_project(args.project)
    result = last_result(project, args.result)
    fault = _find(result, args.fault_id)
    lines = [*incompleteness(result), *_lines(fault, source_finder(project.root))]
    return Reply(plain(fault), console_text(lines))


def _find(result: Result, start: str) -> ResultFault:
    matches = [fault for fault in result.faults if fault.id.startswith(start.strip().lower())]
    if not matches:
        raise AntigenError(f'The last run has no fault with the id "{start}". Its report lists the ids.')
    if len(matches) > 1:
        some = [f"  {fault.id}  {title_of(fault)}" for fault in matches[:5]]
        raise AntigenError(console_text([f'{len(matches):,} ids start with "{start}", among them:', *some]))
    return matches[0]


def _lines(fault: ResultFault, find_source: FindSource) -> Iterator[str]:
    evidence = fault.evidence
    yield f"{fault.id}  {title_of(fault)}"
    yield f"Verdict: {fault.verdict}" + (f". {fault.reason}" if fault.reason else "")
    yield f"Basis:   {fault.basis} ({BASIS_MEANINGS[fault.basis]})"
    if not fault.tests:
        return
    after = (
        "(removed)"
        if fault.type == FaultType.MISSING_FIELD
        else json.dumps(evidence.after, ensure_ascii=False)
    )
    yield f"Change:  {evidence.change}"
    yield f"Before:  {json.dumps(evidence.before, ensure_ascii=False)}"
    yield f"After:   {after}"
    yield from ("", "Tests that met it:")
    for each in fault.tests:
        remarks = [
            each.reason,
            each.caught_by and f"by an {each.caught_by}",
            "in a hook" if each.hook else None,
        ]
        yield f"  {', '.join(filter(None, [each.verdict, *remarks]))}: {each.test}"
        yield f"      {frame(each.test, each.location, find_source)}"
        yield from (f"      | {line}" for line in evidence.messages.get(each.test, "").splitlines() if line)
    if fault.might_catch:
        yield from ("", "Unreplayable tests that might catch it:")
        yield from (f"  {test}" for test in fault.might_catch)
    if evidence.suggestion:
        yield from ("", "The assertion that catches it, after .then():")
        yield from (f"  {line}" for line in evidence.suggestion.split("\n"))
