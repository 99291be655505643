import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from antigen_daemon.body import edits
from antigen_daemon.body.document import MAX_BYTES, MAX_DEPTH, Kind, LimitError, NotJsonError, parse
from antigen_daemon.model.fault import Patch

text = st.text(st.characters(codec="utf-8"), max_size=5) | st.text('"\\,:]} ', max_size=4)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | text,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(text, inner, max_size=4),
    max_leaves=12,
)
bodies = st.builds(
    lambda value, indent, escape: json.dumps(value, indent=indent, ensure_ascii=escape).encode(),
    values,
    st.sampled_from([None, 2, "\t\r"]),
    st.booleans(),
)


def nodes(node):
    return [node, *(each for child in node.children for each in nodes(child))]


def patched(body, edit):
    return json.loads(Patch(0, (edit,)).apply(body))


def holder_in(value, node):
    for step in node.path[:-1]:
        value = value[step]
    return value


@given(bodies)
def test_each_span_holds_exactly_its_value(body):
    for node in nodes(parse(body)):
        assert json.loads(node.text) == node.value
        assert node.text == node.text.strip()


@given(bodies)
def test_an_edit_changes_one_value_and_nothing_else(body):
    for node in nodes(parse(body))[1:]:
        expected = json.loads(body)
        holder_in(expected, node)[node.key] = "new"
        assert patched(body, edits.replace(node, b'"new"')) == expected
        del holder_in(expected, node)[node.key]
        assert patched(body, *edits.removal([node])) == expected


@given(bodies, st.integers(0, 6))
def test_growing_and_reordering_keep_the_body_json(body, count):
    root = parse(body)
    reordered = edits.reverse_keys(root, set(nodes(root)))
    assert (json.loads(reordered), sorted(reordered)) == (root.value, sorted(body))
    if root.kind is Kind.OBJECT:
        assert list(json.loads(reordered)) == list(root.value)[::-1]
        assert patched(body, edits.add_member(root, "a new key", b"1")) == {**root.value, "a new key": 1}
    if root.kind is Kind.ARRAY and root.value:
        assert json.loads(edits.resized(root, count)) == (root.value + root.value[-1:] * count)[:count]


def test_a_mark_another_encoding_and_half_a_surrogate_pair_are_read():
    assert parse(b'\xef\xbb\xbf {"a": 1}').children[0].text == b"1"
    assert parse('["São", 2]'.encode("latin-1"), "iso-8859-1").value == ["São", 2]
    assert parse(b'{"\\ud83d": "a\\ud83d"}').value == {"\ufffd": "a\ufffd"}


@pytest.mark.parametrize("body", [b"", b"<html>", b"\x89PNG\xff", b'{"a": NaN}', b"[1,]", b"{} {}"])
def test_what_is_not_json_is_refused(body):
    with pytest.raises(NotJsonError):
        parse(body)


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: b" " * MAX_BYTES + b"[]", "larger than 16 MB"),
        (lambda: b"[" * (MAX_DEPTH + 1) + b"]" * (MAX_DEPTH + 1), "more than 64 levels"),
        (lambda: b"[" * 1_000_000, "more than 64 levels"),
        (lambda: b"[" + b"9" * 100_000 + b"]", "1000 digits"),
        (lambda: b"[1e999]", "range"),
    ],
)
def test_a_body_past_a_limit_is_refused_with_the_reason(make, reason):
    with pytest.raises(LimitError, match=reason):
        parse(make())


pieces = st.sampled_from(
    [bytes([each]) for each in b'[]{}:,"\\ 1e-.u\xe9\x00'] + [b'"a"', b"null", b"\xef\xbb\xbf"]
)
charsets = st.sampled_from(
    ["utf-8", "utf-8-sig", "latin-1", "utf-16", "sjis", "euc-jp", "idna", "hex", "\0", ""]
)


@given(bodies, st.integers(0, 40), st.lists(pieces, max_size=3), charsets)
def test_a_damaged_body_is_refused_or_read_whole(body, at, damage, charset):
    with suppress(NotJsonError, LimitError):
        root = parse(body[:at] + b"".join(damage) + body[at + 1 :], charset)
        for node in nodes(root):
            assert parse(node.text, charset).value == node.value
