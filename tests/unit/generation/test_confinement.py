from dataclasses import replace

import pytest

from antigen_daemon.generation.core.guard.address import base_url_of, may_reach
from antigen_daemon.generation.core.guard.confinement import Confinement
from tests.support.orders import SHOP, order_for
from tests.support.planning import call


def allowed(line, *answered, probed=200, **settings):
    """`probed` is the status of the GET with which the daemon looks at the target."""
    order = order_for(**settings)
    confinement = Confinement(order.project, order.resources, order.scope.named, lambda request: probed)
    return confinement.authorize(call(line).request, answered) is None


ACCOUNT = call("POST /accounts", {"id": 7, "user_id": 1, "owner": {"id": 2}}, 201)


@pytest.mark.parametrize(
    ("line", "answered"),
    [
        ("DELETE /accounts/7", ACCOUNT),
        ("POST /accounts/7/withdraw", ACCOUNT),
        ("DELETE /accounts/7", call("POST /accounts", {"data": {"accountId": 7}}, 201)),
        ("DELETE /accounts/7", call("POST /accounts", "7", 201)),
        ("DELETE /accounts/7", call("POST /accounts", None, 201, headers=[("location", "accounts/7")])),
        ("DELETE /accounts/a%20b", call("POST /accounts", None, 201, sent={"id": "a b"})),
        ("DELETE /users/7", call("POST /auth/register", {"user": {"id": 7}, "token": "t"}, 201)),
        ("DELETE /buckets/b/records", call("PUT /buckets/b", {}, 201)),
    ],
)
def test_what_was_created_may_be_changed(line, answered):
    assert allowed(line, answered)
    assert not allowed(line)


@pytest.mark.parametrize(
    ("line", "answered"),
    [
        ("DELETE /accounts/1", ACCOUNT),
        ("DELETE /accounts/2", ACCOUNT),
        ("DELETE /users/7", ACCOUNT),
        ("DELETE /accounts", ACCOUNT),
        ("DELETE /accounts/7/../1", ACCOUNT),
        ("DELETE /unknown/7", ACCOUNT),
        ("DELETE /accounts/7", call("POST /accounts", {"id": 7}, 409)),
        ("DELETE /accounts/7", call("GET /accounts", [{"id": 7}])),
        ("DELETE /accounts/7", call("POST /accounts", None, 201, headers=[("Location", "/accounts")])),
        ("DELETE /accounts/7", call("POST /orders", {"id": 7, "account_id": 7}, 201)),
        ("DELETE /accounts/200", call("POST /accounts", {"code": 200, "data": {"id": 7}}, 201)),
        ("DELETE /accounts/1", call("POST /accounts", {"status": "ok", "owner": {"id": 1}}, 201)),
        ("DELETE /accounts/1", call("POST /accounts", None, 201, sent={"owner": {"id": 1}})),
    ],
)
def test_a_record_is_not_ours_because_its_id_turned_up(line, answered):
    assert not allowed(line, answered)


@pytest.mark.parametrize(
    ("probed", "verdict"), [(404, True), (422, True), (401, False), (200, False), (405, False), (None, False)]
)
def test_a_target_that_is_not_there_may_be_aimed_at(probed, verdict):
    assert allowed("DELETE /accounts/99", probed=probed) is verdict


@pytest.mark.parametrize("hidden", [401, 403])
def test_what_a_get_may_not_see_is_aimed_at_only_under_a_made_up_id(hidden):
    assert allowed("DELETE /accounts/1987654", probed=hidden)
    assert not allowed("DELETE /accounts/1", probed=hidden)
    assert not allowed("DELETE /accounts/1987654", call("POST /stocks/search", [1987654]), probed=hidden)


def test_without_a_get_only_a_made_up_id_may_be_aimed_at():
    assert allowed("DELETE /orders/999999999")
    assert not allowed("DELETE /orders/3", probed=404)
    assert not allowed("DELETE /orders/999999999", call("GET /positions", [{"order": 999999999}]))


def test_a_put_that_was_turned_away_creates_nothing():
    order, statuses = order_for(), [401, 200]
    confinement = Confinement(order.project, order.resources, (), lambda request: statuses.pop(0))
    put = call("PUT /buckets/their5", status=401)
    assert confinement.authorize(put.request, []) is None
    assert confinement.authorize(put.request, [put])


def test_the_probe_asks_for_the_item_above_the_action():
    order, asked = order_for(), []
    confinement = Confinement(order.project, order.resources, (), asked.append)
    confinement.authorize(call("POST /accounts/3/withdraw?key=k").request, [])
    assert [(each.method, each.url) for each in asked] == [("GET", "http://localhost:8000/accounts/3?key=k")]


def test_only_an_exact_name_lets_an_operation_change_anything():
    assert allowed("PUT /stocks/AAPL", operations=["put /stocks/{code}"])
    assert not allowed("PUT /stocks/AAPL", operations=["* /stocks*"])


@pytest.mark.parametrize(
    ("url", "base_url", "verdict"),
    [
        ("http://127.0.0.1:8000/x", "http://localhost:8000/api", True),
        ("https://API.example.test:443/x", "https://api.example.test", True),
        ("http://localhost:8001/x", "http://localhost:8000", False),
        ("http://localhost:8000@example.test/", "http://localhost:8000", False),
        ("http://[::1]:9/x", None, True),
        ("http://localhost.example.test/x", None, False),
    ],
)
def test_where_a_request_may_go(url, base_url, verdict):
    assert may_reach(url, base_url) is verdict


def test_a_server_from_the_spec_is_used_only_on_loopback():
    project = order_for(baseUrl=None).project

    def chosen(*servers):
        return base_url_of(replace(project, spec=replace(project.spec, servers=servers)))

    assert chosen("https://example.test", "/v1") is None
    assert chosen("https://example.test", "http://localhost:1/v1") == "http://localhost:1/v1"


def test_a_post_that_sweeps_what_is_there_is_blocked():
    assert not allowed("POST /admin/clearDatabase")
    assert not allowed("POST /not/in/the/spec/reset")
    assert allowed("POST /stocks/search")


def test_a_post_that_only_found_a_record_did_not_create_it():
    assert not allowed("DELETE /accounts/1", ACCOUNT, call("POST /accounts", {"id": 1}, 200))


WIDER = (
    *SHOP,
    "POST /auth/login",
    *("PUT /accounts/{id}", "POST /accounts/createWithList", "POST /batch", "POST /stocks/{symbol}"),
    *(
        "POST /stocks/{symbol}/buy",
        "POST /stocks/{symbol}/suspend",
        "GET /accounts/{id}/delete",
        "GET /reset",
    ),
)


def guard(*existing):
    """The server has these paths, and no others."""
    order = order_for(WIDER)
    return Confinement(
        order.project, order.resources, (), lambda request: 200 if request.url.endswith(existing) else 404
    )


@pytest.mark.parametrize(
    ("line", "sent", "verdict"),
    [
        ("POST /accounts", {"id": 1}, False),
        ("POST /accounts", {"accountId": "1"}, False),
        ("POST /accounts", {"data": {"id": 1}}, False),
        ("POST /accounts", {"name": "main"}, False),
        ("POST /accounts/createWithList", [{"id": 99}, {"id": 1}], False),
        ("PUT /accounts/7", {"id": 1}, False),
        ("POST /orders", {"id": 3}, False),
        ("POST /accounts", {"id": 99, "name": "fresh"}, True),
        ("POST /accounts", {"id": 7}, True),
        ("POST /accounts", {"user_id": 1, "code": 1, "owner": {"id": 2}}, True),
        ("PUT /accounts/7", {"id": 7, "name": "main"}, True),
        ("POST /accounts/7/withdraw", {"id": 1}, True),
        ("POST /orders", {"id": 0}, True),
        ("POST /stocks/search", {"symbol": "AAPL"}, True),
        ("POST /stocks/AAPL/buy", None, False),
        ("POST /stocks/AAPL", None, False),
        ("POST /stocks/AAPL/suspend", None, False),
        ("GET /accounts/1/delete", None, False),
        ("GET /accounts/7/delete", None, True),
        ("GET /reset", None, False),
        ("PURGE /accounts/1", None, False),
        ("POST /accounts?_method=delete", None, False),
        ("POST /batch", {"defaults": {"method": "DELETE"}, "requests": [{"path": "/accounts/1"}]}, False),
        ("POST /batch", [{"method": "DELETE", "url": "/accounts/7"}, {"url": "/accounts/1"}], True),
    ],
)
def test_a_write_is_known_by_what_it_does(line, sent, verdict):
    confinement = guard("/accounts/1", "/accounts/7", "/accounts/main", "/stocks/AAPL")
    assert (confinement.authorize(call(line, sent=sent).request, [ACCOUNT]) is None) is verdict


def test_a_server_that_finds_any_name_has_not_shown_that_one_is_taken():
    assert guard("").authorize(call("POST /accounts", sent={"name": "fresh"}).request, []) is None


def test_a_name_that_was_free_is_ours_although_the_answer_does_not_repeat_it():
    order, statuses = order_for(), [404, 200]
    confinement = Confinement(order.project, order.resources, (), lambda request: statuses.pop(0))
    post = call("POST /accounts", {"message": "ok"}, sent={"name": "fresh"})
    assert confinement.authorize(post.request, []) is None
    assert confinement.authorize(call("DELETE /accounts/fresh").request, [post]) is None


@pytest.mark.parametrize(
    ("line", "sent", "verdict"),
    [
        ("POST /teams/7/users", {"name": "new-5f3a9c1e"}, True),
        ("POST /teams/7/users", {"user_id": 1}, False),
        ("POST /search/users", {"name": "old-5f3a9c1e"}, False),
    ],
)
def test_a_post_that_links_or_finds_a_record_did_not_create_it(line, sent, verdict):
    order = order_for(["POST /teams/{id}/users", "POST /search/users", "DELETE /users/{id}"])
    confinement = Confinement(order.project, order.resources, (), lambda request: 200)
    answered = call(line, {"id": 1}, sent=sent)
    assert (confinement.authorize(call("DELETE /users/1").request, [answered]) is None) is verdict


@pytest.mark.parametrize(
    ("line", "sent", "verdict"),
    [
        ("POST /orders", {"account_id": 1}, False),
        ("POST /orders", {"fromAccount": "1"}, False),
        ("POST /orders", {"legs": [{"account": {"id": 1}}]}, False),
        ("POST /orders", {"savings_account_ids": [7, 1]}, False),
        ("POST /orders?account_id=1", None, False),
        ("POST /accounts/7/withdraw", {"to_account": 1}, False),
        ("POST /orders", {"account_id": 7}, True),
        ("POST /orders", {"account_id": 99}, True),
        ("POST /orders", {"stock_id": "AAPL"}, True),
        ("POST /orders", {"account": 1}, False),
        ("POST /stocks/search", {"account_id": 1}, True),
    ],
)
def test_a_write_may_refer_only_to_its_own_records_of_a_kind_that_it_can_create(line, sent, verdict):
    confinement = guard("/accounts/1", "/accounts/7", "/stocks/AAPL", "/accounts/1?account_id=1")
    assert (confinement.authorize(call(line, sent=sent).request, [ACCOUNT]) is None) is verdict


def test_a_reference_that_a_test_cannot_avoid_goes_through():
    order, request = order_for(), call("POST /orders", sent={"account_id": 1}).request

    def verdict(*answered, beyond_tests=False):
        def probe(asked):
            return 200 if asked.url.endswith("/1") else 404

        confinement = Confinement(order.project, order.resources, (), probe, lambda _: beyond_tests)
        return confinement.authorize(request, answered) is None

    given_by_the_server = call("POST /auth/register", {"id": 5, "account_id": 1}, 201)
    assert (verdict(), verdict(beyond_tests=True), verdict(given_by_the_server)) == (False, True, True)


@pytest.mark.parametrize(
    ("answered", "verdict"),
    [
        (call("POST /orders", {"id": 5, "account": {"id": 1}}, 201), True),
        (call("POST /orders", {"data": {"id": 5, "account": {"id": 1}}}, 201), True),
        (call("POST /orders", {"id": 5, "seller": {"account": {"id": 1}}}, 201), False),
        (call("POST /stocks/search", {"account": {"id": 1}}), False),
        (call("POST /auth/login", {"token": "t", "account": {"id": 1}}), False),
    ],
)
@pytest.mark.parametrize("sent", [{"account": {"id": 1}}, {"account_id": 1}])
def test_what_the_server_put_inside_a_new_record_may_be_sent_back_and_not_deleted(answered, verdict, sent):
    confinement = guard("/accounts/1")
    assert (confinement.authorize(call("POST /orders", sent=sent).request, [answered]) is None) is verdict
    assert confinement.authorize(call("DELETE /accounts/1").request, [])
