"""References to existing records in fields that are not named for their kind, and in any body format."""

from dataclasses import replace
from urllib.parse import urlsplit

import pytest

from antigen_daemon.generation.core.guard.confinement import Confinement
from antigen_daemon.openapi.parse import parse_spec
from tests.support.orders import order_for
from tests.support.planning import call, record
from tests.support.workspace_api import INTEGER, TEXT, build_document

OPERATIONS = (
    *("POST /accounts", "GET /accounts", "GET /accounts/{id}", "PUT /accounts/{id}"),
    *("POST /teams", "GET /teams/{id}", "POST /wallets", "GET /wallets", "GET /currencies"),
)
EXISTING_PATHS = ("/accounts/7", "/accounts/40", "/accounts/acc-main", "/teams/3", "/teams/40")
OWN_ACCOUNT = call("POST /accounts", {"id": 40}, 201)
ACCOUNT_LIST = call("GET /accounts", {"items": [{"id": 7}, {"id": 40}, {"id": "acc-main"}]})


def is_allowed(request, *answered, **field_schemas):
    operations = dict.fromkeys(OPERATIONS, (201, None, None))
    spec = parse_spec(build_document(operations | {"POST /payments": (201, record(**field_schemas), None)}))
    order = order_for(spec)
    policy = Confinement(
        order.project,
        order.resources,
        (),
        lambda read: 200 if urlsplit(read.url).path in EXISTING_PATHS else 404,
    )
    return policy.authorize(request, [OWN_ACCOUNT, *answered]) is None


def build_payment(sent):
    return call("POST /payments", sent=sent).request


@pytest.mark.parametrize(
    ("name", "schema"),
    [
        ("payee", INTEGER),
        ("counterparty_id", INTEGER),
        ("counterparty", {**INTEGER, "description": "ID of the other side"}),
        ("counterparty", {**TEXT, "format": "uuid"}),
    ],
)
@pytest.mark.parametrize(("value", "expected"), [(7, False), (3, False), (40, True), (99, True)])
def test_field_that_is_marked_as_an_identifier_is_looked_up_in_every_collection(
    name, schema, value, expected
):
    assert is_allowed(build_payment({name: value}), **{name: schema}) is expected


@pytest.mark.parametrize(("value", "expected"), [(7, True), (3, False), (40, False)])
def test_description_selects_the_collection(value, expected):
    schema = {**INTEGER, "description": "The id of the team that pays"}
    assert is_allowed(build_payment({"sponsor": value}), sponsor=schema) is expected


@pytest.mark.parametrize("sent", [{"other": 7}, {"other": "acc-main"}, {"splits": [{"others": [40, 7]}]}])
def test_unmarked_field_is_blocked_once_its_value_was_read_as_an_identifier(sent):
    assert is_allowed(build_payment(sent))
    assert not is_allowed(build_payment(sent), ACCOUNT_LIST)


@pytest.mark.parametrize(
    ("name", "schema"),
    [
        ("quantity", INTEGER),
        ("unitPrice", {**INTEGER, "description": "Of the product with this id"}),
        ("seats", INTEGER),
        ("grade", {**INTEGER, "maximum": 10}),
        ("grade", {**INTEGER, "enum": [7]}),
        ("currency_id", INTEGER),
    ],
)
def test_quantity_or_reference_to_a_read_only_kind_may_equal_an_existing_id(name, schema):
    assert is_allowed(build_payment({name: 7}), ACCOUNT_LIST, **{name: schema})


@pytest.mark.parametrize(("value", "expected"), [(5, False), (6, True), (1987654321, True)])
def test_reference_that_no_get_can_look_up_must_be_created_or_made_up(value, expected):
    assert is_allowed(build_payment({"wallet_id": value}), call("POST /wallets", {"id": 6}, 201)) is expected


def build_multipart(name, value, headers=""):
    return f'--b1\r\nContent-Disposition: form-data; name="{name}"\r\n{headers}\r\n{value}\r\n--b1--\r\n'


@pytest.mark.parametrize(
    ("line", "content_type", "body"),
    [
        ("POST /payments", "multipart/form-data; boundary=b1", build_multipart("account_id", "VALUE")),
        ("POST /payments", "multipart/form-data", build_multipart("payee", "VALUE")),
        (
            "POST /payments",
            "multipart/form-data; boundary=b1",
            build_multipart("data", '{"payee": VALUE}', "Content-Type: application/json\r\n"),
        ),
        ("POST /accounts", "multipart/form-data; boundary=b1", build_multipart("id", "VALUE")),
        ("POST /payments", "application/x-www-form-urlencoded", "payee=VALUE"),
        ("POST /payments", "application/xml", "<payment><account><id>VALUE</id></account></payment>"),
        ("POST /accounts", "application/xml", '<account id="VALUE"/>'),
    ],
)
@pytest.mark.parametrize(("value", "expected"), [("7", False), ("40", True)])
def test_reference_is_found_in_each_body_format(line, content_type, body, value, expected):
    headers = (("Content-Type", content_type),)
    request = replace(call(line).request, headers=headers, body=body.replace("VALUE", value).encode())
    assert is_allowed(request) is expected


def test_method_override_is_found_in_a_multipart_body():
    request = call("POST /accounts").request
    assert is_allowed(request)
    assert not is_allowed(replace(request, body=build_multipart("_method", "DELETE").encode()))
