from dataclasses import replace

from antigen_daemon.generation.core.gate.reach import Reach
from antigen_daemon.model.exchange import RealResult, Recording
from antigen_daemon.model.run import Run, Status, Trial
from antigen_daemon.openapi.parse import parse_spec
from tests.support.orders import order_for
from tests.support.planning import call, record

CREATED = call("POST /accounts", {"id": 7}, 201)


def run_of(*exchanges, result=RealResult.PASSED):
    return Run((Trial(Recording("T", "t", exchanges, result=result), Status.SCORED),))


def standing(name, *runs, **options):
    order = order_for(**options)
    reach = Reach(order.project, order.resources)
    for run in runs:
        reach.learn(run)
    found = reach.shortfall(runs[-1], [order.spec.operation(name)])
    return (
        "missing" if found.missing else "empty" if found.empty else "excused" if found.excused else "reached"
    )


def signed_in(exchange):
    return replace(exchange, request=replace(exchange.request, headers=(("Authorization", "Bearer t"),)))


def test_only_a_passing_test_reaches_an_operation():
    assert standing("POST /accounts", run_of(CREATED)) == "reached"
    assert standing("POST /accounts", run_of(CREATED, result=RealResult.FAILED)) == "missing"


def test_a_refusal_is_remembered_after_its_test_is_dropped():
    refused = run_of(call("POST /orders", status=501), result=RealResult.FAILED)
    assert standing("POST /orders", refused, run_of()) == "excused"


def test_no_refusal_excuses_an_operation_that_has_once_succeeded():
    assert (
        standing("POST /accounts", run_of(CREATED), run_of(call("POST /accounts", status=422))) == "missing"
    )


def test_a_404_excuses_only_if_the_test_asked_for_what_it_had_created():
    assert standing("GET /accounts/{id}", run_of(CREATED, call("GET /accounts/99", status=404))) == "missing"
    assert standing("GET /accounts/{id}", run_of(CREATED, call("GET /accounts/7", status=404))) == "excused"


def test_a_401_excuses_only_if_credentials_that_work_elsewhere_were_sent():
    denied = call("GET /positions", status=401)
    assert standing("GET /positions", run_of(signed_in(CREATED), denied)) == "missing"
    assert standing("GET /positions", run_of(signed_in(CREATED), signed_in(denied))) == "excused"


def test_a_list_needs_items_if_they_can_be_created():
    assert standing("GET /accounts", run_of(call("GET /accounts", {"data": []}), CREATED)) == "missing"
    assert standing("GET /accounts", run_of(CREATED, call("GET /accounts", [{"id": 7}]))) == "reached"
    assert standing("GET /positions", run_of(call("GET /positions", []))) == "empty"


def test_a_422_excuses_only_a_request_that_the_spec_allows():
    body = {"required": True, "content": {"application/json": {"schema": record(size={"type": "integer"})}}}
    api = parse_spec(
        {"openapi": "3.1.0", "paths": {"/orders": {"post": {"requestBody": body, "responses": {"201": {}}}}}}
    )

    def after(sent):
        return standing("POST /orders", run_of(call("POST /orders", status=422, sent=sent)), api=api)

    assert [after({"size": 1}), after({"size": "big"}), after(None)] == ["excused", "missing", "missing"]
