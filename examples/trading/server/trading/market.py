"""Stocks, accounts and the rules by which orders fill."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from decimal import Decimal
from itertools import count

from trading.schemas import (
    AccountPerformance,
    AccountResponse,
    OrderCreate,
    OrderResponse,
    PositionResponse,
    StockPriceResponse,
    TradeResponse,
)

OPENING_PRICES = {"AAPL": "175.50", "GOOGL": "140.25", "MSFT": "380.00", "AMZN": "155.75", "TSLA": "245.30"}
ZERO = Decimal(0)


def now() -> datetime:
    return datetime.now(UTC)


@dataclass
class Holding:
    id: int
    stock: StockPriceResponse
    created_at: datetime
    updated_at: datetime
    quantity: int = 0
    cost: Decimal = ZERO

    @property
    def value(self) -> Decimal:
        return self.stock.current_price * self.quantity


@dataclass
class Account:
    id: int
    holder_name: str
    cash: Decimal
    created_at: datetime
    updated_at: datetime
    realized: Decimal = ZERO
    holdings: dict[str, Holding] = field(default_factory=dict)
    orders: list[OrderResponse] = field(default_factory=list)
    trades: list[TradeResponse] = field(default_factory=list)

    @property
    def invested(self) -> Decimal:
        return sum((holding.value for holding in self.holdings.values()), ZERO)

    def add_cash(self, amount: Decimal) -> None:
        self.cash += amount
        self.updated_at = now()

    def summary(self) -> AccountResponse:
        return AccountResponse(
            id=self.id,
            account_number=f"ACC{self.id:08}",
            holder_name=self.holder_name,
            cash_balance=self.cash,
            total_value=self.cash + self.invested,
            status="ACTIVE",
            created_at=self.created_at,
            updated_at=self.updated_at,
        )

    def performance(self) -> AccountPerformance:
        return AccountPerformance(
            account_id=self.id,
            cash_balance=self.cash,
            total_position_value=self.invested,
            total_value=self.cash + self.invested,
            total_realized_pnl=self.realized,
            total_unrealized_pnl=self.invested - sum(holding.cost for holding in self.holdings.values()),
            positions_count=len(self.holdings),
            trades_count=len(self.trades),
        )

    def positions(self) -> list[PositionResponse]:
        return [
            PositionResponse(
                id=holding.id,
                account_id=self.id,
                symbol=symbol,
                quantity=holding.quantity,
                average_cost=holding.cost / holding.quantity,
                current_value=holding.value,
                unrealized_pnl=holding.value - holding.cost,
                created_at=holding.created_at,
                updated_at=holding.updated_at,
            )
            for symbol, holding in self.holdings.items()
        ]


class Market:
    def __init__(self) -> None:
        self.stocks = {
            symbol: StockPriceResponse(id=n, symbol=symbol, current_price=Decimal(price), last_updated=now())
            for n, (symbol, price) in enumerate(OPENING_PRICES.items(), start=1)
        }
        self._account_ids, self._order_ids = count(101), count(1001)
        self._holding_ids, self._trade_ids = count(3001), count(5001)

    def open_account(self, holder_name: str, cash: Decimal) -> Account:
        opened = now()
        return Account(next(self._account_ids), holder_name, cash, opened, opened)

    def place(self, account: Account, wanted: OrderCreate) -> OrderResponse:
        stock = self.stocks.get(wanted.symbol)
        price = stock.current_price if stock else ZERO
        order = OrderResponse(
            **wanted.model_dump(),
            id=next(self._order_ids),
            price=price,
            total_amount=price * wanted.quantity,
            status="PENDING",
            created_at=now(),
        )
        order.rejection_reason = self._objection(account, order)
        if order.rejection_reason:
            order.status = "REJECTED"
        else:
            self._fill(account, order)
        account.orders.append(order)
        return order

    def _objection(self, account: Account, order: OrderResponse) -> str | None:
        if order.symbol not in self.stocks:
            return "Unknown symbol"
        if order.order_type == "BUY":
            return "Insufficient funds" if order.total_amount > account.cash else None
        holding = account.holdings.get(order.symbol)
        return "Insufficient shares" if holding is None or holding.quantity < order.quantity else None

    def _fill(self, account: Account, order: OrderResponse) -> None:
        filled = now()
        if order.symbol not in account.holdings:
            stock = self.stocks[order.symbol]
            account.holdings[order.symbol] = Holding(next(self._holding_ids), stock, filled, filled)
        holding = account.holdings[order.symbol]
        holding.updated_at = filled
        if order.order_type == "BUY":
            holding.quantity += order.quantity
            holding.cost += order.total_amount
            account.add_cash(-order.total_amount)
        else:
            cost_of_sold = holding.cost * order.quantity / holding.quantity
            holding.quantity -= order.quantity
            holding.cost -= cost_of_sold
            account.realized += order.total_amount - cost_of_sold
            account.add_cash(order.total_amount)
            if holding.quantity == 0:
                del account.holdings[order.symbol]
        order.status, order.filled_at = "FILLED", filled
        account.trades.append(
            TradeResponse(
                **order.model_dump(include={"account_id", "symbol", "quantity", "price", "total_amount"}),
                id=next(self._trade_ids),
                order_id=order.id,
                trade_type=order.order_type,
                executed_at=filled,
            )
        )
