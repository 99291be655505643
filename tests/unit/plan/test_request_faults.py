"""Faults that contradict what the test sent or did."""

from dataclasses import replace

import pytest

from antigen_daemon.openapi.schema import Schema
from tests.support.planning import Planned, call, record, rule, spec_of

TOM = {"id": 4, "name": "Tom", "at": "2024-01-01T00:00:00Z"}
REX = {"id": 4, "name": "Rex", "at": "2024-01-01T00:00:09Z"}
CREATE = call("POST /pets", TOM, 201, sent={"name": "Tom"})


def wrong_values(planned, operation):
    return {e.fault.field: e.after for e in planned.of_type("wrong_value") if e.fault.operation == operation}


def test_a_value_that_was_sent_is_faulted_wherever_that_resource_is_read():
    planned = Planned(
        CREATE, call("GET /pets/4", TOM), call("GET /pets", [TOM]), call("GET /pets/5", {**TOM, "id": 5})
    )
    assert wrong_values(planned, "POST /pets") == {"name": "Ton"}
    assert wrong_values(planned, "GET /pets/{id}") == {"id": 5, "name": "Ton"}
    assert wrong_values(planned, "GET /pets") == {"$[*].name": "Ton"}
    by_id = [e for e in planned.of_type("wrong_value") if e.fault.operation == "GET /pets/{id}"]
    assert {e.fault.field: [p.exchange for p in e.patches] for e in by_id} == {"id": [1, 3], "name": [1]}


def test_envelopes_money_strings_and_forms_are_seen_through():
    wrapped = call(
        "POST /pets", {"data": {"cost": "10.50", "owner": {"cost": "10.50"}}}, sent={"pet": {"cost": 10.5}}
    )
    assert wrong_values(Planned(wrapped), "POST /pets") == {"data.cost": "10.51"}
    form = call("POST /pets", {"age": 3, "tame": True}, sent="age=3&tame=true")
    form = replace(
        form, request=replace(form.request, headers=(("Content-Type", "Application/X-WWW-Form-URLEncoded"),))
    )
    assert wrong_values(Planned(form), "POST /pets") == {"age": 4, "tame": False}


def test_an_equal_value_under_another_name_or_of_another_resource_is_a_coincidence():
    spec = spec_of({"GET /positions/{account_id}": {}})
    planned = Planned(
        call("POST /pets", {"id": 1, "legs": 4, "owner": {"age": 1}}, sent={"age": 4}),
        call("GET /positions/1", {"id": 1, "account_id": 1}),
        call("GET /owners/1/pets", [{"id": 1}]),
        spec=spec,
    )
    assert planned.fields("wrong_value") == {"account_id"}


def test_a_filter_counts_when_every_element_obeys_it():
    assert Planned(call("GET /pets?kind=cat", [{"kind": "cat"}] * 2)).fields("wrong_value") == {"$[*].kind"}
    assert not Planned(call("GET /pets?kind=cat", [{"kind": "cat"}, {"kind": "dog"}])).fields("wrong_value")


def test_the_other_value_is_valid_by_the_spec_and_the_invariants():
    body = {"side": "BUY", "n": 9, "state": "NEW", "fixed": "x"}
    schema = record(side={"enum": ["BUY", "SELL"]}, n={"maximum": 9}, state={}, fixed={"const": "x"})
    rules = [rule("state", "in", ["NEW", "OLD"], operation="POST /orders")]
    planned = Planned(
        call("POST /orders", body, sent=body), spec=spec_of({"POST /orders": schema}), rules=rules
    )
    assert wrong_values(planned, "POST /orders") == {"side": "SELL", "n": 8, "state": "OLD"}


def under_a_union(body, branch):
    spec = spec_of({"POST /pets": {"oneOf": [branch, record(other={})]}})
    return wrong_values(Planned(call("POST /pets", body, sent=body), spec=spec), "POST /pets")


@pytest.mark.parametrize(
    "tie",
    [
        {"if": {"required": ["name"]}, "then": {"const": {"name": "Tom", "age": 3}}},
        {"not": {"properties": {"age": {"not": {"const": 3}}}}},
        {"dependentSchemas": {"name": {"properties": {"age": {"const": 3}}}}},
        {"patternProperties": {"^age": {"const": 3}}},
        {"allOf": [{"properties": {"name": {}}, "additionalProperties": {"const": 3}}]},
    ],
)
def test_the_other_value_never_takes_an_object_out_of_its_union(tie):
    cat = record(name={"type": "string"}, age={"type": "integer"})
    assert "age" in under_a_union({"name": "Tom", "age": 3}, cat)
    assert "age" not in under_a_union({"name": "Tom", "age": 3}, cat | tie)


def test_a_union_is_not_validated_again_for_each_echoed_field(monkeypatch):
    body, checked, accepts = {f"field{n}": n for n in range(400)}, [], Schema.accepts
    monkeypatch.setattr(Schema, "accepts", lambda own, value: checked.append(value) or accepts(own, value))
    branch = record(**{key: {"type": "integer"} for key in body})
    assert len(under_a_union(body, branch)) == len(body)
    assert sum(isinstance(value, dict) for value in checked) < 20


def test_a_list_must_hold_what_the_test_created():
    def basis(*calls):
        return Planned(*calls).one("empty_list").basis

    assert basis(CREATE, call("GET /pets", {"items": [TOM]})) == "request"
    assert basis(call("POST /pets", {"tags": ["a"]}, sent={"tags": ["a"]})) == "request"
    assert basis(CREATE, call("GET /owners", [TOM])) == "observed"
    assert basis(call("GET /pets", [TOM]), CREATE) == "observed"


def test_a_read_after_an_update_gets_the_body_from_before():
    update = call("PATCH /pets/4", REX, sent={"name": "Rex"})
    for before in (CREATE, call("GET /pets/4", TOM)):
        planned = Planned(before, update, call("GET /pets/4", REX))
        assert planned.value("stale_read") == TOM
        assert [patch.exchange for patch in planned.one("stale_read").patches] == [2]


def test_an_action_on_a_resource_is_an_update():
    before, after = {"id": 1, "cash": "5.00"}, {"id": 1, "cash": "7.00"}
    deposit = call("POST /accounts/1/deposit", after, sent={"amount": 2})
    planned = Planned(call("GET /accounts/1", before), deposit, call("GET /accounts/1", after))
    assert planned.value("stale_read") == before


def test_a_read_is_not_stale_if_the_update_failed_changed_only_a_time_or_was_elsewhere():
    touched = {**TOM, "at": REX["at"]}
    for update, read in [
        (call("PUT /pets/4", {}, 422, sent={"name": "Rex"}), REX),
        (call("PUT /pets/4", touched, sent={"name": "Tom"}), touched),
        (call("PUT /pets/5", {"id": 5, "name": "Rex"}, sent={"name": "Rex"}), REX),
    ]:
        assert not Planned(CREATE, update, call("GET /pets/4", read)).of_type("stale_read")


def test_a_read_after_a_delete_gets_the_old_200():
    created = call("POST /pets", {"name": "Tom"}, 201, headers=[("Location", "/pets/4")])
    gone = call("GET /pets/4", "Not here", 404, content_type="text/plain")
    planned = Planned(created, call("DELETE /pets/4", None, 204), gone)
    (patch,) = planned.one("undeleted").patches
    assert (patch.status, patch.content_type) == (200, "application/json")
    assert planned.value("undeleted") == {"name": "Tom"}
    assert not Planned(created, gone).of_type("undeleted")
