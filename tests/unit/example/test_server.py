import subprocess

import httpx
import pytest
import yaml

from tests.support.trading import EXAMPLE, SERVER


@pytest.fixture(scope="module")
def api(trading_server):
    with httpx.Client(base_url=f"{trading_server.url}/api/v1", trust_env=False) as client:
        token = client.post("/auth/login", json={"username": "test", "password": "test123"}).json()
        client.headers["Authorization"] = f"Bearer {token['access_token']}"
        yield client


@pytest.fixture
def account(api):
    return api.post("/accounts", json={"holder_name": "São João", "initial_cash": 1000}).json()["id"]


def order(api, account, side, symbol, quantity):
    wanted = {"account_id": account, "order_type": side, "symbol": symbol, "quantity": quantity}
    return api.post("/orders", json=wanted).json()


def test_the_committed_spec_is_current():
    printed = subprocess.run([*SERVER, "--print-spec"], capture_output=True, check=True).stdout
    committed = (EXAMPLE / "api-spec.yaml").read_bytes()
    assert yaml.safe_load(printed) == yaml.safe_load(committed), "write it again with --print-spec"


def test_a_sale_after_a_rise_realizes_the_gain(api, account):
    order(api, account, "BUY", "TSLA", 2)
    api.put("/stocks/TSLA", json={"current_price": 255.30})
    order(api, account, "SELL", "TSLA", 1)

    assert api.get(f"/accounts/{account}/performance").json() == {
        "account_id": account,
        "cash_balance": "764.70",
        "total_position_value": "255.30",
        "total_value": "1020.00",
        "total_realized_pnl": "10.00",
        "total_unrealized_pnl": "10.00",
        "positions_count": 1,
        "trades_count": 2,
    }


@pytest.mark.parametrize(
    ("side", "symbol", "reason"),
    [
        ("BUY", "MSFT", "Insufficient funds"),
        ("SELL", "MSFT", "Insufficient shares"),
        ("BUY", "NOPE", "Unknown symbol"),
    ],
)
def test_a_rejected_order_says_why_and_makes_no_trade(api, account, side, symbol, reason):
    rejected = order(api, account, side, symbol, 3)

    assert (rejected["status"], rejected["rejection_reason"]) == ("REJECTED", reason)
    assert api.get(f"/trades/{account}").json() == []


def test_a_forged_token_is_refused(api):
    assert api.get("/accounts", headers={"Authorization": "Bearer forged"}).status_code == 401


def test_requests_are_logged_before_they_are_answered(api, trading_server):
    trading_server.clear_log()
    api.get("/orders?limit=1")

    assert trading_server.requests() == ["GET /api/v1/orders?limit=1"]
