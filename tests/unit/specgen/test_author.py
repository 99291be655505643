"""What the generator makes of answers and of attempts that are sent back, on runs made up in memory."""

from dataclasses import replace

import pytest

from antigen_daemon.config.model import Config
from antigen_daemon.generation.core.contracts.evidence import Leak
from antigen_daemon.generation.core.contracts.generator import Batch, Lesson
from antigen_daemon.generation.generators.spec import SpecGenerator
from antigen_daemon.java.layout import flat
from antigen_daemon.model.exchange import Phase, RealResult, Recording
from antigen_daemon.model.fault import Patch
from antigen_daemon.model.plan import HarmlessChange
from antigen_daemon.model.run import Outcome, Run, Status, Trial, Verdict
from antigen_daemon.openapi.operation import Operation
from antigen_daemon.openapi.parse import parse_spec
from antigen_daemon.specgen.checks.echoes import echoes
from antigen_daemon.specgen.checks.expectation import Setting, observed
from antigen_daemon.specgen.checks.shapes import Shaper
from antigen_daemon.specgen.learning.explorer import Explorer
from antigen_daemon.specgen.learning.ground import Ground
from antigen_daemon.specgen.learning.journal import Answer, Journal, Scenario
from antigen_daemon.specgen.requests.calls import Call, Ref, Side, Unique
from antigen_daemon.specgen.requests.relations import Relations
from antigen_daemon.specgen.writing import names
from antigen_daemon.specgen.writing.requests import request_links
from antigen_daemon.specgen.writing.scope import Scope
from tests.support.planning import JSON, call, record, spec_of
from tests.support.runs import outcome
from tests.support.workspace_api import build_document

TEXT = {"type": "string"}
READS = spec_of({"GET /health": record(state=TEXT), "GET /version": record(number=TEXT)})
BATCH = Batch("all", "generated", ("GET /health", "GET /version"))


def shop(body):
    write = {"requestBody": {"content": {JSON: {"schema": body}}}}
    made = {"201": {"content": {JSON: {"schema": record(id=TEXT)}}}}
    item = {"parameters": [{"name": "id", "in": "path", "schema": TEXT}], "put": write, "delete": {}}
    paths = {"/things": {"post": {**write, "responses": made}}, "/things/{id}": item}
    spec = parse_spec({"openapi": "3.1.0", "paths": paths})
    return Ground(spec, None, Relations(spec, ()), Journal(spec))


def drafts(*trials):
    """The first draft, and one more after each trial of the test of GET /health."""
    generator = SpecGenerator(READS, Config(), "http://localhost:1")
    first = generator.write(BATCH, [])
    return [first, *(generator.write(BATCH, [Lesson({}, "", Run((each,)))]) for each in trials)]


def health(result=RealResult.PASSED, **trial):
    recording = Recording("generated.HealthTest", "getHealth", result=result)
    return Trial(recording, **{"status": Status.SCORED, **trial})


def failing(state):
    trial = health(RealResult.FAILED)
    exchanges = (call("GET /health", state),)
    return replace(trial, recording=replace(trial.recording, exchanges=exchanges))


def test_a_test_that_fails_twice_is_left_out_although_each_answer_taught_something():
    _, second, third = drafts(failing({"state": 1}), failing({"state": None}))
    assert "HealthTest.java" in second.files
    assert "HealthTest.java" not in third.files
    assert "VersionTest.java" in third.files
    assert third.notes == ("A test of GET /health is left out: it kept failing.",)


def test_a_failure_that_nothing_explains_or_relaxes_is_not_tried_again():
    assert "HealthTest.java" not in drafts(health(RealResult.FAILED))[1].files


@pytest.mark.parametrize(
    ("trial", "why"),
    [
        (health(status=Status.UNREPLAYABLE), "it cannot be replayed"),
        (
            health(brittle=(HarmlessChange("GET /health", "a new field", ()),)),
            "it fails on a harmless change",
        ),
    ],
)
def test_a_test_that_the_gate_refuses_is_left_out(trial, why):
    draft = drafts(trial)[1]
    assert "HealthTest.java" not in draft.files
    assert draft.notes == (f"A test of GET /health is left out: {why}.",)


def test_an_update_is_sent_what_the_server_demanded_of_the_new_record():
    ground = shop(record([], nome={**TEXT, "example": "Mouse"}))

    def answer(step):
        line = f"{step.operation.method} {step.operation.path.replace('{id}', 'a1')}"
        nome = step.body.get("nome") if isinstance(step.body, dict) else None
        if isinstance(nome, Unique):
            return call(line, {"id": "a1"}, 201)
        return call(line, {"message": "nome em uso" if step.operation.method == "POST" else "em uso"}, 400)

    def rehearse(repertoire):
        for scenario in repertoire.scenarios:
            ground.journal.record(scenario, Recording("T", "t", tuple(map(answer, scenario.steps))))

    wanted = [ground.spec.operation(name) for name in ("POST /things", "PUT /things/{id}")]
    assert not Explorer(ground).explore(wanted, rehearse).unreached


def test_an_object_whose_example_is_a_list_is_sent_as_a_list():
    ground = shop(record(lines={**record(size={"type": "integer"}), "example": [{"size": 1}]}))
    (scenario,) = Explorer(ground).guess([ground.spec.operation("POST /things")]).scenarios
    assert scenario.main.body == {"lines": [{"size": 25}]}


@pytest.mark.parametrize(("main", "unreliable"), [("PUT", True), ("DELETE", False)])
def test_a_cleanup_that_is_refused_is_unreliable_unless_the_test_deleted_first(main, unreliable):
    ground = shop(record())
    maker = Call(ground.spec.operation("POST /things"))
    cleanup = Call(ground.spec.operation("DELETE /things/{id}"), ("a1",))
    scenario = Scenario(
        Call(ground.spec.operation(f"{main} /things/{{id}}")), None, cleanups={maker: cleanup}
    )
    refused = replace(call("DELETE /things/a1", status=409), phase=Phase.AFTER)
    ground.journal.record(scenario, Recording("T", "t", (refused,)))
    assert ground.journal.is_unreliable(cleanup) is unreliable


def test_an_accent_does_not_split_a_word():
    assert names.pascal("Usuários") == "Usuarios"


@pytest.mark.parametrize(
    ("verdict", "beside", "added"),
    [
        (Verdict.ESCAPED, RealResult.PASSED, True),
        (Verdict.NOT_REACHED, RealResult.PASSED, False),
        (Verdict.INCONCLUSIVE, RealResult.FAILED, False),
    ],
)
def test_only_a_fault_that_was_tried_adds_an_assertion(verdict, beside, added):
    planned = replace(outcome("state", "escaped").planned, patches=(Patch(0),))
    other = Trial(Recording("generated.VersionTest", "getVersion", result=beside), Status.SCORED)
    generator = SpecGenerator(READS, Config(), "http://localhost:1")
    generator.write(BATCH, [])
    run = Run((health(outcomes=(Outcome(planned, verdict),)), other))
    source = generator.write(BATCH, [Lesson({}, "", run)]).files["HealthTest.java"]
    assert (planned.suggestion in source) is added


@pytest.mark.parametrize(("method", "same"), [("PUT", {"size", "status"}), ("POST", {"size"})])
def test_a_status_is_not_expected_to_outlast_an_action(method, same):
    maker = Call(Operation("POST", "/things"))
    own = (Ref(maker, Side.RECEIVED, ("id",)),)
    write, read = (
        Call(Operation(method, "/things/{id}/poll"), own),
        Call(Operation("GET", "/things/{id}"), own),
    )
    thing, nothing = call(body={"id": "a1", "size": 3, "status": "idle"}), call()
    trace = {
        step: Answer(each, each.response)
        for step, each in {maker: thing, write: nothing, read: thing}.items()
    }
    assert {each.path[0] for each in echoes(read, [maker, write], [trace], creates=False)} == {"id", *same}


def test_a_constant_comes_back_in_a_list_of_the_tests_own():
    maker = Call(Operation("POST", "/things"))
    own = (Ref(maker, Side.RECEIVED, ("id",)),)
    write = Call(Operation("POST", "/things/{id}/timers"), own, body=[{"interval": 25}])
    exchange = call(body=[{"interval": 25.0}])
    (echo,) = echoes(write, [], [{write: Answer(exchange, exchange.response)}], creates=True)
    assert (echo.within, echo.path, echo.value) == ((), ("interval",), 25)


@pytest.mark.parametrize(("status", "either"), [(200, True), (422, False)])
def test_an_error_must_be_of_the_kind_that_was_seen(status, either):
    schema = {"anyOf": [record(reason=TEXT), record([], detail=TEXT)]}
    responses = {str(status): {"content": {JSON: {"schema": schema}}}}
    spec = parse_spec({"openapi": "3.1.0", "paths": {"/things": {"get": {"responses": responses}}}})
    read, exchange = Call(spec.operations[0]), call(body={"reason": "none"}, status=status)
    trace = {read: Answer(exchange, exchange.response)}
    expected = observed(read, [trace], Setting((), False, "thing", True), Shaper(lambda _, code: code))
    assert flat(expected.shape).startswith("either") is either


@pytest.mark.parametrize(
    ("declared", "sent"),
    [
        ({"in": "query"}, ['.queryParam("box", 1)', '.queryParam("box", 2)']),
        ({"in": "query", "explode": False}, ['.queryParam("box", 1 + "," + 2)']),
        ({"in": "query", "style": "pipeDelimited"}, ['.queryParam("box", 1 + "|" + 2)']),
        ({"in": "header", "explode": True}, ['.header("box", 1 + "," + 2)']),
    ],
)
def test_a_list_is_sent_in_the_style_of_its_parameter(declared, sent):
    paths = {"/maps": {"get": {"parameters": [{"name": "box", **declared}]}}}
    (operation,) = parse_spec({"openapi": "3.1.0", "paths": paths}).operations
    read = Call(operation, parameters={(operation.parameters[0].location, "box"): [1, 2]})
    assert [flat(each) for each in request_links(Scope({}), read)[1:-2]] == sent


def test_a_test_that_leaks_a_record_is_left_out():
    generator = SpecGenerator(READS, Config(), "http://localhost:1")
    generator.write(BATCH, [])
    leak = Leak("generated.HealthTest", "getHealth", "POST /things")
    draft = generator.write(BATCH, [Lesson({}, "", Run((health(),)), (leak,))])
    assert draft.notes == ("A test of GET /health is left out: it did not delete a record that it created.",)


@pytest.mark.parametrize(("status", "expected"), [(202, True), (201, False)])
def test_a_refused_cleanup_is_a_race_only_after_a_202(status, expected):
    ground = shop(record())
    (scenario,) = Explorer(ground).guess([ground.spec.operation("POST /things")]).scenarios
    refused = replace(call("DELETE /things/a1", status=404), phase=Phase.AFTER)
    ground.journal.record(
        scenario, Recording("T", "t", (call("POST /things", {"id": "a1"}, status), refused))
    )
    assert ground.journal.has_cleanup_race(scenario) is expected


def test_an_update_does_not_rename_a_record_whose_name_the_test_chose():
    write = (201, record(name=TEXT), None)
    operations = {"POST /flags/{flag}": (201, None, None), "PUT /flags/{flag}": write}
    spec = parse_spec(build_document(operations))
    ground = Ground(spec, None, Relations(spec, ()), Journal(spec))
    (scenario,) = Explorer(ground).guess([spec.operation("PUT /flags/{flag}")]).scenarios
    assert scenario.main.body == {"name": scenario.main.path[0]}
