import json

import pytest

from tests.support.specgen import generate_suite
from tests.support.trading import copy_project


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return copy_project(tmp_path_factory.mktemp("example"), tests=False)


@pytest.fixture(scope="module")
def generated(root, trading_server):
    made = generate_suite(root, trading_server.env)
    assert made.result.success, made.console
    return made


@pytest.fixture(scope="module")
def faults(generated, root):
    return json.loads((root / "antigen_result.json").read_text(encoding="utf-8"))["faults"]


def test_the_first_attempt_meets_the_default_gate(generated):
    assert (len(generated.result.attempts), generated.result.detection_rate) == (1, 1.0)


def test_every_operation_in_scope_succeeds(faults):
    reached = {each["operation"] for each in faults if each["verdict"] == "caught" and each["status"] < 300}

    assert len(reached) == 20
    assert "PUT /api/v1/stocks/{symbol}" not in reached


def test_lists_that_only_another_operation_fills_have_items(faults):
    filled = {each["operation"] for each in faults if each["field"] == "$[*].symbol"}

    assert {"GET /api/v1/positions", "GET /api/v1/trades/{account_id}"} <= filled


def test_the_declared_refusals_are_tested(faults):
    assert {each["status"] for each in faults if each["verdict"] == "caught"} == {200, 201, 401, 404, 422}


def test_most_of_the_held_out_invariants_are_caught(generated):
    assert generated.result.invariant_rate > 0.6


def test_no_price_is_changed(generated, trading_server):
    assert {line.split()[0] for line in trading_server.requests()} == {"GET", "POST"}
