"""`antigen_junit.xml`: a suite for each operation and a case for each fault. An escape is a failure."""

from collections.abc import Iterator
from io import BytesIO

from lxml import etree

from antigen_daemon.model.run import Verdict
from antigen_daemon.report.views.console import frame
from antigen_daemon.report.views.text import console_text, printable
from antigen_daemon.score.model import Result, ResultFault, Tally
from antigen_daemon.score.naming import title_of
from antigen_daemon.score.rate import group, tally


def junit_report(result: Result) -> Iterator[bytes]:
    counts = _counts(result.summary)
    if result.lost:
        counts |= {"tests": str(len(result.faults) + 1), "errors": "1"}
    output = BytesIO()
    # Suite by suite, since the tree of a large result takes several times the file's size.
    with etree.xmlfile(output, encoding="UTF-8") as file:
        file.write_declaration()
        with file.element("testsuites", counts | {"name": "Antigen"}):
            file.write("\n")
            for suite in _suites(result):
                file.write(suite, pretty_print=True)
    yield output.getvalue()


def _suites(result: Result) -> Iterator[etree._Element]:
    if result.lost:
        run = etree.Element("testsuite", name="Run", tests="1", failures="0", errors="1", skipped="0")
        case = etree.SubElement(run, "testcase", classname="Run", name="is complete", time="0")
        etree.SubElement(case, "error", message=printable(" ".join(result.lost)), type="incomplete")
        yield run
    for operation, faults in group(result.faults, lambda fault: fault.operation).items():
        name = printable(operation)
        suite = etree.Element("testsuite", _counts(tally(f.verdict for f in faults)), name=name)
        for fault in faults:
            title = printable(f"{title_of(fault)} [{fault.id}]")
            _describe(etree.SubElement(suite, "testcase", classname=name, name=title, time="0"), fault)
        yield suite


def _counts(faults: Tally) -> dict[str, str]:
    skipped = faults.inconclusive + faults.not_reached
    tests = faults.caught + faults.escaped + skipped
    return {"tests": str(tests), "failures": str(faults.escaped), "errors": "0", "skipped": str(skipped)}


def _describe(case: etree._Element, fault: ResultFault) -> None:
    if fault.verdict is Verdict.ESCAPED:
        message = printable(f"No test notices this: {fault.evidence.change}")
        places = [frame(each.test, each.location) for each in fault.tests[:10]]
        places += [f"Unreplayable, and might catch it: {test}" for test in fault.might_catch[:10]]
        failure = etree.SubElement(case, "failure", message=message, type="escaped")
        failure.text = console_text(["Add after .then():", *fault.evidence.suggestion.split("\n"), *places])
    elif fault.verdict is not Verdict.CAUGHT:
        why = fault.reason or ", ".join(sorted({each.reason for each in fault.tests if each.reason}))
        etree.SubElement(case, "skipped", message=printable(f"{fault.verdict}: {why}"))
