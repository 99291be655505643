import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from antigen_daemon.openapi.parse import parse_spec
from antigen_daemon.specgen.requests.calls import Unique
from antigen_daemon.specgen.requests.samples import scalars, specimen


def view_of(schema):
    body = {"content": {"application/json": {"schema": schema}}}
    spec = parse_spec({"openapi": "3.1.0", "paths": {"/a": {"post": {"requestBody": body}}}})
    return spec.operations[0].request_body.json.schema.view()


@pytest.mark.parametrize(
    "schema",
    [
        {"pattern": "^[0-9]{10}$"},
        {"pattern": r"^[\p{L}]+([ '-][\p{L}]+){0,2}$", "maxLength": 30},
        {"pattern": r"^ORD-\d{4}/[A-F]$"},
        {"pattern": "^/"},
        {"format": "date-time"},
        {"format": "email"},
        {"minLength": 40},
        {"maxLength": 2},
    ],
)
def test_a_string_fits_its_schema(schema):
    view = view_of({"type": "string", **schema})

    assert view.schema.accepts(specimen(scalars(view, "value")[0]))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.integers(-(10**6), 10**6), st.integers(2, 1000), st.sampled_from([1, 5, 100]), st.booleans())
def test_a_number_fits_its_bounds(least, steps, step, exclusive):
    bound = "exclusiveMinimum" if exclusive else "minimum"
    view = view_of({"type": "integer", bound: least, "maximum": least + steps * step, "multipleOf": step})

    assert view.schema.accepts(scalars(view, "amount")[0])


@pytest.mark.parametrize(("name", "kind", "example"), [("id", "integer", 10), ("username", "string", "ana")])
def test_an_example_that_may_name_a_real_record_is_not_the_first_choice(name, kind, example):
    assert isinstance(scalars(view_of({"type": kind, "examples": [example]}), name)[0], Unique)


def test_no_address_from_the_spec_is_sent():
    view = view_of({"type": "string", "examples": ["https://hooks.example.org/a"]})

    assert "example.org" not in repr(scalars(view, "target"))


def test_a_destructive_choice_comes_last():
    assert scalars(view_of({"enum": ["DELETE", "GET"]}), "method") == ["GET", "DELETE"]
