from hypothesis import given
from hypothesis import strategies as st

from antigen_daemon.invariants.compare import Value, compare
from antigen_daemon.invariants.model import Operator
from antigen_daemon.invariants.operands import Operands
from tests.support.planning import plan_body, rule

PLAIN = [
    None,
    True,
    0,
    1,
    1.0,
    2.5,
    "1",
    "01",
    "2.50",
    "a",
    "b",
    "2024-01-01",
    "2024-01-01T00:00:00Z",
    [1],
    {},
]
values = st.sampled_from(PLAIN).map(Value.of)


@given(st.sampled_from(Operator), values, st.lists(values, min_size=1, max_size=4))
def test_a_few_operands_give_the_answer_of_all(how, value, some):
    few = Operands(how, some * 40).deciding(value)
    assert len(few) <= 8
    assert compare(how, value, few) == compare(how, value, some)


def test_rules_between_two_long_lists_are_broken():
    body = {"ids": list(range(100)), "items": [{"id": number} for number in range(100)]}
    rules = [
        rule("items[*].id", "in", "$.ids"),
        rule("items[*].id", "less_than_or_equal", "$.max[*]", name="max"),
    ]
    planned = plan_body(body | {"max": list(range(200, 300))}, rules=rules)
    assert planned.value("invariant:rule")["items"][-1] == {"id": 100}
    assert planned.value("invariant:max")["items"][-1] == {"id": 201}
