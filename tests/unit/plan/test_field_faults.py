"""Which faults a field gets, on which basis, and what each changes."""

import pytest

from antigen_daemon.model.plan import Finding
from antigen_daemon.openapi.parse import parse_spec
from antigen_daemon.plan.changes import conformance
from tests.support.planning import Planned, call, plan_body, record

STRING, INTEGER = {"type": "string"}, {"type": "integer"}
S, O = "spec", "observed"  # noqa: E741
CAT = record(kind={"const": "cat"}, lives=INTEGER)
DOG = record(kind={"const": "dog"}, bark=STRING)


def shape(null=None, missing=None, wrong=None, **others):
    bases = {"null_field": null, "missing_field": missing, "wrong_type": wrong, **others}
    return {name: basis for name, basis in bases.items() if basis}


@pytest.mark.parametrize(
    ("value", "schema", "expected"),
    [
        ("x", record(a=STRING), shape(S, S, S)),
        ("x", record([], a=STRING), shape(S, None, S)),
        ("x", {"properties": {"a": STRING}}, shape(S, O, S)),
        ("x", record(a={"type": ["string", "null"]}), shape(None, S, S)),
        ("x", record(a={"type": "string", "nullable": True}), shape(None, S, S)),
        ("x", record(a={"nullable": True}), shape(None, S, O)),
        (None, record(a={"type": ["string", "null"]}), shape(None, S)),
        ("x", record(a={"description": "anything"}), shape(O, S, O, empty_string=O)),
        ("x", record([], a={}), shape(O, None, O, empty_string=O)),
        ("x", record([], b=STRING), shape(O, O, O, empty_string=O)),
        ("x", None, shape(O, O, O, empty_string=O)),
        ("", None, shape(O, O, O)),
        (None, None, shape()),
        ("x", record(a={**STRING, "format": "password"}), shape(S, S, S)),
        ("x", record(a={**STRING, "pattern": "(unclosed"}), shape(S, S, S)),
        ("x", record(a={**STRING, "pattern": "^x*$"}), shape(S, S, S, invalid_format=S)),
        ("x", record(a={"enum": ["x"]}), shape(S, S, S, empty_string=S, invalid_enum=S)),
        ("x", record(a={"anyOf": [{"enum": ["x"]}, STRING]}), shape(S, S, S)),
        ([1], record(a={"type": "array"}), shape(S, S, S, empty_list=O)),
        ([1], record(a={"type": "array", "minItems": 0}), shape(S, S, S)),
        ([1], record(a={"type": "array", "minItems": 1}), shape(S, S, S, empty_list=S, boundary_value=S)),
        ([], record(a={"type": "array"}), shape(S, S, S)),
        ("x", record(a={**STRING, "maxLength": 10_001}), shape(S, S, S)),
    ],
)
def test_the_spec_decides_what_is_a_fault(value, schema, expected):
    assert plan_body({"a": value}, schema=schema).bases("a") == expected


@pytest.mark.parametrize(
    ("before", "schema", "fault_type", "after"),
    [
        ("7", {}, "wrong_type", ['"7"']),
        ('"19.90"', {}, "wrong_type", ["19.90"]),
        ('"a"', {}, "wrong_type", ["1"]),
        ("true", {}, "wrong_type", ['"true"']),
        ("7", {"type": ["integer", "string"]}, "wrong_type", ["true"]),
        ("5", {"minimum": 1, "maximum": 9}, "boundary_value", ["0", "10"]),
        ("5.25", {"minimum": 0, "exclusiveMaximum": 9}, "boundary_value", ["-0.01", "9.00"]),
        ("275.0", {"type": "integer", "maximum": 300}, "boundary_value", ["301.0"]),
        ("1e3", {"maximum": 2000}, "boundary_value", ["2001e0"]),
        ("10", {"minimum": 10, "multipleOf": 5}, "boundary_value", ["5"]),
        ("1", {"maximum": 1, "multipleOf": 0.25}, "boundary_value", ["1.25"]),
        ("1", {"maximum": 2**63 - 1}, "boundary_value", [str(2**63)]),
        ("0.30000000000000004", {"maximum": 1}, "boundary_value", ["1.00000000000000100"]),
        ("0.5", {"maximum": 1.7976931348623157e308}, "boundary_value", []),
        ('"\\u00e9ab"', {"minLength": 2, "maxLength": 4}, "boundary_value", ['"\\u00e9"', '"\\u00e9abbb"']),
        ("[1,  2]", {"minItems": 2, "maxItems": 2}, "boundary_value", ["[1]", "[1,  2,2]"]),
        ('"A"', {"enum": ["A", "B"]}, "invalid_enum", ['"F"']),
        ("2", {"enum": [1, 2, 3]}, "invalid_enum", ["4"]),
        ("true", {"const": True}, "invalid_enum", ["false"]),
        ('"2024-01-31"', {"format": "date"}, "invalid_format", ['"2024/01/31"']),
        ('"a@b.co"', {"format": "email", "pattern": "co$"}, "invalid_format", ['"a.b.co"', '"a@b.cx"']),
        ('"https://a.example/"', {"format": "uri"}, "invalid_format", ['"https//a.example/"']),
    ],
)
def test_a_fault_changes_as_little_as_it_can(before, schema, fault_type, after):
    around = '{"z":  0.00, "a" : %s ,"y": [9007199254740993, 1e3, "\\u00e9"]}'
    planned = plan_body(around % before, schema=record(a=schema))
    changed = [
        planned.patched(each).decode() for each in planned.of_type(fault_type) if each.fault.field == "a"
    ]
    assert changed == [around % text for text in after]


def test_a_fault_hits_every_element_and_counts_once():
    short, long = (
        plan_body(
            [{"id": n, "tags": ["a"] * (n + 1)} if n < 3 else {"id": n, "tags": ["b"]} for n in range(count)]
        )
        for count in (2, 1000)
    )
    assert [each.fault for each in short.plan.faults] == [each.fault for each in long.plan.faults]
    assert {each["id"] for each in long.value("null_field", "$[*].id")} == {None}


@pytest.mark.parametrize(
    "key", ["{}", "order-{}", "123e4567-e89b-12d3-a456-42661417400{}", "2024-01-0{}", "user{}@example.com"]
)
@pytest.mark.parametrize("entry", [{"cash": 1}, 5])
def test_a_map_keyed_by_ids_gives_no_fault_per_key(key, entry):
    planned = plan_body({"by_id": {key.format(n): entry for n in range(1, 9)}})
    assert planned.fields("null_field") - {"by_id.*.cash"} == {"by_id", "by_id.*"}
    assert "by_id.*" not in planned.fields("missing_field")


def test_a_map_is_known_by_its_schema_or_by_entries_that_hold_their_key():
    counts = plan_body({"sold": 1, "open": 2}, schema={"additionalProperties": INTEGER})
    assert counts.bases("$.*") == shape(S, None, S)
    users = plan_body({"ana": {"username": "ana"}, "bo": {"username": "bo"}})
    assert users.fields("missing_field") == {"$.*.username"}


def test_like_objects_and_numbered_names_are_fields():
    body = {"billing": {"line_1": "a", "line_2": "b"}, "shipping": {"line_1": "a", "line_2": "b"}}
    assert {"billing.line_2", "shipping.line_1"} < plan_body(body).fields("missing_field")


def test_what_was_seen_stands_in_for_a_silent_spec():
    planned = plan_body([{"a": 1, "b": 1, "c": 1, "d": []}, {"a": None, "c": "x", "d": [1]}])
    assert planned.bases("$[*].a") == {}
    assert planned.bases("$[*].b") == shape(O, None, O)
    assert [each["c"] for each in planned.value("wrong_type", "$[*].c")] == [True, True]
    assert "empty_list" not in planned.bases("$[*].d")
    assert Planned(call(body={"a": 1}), call(body={"a": None})).bases("a") == {}


@pytest.mark.parametrize("padding", ["", "x" * 5000])
def test_a_change_that_fits_another_branch_is_no_fault(padding):
    either = {"anyOf": [record(a=INTEGER, b=INTEGER), record(a=STRING, b=INTEGER)]}
    planned = plan_body({"a": 1, "b": 2, "padding": padding}, schema=either)
    assert (planned.bases("a"), planned.bases("b")) == (shape(S, S), shape(S, S, S))
    one_of_two = {**record([], a=INTEGER, b=INTEGER), "anyOf": [{"required": ["a"]}, {"required": ["b"]}]}
    assert "missing_field" not in plan_body({"a": 1, "b": 2, "padding": padding}, schema=one_of_two).bases(
        "a"
    )


def test_each_element_is_faulted_by_its_own_branch():
    body = [{"kind": "cat", "lives": 9}, {"kind": "dog", "bark": "woof"}]
    planned = plan_body(body, schema={"type": "array", "items": {"oneOf": [CAT, DOG]}})
    assert planned.value("missing_field", "$[*].bark") == [body[0], {"kind": "dog"}]
    assert "it.kind == 'dog'" in planned.one("missing_field", "$[*].bark").suggestion


def test_a_broken_rule_is_a_finding_and_is_not_faulted():
    schema = record(n={**INTEGER, "minimum": 1, "maximum": 9}, total=INTEGER, name=STRING, gone=STRING)
    body = [{"n": 0, "total": "5", "name": None}, {"n": 2, "total": 5, "name": "x", "gone": "x"}]
    planned = plan_body(body, schema={"type": "array", "items": schema})
    assert {each.field for each in planned.plan.findings} == {
        "$[*].n",
        "$[*].total",
        "$[*].name",
        "$[*].gone",
    }
    assert [each.fault.variant for each in planned.of_type("boundary_value")] == ["maximum"]
    assert planned.bases("$[*].total") == shape(S, S)
    assert planned.bases("$[*].name") == shape(None, S, S)
    assert planned.bases("$[*].gone") == shape(S, None, S)


def test_a_key_that_should_not_be_there_is_a_finding_with_no_faults():
    schema = {
        **record(["id"], id=INTEGER, password={**STRING, "writeOnly": True}),
        "additionalProperties": False,
    }
    planned = plan_body({"id": 1, "password": "hunter2", "debug": {"a": 1}}, schema=schema)
    assert {each.field for each in planned.plan.findings} == {"password", "debug"}
    assert {each.fault.field for each in planned.plan.faults} == {"id", "$"}


def test_an_undeclared_success_is_a_finding_but_an_undeclared_error_is_not():
    planned = Planned(call(status=201), call(status=404), schema=record())
    assert planned.plan.findings == (Finding("GET /things", 201, "$", "the status 201 is not declared"),)


@pytest.mark.parametrize(
    ("status", "content_type", "body", "is_finding"),
    [
        (200, "application/json", '[{"id"', True),
        (206, "application/json", '[{"id"', False),
        (200, "application/json", "", False),
        (200, "application/json", '{"id": 1}', True),
        (200, "application/x-ndjson", '{"id": 1}\n', False),
        (200, "application/stream+json", '{"id": 1}\n{"id": 2}\n', False),
    ],
)
def test_a_part_or_a_stream_of_a_list_is_not_held_to_its_schema(status, content_type, body, is_finding):
    answers = {"2XX": {"content": {"*/*": {"schema": {"type": "array"}}}}}
    spec = parse_spec({"openapi": "3.0.3", "paths": {"/things": {"get": {"responses": answers}}}})
    planned = Planned(call(body=body, status=status, content_type=content_type), spec=spec)
    assert bool(planned.plan.findings) is is_finding


def test_a_repeated_key_is_faulted_where_it_counts():
    planned = plan_body('{"a": 1, "a": 2}')
    assert planned.text("null_field") == '{"a": 1, "a": null}'
    assert not planned.of_type("missing_field")


def test_harmless_changes_respect_the_schema():
    inner = {**record(x=INTEGER, y=INTEGER), "additionalProperties": False}
    planned = plan_body(
        '{"a": {"x": 1,  "y": 0.00}, "free": {"k": 1}}', schema=record(a=inner, free={"type": "object"})
    )
    assert [planned.patched(each).decode() for each in planned.plan.harmless] == [
        '{"a": {"x": 1,  "y": 0.00}, "free": {"k": 1},"added_in_a_later_version":"text"}',
        '{"free": {"k": 1}, "a": {"y": 0.00,  "x": 1}}',
    ]
    assert not plan_body({"7": 1, "8": 2}).plan.harmless


def test_an_empty_list_is_overfilled_with_valid_items():
    item = record(id={"type": "integer", "minimum": 5}, state={"enum": ["NEW"]})
    planned = plan_body({"a": []}, schema=record(a={"type": "array", "maxItems": 2, "items": item}))
    assert planned.value("boundary_value", "a", "maxItems") == {"a": [{"id": 5, "state": "NEW"}] * 3}


def test_a_long_list_under_a_union_is_validated_only_for_keys_that_tell_its_branches_apart(monkeypatch):
    wide = {f"f{n}": {"type": "integer"} for n in range(300)}
    shapes = [record(tag={"type": kind}, **wide) for kind in ("integer", "string")]
    schema = {"oneOf": [{"type": "array", "items": shape} for shape in shapes]}
    validated, fits = [], conformance._fits
    monkeypatch.setattr(conformance, "_fits", lambda union: validated.append(union) or fits(union))
    planned = plan_body([dict.fromkeys(["tag", *wide], 1)] * 3, schema=schema)
    assert set(planned.bases("$[*].tag")) == {"null_field", "missing_field"}
    assert "wrong_type" in planned.bases("$[*].f7")
    assert len(planned.fields("null_field")) == 302
    assert len(validated) < 10


def test_a_fault_stops_lengthening_a_long_list_at_the_limit():
    planned = plan_body(["a"] * 1000, schema={"type": "array", "items": {"maxLength": 9999}})
    lengths = [len(each) for each in planned.value("boundary_value", "$[*]", "maxLength")]
    assert lengths == [10_000] * 420 + [1] * 580
