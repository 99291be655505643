import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from antigen_daemon.config.glob import class_matches, glob_matches


def test_brackets_are_literal():
    assert glob_matches("items[*].price", "items[*].price")
    assert glob_matches("items[*].*", "items[*].price")
    assert not glob_matches("item[s]", "items")


@pytest.mark.parametrize(
    ("pattern", "matches"),
    [
        ("com.acme.OrdersTest", True),
        ("com.acme.OrdersTest$Create", True),
        ("com.acme.OrdersTest.Create", True),
        ("OrdersTest", True),
        ("*OrdersTest", True),
        ("com.acme.*", True),
        ("com.acme.Orders", False),
        ("com.other.OrdersTest", False),
        ("OrdersTest$Delete", False),
    ],
)
def test_a_class_is_known_by_any_of_its_names(pattern, matches):
    assert class_matches(pattern, "com.acme.OrdersTest$Create") is matches


texts = st.text("ab*?[]!-^\\.\n", max_size=6)


@given(texts, texts)
def test_only_the_star_and_the_question_mark_are_special(pattern, text):
    regex = "".join({"*": ".*", "?": "."}.get(char, re.escape(char)) for char in pattern)
    assert glob_matches(pattern, text) == bool(re.fullmatch(regex, text, re.DOTALL))
    assert glob_matches(pattern, pattern)
