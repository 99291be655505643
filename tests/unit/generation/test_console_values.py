"""The console shows only the values that a report may show. The generator's feedback keeps them."""

from dataclasses import replace

import pytest

from antigen_daemon.generation.core.contracts.evidence import RealRun, Refusal, TestResult
from antigen_daemon.generation.core.contracts.result import RemainingRecord
from antigen_daemon.generation.core.gate.gate import Gate
from antigen_daemon.generation.core.gate.quoting import create_console_quoter
from antigen_daemon.generation.core.jobs.job import plan_jobs
from antigen_daemon.model.exchange import RealResult
from antigen_daemon.model.run import Run, Status
from antigen_daemon.score.masking.masker import Masker
from antigen_daemon.score.masking.source_index import SourceIndex
from tests.support.orders import order_for
from tests.support.planning import call
from tests.support.runs import ORDER, outcome, trial, unscored

VALUE = "pemberton"
PASSED = (TestResult("demo.OrdersTest", "reads", RealResult.PASSED),)
FAILED = (TestResult("demo.OrdersTest", "reads", RealResult.FAILED, f"expected: <a> but was: <{VALUE}>"),)
EXCHANGE = call(f"GET /orders/{VALUE}", {"owner": VALUE}, 500, sent={"owner": VALUE})


def create_gate(**settings):
    order, masker = order_for([ORDER], **settings), Masker()
    console = create_console_quoter(masker, order.project, SourceIndex)
    return Gate(order, plan_jobs(order, {})[0], masker, console)


def assess(real, **settings):
    gate = create_gate(**settings)
    return gate.check_runs([real]) or gate.check_faults(real)


@pytest.mark.parametrize(
    "real",
    [
        RealRun(Run((unscored("reads", Status.FAILED, traffic=[EXCHANGE]),)), FAILED),
        RealRun(Run(()), PASSED, refusals=(Refusal(EXCHANGE.request, "it is excluded"),)),
        RealRun(Run(()), unfinished=f"The test JVM ended early, with exit code 1:\nno order of {VALUE}"),
        RealRun(Run((unscored("reads", Status.UNREPLAYABLE, f'It opened "{VALUE}".'),)), PASSED),
        RealRun(Run((trial("reads", outcome(f"owners.'{VALUE}@example.com'", "escaped")),)), PASSED),
    ],
    ids=["failure", "refusal", "stderr", "reason", "map key"],
)
def test_problem_keeps_its_values_only_for_the_generator(real):
    assessment = assess(real)
    assert VALUE in "".join(assessment.problems)
    assert VALUE not in "".join(assessment.console_problems)
    assert len(assessment.console_problems) == len(assessment.problems)
    assert VALUE in "".join(assess(real, reports={"values": True}).console_problems)


def test_note_describes_the_values_of_a_response():
    test = unscored("reads", Status.SCORED, traffic=[EXCHANGE])
    (note,) = assess(RealRun(Run((test,)), PASSED), validation={"enabled": False}).notes
    assert f"{ORDER}: 500 " in note
    assert (VALUE in note, "<string, 9 characters>" in note) == (False, True)


@pytest.mark.parametrize(
    ("identifier", "expected_identifier", "expected_path"),
    [
        ("12", "12", "/orders/12"),
        ("4000123456", "<number, 10 digits>", "/orders/<string>"),
        (VALUE, "<string, 9 characters>", "/orders/<string>"),
    ],
)
def test_remaining_record_shows_only_an_allowed_identifier(identifier, expected_identifier, expected_path):
    record = RemainingRecord("POST /orders", identifier, f"/orders/{identifier}", "DELETE returned 403")
    expected = replace(record, identifier=expected_identifier, path=expected_path)
    assert create_gate().console.quote_record(record) == expected
    assert create_gate(reports={"values": True}).console.quote_record(record) == record
