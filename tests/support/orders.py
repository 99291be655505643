"""Orders for generation, from a list of operations."""

from pathlib import Path

from antigen_daemon.config.model import Config
from antigen_daemon.generation.core.contracts.options import Options
from antigen_daemon.generation.order import read_order
from antigen_daemon.openapi.spec import Spec
from antigen_daemon.project import Project
from tests.support.planning import spec_of

SHOP = (
    "POST /auth/register",
    "GET /users/{id}",
    "DELETE /users/{id}",
    "GET /accounts",
    "POST /accounts",
    "DELETE /accounts",
    "GET /accounts/{id}",
    "DELETE /accounts/{id}",
    "POST /accounts/{id}/withdraw",
    "POST /orders",
    "DELETE /orders/{id}",
    "GET /buckets/{name}",
    "PUT /buckets/{name}",
    "DELETE /buckets/{name}",
    "DELETE /buckets/{name}/records",
    "GET /stocks/{symbol}",
    "PUT /stocks/{symbol}",
    "GET /positions",
    "POST /admin/clearDatabase",
    "POST /stocks/search",
)


def order_for(api=SHOP, **settings):
    """`api` is a spec, the names of its operations, or the schema of each one's 200."""
    if not isinstance(api, Spec):
        api = spec_of(api if isinstance(api, dict) else {name: {} for name in api})
    config = Config.model_validate({"baseUrl": "http://localhost:8000", **settings})
    return read_order(Project(Path(), config, api), Options())
