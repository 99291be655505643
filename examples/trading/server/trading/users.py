"""Users and their tokens. Passwords stay in memory as given: this server is for loopback only."""

import secrets
from dataclasses import dataclass, field
from datetime import timedelta

import jwt

from trading.market import Account, now
from trading.schemas import UserCreate, UserResponse

TOKEN_LIFE = timedelta(hours=12)


@dataclass
class User:
    profile: UserResponse
    password: str
    accounts: dict[int, Account] = field(default_factory=dict)


class Users:
    def __init__(self) -> None:
        self.by_name: dict[str, User] = {}
        self._key = secrets.token_bytes(32)
        self.add(UserCreate(email="test@example.com", username="test", password="test123", full_name="Test"))

    def add(self, wanted: UserCreate) -> User:
        joined = now()
        profile = UserResponse(
            **wanted.model_dump(exclude={"password"}),
            id=len(self.by_name) + 1,
            is_active=True,
            created_at=joined,
            updated_at=joined,
        )
        self.by_name[wanted.username] = User(profile, wanted.password)
        return self.by_name[wanted.username]

    def issue_token(self, user: User) -> str:
        return jwt.encode({"sub": user.profile.username, "exp": now() + TOKEN_LIFE}, self._key, "HS256")

    def bearer_of(self, token: str) -> User | None:
        try:
            return self.by_name[jwt.decode(token, self._key, ["HS256"])["sub"]]
        except jwt.InvalidTokenError:
            return None
