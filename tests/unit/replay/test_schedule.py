"""What the daemon makes of an agent's reports."""

import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from antigen_daemon.model.exchange import Exchange, Failure, Recording, Request, Response
from antigen_daemon.model.fault import Basis, Edit, Fault, Patch
from antigen_daemon.model.plan import HarmlessChange, Plan, PlannedFault
from antigen_daemon.model.run import Doubt, Status, Verdict
from antigen_daemon.replay.report import Deviation, Ending, ReplayReport
from antigen_daemon.replay.schedule import BATCH_EDITS, try_test

JSON = (("Content-Type", "application/json"),)
SENT = Request("POST", "http://a:1/orders/7?nonce=1&tag=x", JSON, b'{"nonce": 1, "id": 7}')
RECORDING = Recording("OrdersTest", "creates", (Exchange(SENT, Response(201)),))
FAULT = PlannedFault(
    Fault("POST /orders/{id}", 201, "id", "null_field"),
    Basis.SPEC,
    (Patch(0, (Edit(0, 1, b"null"),)),),
    7,
    None,
    "set id to null",
    "",
)
HARMLESS = HarmlessChange("POST /orders/{id}", "add a field", (Patch(0, (Edit(0, 0, b" "),)),))

PASSED = ReplayReport(Ending.PASSED)
ESCAPED = ReplayReport(Ending.PASSED, delivered=True)
FAILURE = Failure("java.lang.AssertionError", "wrong", True, "OrdersTest.java:9")
CAUGHT = ReplayReport(Ending.FAILED, delivered=True, failure=FAILURE)


def trial(*faulted, control=PASSED, last=None, harmless=ESCAPED):
    """Plays an agent. `faulted` are its reports on the fault, each time that it is asked."""
    answers = {(): [control, last or control], FAULT.patches: list(faulted), HARMLESS.patches: [harmless]}
    steps = try_test(RECORDING, Plan(faults=(FAULT,), harmless=(HARMLESS,)))
    reports = None
    try:
        while True:
            reports = [answers[replay].pop(0) for replay in steps.send(reports).replays if answers[replay]]
    except StopIteration as done:
        assert not answers[FAULT.patches]
        return done.value


def verdict(*faulted, **options):
    (outcome,) = trial(*faulted, **options).outcomes
    return outcome.doubt or outcome.verdict


def sending(report, after_delivery=True, follower="", **changes):
    deviation = Deviation(replace(SENT, **changes), 0, after_delivery, follower)
    return replace(report, deviations=(deviation,))


@pytest.mark.parametrize(
    ("report", "expected"),
    [
        (CAUGHT, Verdict.CAUGHT),
        (ESCAPED, Verdict.ESCAPED),
        (replace(ESCAPED, ending=Ending.ABORTED), Verdict.ESCAPED),
        (replace(CAUGHT, delivered=False), Doubt.UNDELIVERED),
        (replace(ESCAPED, ending=Ending.TIMEOUT), Doubt.TIMEOUT),
        (replace(ESCAPED, ending=Ending.BLOCKED), Doubt.UNREPLAYABLE),
        (replace(ESCAPED, ending=Ending.ERROR), Doubt.ERROR),
        (replace(CAUGHT, deviations=(Deviation(SENT, None, True),)), Doubt.DIVERGED),
        (sending(CAUGHT, body=b'{"nonce": 1, "id": null}'), Doubt.DIVERGED),
        (sending(CAUGHT, url=SENT.url + "&tag=x"), Doubt.DIVERGED),
        (sending(CAUGHT, after_delivery=False, body=b"{}"), Doubt.UNREPLAYABLE),
        (sending(CAUGHT, follower="Later.test", body=b"{}"), Doubt.DIVERGED),
        (sending(CAUGHT, after_delivery=False, follower="Earlier.test", body=b"{}"), Verdict.CAUGHT),
        (sending(ESCAPED, url=SENT.url.replace("a:1", "b:2")), Verdict.ESCAPED),
    ],
)
def test_one_report_gives_one_verdict(report, expected):
    assert verdict(report) is expected


def test_what_differs_in_a_control_is_no_divergence_but_anything_else_is():
    control = sending(PASSED, after_delivery=False, body=b'{"nonce": 2, "id": 7}')

    assert verdict(sending(ESCAPED, body=b'{"nonce": 3, "id": 7}'), control=control) is Verdict.ESCAPED
    assert verdict(sending(ESCAPED, body=b'{"nonce": 3, "id": "7"}'), control=control) is Doubt.DIVERGED


def test_a_volatile_test_s_catch_stands_only_if_it_fails_in_the_same_way_again():
    control = sending(PASSED, after_delivery=False, url=SENT.url.replace("nonce=1", "nonce=2"))
    elsewhere = replace(CAUGHT, failure=replace(FAILURE, location="OrdersTest.java:12"))

    assert verdict(CAUGHT, CAUGHT, control=control) is Verdict.CAUGHT
    assert verdict(CAUGHT, elsewhere, control=control) is Doubt.UNREPLAYABLE
    assert verdict(CAUGHT, ESCAPED, control=control) is Doubt.UNREPLAYABLE


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.recursive(st.none() | st.booleans() | st.integers() | st.text(), st.lists, max_leaves=4))
def test_any_other_value_in_a_request_is_divergence(value):
    report = sending(ESCAPED, body=json.dumps({"id": value, "nonce": 1}).encode())

    assert verdict(report) is (Verdict.ESCAPED if value == 7 else Doubt.DIVERGED)


def test_a_control_that_fails_gives_its_place_and_the_set_up_s_trouble():
    control = ReplayReport(
        Ending.FAILED, failure=FAILURE, setup_problem="it tried to start the process docker"
    )

    found = trial(control=control)

    assert found.status is Status.UNREPLAYABLE
    assert "it failed at OrdersTest.java:9" in found.reason
    assert "start the process docker" in found.reason


def test_a_last_control_that_fails_takes_every_verdict_back():
    assert verdict(CAUGHT, last=ReplayReport(Ending.FAILED, failure=FAILURE)) is Doubt.UNREPLAYABLE


def test_only_a_harmless_change_that_was_delivered_makes_a_test_brittle():
    assert trial(ESCAPED, harmless=CAUGHT).brittle == (HARMLESS,)
    assert trial(ESCAPED, harmless=replace(CAUGHT, delivered=False)).brittle == ()


def test_faults_with_many_edits_are_sent_a_few_at_a_time():
    long = replace(FAULT, patches=(Patch(0, (Edit(0, 0, b" "),) * (BATCH_EDITS // 2)),))
    steps = try_test(RECORDING, Plan(faults=(long,) * 5))
    next(steps)
    sizes = [len(steps.send(reports).replays) for reports in ([PASSED], [ESCAPED] * 2, [ESCAPED] * 2)]
    assert sizes == [2, 2, 1]
