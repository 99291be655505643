import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from antigen_daemon.errors import AntigenError
from antigen_daemon.invariants.model import Condition, FieldReference, Operator
from antigen_daemon.load.review import review
from tests.support.projects import FOLDER, INVARIANTS, ORDERS_SPEC, RULES, load, rule_file

WITH_SPEC = {"antigen.yml": "spec: api.yaml", "api.yaml": ORDERS_SPEC}
POSITIVE = "{name: positive, field: quantity, greater_than: 0}"


@pytest.mark.parametrize(
    ("written", "operator", "operand"),
    [
        ("in: [NO, ON]", "in", ("NO", "ON")),
        ("equals: 2024-01-01", "equals", "2024-01-01"),
        ('equals: "007"', "equals", "007"),
        ("equals: 007", "equals", "007"),
        ("equals: null", "equals", None),
        ("equals: true", "equals", True),
        ("equals: $5.00", "equals", "$5.00"),
        ("greater_than: 9.50", "greater_than", 9.5),
        ("less_than: 9007199254740993.25", "less_than", "9007199254740993.25"),
        ("less_than: $.updated_at", "less_than", FieldReference("$.updated_at")),
        ("not_in: $.banned", "not_in", FieldReference("$.banned")),
        ("is_null: false", "is_not_null", None),
        ("is_not_empty: yes", "is_not_empty", None),
    ],
)
def test_operands_are_what_the_author_meant(tmp_path, written, operator, operand):
    (rule,) = load(tmp_path, {RULES: rule_file(f"name: r\nfield: a\n{written}")}).rules
    assert repr(rule.then) == repr(Condition("a", Operator(operator), operand))


def test_anchors_share_rules_between_operations(tmp_path):
    text = """
        invariants:
          /a:
            get: &both
              invariants:
                - &positive {name: positive, field: n, greater_than: 0}
                - {<<: *positive, name: other, field: m}
            POST: *both
    """
    rules = load(tmp_path, {RULES: text}).rules
    assert [(rule.operation, rule.name, rule.then.field, rule.source[-2:]) for rule in rules] == [
        ("GET /a", "positive", "n", ":6"),
        ("GET /a", "other", "m", ":7"),
        ("POST /a", "positive", "n", ":6"),
        ("POST /a", "other", "m", ":7"),
    ]


@pytest.mark.parametrize("path", ["/orders/{id}", "/api/v1/orders/{x}", "/orders/:id", "orders/{order_id}/"])
def test_a_rule_takes_the_specs_spelling_of_its_path(tmp_path, path):
    project = load(tmp_path, {**WITH_SPEC, RULES: rule_file(POSITIVE, path=path)})
    assert (project.rules[0].operation, project.notices) == ("GET /orders/{order_id}", ())


@pytest.mark.parametrize(
    ("method", "path", "nearest"),
    [
        ("GET", "/api/v1/ordrs/{id}", "GET /orders/{order_id}"),
        ("GET", "/orders/7", "GET /orders/{order_id}"),
        ("POST", "/orders", "GET /orders"),
    ],
)
def test_a_path_that_matches_no_operation_is_shown_with_the_nearest(tmp_path, method, path, nearest):
    project = load(tmp_path, {**WITH_SPEC, RULES: rule_file(POSITIVE, path=path, method=method)})
    assert project.notices == (f'{RULES}:5: {method} {path} is not in the spec. Did you mean "{nearest}"?',)
    assert project.rules[0].operation == f"{method} {path}"


@pytest.mark.parametrize(
    ("path", "field", "advice"),
    [
        ("/orders/{id}", "quantty", "quantity"),
        ("/orders/{id}", "$[*].status", "status"),
        ("/orders", "status", "$[*].status"),
        ("/orders", "$[*].status", None),
        ("/orders/{id}", "extras.anything", None),
    ],
)
def test_review_finds_fields_that_the_spec_does_not_have(tmp_path, path, field, advice):
    project = load(
        tmp_path, {**WITH_SPEC, RULES: rule_file(f"name: r\nfield: {field}\nequals: 1", path=path)}
    )
    assert [each.partition(" Did you mean ")[2] for each in review(project)] == (
        [f'"{advice}"?'] if advice else []
    )


def test_with_no_spec_the_rules_name_the_operations(tmp_path):
    other = rule_file("{name: other, field: a, equals: 1}", path="/orders/{order_id}")
    project = load(tmp_path, {RULES: rule_file(POSITIVE), f"{INVARIANTS}/sub/more.YAML": other})
    assert [rule.operation for rule in project.rules] == ["GET /orders/{id}"] * 2
    assert project.rule_operation("GET", "http://localhost/api/v1/orders/abc?x=1") == "GET /orders/{id}"
    assert project.rule_operation("GET", "http://localhost/users/1/orders/abc") is None


def test_a_rules_include_only_replaces_its_files(tmp_path):
    text = "include_only: [{class: '*OrdersTest'}]\n" + rule_file(
        POSITIVE,
        "{name: own, field: a, equals: 1, include_only: [{class: demo.AuthTest, methods: ['log*']}]}",
    )
    project = load(tmp_path, {RULES: text})
    tests = [("demo.OrdersTest", "reads"), ("demo.AuthTest", "logsIn"), ("demo.AuthTest", "reads")]
    assert [[rule.name for rule in project.rules_for(*test)] for test in tests] == [["positive"], ["own"], []]


def test_a_class_file_overrides_for_its_class_and_its_methods(tmp_path):
    class_file = """
        settings: {default_quantifier: any}
        contract: {null_field: {enabled: false}}
        endpoints: {"/orders/{x}": {GET: {invariants: [{name: positive, field: quantity, greater_than: 5}]}}}
        tests:
          reads:
            contract: {null_field: {enabled: true}, empty_list: {enabled: true}}
            endpoints: {"/orders/{x}": {GET: {invariants: [{name: local, field: id, is_not_null: true}]}}}
          slow: {exclude: true}
    """
    files = {
        "antigen.yml": "simulation: {faults: {empty_list: false}}",
        RULES: rule_file(POSITIVE),
        f"{FOLDER}/demo.OrdersTest.antigen.yml": class_file,
    }
    project = load(tmp_path, files)

    def seen(*test):
        rules = [(rule.name, rule.then.operand, rule.then.quantifier) for rule in project.rules_for(*test)]
        return rules, project.disabled_faults(*test), project.excluded_by_class_file(*test)

    assert seen("demo.AuthTest", "reads") == ([("positive", 0, "all")], {"empty_list"}, False)
    assert seen("demo.OrdersTest", "slow") == ([("positive", 5, "any")], {"empty_list", "null_field"}, True)
    assert seen("demo.OrdersTest", "reads") == (
        [("positive", 5, "any"), ("local", None, "any")],
        set(),
        False,
    )


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("rules")


texts = st.text(st.characters(codec="ascii"), max_size=8)
scalars = (
    st.none() | st.booleans() | st.integers() | st.floats(-1e6, 1e6) | texts.filter(lambda t: t[:1] != "$")
)


@given(st.sampled_from(["equals", "not_equals", "in", "not_in"]), st.lists(scalars, min_size=1, max_size=3))
def test_any_plain_operand_arrives_as_written(scratch, operator, values):
    operand = tuple(values) if operator.endswith("in") else values[0]
    (rule,) = load(
        scratch, {RULES: rule_file(json.dumps({"name": "r", "field": "a", operator: operand}))}
    ).rules
    assert (rule.then.operator, repr(rule.then.operand)) == (operator, repr(operand))


keys = st.sampled_from([*Operator, "name", "field", "if", "then", "quantifier", "include_only", "class", "x"])
words = st.sampled_from(["a", "$.a", "$[*].a", "a[", "$.", "none", "2024-13-45"])
anything = st.recursive(
    scalars | words, lambda inner: st.lists(inner) | st.dictionaries(keys, inner), max_leaves=5
)


@given(st.dictionaries(keys, anything, max_size=3))
def test_any_rule_loads_or_is_refused_with_its_line(scratch, written):
    try:
        lines = [
            load(scratch, {RULES: rule_file(json.dumps({"name": "r", "field": "a"} | written))})
            .rules[0]
            .source
        ]
    except AntigenError as error:
        lines = str(error).splitlines()[:10]
    assert all(line.startswith(f"{RULES}:5") for line in lines)
