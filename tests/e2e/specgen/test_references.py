"""The generator and the write guard together, on an API whose writes refer to other records."""

import json

from antigen_daemon.generation.core.toolchain.selection import Selection
from tests.support.loopback import serve
from tests.support.planning import JSON, record
from tests.support.specgen import generate_suite

ID = {"type": "integer"}
# Such a build runs its API tests under a profile, so this must not stop generation.
UNIT_TESTS = Selection("test", includes=("**/unit/**",))
SENT = {
    "accounts": record(),
    "categories": record(),
    "payments": record(account_id=ID, category_id=ID),
    "transfers": record(from_account=ID, to_account=ID),
    "audits": record(account_id={**ID, "enum": [1]}),
}


def spec():
    def content(schema):
        return {"content": {JSON: {"schema": schema}}}

    paths = {}
    for name, sent in SENT.items():
        post = {"requestBody": content(sent), "responses": {"201": content(record(id=ID))}}
        paths[f"/{name}"] = {"post": post}
    for name in "accounts", "categories":
        parameters = [{"name": "id", "in": "path", "required": True, "schema": ID}]
        read = {"parameters": parameters, "responses": {"200": content(record(id=ID))}}
        paths[f"/{name}/{{id}}"] = {"get": read}
    paths["/accounts/{id}"]["delete"] = {
        "parameters": parameters,
        "responses": {"200": content(record(id=ID))},
    }
    listing = content({"type": "array", "items": record(id=ID)})
    paths["/categories"]["get"] = {"responses": {"200": listing}}
    return {"openapi": "3.1.0", "paths": paths}


class Bank:
    """It has a hundred accounts and one category. Only its staff may add categories."""

    def __init__(self):
        self.counts = {"accounts": 100, "categories": 1, "payments": 0, "transfers": 0}
        self.debited, self.closed = set(), set()

    def __call__(self, handler, body):
        status, answer = self.answer(handler.command, *handler.path[1:].partition("/")[::2], body)
        return status, {"Content-Type": JSON}, json.dumps(answer).encode()

    def answer(self, method, kind, key, body):
        if method == "GET" and not key:
            return 200, [{"id": 1}]
        if key and (int(key) > self.counts[kind] or int(key) in self.closed):
            return 404, {}
        if key:
            self.closed.update([int(key)] if method == "DELETE" else [])
            return 200, {"id": int(key)}
        if kind == "categories":
            return 403, {}
        accounts = [value for name, value in json.loads(body).items() if "account" in name]
        if len(set(accounts)) < len(accounts):
            return 409, {}
        self.debited.update(accounts)
        self.counts[kind] += 1
        return 201, {"id": self.counts[kind]}


def test_only_accounts_of_its_own_are_debited_and_a_category_that_it_cannot_create_is_used(tmp_path):
    (tmp_path / "spec.json").write_text(json.dumps(spec()))
    (tmp_path / "antigen.yml").write_text("spec: spec.json\ngenerator: spec\nvalidation: {enabled: false}\n")
    bank = Bank()
    with serve(bank) as url:
        made = generate_suite(tmp_path, {"ANTIGEN_BASE_URL": url}, selections=(UNIT_TESTS,))
    assert made.result.success, made.console
    assert "the build runs no test in the package generated" in made.console
    assert '"category_id", categoryList.get(0, "id")' in made.source("PaymentsTest")
    assert min(bank.debited) > 100
    assert bank.counts["transfers"]
    assert (
        "POST /audits: no passing test got a 2xx. Antigen blocked a request, as it refers to" in made.console
    )
    assert bank.closed == set(range(101, bank.counts["accounts"] + 1))
