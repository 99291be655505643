from fastapi import APIRouter, HTTPException

from trading.context import TheMarket, problems
from trading.market import now
from trading.schemas import StockPriceResponse, StockPriceUpdate

router = APIRouter(prefix="/stocks", tags=["stocks"])


@router.get("")
async def list_stocks(market: TheMarket) -> list[StockPriceResponse]:
    return list(market.stocks.values())


@router.get("/{symbol}", responses=problems(404))
async def get_stock(symbol: str, market: TheMarket) -> StockPriceResponse:
    if stock := market.stocks.get(symbol):
        return stock
    raise HTTPException(404, "Stock not found")


@router.put("/{symbol}", responses=problems(404))
async def update_stock_price(symbol: str, update: StockPriceUpdate, market: TheMarket) -> StockPriceResponse:
    """Moves the price for every user."""
    stock = await get_stock(symbol, market)
    stock.current_price, stock.last_updated = update.current_price, now()
    return stock
