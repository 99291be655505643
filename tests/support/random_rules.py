"""Hypothesis strategies for small bodies, and for rules that often apply to them."""

from hypothesis import strategies as st

from antigen_daemon.invariants.model import Operator
from tests.support.planning import rule

_NUMBERS = st.sampled_from([0, 1, -3, 2.5, 1000000.25, 9007199254740993])
_MONEY = st.sampled_from(["0.00", "19.99", "-1.5", "7"])
_TEXTS = st.sampled_from(["", "A", "B", "it's", "007x"])
_TIMES = st.sampled_from(["2024-01-01T00:00:00Z", "2024-01-01T01:00:00.5+01:00", "2024-02-29T23:59:59Z"])
_VALUES = {"n": _NUMBERS, "m": _MONEY, "s": _TEXTS, "t": _TIMES, "u": _TIMES, "b": st.booleans()}
_LIKE = {"n": "m", "m": "n", "s": "s", "t": "u", "u": "t", "b": "b"}

_rows = st.fixed_dictionaries({key: st.one_of(each, each, st.none()) for key, each in _VALUES.items()})
bodies = st.builds(lambda top, rows: {**top, "rows": rows}, _rows, st.lists(_rows, max_size=3))


@st.composite
def _conditions(draw):
    key, how = draw(st.sampled_from(list(_VALUES))), draw(st.sampled_from(Operator))
    places = st.sampled_from(["", "rows[*]."])
    like = _VALUES[key] | _VALUES[_LIKE[key]]
    operand = None
    if how.endswith("in"):
        operand = draw(st.lists(like, min_size=1, max_size=3))
    elif not how.startswith("is_"):
        operand = draw(like | places.map(lambda place: f"$.{place}{_LIKE[key]}"))
    return draw(places) + key, how, operand, draw(st.sampled_from(["all", "any", "none"]))


rules = st.builds(lambda then, when: rule(*then, when=when), _conditions(), st.none() | _conditions())
