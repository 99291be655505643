"""What handlers ask FastAPI for. All of them are async, so they run one at a time and need no locks."""

from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request
from fastapi.security import OAuth2PasswordBearer

from trading.market import Account, Market
from trading.schemas import Problem
from trading.users import User, Users

REASONS = {400: "Refused", 401: "Not authenticated", 404: "Not found"}


def problems(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": Problem, "description": REASONS[status]} for status in statuses}


async def _market(request: Request) -> Market:
    market: Market = request.app.state.market
    return market


async def _users(request: Request) -> Users:
    users: Users = request.app.state.users
    return users


TheMarket = Annotated[Market, Depends(_market)]
AllUsers = Annotated[Users, Depends(_users)]
BearerToken = Annotated[str, Depends(OAuth2PasswordBearer("/api/v1/auth/login"))]


async def _caller(users: AllUsers, token: BearerToken) -> User:
    if user := users.bearer_of(token):
        return user
    raise HTTPException(401, "Invalid token", {"WWW-Authenticate": "Bearer"})


Caller = Annotated[User, Depends(_caller)]


async def own_account(caller: Caller, account_id: int) -> Account:
    if account := caller.accounts.get(account_id):
        return account
    raise HTTPException(404, "Account not found")


async def _chosen_accounts(caller: Caller, account_id: int | None = None) -> list[Account]:
    return [account for account in caller.accounts.values() if account_id in (None, account.id)]


OwnAccount = Annotated[Account, Depends(own_account)]
ChosenAccounts = Annotated[list[Account], Depends(_chosen_accounts)]
