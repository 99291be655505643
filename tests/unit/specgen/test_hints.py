import json

import pytest

from antigen_daemon.model.exchange import Exchange, Request, Response
from antigen_daemon.openapi.operation import Operation
from antigen_daemon.specgen.learning.hints import amended
from antigen_daemon.specgen.learning.journal import Answer
from antigen_daemon.specgen.requests.bodies import Recipe
from antigen_daemon.specgen.requests.calls import Call

CALL = Call(Operation("POST", "/things"), body={"data": {"email": "a@b.c"}, "size": 1})
LEFT_OUT = [("dueDate",), ("colour",)]


def after(complaint):
    body = complaint.encode() if isinstance(complaint, str) else json.dumps(complaint).encode()
    response = Response(400, (), body)
    return amended(Recipe(), CALL, LEFT_OUT, Answer(Exchange(Request("POST", "/things"), response), response))


@pytest.mark.parametrize(
    ("complaint", "field"),
    [
        ({"message": "[DueDate]: Required"}, ("dueDate",)),
        ({"detail": [{"loc": ["body", "due_date"], "input": {"size": 1}}]}, ("dueDate",)),
        ({"errors": {"colour": ["can't be blank"]}}, ("colour",)),
        ({"message": "data.id in body: must have an ID."}, ("data", "id")),
        ("Missing required field: 'room'", ("room",)),
        ({"error": "room is required"}, ("room",)),
    ],
)
def test_a_field_that_is_asked_for_is_added(complaint, field):
    assert after(complaint) == Recipe(added=frozenset([field]))


def test_a_field_that_is_refused_takes_another_value():
    assert after({"email": "is not allowed"}) == Recipe(refused=(("data", "email"),))


def test_a_complaint_about_nothing_teaches_nothing():
    assert after({"message": "Try later"}) is None
