"""Whole responses, the names of operations, and what the settings leave out."""

from dataclasses import replace
from operator import attrgetter

import pytest

from antigen_daemon import plan as plan_package
from antigen_daemon.config.simulation import Override
from antigen_daemon.invariants.model import Selector
from antigen_daemon.model.exchange import Recording
from antigen_daemon.model.fault import FaultType
from antigen_daemon.openapi.parse import parse_spec
from antigen_daemon.plan.planner import plan_test
from antigen_daemon.plan.reading.fields import MAX_FIELDS, MAX_SILENT_FIELDS
from tests.support.planning import Planned, call, plan_body, project_of, record, rule, spec_of


def types(planned):
    return {each.fault.type for each in planned.plan.faults}


@pytest.mark.parametrize("body", [b"", b"<html></html>", b"\x89PNG\x00\xff", b"7", b'"ok"', b"null"])
@pytest.mark.parametrize("schema", [None, record(a={"type": "string"})])
def test_a_body_with_no_fields_gets_a_status_fault_and_nothing_else(body, schema):
    planned = plan_body(body, schema=schema, rules=[rule("a", "is_not_null")])
    assert (types(planned), planned.plan.harmless) == ({"wrong_status"}, ())


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: "[" * 500 + "]" * 500, "levels deep"),
        (lambda: {f"f{n}": 1 for n in range(MAX_FIELDS + 1)}, "fields"),
    ],
)
def test_a_body_past_a_limit_is_left_out_with_the_reason(make, reason):
    planned = plan_body(make())
    assert types(planned) == {"wrong_status"}
    assert reason in planned.plan.left_out[0].reason


def test_a_success_becomes_500_and_a_client_error_200():
    planned = Planned(*(call(status=status) for status in (204, 302, 404, 503)))
    assert [(each.before, each.patches[0].status) for each in planned.plan.faults] == [(204, 500), (404, 200)]


def test_a_wrong_label_keeps_the_charset():
    planned = Planned(
        call(body='{"a": "São"}'.encode("latin-1"), content_type="application/json; charset=ISO-8859-1")
    )
    assert planned.one("wrong_content_type").patches[0].content_type == "text/html; charset=ISO-8859-1"
    assert planned.one("null_field").before == "São"


def test_one_fault_hits_every_matching_response():
    planned = Planned(
        call("GET /a/1", {"x": 1}),
        call("GET /b", {"x": 1}),
        call("GET /a/2", {"x": 2}),
        call("GET /a/3", {"x": 1}, 404),
    )
    assert [[patch.exchange for patch in each.patches] for each in planned.of_type("null_field")] == [
        [0, 2],
        [1],
        [3],
    ]


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("/api/v1/orders/17/?full=1", "/api/v1/orders/{id}"),
        ("/users/123e4567-e89b-12d3-a456-426614174000/orders/ord-9", "/users/{id}/orders/{id}"),
        ("/commits/5f2b1c9e8d7a6b5c4d3e2f1a", "/commits/{id}"),
        ("/users/ana%40example.com", "/users/{id}"),
        ("/stocks/AAPL", "/stocks/{id}"),
        ("/rest/api/3/oauth2/v1beta1/s3/me", "/rest/api/3/oauth2/v1beta1/s3/me"),
        ("/", "/"),
    ],
)
def test_with_no_spec_ids_in_a_url_become_a_parameter(path, name):
    assert Planned(call(f"GET {path}", {"symbol": "AAPL"})).plan.seen[0].operation == f"GET {name}"


def test_with_no_spec_the_invariants_name_an_operation():
    planned = Planned(
        call("GET /stocks/x", {"a": 1}), rules=[rule("a", "equals", 1, operation="GET /stocks/{symbol}")]
    )
    assert planned.one("invariant:rule").fault.operation == "GET /stocks/{symbol}"


@pytest.mark.parametrize(
    "pattern", ["demo.ThingsTest", "ThingsTest.reads*", "*Test#readsThings", "readsThings", "demo.*"]
)
def test_a_test_can_be_excluded(pattern):
    assert pattern in plan_body({"a": 1}, exclude={"tests": ["Other", pattern]}).plan.excluded
    assert plan_body({"a": 1}, exclude={"tests": ["Things", "ThingsTest.writes*"]}).plan.excluded is None


@pytest.mark.parametrize(
    "settings",
    [
        {"exclude": {"urls": ["*/things/*"]}},
        {"exclude": {"operations": ["get /things/{thing_id}"]}},
        {"exclude": {"operations": ["/things*"]}},
        {"min_response_fields": 2},
        {"skip_if_contains_fields": ["a"]},
    ],
)
def test_a_response_that_is_left_out_stays_visible(settings):
    plan = Planned(call("GET /things/1?x=1", {"a": 1}), call("GET /other", {"b": 1, "c": 1}), **settings).plan
    assert (
        {each.fault.operation for each in plan.faults}
        == {each.operation for each in plan.harmless}
        == {"GET /other"}
    )
    assert [each.operation for each in plan.left_out] == ["GET /things/{id}"]


def test_errors_and_lists_can_be_left_out():
    calls = [call("GET /a", [1]), call("GET /b", {"a": 1}, 404)]
    assert not Planned(*calls, only_success_responses=True, skip_collections_response=True).plan.faults


def test_ignored_and_switched_off_faults_stay_visible_with_their_reason():
    ignore = [{"operation": "GET /things", "field": "items[*].*", "type": "null_*", "reason": "legacy rows"}]
    planned = plan_body({"items": [{"a": "x"}]}, ignore=ignore, faults={"empty_string": False})
    assert {(each.fault.field, each.fault.type, each.reason) for each in planned.plan.left_out} == {
        ("items[*].a", "null_field", "legacy rows"),
        ("items[*].a", "empty_string", "empty_string is switched off"),
    }
    assert set(planned.bases("items[*].a")) == {"missing_field", "wrong_type"}


def test_per_class_settings_and_include_only_apply_to_their_own_tests():
    rules = [
        replace(rule("a", "equals", 1, name=name), include_only=(Selector(name),))
        for name in ("ThingsTest", "Other")
    ]
    overrides = (
        Override("demo.ThingsTest", "reads*", {FaultType.NULL_FIELD: False}),
        Override("demo.Other", faults={FaultType.WRONG_TYPE: False}),
    )
    planned = plan_body({"a": 1}, project=replace(project_of(rules=rules), overrides=overrides))
    assert set(planned.bases("a")) == {"missing_field", "wrong_type", "invariant:ThingsTest"}


@pytest.mark.parametrize(
    ("exchange", "name"),
    [
        (call("GET /users/7.json"), "GET /users/{id}.json"),
        (call("POST /v1/jobs/12:cancel"), "POST /v1/jobs/{id}:cancel"),
        (call("GET /odata/Products(7)"), "GET /odata/Products({id})"),
        (call("GET /cart;jsessionid=12AB34"), "GET /cart"),
        (call("GET /users/nobody", status=404), "GET /users/{id}"),
        (call("GET /pokemon/ditto", {"name": "ditto"}), "GET /pokemon/{id}"),
        (call("PUT /user/bob", sent={"username": "bob"}), "PUT /user/{id}"),
        (call("PUT /files/notes", status=201, headers=[("Location", "/files/notes")]), "PUT /files/{id}"),
        (call("GET /api/health", {"name": "health"}), "GET /api/health"),
    ],
)
def test_with_no_spec_the_exchange_helps_to_name_its_operation(exchange, name):
    assert Planned(exchange).plan.seen[0].operation == name


def test_an_unknown_charset_is_read_as_utf_8():
    exchange = call(body='{"a": "é"}', content_type="application/json; charset=utf8mb4")
    planned = Planned(exchange, schema=record(a={"type": "string"}))
    assert (planned.one("null_field").before, planned.plan.findings) == ("é", ())


@pytest.mark.parametrize("charset", ["utf-16", "shift_jis"])
def test_a_body_whose_letters_can_look_like_quotes_is_left_out_with_the_reason(charset):
    body = '{"a": "表", "b": 1}'.encode(charset)
    planned = Planned(call(body=body, content_type=f"application/json; charset={charset}"))
    assert types(planned) == {"wrong_status"}
    assert f"encoded as {charset}" in planned.plan.left_out[0].reason


@pytest.mark.parametrize("part", ["reading.calls.Body", "planner.harmless_changes"])
def test_a_bug_in_planning_one_body_costs_only_that_body(monkeypatch, part):
    real = attrgetter(part)(plan_package)

    def fragile(first, *rest):
        node = getattr(first, "json", first)
        if node and "odd" in node.value:
            raise KeyError("a secret")
        return real(first, *rest)

    monkeypatch.setattr(f"antigen_daemon.plan.{part}", fragile)
    calls = (call("GET /a", {"odd": 1}), call("GET /b", {"x": 1}))
    plan = plan_test(Recording("demo.T", "t", calls), project_of())
    assert [each.fault.type for each in plan.faults if each.fault.operation == "GET /a"] == ["wrong_status"]
    assert "x" in {each.fault.field for each in plan.faults}
    assert [each.reason for each in plan.left_out] == [
        "only its status is faulted: a bug in Antigen kept it from being planned (KeyError in fragile)"
    ]


def test_a_large_undescribed_document_is_faulted_only_near_its_top():
    wide = {f"key{n:c}{m:c}": 1 for n in range(97, 123) for m in range(97, 123)}
    assert len(wide) > MAX_SILENT_FIELDS

    deep, shallow = plan_body({"a": {"b": {"c": wide}}}), plan_body({"a": {"b": wide}})

    assert deep.fields("null_field") == {"a", "a.b", "a.b.c"}
    assert [each.reason[:15] for each in deep.plan.left_out] == ["676 deep fields"]
    assert (len(shallow.fields("null_field")), shallow.plan.left_out) == (678, ())


@pytest.mark.parametrize(
    ("path", "left"),
    [
        ("/admin/users", ("/__admin/", "/mockserver/")),
        ("/__admin/mappings", ("/mockserver/",)),
        ("/mockserver", ("/__admin/",)),
    ],
)
def test_a_mock_servers_admin_api_is_under_test_only_if_the_spec_describes_it(path, left):
    assert project_of(spec=spec_of({f"GET {path}": {}})).mock_admin_paths == left


def answering(responses):
    return parse_spec({"openapi": "3.0.3", "paths": {"/things": {"get": {"responses": responses}}}})


def test_default_declares_another_success_but_does_not_describe_it():
    error = {"content": {"application/json": {"schema": record(message={"type": "string"})}}}
    planned = Planned(call(body={"id": 1}, status=201), spec=answering({"200": {}, "default": error}))
    assert (planned.plan.findings, set(planned.bases("id").values())) == ((), {"observed"})


@pytest.mark.parametrize(
    ("declared", "schema", "actual", "findings"),
    [
        ("text/plain", {"type": "string"}, "text/plain", 0),
        ("*/*", {"type": "string"}, "application/json", 0),
        ("application/json", {"type": "string", "format": "binary"}, "application/json", 0),
        ("application/json", {"type": "string"}, "application/json", 1),
    ],
)
def test_text_or_a_file_may_hold_json(declared, schema, actual, findings):
    spec = answering({"200": {"content": {declared: {"schema": schema}}}})
    assert len(Planned(call(body={"id": 1}, content_type=actual), spec=spec).plan.findings) == findings
