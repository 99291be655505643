"""Projects on disk, written from a few strings."""

import textwrap

from antigen_daemon.config.simulation import FOLDER, INVARIANTS
from antigen_daemon.load.project import load_project

__all__ = ["FOLDER", "INVARIANTS", "ORDERS_SPEC", "RULES", "load", "rule_file", "write"]

RULES = f"{INVARIANTS}/rules.yml"

ORDERS_SPEC = """\
openapi: 3.0.3
info: {title: Orders, version: "1"}
servers: [{url: "http://localhost:8000/api/v1"}]
paths:
  /orders:
    get:
      responses:
        200:
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Order"}}
  /orders/{order_id}:
    get:
      responses:
        200:
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Order"}
components:
  schemas:
    Order:
      type: object
      properties:
        quantity: {type: integer}
        status: {type: string}
        extras: {type: object}
"""


def rule_file(*rules, path="/orders/{id}", method="GET"):
    """Each rule is the lines of one list entry."""
    entries = ["- " + rule.replace("\n", "\n  ") for rule in rules]
    body = textwrap.indent("\n".join(entries), " " * 8)
    return f"invariants:\n  {path}:\n    {method}:\n      invariants:\n{body}\n"


def write(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(textwrap.dedent(content).encode() if isinstance(content, str) else content)


def load(root, files, layers=(), environment=None):
    write(root, files)
    return load_project(root, layers, environment or {})
