from dataclasses import replace

import pytest

from antigen_daemon.model.fault import Fault
from antigen_daemon.model.plan import LeftOut
from antigen_daemon.model.run import Shard, Status
from antigen_daemon.score.analysis.baseline import baseline_of
from antigen_daemon.score.analysis.gates import apply_gates
from tests.support.runs import (
    ORDER,
    outcome,
    project_in,
    result_of,
    spec_of,
    trial,
    unreplayable_trial,
    unscored,
)


def with_verdicts(run=None, **counts):
    verdicts = [verdict for verdict, count in counts.items() for _ in range(count)]
    return result_of(trial("t", *(outcome(f"f{n}", v) for n, v in enumerate(verdicts))), **run or {})


@pytest.mark.parametrize(
    ("result", "failure"),
    [
        (with_verdicts(caught=4, escaped=1), None),
        (with_verdicts(caught=3, escaped=1), "The detection rate is 75%, below minDetectionRate (80%)."),
        (with_verdicts(), "No fault was caught or escaped"),
        (with_verdicts(diverged=3), "No fault was caught or escaped"),
        (with_verdicts(caught=1, diverged=9), None),
        (with_verdicts(caught=9, timeout=1), None),
        (with_verdicts(caught=8, unreplayable=1), "1 of 9 faults are inconclusive"),
        (with_verdicts({"lost": ("A JVM died.",)}, caught=1), "The run is incomplete: A JVM died."),
        (with_verdicts({"shard": Shard(1, 2)}, escaped=1), None),
        (with_verdicts({"shard": Shard(1, 2), "lost": ("A JVM died.",)}, caught=1), "The run is incomplete"),
        (with_verdicts({"shard": Shard(1, 1)}, escaped=1), "The detection rate is 0%"),
    ],
)
def test_the_rate_gate(result, failure):
    failures = apply_gates(result, 0.8, None).failures
    assert [text[: len(failure or "")] for text in failures] == ([failure] if failure else [])


def test_without_a_gate_nothing_fails():
    assert not apply_gates(with_verdicts(escaped=1, timeout=5), None, None).failures


HEALTH = trial("health", *(outcome(f"f{n}", "caught", operation="GET /health") for n in range(20)))
STRONG = trial(
    "strong", outcome("total", "caught"), outcome("note", "escaped"), seen=[(ORDER, 200, ["items"])]
)
WEAK = trial("weak", outcome("total", "escaped"), outcome("note", "escaped"))
BASELINE = baseline_of(result_of(HEALTH, STRONG, WEAK))
TOTAL = f"{ORDER} 200: null_field at total"


def regressions(*trials, baseline=BASELINE, **run):
    gates = apply_gates(result_of(HEALTH, *trials, **run), None, baseline)
    assert bool(gates.failures) == bool(gates.regressions)
    return [f"{each.title}: {each.why}" for each in gates.regressions]


@pytest.mark.parametrize("narrowed", [False, True])
def test_a_removed_assertion_is_named(narrowed):
    assert regressions(trial("strong", outcome("total", "escaped")), narrowed=narrowed) == [
        f"{TOTAL}: OrdersTest.strong no longer catches it"
    ]


def test_a_catch_that_now_diverges_is_lost():
    assert regressions(trial("strong", outcome("total", "diverged"))) == [
        f"{TOTAL}: OrdersTest.strong no longer catches it (inconclusive: diverged)"
    ]


@pytest.mark.parametrize(
    "tests", [[], [WEAK], [WEAK, unscored("strong", Status.SKIPPED)], [WEAK, trial("strong")]]
)
def test_deleting_disabling_or_emptying_the_only_catcher_fails(tests):
    assert regressions(*tests) == [
        f"{TOTAL}: OrdersTest.strong caught it, and no longer runs or makes this call"
    ]


def test_an_escape_on_a_new_field_or_operation_fails():
    new = trial("weak", outcome("tax", "escaped"), outcome("id", "escaped", operation="GET /users"))
    assert regressions(STRONG, new) == [
        f"{ORDER} 200: null_field at tax: it escapes, on a new field",
        "GET /users 200: null_field at id: it escapes, on a new operation",
    ]


@pytest.mark.parametrize(
    "tests",
    [
        pytest.param([STRONG, WEAK], id="nothing changed"),
        pytest.param([trial("renamed", outcome("total", "caught"))], id="another test catches it"),
        pytest.param(
            [trial("strong", outcome("total", "caught"), invocation=(7,))], id="it is parameterized"
        ),
        pytest.param([trial("strong", outcome("note", "escaped"))], id="the field is null today"),
        pytest.param([trial("strong", outcome("note", "escaped")), WEAK], id="null only for the catcher"),
        pytest.param([STRONG, trial("weak", outcome("items[*].price", "escaped"))], id="the list was empty"),
        pytest.param([STRONG, trial("weak", outcome("note", "escaped", type="empty_string"))], id="new type"),
        pytest.param([STRONG, trial("weak", outcome("detail", "escaped", status=409))], id="another status"),
        pytest.param([STRONG, trial("new", outcome("tax", "caught"))], id="a new field is checked"),
        pytest.param([trial("strong", outcome("total", "timeout"))], id="a replay timed out"),
        pytest.param([unscored("strong", Status.FAILED), WEAK], id="the catcher failed for real"),
        pytest.param(
            [
                trial(
                    "strong", left_out=(LeftOut(ORDER, "ignored", Fault(ORDER, 200, "total", "null_field")),)
                )
            ],
            id="the config ignores it",
        ),
    ],
)
def test_the_baseline_holds(tests):
    assert regressions(*tests) == []


def test_a_fault_switched_off_for_another_class_does_not_excuse_a_removed_assertion():
    other = trial(
        "other", left_out=(LeftOut(ORDER, "switched off", Fault(ORDER, 200, "total", "null_field")),)
    )
    assert regressions(trial("strong", outcome("total", "escaped")), other) == [
        f"{TOTAL}: OrdersTest.strong no longer catches it"
    ]


def test_a_list_at_the_root_that_was_empty_has_no_new_fields():
    baseline = baseline_of(result_of(HEALTH, trial("t", outcome("$", "caught"))))
    assert (
        regressions(trial("t", outcome("$", "caught"), outcome("$[*].id", "escaped")), baseline=baseline)
        == []
    )


def test_the_spec_tells_an_optional_field_from_a_new_one_and_a_retired_operation_from_a_dropped_test():
    project = project_in(spec=spec_of({ORDER: {200: {"properties": {"total": {}, "coupon": {}}}}}))
    baseline = baseline_of(result_of(HEALTH, STRONG, project=project))
    assert (
        regressions(STRONG, trial("t", outcome("coupon", "escaped")), baseline=baseline, project=project)
        == []
    )
    assert len(regressions(baseline=baseline, project=project)) == 1
    assert (
        regressions(baseline=baseline, project=project_in(spec=spec_of({"GET /health": {200: None}}))) == []
    )


def test_a_narrowed_run_does_not_fail_on_what_it_left_out():
    weak = trial("weak", outcome("total", "escaped"), outcome("tax", "escaped"))
    assert not apply_gates(result_of(weak, narrowed=True), 0.5, BASELINE).failures
    assert len(apply_gates(result_of(weak), 0.5, BASELINE).failures) == 2


def test_encoded_response_is_new_operation_only_for_baseline_that_could_hold_it():
    test = trial("brotli", outcome("$", "escaped", operation="GET /packed", type="wrong_status"))
    result = result_of(HEALTH, STRONG, test)
    tests = [
        replace(each, status_only_responses={"Brotli encoding": 1}) if each.name.endswith("brotli") else each
        for each in result.tests
    ]
    result = replace(result, tests=tuple(tests))
    assert len(apply_gates(result, None, BASELINE).regressions) == 1
    assert apply_gates(result, None, replace(BASELINE, revision=0)).regressions == ()


def test_database_test_loses_no_catch_of_baseline_from_when_it_was_scored():
    fields = [f"field{index}" for index in range(10)]
    baseline = baseline_of(result_of(HEALTH, trial("seeds", *(outcome(f, "caught") for f in fields))))
    reason = "With nothing changed, it tried to use a database at OrdersTest.java:9."
    result = result_of(HEALTH, replace(unreplayable_trial("seeds", *fields), reason=reason))
    assert result.summary.unscored_tests == {"database access": 1}
    assert len(apply_gates(result, None, baseline).failures) == 2
    assert apply_gates(result, None, replace(baseline, revision=0)).failures == ()
