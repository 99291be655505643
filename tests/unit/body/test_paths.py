import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from antigen_daemon.body.paths import Wild, appears, format_path, parse_path

EACH = Wild.ELEMENTS
keys = st.text() | st.text(".[]'\"\\$* u0a", max_size=6)
paths = st.lists(keys | st.integers(0, 99) | st.sampled_from(Wild), max_size=5).map(tuple)


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("$", ()),
        ("owner.name", ("owner", "name")),
        ("items[*].price", ("items", EACH, "price")),
        ("$[*].price", (EACH, "price")),
        ("$.*.cash", (Wild.VALUES, "cash")),
        ("items[0]", ("items", 0)),
        ("$['a.b']['it\\'s']['x\\\\y']", ("a.b", "it's", "x\\y")),
        ("$ref.@type.content-type", ("$ref", "@type", "content-type")),
    ],
)
def test_a_path_has_one_spelling(text, path):
    assert (parse_path(text), format_path(path)) == (path, text)


@pytest.mark.parametrize("text", ["$.items[*].a", " items[].a ", '$["items"][ * ].a', "items.[*].'a'"])
def test_other_spellings_are_read(text):
    assert parse_path(text) == ("items", EACH, "a")


@pytest.mark.parametrize(
    "text", ["", "a..b", "a.", "items[", "items[x]", "items[?(@.a)]", "a]", f"[{10**10}]"]
)
def test_what_is_not_a_path_is_refused(text):
    with pytest.raises(ValueError, match="field path"):
        parse_path(text)


@given(paths)
def test_any_path_survives_being_written_on_one_line(path):
    assert format_path(path).isprintable()
    assert parse_path(format_path(path)) == path


def test_a_field_appears_under_a_wildcard():
    seen = ["total", "items[*].id", "by_id.*.cash"]
    assert all(appears(field, seen) for field in ("$.total", "items[0].id", "by_id.17.cash"))
    assert not any(appears(field, seen) for field in ("totl", "items.id", "items[*]", "by_id[*].cash"))


@given(st.lists(st.sampled_from([*".[]'\"\\$* 0a\n", "\\u00e9", "\\U0010ffff", "\\ud800", "9" * 5000])))
@example(["[", "9" * 5000, "]"])
def test_any_text_is_a_path_or_gets_our_message(pieces):
    try:
        path = parse_path("".join(pieces))
        outcome = parse_path(format_path(path)) == path
    except ValueError as error:
        outcome = "field path" in str(error)
    assert outcome
