from fastapi import APIRouter, HTTPException

from trading.context import Caller, OwnAccount, TheMarket, problems
from trading.schemas import (
    AccountCreate,
    AccountDeposit,
    AccountPerformance,
    AccountResponse,
    AccountWithdraw,
)

router = APIRouter(prefix="/accounts", tags=["accounts"], responses=problems(401))


@router.get("")
async def list_accounts(caller: Caller) -> list[AccountResponse]:
    return [account.summary() for account in caller.accounts.values()]


@router.post("", status_code=201)
async def create_account(wanted: AccountCreate, caller: Caller, market: TheMarket) -> AccountResponse:
    account = market.open_account(wanted.holder_name, wanted.initial_cash)
    caller.accounts[account.id] = account
    return account.summary()


@router.get("/{account_id}", responses=problems(404))
async def get_account(account: OwnAccount) -> AccountResponse:
    return account.summary()


@router.post("/{account_id}/deposit", responses=problems(404))
async def deposit_cash(account: OwnAccount, deposit: AccountDeposit) -> AccountResponse:
    account.add_cash(deposit.amount)
    return account.summary()


@router.post("/{account_id}/withdraw", responses=problems(400, 404))
async def withdraw_cash(account: OwnAccount, withdrawal: AccountWithdraw) -> AccountResponse:
    if withdrawal.amount > account.cash:
        raise HTTPException(400, "Insufficient funds")
    account.add_cash(-withdrawal.amount)
    return account.summary()


@router.get("/{account_id}/performance", responses=problems(404))
async def get_account_performance(account: OwnAccount) -> AccountPerformance:
    return account.performance()
