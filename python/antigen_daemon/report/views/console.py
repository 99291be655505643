"""The summary that ends a run. It fits one screen, whatever the size of the suite."""

from collections.abc import Iterator
from pathlib import Path

from antigen_daemon.model.run import Status
from antigen_daemon.report.content import Content
from antigen_daemon.report.sources import FindSource
from antigen_daemon.report.views.text import console_text, shorten, table
from antigen_daemon.score.analysis.gates import Gates
from antigen_daemon.score.analysis.insight import Row
from antigen_daemon.score.analysis.omissions import describe_omissions
from antigen_daemon.score.assembly.reach import names_unseen_field
from antigen_daemon.score.model import Result
from antigen_daemon.score.naming import counted, method_of, short_name, split_module, title_of
from antigen_daemon.score.rate import percent

MAX_TESTS = 12
MAX_ESCAPES = 4
MAX_REGRESSIONS = 10
MAX_LOSSES = 2
MAX_NAME = 72


def summary(content: Content, report: Path, find_source: FindSource) -> str:
    result, rows = content.result, content.rows
    parts = [
        _tests(rows),
        _rate(result, content.gates),
        _escapes(content, find_source),
        _remarks(result, rows),
    ]
    blocks = [lines for part in [*parts, incompleteness(result)] if (lines := list(part))]
    return console_text([*(line for block in blocks for line in ("", *block)), f"Report: {report}"])


def incompleteness(result: Result) -> Iterator[str]:
    if result.lost:
        yield "INCOMPLETE RUN: tests or verdicts are missing, so do not rely on these figures."
        yield from (f"  {loss}" for loss in result.lost[:MAX_LOSSES])


def failure_message(gates: Gates, find_source: FindSource) -> str:
    lines = list(gates.failures)
    for each in gates.regressions[:MAX_REGRESSIONS]:
        lines += [f"  {each.id}  {each.title}", f"      {each.why}"]
        lines += [f"      {frame(each.test, each.location, find_source)}"] if each.test else []
    if len(gates.regressions) > MAX_REGRESSIONS:
        lines.append(f"  and {len(gates.regressions) - MAX_REGRESSIONS:,} more, in the report")
    if gates.regressions:
        lines.append(
            "`antigen explain ID` shows the assertion to add; `antigen baseline` accepts the change."
        )
    return console_text(lines)


def frame(test: str, location: str, find_source: FindSource | None = None) -> str:
    """IDEs link a line of a stack trace by its class, so a line in a helper's file needs a path instead."""
    name, _, line = location.rpartition(":")
    if not name:
        return f"at {test}"
    if name.rpartition(".")[0] == short_name(split_module(test)[1]).partition(".")[0].partition("$")[0]:
        return f"at {method_of(test)}({location})"
    path = find_source(test, name) if find_source else None
    return f"at {path or name}:{line} for {short_name(test)}"


def _tests(all_rows: list[Row]) -> Iterator[str]:
    rows = [row for row in all_rows if row.total]
    if not rows:
        return
    worst = sorted(rows, key=lambda row: -row.tally.escaped)[:MAX_TESTS]
    cells = [
        (_label(row.test.name), *map(str, (row.tally.caught, row.total, row.tally.escaped))) for row in worst
    ]
    yield from table([("Test", "Caught", "Total", "Escaped"), *cells])
    if len(rows) > MAX_TESTS:
        yield f"and {counted(len(rows) - MAX_TESTS, 'more test')}, in the report"
    if doubts := [row.tally.inconclusive for row in all_rows if row.tally.inconclusive]:
        replays, tests = counted(sum(doubts), "inconclusive replay"), counted(len(doubts), "test")
        yield f"Total leaves out {replays} of {tests}."


def _label(test: str) -> str:
    """Long names tend to differ at their end, as invocations do."""
    name, half = short_name(test), MAX_NAME // 2
    return name if len(name) <= MAX_NAME else f"{name[: half - 3]}...{name[-half:]}"


def _rate(result: Result, gates: Gates) -> Iterator[str]:
    total = result.summary
    yield (
        f"Detection rate: {percent(total.detection_rate)} "
        f"({total.caught:,} caught, {total.escaped:,} escaped, "
        f"{total.inconclusive:,} inconclusive, {total.not_reached:,} not reached)"
        + (" of an INCOMPLETE RUN" if result.lost else "")
    )
    rates = {basis: each.detection_rate for basis, each in total.by_basis.items()}
    if shown := [f"{basis} {percent(rate)}" for basis, rate in rates.items() if rate is not None]:
        yield "By basis: " + ", ".join(shown)
    yield from describe_omissions(result)
    if result.narrowed:
        yield "Only some of the tests ran. The others may catch what escapes here."
    if result.shard and result.shard.count > 1:
        yield f"Shard {result.shard.index}/{result.shard.count}: the gates apply in `antigen merge`."
    elif gates.names and not gates.failures:
        yield "Gates passed: " + ", ".join(gates.names)


def _escapes(content: Content, find_source: FindSource) -> Iterator[str]:
    for rank, gain in enumerate(content.gains[:MAX_ESCAPES]):
        if rank == 0:
            yield "Worst escapes (`antigen explain ID` shows the assertion to add):"
        yield f"  {gain.first.id}  {shorten(title_of(gain.first), 140)}"
        yield f"      {frame(gain.place.test, gain.place.location, find_source)}"
        if tests := gain.first.might_catch:
            others = f" and {len(tests) - 1:,} more" if len(tests) > 1 else ""
            yield f"      unreplayable, and might catch it: {_label(tests[0])}{others}"


def _remarks(result: Result, rows: list[Row]) -> Iterator[str]:
    unreplayable = [test for test in result.tests if test.status is Status.UNREPLAYABLE]
    counts = {
        "API finding": len(result.findings),
        "failed test": sum(test.status is Status.FAILED for test in result.tests),
        "unreplayable test": len(unreplayable),
        "brittle test": sum(test.brittle for test in result.tests),
    }
    remarks = [counted(number, noun) for noun, number in counts.items() if number]
    if useless := sum(row.catches_nothing for row in rows):
        remarks.append(f"{counted(useless, 'test')} catching nothing")
    if remarks:
        yield "Also: " + ", ".join(remarks) + "."
    for test in unreplayable[:2]:
        reason = " ".join((test.evidence or test.reason or "").split())
        yield shorten(f"  {short_name(test.name)} is unreplayable: {reason}", 400)
    for fault in list(filter(names_unseen_field, result.faults))[:3]:
        yield shorten(f"  {fault.type} on {fault.operation}: {fault.reason}", 200)
