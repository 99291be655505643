from fastapi import APIRouter, HTTPException

from trading.context import AllUsers, Caller, problems
from trading.schemas import Token, UserCreate, UserLogin, UserResponse

router = APIRouter(prefix="/auth", tags=["auth"])


@router.post("/register", status_code=201, responses=problems(400))
async def register(wanted: UserCreate, users: AllUsers) -> UserResponse:
    if wanted.username in users.by_name:
        raise HTTPException(400, "Username already registered")
    return users.add(wanted).profile


@router.post("/login", responses=problems(401))
async def login(credentials: UserLogin, users: AllUsers) -> Token:
    """Gives the JWT to send as `Authorization: Bearer TOKEN`."""
    user = users.by_name.get(credentials.username)
    if user is None or user.password != credentials.password:
        raise HTTPException(401, "Incorrect username or password")
    return Token(access_token=users.issue_token(user), token_type="bearer")


@router.get("/me", responses=problems(401))
async def get_current_user(caller: Caller) -> UserResponse:
    return caller.profile
