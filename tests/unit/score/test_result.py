from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from antigen_daemon.errors import AntigenError
from antigen_daemon.invariants.model import Condition, Operator, Rule
from antigen_daemon.model.fault import Basis, Fault
from antigen_daemon.model.plan import Finding, LeftOut
from antigen_daemon.model.run import Shard, Status
from antigen_daemon.score.analysis.coverage import coverage_of
from antigen_daemon.score.analysis.insight import gains_of, rows_of
from antigen_daemon.score.assembly.merge import merge
from antigen_daemon.score.assembly.shards import check_parts
from antigen_daemon.score.rate import percent
from tests.support.runs import ORDER, exchange, outcome, project_in, result_of, spec_of, trial, unscored

NODE = {"$ref": "#/components/schemas/Node"}
SPEC = spec_of(
    {ORDER: {200: NODE, 404: None, "5XX": None, "default": None}, "POST /orders": {201: None}},
    {"Node": {"properties": {"total": {}, "note": {}, "parts": {"type": "array", "items": NODE}}}},
)


def rule(name, field, operation=ORDER):
    return Rule(name, operation, Condition(field, Operator.IS_NOT_NULL))


@pytest.mark.parametrize(
    ("verdicts", "expected"),
    [
        (["escaped", "caught", "diverged"], "caught"),
        (["escaped", "escaped"], "escaped"),
        (["escaped", "timeout"], "inconclusive"),
    ],
)
def test_one_catch_is_enough_and_an_escape_needs_every_test(verdicts, expected):
    (fault,) = result_of(*(trial(f"t{n}", outcome("total", v)) for n, v in enumerate(verdicts))).faults
    assert fault.verdict == expected
    assert [each.reason or each.verdict for each in fault.tests] == verdicts


def test_the_rate_leaves_out_inconclusive_faults_and_is_given_by_basis():
    outcomes = [
        outcome("a", "caught"),
        outcome("b", "diverged"),
        outcome("c", "escaped", basis=Basis.OBSERVED),
    ]
    summary = result_of(trial("t", *outcomes)).summary
    assert (summary.caught, summary.escaped, summary.inconclusive, summary.detection_rate) == (1, 1, 1, 0.5)
    assert {basis: each.detection_rate for basis, each in summary.by_basis.items()} == {
        "spec": 1,
        "observed": 0,
    }


@pytest.mark.parametrize(("rate", "text"), [(None, "n/a"), (1, "100%"), (0.99999, "99.9%"), (0.29, "29%")])
def test_a_rate_is_never_rounded_up(rate, text):
    assert percent(rate) == text


def test_a_row_leaves_out_what_only_a_hook_let_pass():
    result = result_of(trial("t", outcome("a", "caught"), outcome("b", "escaped"), hook=True))
    assert [(row.tally.caught, row.total) for row in rows_of(result)] == [(1, 1)]
    assert result.summary.escaped == 1


def test_useless_and_redundant_tests_are_told_apart():
    result = result_of(
        trial("useless", outcome("a", "escaped")),
        trial("redundant", outcome("a", "caught")),
        *(trial("needed", outcome("a", "caught"), outcome("b", "caught"), invocation=(n,)) for n in (1, 2)),
    )
    rows = rows_of(result)
    assert [row.test.name for row in rows if row.catches_nothing] == ["demo.OrdersTest.useless"]
    assert [row.test.name for row in rows if row.nothing_of_its_own] == ["demo.OrdersTest.redundant"]


def test_the_best_gain_is_the_field_with_most_escapes_at_a_test_that_calls_it_itself():
    escapes = [
        outcome("a", "escaped"),
        outcome("b", "escaped"),
        outcome("b", "escaped", type="missing_field"),
    ]
    best, _ = gains_of(result_of(trial("first", *escapes, hook=True), trial("second", *escapes)), 5)
    assert (len(best.faults), best.code) == (2, '.body("b", notNullValue())')
    assert (best.place.test, best.place.location) == ("demo.OrdersTest.second", "OrdersTest.java:12")


def test_what_no_passing_test_reached_is_listed_with_the_reason():
    rules = [rule(name, "total") for name in ("tried", "broken", "ignored", "idle")]
    rules += [rule("typo", "totl"), rule("absent", "note"), rule("uncalled", "id", "POST /orders")]
    test = trial(
        "t",
        outcome("total", "caught", type="invariant:tried"),
        findings=(Finding(ORDER, 200, "total", "is null", "broken"),),
        left_out=(LeftOut(ORDER, "by design", Fault(ORDER, 200, "total", "invariant:ignored")),),
    )
    result = result_of(test, project=project_in(spec=SPEC, rules=rules))
    assert {f.type: f.reason for f in result.faults if f.verdict == "not_reached"} == {
        "operation": "No passing test calls this operation.",
        "invariant:uncalled": "No passing test calls this operation.",
        "invariant:typo": 'The field "totl" never appeared. Did you mean "total"?',
        "invariant:absent": 'The field "note" never appeared.',
        "invariant:idle": "The rule applied to no response, or no change of one could break it.",
    }
    assert (result.summary.not_reached, result.summary.detection_rate) == (5, 1)


def test_an_excluded_operation_is_no_gap():
    project = project_in(spec=SPEC, simulation={"exclude": {"operations": ["POST *"]}})
    assert result_of(trial("t", outcome("total", "caught")), project=project).summary.not_reached == 0


def test_an_operation_whose_responses_were_all_left_out_is_no_gap():
    test = trial("t", outcome("total", "caught"), left_out=(LeftOut("POST /orders", "too large"),))
    project = project_in(spec=SPEC, rules=[rule("set", "id", "POST /orders")])
    assert result_of(test, project=project).summary.not_reached == 0


def test_a_cookie_that_holds_a_path_does_not_hide_the_operation():
    visit = exchange(response_headers={"Set-Cookie": "back=/orders/"})
    result = result_of(trial("t", outcome("total", "caught"), traffic=[visit]), project=project_in(spec=SPEC))
    assert [each.operation for each in result.operations] == ["POST /orders", ORDER]


def test_coverage_tells_declared_seen_and_checked_through_a_recursive_schema():
    test = trial(
        "t", outcome("total", "caught"), seen=[(ORDER, 200, ["extra", "parts", "parts[*]", "parts[*].total"])]
    )
    _, order = coverage_of(result_of(test, project=project_in(spec=SPEC)))
    assert {each.field: (each.declared, each.seen, each.checked) for each in order.fields} == {
        "total": (True, True, True),
        "note": (True, False, False),
        "extra": (False, True, False),
        "parts": (True, True, False),
        "parts[*]": (True, True, False),
        "parts[*].total": (True, True, False),
    }
    assert order.statuses_not_reached == ("404", "5XX")


def test_evidence_is_cut_to_a_readable_size():
    big = outcome(
        "items", "caught", before=[{"id": n} for n in range(1000)], after="x" * 5000, message="y " * 10**5
    )
    evidence = result_of(trial("t", big)).faults[0].evidence
    assert evidence.before == [{"id": 0}, {"id": 1}, {"id": 2}, "… 997 more"]
    assert evidence.after == "x" * 200 + "… (5,000 characters)"
    assert [len(message) for message in evidence.messages.values()] == [500]


@pytest.mark.parametrize("field", ["token", "echo"])
def test_a_near_miss_of_a_token_is_masked_too(field):
    values = {"before": "ab12cd34", "after": "ab12cd3", "change": 'set it to "ab12cd3"', "message": "ab12cd3"}
    test = trial("t", outcome(field, "caught", **values), traffic=[exchange(got={"token": "ab12cd34"})])
    assert "ab12" not in repr(result_of(test))


@pytest.mark.parametrize(("field", "before", "after"), [("senha", "123", "124"), ("pin", 4711, 4712)])
def test_a_short_password_and_its_neighbour_are_masked_in_their_own_fault(field, before, after):
    fault = outcome(
        field,
        "caught",
        basis=Basis.REQUEST,
        before=before,
        after=after,
        suggestion=f'.body("{field}", equalTo({before}))',
        message=f"1 expectation failed. Expected: {before} Actual: {after}",
    )
    evidence = result_of(trial("t", fault)).faults[0].evidence
    assert (evidence.before, evidence.after) == ("***", "***")
    assert evidence.suggestion == f'.body("{field}", equalTo(***))'
    assert list(evidence.messages.values()) == ["1 expectation failed. Expected: *** Actual: ***"]


def test_a_password_that_is_also_a_role_does_not_spoil_the_assertion_from_the_spec():
    code = '.body("role", oneOf("admin", "user"))'
    test = trial(
        "t", outcome("role", "escaped", suggestion=code), traffic=[exchange(sent={"password": "admin"})]
    )
    assert result_of(test).faults[0].evidence.suggestion == code


def test_a_long_message_without_spaces_keeps_its_start():
    test = trial("t", outcome("id", "caught", message='{"id":"a"},' * 500))
    assert result_of(test).faults[0].evidence.messages["demo.OrdersTest.t"].startswith('{"id":"a"},' * 40)


@pytest.mark.parametrize(
    ("full", "reason"),
    [
        ("it failed at A.java:9: Error. Advice.\nexpected <Ann>", "it failed at A.java:9: Error. Advice."),
        (
            "it sent a request, GET /v1/orders/8231. Advice.",
            "it sent a request, GET /v1/orders/{id}. Advice.",
        ),
        ("it tried to connect to localhost:49172", "it tried to connect to localhost:{port}"),
    ],
)
def test_the_data_in_an_unreplayable_tests_reason_is_only_evidence(full, reason):
    (test,) = result_of(unscored("t", Status.UNREPLAYABLE, full)).tests
    assert (test.reason, test.evidence) == (reason, full)


OUTCOMES = st.builds(
    outcome,
    st.sampled_from(["total", "note"]),
    st.sampled_from(["caught", "escaped", "diverged"]),
    operation=st.sampled_from([ORDER, "POST /orders"]),
    type=st.sampled_from(["null_field", "invariant:set"]),
    basis=st.sampled_from(Basis),
)
TESTS = st.tuples(
    st.lists(OUTCOMES, max_size=4, unique_by=lambda o: o.planned.fault), st.booleans(), st.integers(1, 3)
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(TESTS, max_size=6), st.permutations([1, 2, 3]))
def test_shards_merged_in_any_order_equal_the_full_run(tests, order):
    project = project_in(spec=SPEC, rules=[rule("set", "total"), rule("other", "note")])
    trials = [
        (trial(f"t{n}", *outcomes, hook=hook), shard) for n, (outcomes, hook, shard) in enumerate(tests)
    ]
    shards = [result_of(*(t for t, s in trials if s == n), project=project, shard=Shard(n, 3)) for n in order]
    assert merge(shards) == result_of(*(t for t, _ in reversed(trials)), project=project)


def test_a_test_that_ran_under_two_tasks_is_listed_once():
    result = result_of(
        unscored("t", Status.SKIPPED), trial("t", outcome("a", "escaped")), trial("t", outcome("a", "caught"))
    )
    assert [test.status for test in result.tests] == ["scored"]
    assert [each.verdict for each in result.faults[0].tests] == ["caught"]


def shard(index, count=3, method=None):
    return f"{index}.json", result_of(
        trial(method or f"t{index}", outcome("a", "caught")), shard=Shard(index, count)
    )


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ([shard(1), shard(3)], "Shard 2/3 is missing"),
        ([shard(1)], "Shards 2/3, 3/3 are missing"),
        ([shard(1), shard(2), shard(3), shard(2)], "Shard 2/3 is repeated: it is in 2.json and in 2.json"),
        ([shard(1), shard(2), shard(3), shard(2, method="other")], "Shard 2/3 is repeated, or"),
        ([shard(1, 2), shard(2), shard(3)], "Shard 2/2 is missing"),
        ([("a", replace(shard(1)[1], shard=None))] * 2, "'demo.OrdersTest.t1' is repeated"),
    ],
)
def test_a_missing_or_repeated_shard_is_refused(parts, message):
    with pytest.raises(AntigenError, match=message):
        check_parts(parts)
