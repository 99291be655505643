"""The `request` basis on the ways in which real APIs name, wrap, update and delete things."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.planning import Planned, call, rule

GONE = call("GET /users/5", {"code": 404}, 404)


def echoed(planned, exchange):
    hits = planned.of_type("wrong_value")
    return {each.fault.field for each in hits if any(patch.exchange == exchange for patch in each.patches)}


@pytest.mark.parametrize(
    ("answer", "sent"),
    [
        ({"code": 0, "msg": "ok", "data": {"id": 5, "age": 30}}, {}),
        ({"request_id": "r1", "data": {"id": 5}}, {}),
        ({"data": {"user": {"id": 5}}}, {}),
        ({"userid": 5, "user": {"age": 30}}, {}),
        ({"userId": 5, "teamId": 8}, {}),
        (5, {}),
        ({"code": 200, "message": "done"}, {"id": 5}),
    ],
)
def test_a_created_resource_is_known_again(answer, sent):
    created = call("POST /users", answer, sent={"age": 30, **sent})
    assert echoed(Planned(created, call("GET /users/5", {"age": 30})), 1) == {"age"}


def test_two_envelopes_are_seen_through():
    body = {"data": {"user": {"id": 5, "age": 30}}}
    planned = Planned(call("POST /users", body, sent={"age": 30}), call("GET /users/5", body))
    assert echoed(planned, 1) == {"data.user.id", "data.user.age"}


@pytest.mark.parametrize(
    ("write", "read"),
    [
        (
            call("POST /orders", {"id": 9, "user_id": 1, "qty": 2}, 201, sent={"user_id": 1, "qty": 2}),
            call("GET /orders/1", {"user_id": 1, "qty": 2}),
        ),
        (
            call("POST /orders", {"id": 9, "user_id": 1}, 201, sent={"user_id": 1}),
            call("GET /orders", [{"id": 3, "user_id": 1}]),
        ),
        (
            call("POST /pets", {"id": 9, "name": "Tom"}, 201, sent={"name": "Tom"}),
            call("GET /pets", [{"id": 3, "name": "Tom"}]),
        ),
        (call("POST /pets", {"id": 9}, 201, sent={"id": 1, "age": 2}), call("GET /pets/1", {"age": 2})),
        (call("PUT /users?n=2", None, 204, sent={"role": "x"}), call("GET /users?n=3", {"role": "x"})),
    ],
)
def test_what_was_sent_for_one_resource_says_nothing_of_another(write, read):
    faults = Planned(write, read).plan.faults
    assert not [each.fault for each in faults if each.basis == "request" and "GET" in each.fault.operation]


def test_a_parameter_speaks_of_the_outermost_field_of_its_name():
    assert echoed(Planned(call("GET /posts?id=3", [{"id": 3, "user": {"id": 3}}])), 0) == {"$[*].id"}


@pytest.mark.parametrize(
    ("before", "writes", "after", "assertion"),
    [
        (
            {"n": "a"},
            [call("PUT /p/1", {"id": 1, "n": "b"}, sent={"n": "b"})] * 2,
            {"n": "b"},
            'equalTo("b")',
        ),
        ({"n": "a"}, [call("PATCH /p/1", None, 204, sent={"n": " B"})], {"n": "b"}, 'equalTo("b")'),
        ({"n": "a"}, [call("PATCH /p/1", None, 204, sent={"n": None})], {"n": None}, '"n", nullValue()'),
        ({"status": "NEW"}, [call("POST /p/1/cancel", None, 204)], {"status": "OFF"}, 'equalTo("OFF")'),
        ({"liked": True}, [call("DELETE /p/1/like", None, 204)], {"liked": False}, "equalTo(false)"),
    ],
)
def test_a_read_is_stale_after(before, writes, after, assertion):
    planned = Planned(call("GET /p/1", {"id": 1, **before}), *writes, call("GET /p/1", {"id": 1, **after}))
    assert planned.value("stale_read") == {"id": 1, **before}
    assert assertion in planned.one("stale_read").suggestion


@pytest.mark.parametrize(
    "calls",
    [
        [
            call("GET /p/1", {"n": "a", "version": 1, "hits": 1}),
            call("PUT /p/1", {"n": "a", "version": 2, "hits": 2}, sent={"n": "a", "version": 1}),
            call("GET /p/1", {"n": "a", "version": 2, "hits": 2}),
        ],
        [
            call("POST /p", {"id": 1, "n": "a"}, 201, sent={"n": "a", "m": 2}),
            call("PUT /p/1", None, 204, sent={"n": "a", "m": 2}),
            call("GET /p/1", {"id": 1, "n": "a", "m": 2}),
        ],
        [
            call("GET /p", [{"n": "x"}]),
            call("POST /p/search", [{"n": "a"}], sent={"n": "a"}),
            call("GET /p", [{"n": "a"}, {"n": "x"}]),
        ],
        [call("GET /p/1", {"hits": 1}), call("POST /p/1/ping", None, 204), call("GET /p/1", {"hits": 2})],
    ],
    ids=["same values again", "a short answer", "a search", "a counter"],
)
def test_a_read_is_not_stale_when_the_test_changed_nothing(calls):
    assert not Planned(*calls).of_type("stale_read")


def test_a_search_puts_nothing_into_its_list():
    assert (
        Planned(call("POST /p/search", [{"n": "a"}], sent={"n": "a"})).one("empty_list").basis == "observed"
    )


def test_a_receipt_is_not_the_old_body():
    user, receipt = {"code": 0, "data": {"id": 5, "n": "a"}}, {"code": 0, "data": None}
    update = call("PUT /users/5", receipt, sent={"n": "b"})
    planned = Planned(call("POST /users", user), update, call("DELETE /users/5", receipt), GONE)
    assert planned.value("undeleted") == user


@pytest.mark.parametrize(
    ("before", "after", "assertion"),
    [
        ({"active": True}, {"active": False}, '.body("active", equalTo(false))'),
        ({"status": "OPEN"}, {"status": "CLOSED"}, '.body("status", equalTo("CLOSED"))'),
        ({"deleted_at": None}, {"deleted_at": "2024-01-01T00:00:00Z"}, '.body("deleted_at", notNullValue())'),
    ],
)
def test_a_soft_delete_is_undone(before, after, assertion):
    planned = Planned(call("GET /users/5", before), call("DELETE /users/5"), call("GET /users/5", after))
    assert planned.value("undeleted") == before
    assert planned.one("undeleted").suggestion.startswith(assertion)
    assert not planned.of_type("stale_read")


def test_a_list_gets_its_deleted_item_back():
    both, delete = {"items": [{"id": 4}, {"id": 5}]}, call("DELETE /users/5", None, 204)
    planned = Planned(call("GET /users", both), delete, call("GET /users", {"items": []}))
    assert planned.value("undeleted") == both
    assert planned.one("undeleted").suggestion.startswith('.body("items.id", not(hasItem(equalTo(5))))')
    assert not Planned(call("GET /users", both), delete, call("GET /users", both)).of_type("undeleted")


KEYS = st.sampled_from(["id", "data", "name", "status", "user_id", "deleted_at", "items", "", "1"])
SCALARS = st.sampled_from([None, True, False, 1, 2, 1.5, "", "1", "a", "2024-01-01", "é"])
BODIES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
).map(json.dumps)
CALLS = st.builds(
    lambda method, path, body, status, sent: call(f"{method} {path}", body, status, sent=sent),
    st.sampled_from(["GET", "GET", "POST", "PUT", "DELETE"]),
    st.sampled_from(["/", "/users", "/users/1", "/users/1", "/users/1/items", "/users?id=1"]),
    BODIES,
    st.sampled_from([200, 200, 201, 404]),
    BODIES,
)


@given(st.lists(CALLS, min_size=3, max_size=6))
def test_any_history_gives_faults_that_change_something_and_leave_json(calls):
    planned = Planned(*calls, rules=[rule("data.id", "not_equals", "$.id", operation="GET /users")])
    for each in planned.plan.faults:
        for patch in each.patches:
            body = calls[patch.exchange].response.body
            json.loads(patch.apply(body))
            assert patch.status or patch.content_type or patch.apply(body) != body
