"""Orders, and the positions and trades that come of them. Orders and trades are listed newest first."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Query

from trading.context import Caller, ChosenAccounts, OwnAccount, TheMarket, own_account, problems
from trading.schemas import OrderCreate, OrderResponse, PositionResponse, TradeResponse

router = APIRouter(responses=problems(401))

Limit = Annotated[int, Query(ge=1, le=100)]
Offset = Annotated[int, Query(ge=0)]


@router.post("/orders", tags=["orders"], status_code=201, responses=problems(404))
async def create_order(wanted: OrderCreate, caller: Caller, market: TheMarket) -> OrderResponse:
    """Fills at the current price, or comes back as REJECTED with the reason."""
    return market.place(await own_account(caller, wanted.account_id), wanted)


@router.get("/orders", tags=["orders"])
async def list_orders(
    accounts: ChosenAccounts, status: str | None = None, limit: Limit = 50, offset: Offset = 0
) -> list[OrderResponse]:
    orders = [order for account in accounts for order in account.orders if status in (None, order.status)]
    return sorted(orders, key=lambda order: -order.id)[offset : offset + limit]


@router.get("/orders/{order_id}", tags=["orders"], responses=problems(404))
async def get_order(order_id: int, caller: Caller) -> OrderResponse:
    for account in caller.accounts.values():
        for order in account.orders:
            if order.id == order_id:
                return order
    raise HTTPException(404, "Order not found")


@router.get("/positions", tags=["positions"])
async def list_positions(accounts: ChosenAccounts) -> list[PositionResponse]:
    return [position for account in accounts for position in account.positions()]


@router.get("/positions/{account_id}", tags=["positions"], responses=problems(404))
async def list_account_positions(account: OwnAccount) -> list[PositionResponse]:
    return account.positions()


@router.get("/trades", tags=["trades"])
async def list_trades(
    accounts: ChosenAccounts, symbol: str | None = None, limit: Limit = 50, offset: Offset = 0
) -> list[TradeResponse]:
    trades = [trade for account in accounts for trade in account.trades if symbol in (None, trade.symbol)]
    return sorted(trades, key=lambda trade: -trade.id)[offset : offset + limit]


@router.get("/trades/{account_id}", tags=["trades"], responses=problems(404))
async def list_account_trades(
    account: OwnAccount, limit: Limit = 50, offset: Offset = 0
) -> list[TradeResponse]:
    return account.trades[::-1][offset : offset + limit]
