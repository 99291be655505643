"""When a rule applies and holds, and the change that breaks it."""

import pytest
from hypothesis import given

from tests.support import random_rules
from tests.support.planning import Planned, call, plan_body, record, rule

FAULT = "invariant:rule"


def outcome(body, *then, when=None, **options):
    planned = plan_body(body, rules=[rule(*then, when=when)], **options)
    if planned.of_type(FAULT):
        return planned.value(FAULT)
    return "finding" if any(each.invariant for each in planned.plan.findings) else "not applied"


@pytest.mark.parametrize(
    ("before", "how", "operand", "after"),
    [
        ("7", "greater_than", 0, "0"),
        ('"19.99"', "greater_than", 0, '"0.00"'),
        ('"19.99"', "greater_than_or_equal", 0, '"-0.01"'),
        ("275.0", "less_than", 300, "300.0"),
        ("3", "less_than_or_equal", 4.5, "5"),
        ("9007199254740993", "greater_than", 9007199254740992, "9007199254740992"),
        ('"0.00"', "equals", 0, '"0.01"'),
        ('"007"', "equals", "007", '"008"'),
        ('"ACTIVE"', "equals", "ACTIVE", '"ACTIVF"'),
        ("true", "equals", True, "false"),
        ('"5.00"', "not_equals", 0, '"0.00"'),
        ('"NO"', "in", ["NO", "ON"], '"NP"'),
        ('"A"', "not_in", ["X", "Y"], '"X"'),
        ('"2024-01-01"', "equals", "2024-01-01", '"2024-01-02"'),
        ('"2024-03-01"', "greater_than_or_equal", "2024-03-01", '"2024-02-29"'),
        ('"2024-03-01"', "less_than_or_equal", "2024-03-01T12:00:00Z", '"2024-03-02"'),
        (
            '"2024-01-01 09:00:00.50+02:00"',
            "less_than_or_equal",
            "2024-01-01T08:00:00Z",
            '"2024-01-01 10:00:01.00+02:00"',
        ),
        ('"17:00"', "greater_than", "09:00", '"09:00"'),
        ("1", "not_equals", None, "null"),
        ('"A1"', "not_equals", 0, '"0"'),
        ("1", "is_not_null", None, "null"),
        ("null", "is_null", None, '"text"'),
        ('"x"', "is_not_empty", None, '""'),
        ("[1]", "is_not_empty", None, "[]"),
        ("[]", "is_empty", None, '["text"]'),
    ],
)
def test_a_fault_keeps_the_type_and_spelling_of_its_value(before, how, operand, after):
    around = '{"z":  0.00, "a": %s}'
    assert plan_body(around % before, rules=[rule("a", how, operand)]).text(FAULT) == around % after


@pytest.mark.parametrize(
    ("value", "how", "operand", "expected"),
    [
        (0, "greater_than", 0, "finding"),
        ("abc", "greater_than", 0, "finding"),
        ("7", "equals", "007", "finding"),
        (1, "equals", True, "finding"),
        (None, "equals", "A", "finding"),
        (None, "greater_than", 0, "not applied"),
        (1, "greater_than", "$.misspelt", "not applied"),
    ],
)
def test_a_rule_that_does_not_hold_gives_no_fault(value, how, operand, expected):
    assert outcome({"a": value}, "a", how, operand) == expected


def test_a_rule_applies_only_to_successes_and_when_its_condition_holds():
    assert not Planned(call(body={"a": 1}, status=404), rules=[rule("a", "equals", 1)]).of_type(FAULT)
    assert (
        outcome({"s": "NEW", "at": None}, "at", "is_not_null", when=("s", "equals", "DONE")) == "not applied"
    )
    assert outcome([], "$[*].a", "equals", 1) == "not applied"


def test_an_absent_field_is_null_only_if_it_is_known_to_exist():
    schema = record([], at={"type": "string", "format": "date"})
    assert outcome({"a": 1}, "at", "is_not_null") == outcome({"a": 1}, "at", "is_null") == "not applied"
    assert outcome({"a": 1}, "at", "is_not_null", schema=schema) == "finding"
    assert outcome({"a": 1}, "at", "is_null", schema=schema) == {"a": 1, "at": "2024-01-01"}


def test_a_fault_stays_within_the_schema_if_it_can():
    schema = record(s={"enum": ["A", "B", "C"]}, n={"multipleOf": 5})
    assert outcome({"s": "A", "n": 10}, "s", "in", ["A", "B"], schema=schema)["s"] == "C"
    assert outcome({"s": "A", "n": 10}, "s", "in", ["A", "B", "C"], schema=schema)["s"] == "F"
    assert outcome({"s": "A", "n": 10}, "n", "greater_than", 3, schema=schema)["n"] == 0


@pytest.mark.parametrize(
    ("how", "operand", "quantifier", "after"),
    [
        ("greater_than", 0, "all", [1, 5, 0]),
        ("greater_than", 4, "any", [1, 4, 4]),
        ("less_than", 0, "none", [1, 5, -1]),
    ],
)
def test_a_quantifier_decides_which_elements_change(how, operand, quantifier, after):
    assert outcome([1, 5, 9], "$[*]", how, operand, quantifier) == after


def test_a_default_quantifier_does_not_turn_a_single_field_around():
    assert outcome({"a": 1}, "a", "greater_than", 0, default_quantifier="none") == {"a": 0}


def test_if_and_then_speak_of_the_same_element():
    rows = [{"s": "DONE", "at": 1}, {"s": "DONE", "at": 2}, {"s": "NEW", "at": None}]
    changed = outcome(rows, "$[*].at", "is_not_null", when=("$[*].s", "equals", "DONE"))
    assert [row["at"] for row in changed] == [1, None, None]
    assert outcome([{"a": 1, "b": 2}, {"a": 5, "b": 6}], "$[*].a", "less_than", "$[*].b")[1] == {
        "a": 6,
        "b": 6,
    }


def test_a_change_that_only_turns_the_condition_off_breaks_nothing():
    assert outcome({"a": 5}, "a", "greater_than", 0, when=("a", "greater_than", 1)) == "not applied"
    assert outcome({"a": {"b": 1}}, "a", "is_not_null", when=("a.b", "equals", 1)) == "not applied"


@given(random_rules.bodies, random_rules.rules)
def test_a_fault_makes_its_rule_false_and_no_harmless_change_does(body, any_rule):
    def broken(text):
        return bool(plan_body(text, rules=[any_rule]).plan.findings)

    planned = plan_body(body, rules=[any_rule])
    for fault in planned.of_type(FAULT):
        assert not planned.plan.findings
        assert broken(planned.patched(fault))
        assert not any(broken(planned.patched(change)) for change in planned.plan.harmless)
