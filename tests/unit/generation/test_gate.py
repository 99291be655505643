"""The gate and the loop's patience, on runs made up in memory."""

from dataclasses import replace

import pytest

from antigen_daemon.config.model import Feedback
from antigen_daemon.generation.core.contracts.evidence import Leak, RealRun, TestResult
from antigen_daemon.generation.core.contracts.generator import Draft
from antigen_daemon.generation.core.contracts.result import Stage
from antigen_daemon.generation.core.gate.assessment import Advice, Assessment, Attempt, best_of, stalled
from antigen_daemon.generation.core.gate.gate import Gate
from antigen_daemon.generation.core.gate.independence import disclosed
from antigen_daemon.generation.core.gate.quoting import create_console_quoter
from antigen_daemon.generation.core.gate.scoring import Score
from antigen_daemon.generation.core.jobs.job import plan_jobs
from antigen_daemon.generation.core.toolchain.selection import Selection
from antigen_daemon.model.exchange import Phase, RealResult
from antigen_daemon.model.fault import Basis
from antigen_daemon.model.plan import Finding
from antigen_daemon.model.run import Run
from antigen_daemon.score.masking.masker import Masker
from antigen_daemon.score.masking.source_index import SourceIndex
from tests.support.orders import order_for
from tests.support.planning import call
from tests.support.runs import ORDER, outcome, trial

PASSED = (TestResult("demo.OrdersTest", "reads", RealResult.PASSED),)
HELD_OUT = outcome("total", "escaped", type="invariant:total_adds_up", basis=Basis.INVARIANT)


def create_gate(order, selections=()):
    masker = Masker()
    console = create_console_quoter(masker, order.project, SourceIndex)
    return Gate(order, plan_jobs(order, {})[0], masker, console, selections)


def gate_for(**validation):
    order = order_for([ORDER, "POST /login"], operations=[ORDER], validation=validation)
    return create_gate(order)


def assess(gate, *trials, again=PASSED, **run):
    runs = [RealRun(Run(trials), PASSED, **run), RealRun(Run(()), again)]
    return gate.check_runs(runs) or gate.check_faults(runs[0])


def test_faults_of_prerequisites_and_invariants_do_not_count():
    test = trial(
        "reads", outcome("id", "caught"), outcome("token", "escaped", operation="POST /login"), HELD_OUT
    )
    found = assess(gate_for(), test)
    assert (found.accepted, found.score.rate, found.score.invariant_rate) == (True, 1, 0)


def test_an_invariant_threshold_gates_without_naming_a_rule():
    found = assess(gate_for(invariantThreshold=0.5), trial("reads", outcome("id", "caught"), HELD_OUT))
    (problem,) = found.problems
    assert "must reach 50%" in problem
    assert "total" not in problem


@pytest.mark.parametrize("hiding", [[], [outcome("total", "diverged")]])
def test_a_spec_fault_stays_in_the_denominator(hiding):
    gate = gate_for()
    assess(gate, trial("reads", outcome("id", "caught"), outcome("total", "escaped")))
    assert assess(gate, trial("reads", outcome("id", "caught"), *hiding)).score.rate == 0.5


def test_passing_a_value_on_to_a_request_does_not_hide_its_faults():
    found = assess(gate_for(), trial("reads", outcome("id", "caught"), outcome("total", "diverged")))
    assert found.score.rate == 0.5
    assert found.problems[-1].endswith(f"Assert first:\n{ORDER} 200\n  total: null_field")


@pytest.mark.parametrize("tags", [(), ("api",)])
def test_a_test_that_the_build_would_skip_is_sent_back(tags):
    order = order_for([ORDER])
    gate = create_gate(order, [Selection("test", include_tags=("api",))])
    found = gate.check_runs([RealRun(Run(()), (replace(PASSED[0], tags=tags),))])
    assert found is None if tags else '`@Tag("api")`.\n- OrdersTest.reads' in found.problems[0]


def test_a_suite_is_not_sent_back_for_filters_that_no_name_would_pass():
    order = order_for([ORDER])
    gate = create_gate(order, [Selection("test", excludes=("**",))])
    assert gate.check_runs([RealRun(Run(()), PASSED)]) is None


@pytest.mark.parametrize(
    ("method", "answer", "fault", "counted"),
    [
        ("reads", {"note": None}, {}, False),
        ("reads", {}, {"type": "missing_field"}, False),
        ("reads", {"note": []}, {"type": "empty_list"}, False),
        ("reads", {"note": ""}, {"type": "empty_string"}, False),
        ("reads", {"note": ""}, {}, True),
        ("reads", {}, {}, True),
        ("reads", {"note": "a"}, {"type": "missing_field"}, True),
        ("reads", {"note": None}, {"basis": Basis.SPEC}, True),
        ("lists", {"note": None}, {}, True),
    ],
)
def test_what_the_server_really_gave_the_same_test_is_no_fault(method, answer, fault, counted):
    gate = gate_for()
    gate.learn(Run((trial(method, traffic=[call("GET /orders/7", answer)], class_name="RehearsalTest"),)))
    escape = outcome("note", "escaped", **{"basis": Basis.OBSERVED, **fault})
    test = trial("reads", outcome("id", "caught"), escape)
    test = replace(test, recording=replace(test.recording, exchanges=(call("GET /orders/7", {"note": "a"}),)))
    found = assess(gate, test)
    assert (found.score.rate, "not counted" in "".join(found.notes)) == (0.5 if counted else 1, not counted)


def ordering(sent, note):
    return [call("POST /orders", {}, 201, sent=sent), call("GET /orders/7", {"note": note})]


@pytest.mark.parametrize(
    ("earlier", "namesake", "rate"),
    [
        (ordering({"note": "b"}, None), [], 1),
        (ordering({}, None), [], 0.5),
        (ordering({"note": None}, None), [], 0.5),
        ([call("DELETE /orders/7/note"), *ordering({"note": "b"}, None)], [], 0.5),
        ([], ordering({"note": "none"}, None), 0.5),
    ],
)
def test_an_answer_that_a_test_provoked_excuses_nothing(earlier, namesake, rate):
    gate = gate_for()
    gate.learn(Run((trial("reads", traffic=earlier),)))
    test = trial("reads", outcome("id", "caught"), outcome("note", "escaped", basis=Basis.OBSERVED))
    test = replace(test, recording=replace(test.recording, exchanges=tuple(ordering({"note": "a"}, "a"))))
    other = trial("reads", traffic=namesake, class_name="demo.OtherTest")
    assert assess(gate, test, other).score.rate == rate


def test_a_catch_in_a_hook_is_not_the_tests_own():
    caught = outcome("id", "caught")
    idle = trial("idles", replace(caught, failure=replace(caught.failure, phase=Phase.BEFORE)), hook=True)
    (problem,) = assess(gate_for(), trial("reads", caught), idle).problems
    assert problem.endswith("- OrdersTest.idles")


def test_a_suite_that_fails_its_second_run_is_sent_back():
    failed = (TestResult("demo.OrdersTest", "reads", RealResult.FAILED, "409"),)
    found = assess(gate_for(), trial("reads", outcome("id", "caught")), again=failed)
    assert (found.stage, found.summary) == (Stage.TEST, "1 test failed on the second run")


def test_replays_that_did_not_finish_never_pass():
    found = assess(gate_for(), trial("reads", outcome("id", "caught")), replays_unfinished="Out of time.")
    assert not found.accepted


def test_a_generator_sees_nothing_of_the_invariants():
    finding = Finding(ORDER, 200, "total", "broken", invariant="total_adds_up")
    run = Run(
        (trial("reads", outcome("id", "escaped"), HELD_OUT, findings=(finding,), faults=(HELD_OUT.planned,)),)
    )
    assert "total_adds_up" not in repr(disclosed(run, Feedback.NAMED))
    assert "null_field" in repr(disclosed(run, Feedback.NAMED))
    assert "null_field" not in repr(disclosed(run, Feedback.BLIND))


def attempts(*steps):
    """Each step is a stage, or how many faults a suite caught without being accepted."""
    found = [
        Assessment(Stage(step), "")
        if isinstance(step, str)
        else Assessment(Stage.METATEST, "", score=caught(step))
        for step in steps
    ]
    return [Attempt("all", number, Draft({}), each, Advice(), 0) for number, each in enumerate(found, 1)]


def caught(count):
    return Score(count, [], [], [], 0, 0, [], merit=count)


@pytest.mark.parametrize(
    ("steps", "verdict"),
    [
        (("build", "build"), False),
        (("build", "build", "build"), True),
        (("build", "test", 3), False),
        ((5, 5, 6), False),
        ((5, 4, 5), True),
        ((5, "build", "test"), False),
        ((5, "build", 5), True),
    ],
)
def test_the_loop_stops_when_two_attempts_gain_nothing(steps, verdict):
    assert stalled(attempts(*steps)) is verdict


def test_the_best_attempt_is_never_lost():
    assert best_of(attempts(3, 9, "build", 4)).number == 2
    assert best_of(attempts("accepted", 99)).number == 1


@pytest.mark.parametrize(("generator", "accepted"), [("claude", False), ("spec", True)])
def test_an_unreached_operation_holds_back_claude_and_is_listed_for_the_spec_generator(generator, accepted):
    order = order_for([ORDER, "POST /login"], generator=generator)
    found = assess(create_gate(order), trial("reads", outcome("id", "caught")))
    assert found.accepted is accepted
    assert "POST /login: no passing test got a 2xx" in "".join(found.notes if accepted else found.problems)


@pytest.mark.parametrize(("generator", "accepted"), [("claude", False), ("spec", True)])
def test_a_list_that_stays_empty_holds_back_claude_and_is_listed_for_the_spec_generator(generator, accepted):
    order = order_for(
        [ORDER, "GET /pets", "POST /pets"], operations=["GET /pets", "POST /pets"], generator=generator
    )
    test = trial("reads", outcome("id", "caught", operation="POST /pets"))
    exchanges = (call("POST /pets", {"id": 7}), call("GET /pets", []))
    test = replace(test, recording=replace(test.recording, exchanges=exchanges))
    found = assess(create_gate(order), test)
    assert found.accepted is accepted
    assert "GET /pets: its list was always empty" in "".join(found.notes if accepted else found.problems)


def test_an_operation_that_worked_only_once_is_listed_with_the_later_answer():
    order = order_for([ORDER, "POST /carts"], operations=[ORDER, "POST /carts"], generator="spec")
    gate = create_gate(order)
    exchanges = (call("POST /carts", {"id": 7}), call("POST /carts", '{\n  "no": "one each"\n}', 409))
    exchanges = (call("POST /carts", status=500), *exchanges, call("POST /carts", status=500))
    rehearsed = trial("rehearses")
    gate.learn(Run((replace(rehearsed, recording=replace(rehearsed.recording, exchanges=exchanges)),)))
    notes = "".join(assess(gate, trial("reads", outcome("id", "caught"))).notes)
    assert 'POST /carts: no passing test got a 2xx, though one request did: 409 { "no": "one each" }' in notes


@pytest.mark.parametrize(
    "settings", [{"generator": "claude"}, {"generator": "spec"}, {"validation": {"enabled": False}}]
)
def test_a_suite_that_leaves_a_deletable_record_is_sent_back(settings):
    order = order_for([ORDER], **settings)
    leaks = (Leak("generated.OrdersTest", "reads", "POST /orders"),)
    real = RealRun(Run((trial("reads", outcome("id", "caught")),)), PASSED, leaks=leaks)
    found = create_gate(order).check_faults(real)
    assert not found.accepted
    assert "also when it fails:\n- OrdersTest.reads: POST /orders" in "".join(found.problems)
