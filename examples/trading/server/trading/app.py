import json
from pathlib import Path

from fastapi import FastAPI
from starlette.types import ASGIApp, Receive, Scope, Send

from trading.market import Market
from trading.routes import accounts, auth, orders, stocks
from trading.users import Users


class RequestLog:
    """Writes each request down before it is answered, so the log is complete once a client is done."""

    def __init__(self, app: ASGIApp, path: Path) -> None:
        self._app, self._path = app, path

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        entry = {"method": scope["method"], "path": scope["path"], "query": scope["query_string"].decode()}
        with self._path.open("a", encoding="utf-8") as log:
            log.write(json.dumps(entry) + "\n")
        await self._app(scope, receive, send)


def create_app(request_log: Path | None = None) -> FastAPI:
    app = FastAPI(
        title="Paper Trading API",
        version="1.0.0",
        servers=[{"url": "http://localhost:8000"}],
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.market, app.state.users = Market(), Users()
    for subject in (auth, stocks, accounts, orders):
        app.include_router(subject.router, prefix="/api/v1")

    # These two declare no schema, which shows what Antigen does where a spec is silent.
    @app.get("/health", tags=["service"], response_model=None)
    async def check_health() -> dict[str, str]:
        return {"status": "healthy"}

    @app.get("/", tags=["service"], response_model=None)
    async def describe_service() -> dict[str, str]:
        return {"name": app.title, "version": app.version, "docs": "/docs"}

    if request_log:
        app.add_middleware(RequestLog, path=request_log)
    return app
