import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from antigen_daemon.load.yaml import Marks, YamlError, parse_yaml

ODD = ["\u2028", "\x85", r'"\ud83d"', r'"\UFFFFFFFF"', "|\n  \t", "&x.y ", "*x.y"]

values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text().filter(lambda key: key != "<<"), inner),
    max_leaves=10,
)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("[NO, ON, yes, Off, y]", ["NO", "ON", "yes", "Off", "y"]),
        (
            "[2024-01-01, 2024-01-01T10:00:00Z, 12:30, 1_000]",
            ["2024-01-01", "2024-01-01T10:00:00Z", "12:30", "1_000"],
        ),
        (
            '[007, "007", 0x1F, 0.5, -3, 1e3, 12e456, "7"]',
            ["007", "007", "0x1F", 0.5, -3, 1000.0, "12e456", "7"],
        ),
        ("[true, False, null, ~, 'true', !!str 1, !!int '1']", [True, False, None, None, "true", "1", 1]),
        ("{200: a, true: b, null: c}", {"200": "a", "true": "b", "null": "c"}),
        ("a: &x {k: 1, j: 2}\nb: {j: 3, <<: *x}", {"a": {"k": 1, "j": 2}, "b": {"k": 1, "j": 3}}),
        ("a: &v1.ü/x:y [1]\nb: [*v1.ü/x:y, *v1.ü/x:y]", {"a": [1], "b": [[1], [1]]}),
        ("a: &k.1 x\nb: {*k.1: R&D.1}", {"a": "x", "b": {"x": "R&D.1"}}),
        ("---\na: 1\n---\n", {"a": 1}),
        ("# nothing", None),
        ('a: "\\ud83d\\ude00"', {"a": "😀"}),
        ("a: |\n  \tx\n", {"a": "\tx\n"}),
        ("a: |\n  x\u2028y\x85z\n\x92: 'it\x92s'", {"a": "x\u2028y\x85z\n", "\x92": "it\x92s"}),
    ],
)
def test_values_are_what_the_author_meant(text, value):
    assert json.dumps(parse_yaml(text.encode(), Marks()), sort_keys=True) == json.dumps(value, sort_keys=True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(encoding):
    assert parse_yaml("a: São\r\nb: |\r\n  x\r\n".encode(encoding)) == {"a": "São", "b": "x\n"}


def test_an_error_after_an_unusual_anchor_is_not_blamed_on_the_anchor():
    with pytest.raises(YamlError, match="Indent with spaces") as raised:
        parse_yaml(b"a: &v1.order 1\nb:\n\tc: 2")
    assert raised.value.line == 3


def test_a_spec_may_repeat_a_key_where_the_meaning_is_clear():
    text = b"/a: {get: 1}\n/a: {post: 2}\ntype: x\ntype: x\ndescription: old\ndescription: new"
    text += b"\nexample: {k: 1, k: 2}"
    assert parse_yaml(text) == {
        "/a": {"get": 1, "post": 2},
        "type": "x",
        "description": "new",
        "example": {"k": 2},
    }


@given(values, st.booleans())
def test_reads_what_another_library_wrote(value, flow):
    assert (
        parse_yaml(yaml.safe_dump(value, default_flow_style=flow, default_style='"').encode(), Marks())
        == value
    )


@given(
    st.lists(
        st.sampled_from([*"a1 \n\t:-[]{},?#|\"'", ": ", "&x ", "*x", "<<: ", "!!int ", "---\n", "é", *ODD])
    )
)
def test_any_text_gives_a_value_or_an_error_on_one_of_its_lines(pieces):
    text = "".join(pieces)
    try:
        line = 1 if json.dumps(parse_yaml(text.encode(), Marks())) else 0
    except YamlError as error:
        line = error.line
    assert 1 <= line <= text.count("\n") + 1
