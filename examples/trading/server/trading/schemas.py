"""What goes over the wire. Money is sent as a string with two decimals."""

from datetime import datetime
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import BaseModel, Field, PlainSerializer, WithJsonSchema

_as_text = PlainSerializer(lambda amount: f"{amount:.2f}")
Money = Annotated[Decimal, _as_text, WithJsonSchema({"type": "string", "pattern": r"^\d+\.\d{2}$"})]
Profit = Annotated[Decimal, _as_text, WithJsonSchema({"type": "string", "pattern": r"^-?\d+\.\d{2}$"})]
Amount = Annotated[
    Decimal,
    Field(gt=0, le=1_000_000_000, decimal_places=2),
    WithJsonSchema({"type": "number", "exclusiveMinimum": 0, "maximum": 1_000_000_000}),
]
Id = Annotated[int, Field(ge=1)]
Count = Annotated[int, Field(ge=0)]
Quantity = Annotated[int, Field(ge=1)]
Symbol = Annotated[str, Field(min_length=1, max_length=10)]
Name = Annotated[str, Field(min_length=1, max_length=100)]
Username = Annotated[str, Field(min_length=3, max_length=50)]
Email = Annotated[
    str, Field(pattern=r"^[^@\s]+@[^@\s]+\.[^@\s]+$"), WithJsonSchema({"type": "string", "format": "email"})
]
Side = Literal["BUY", "SELL"]


class Problem(BaseModel):
    detail: str = Field(min_length=1)


class UserCreate(BaseModel):
    email: Email
    username: Username
    password: str = Field(min_length=2, max_length=72)
    full_name: str | None = Field(default=None, max_length=100)


class UserLogin(BaseModel):
    username: str
    password: str


class UserResponse(BaseModel):
    id: Id
    email: Email
    username: Username
    full_name: str | None
    is_active: bool
    created_at: datetime
    updated_at: datetime


class Token(BaseModel):
    access_token: str = Field(min_length=1)
    token_type: Literal["bearer"]


class StockPriceUpdate(BaseModel):
    current_price: Amount


class StockPriceResponse(BaseModel):
    id: Id
    symbol: Symbol
    current_price: Money
    last_updated: datetime


class AccountCreate(BaseModel):
    holder_name: Name
    initial_cash: Amount


class AccountDeposit(BaseModel):
    amount: Amount


class AccountWithdraw(BaseModel):
    amount: Amount


class AccountResponse(BaseModel):
    id: Id
    account_number: str = Field(pattern=r"^ACC\d{8}$")
    holder_name: Name
    cash_balance: Money
    total_value: Money
    status: Literal["ACTIVE", "SUSPENDED", "CLOSED"]
    created_at: datetime
    updated_at: datetime


class AccountPerformance(BaseModel):
    account_id: Id
    cash_balance: Money
    total_position_value: Money
    total_value: Money
    total_realized_pnl: Profit
    total_unrealized_pnl: Profit
    positions_count: Count
    trades_count: Count


class OrderCreate(BaseModel):
    account_id: Id
    symbol: Symbol
    order_type: Side
    quantity: Quantity = Field(le=1_000_000)


class OrderResponse(BaseModel):
    id: Id
    account_id: Id
    symbol: Symbol
    order_type: Side
    quantity: Quantity
    price: Money
    status: Literal["PENDING", "FILLED", "REJECTED", "CANCELLED"]
    rejection_reason: str | None = None
    total_amount: Money
    created_at: datetime
    filled_at: datetime | None = None


class PositionResponse(BaseModel):
    id: Id
    account_id: Id
    symbol: Symbol
    quantity: Quantity
    average_cost: Money
    current_value: Money | None = None
    unrealized_pnl: Profit | None = None
    created_at: datetime
    updated_at: datetime


class TradeResponse(BaseModel):
    id: Id
    order_id: Id
    account_id: Id
    symbol: Symbol
    trade_type: Side
    quantity: Quantity
    price: Money
    total_amount: Money
    executed_at: datetime
