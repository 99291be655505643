import base64
import json
import os

from antigen_daemon.config.model import Config
from antigen_daemon.generation.core.contracts.generator import Batch
from antigen_daemon.generation.generators.spec import SpecGenerator
from antigen_daemon.openapi.parse import parse_spec
from tests.support.jvm import checked, compile_java, launcher_command
from tests.support.loopback import serve

SECRETS = {"USER_NAME": "ana", "SECRET": 's3"cret'}
LOGIN = {"request": "POST /session", "token": "data.token"}
KINDS = {
    "bearer": {"bearer": "SECRET"},
    "basic": {"basic": {"username": "USER_NAME", "password": "SECRET"}},
    "key": {"apiKey": "SECRET"},
    "query": {"apiKey": {"variable": "USER_NAME", "query": "key"}},
    "login": {"login": {**LOGIN, "body": {"password": "${SECRET}"}}},
    "form": {"login": {**LOGIN, "form": {"user": "${USER_NAME}"}, "header": "X-Key", "prefix": ""}},
}


def test_each_kind_of_auth_sends_its_credentials(tmp_path):
    scheme = {"key": {"type": "apiKey", "in": "header", "name": "X-Key"}}
    paths = {f"/{kind}": {"get": {"responses": {"200": {"description": ""}}}} for kind in KINDS}
    spec = parse_spec({"openapi": "3.0.3", "paths": paths, "components": {"securitySchemes": scheme}})
    for kind, auth in KINDS.items():
        generator = SpecGenerator(spec, Config.model_validate({"auth": auth}), "http://localhost:1")
        (tmp_path / "src" / kind).mkdir(parents=True)
        for name, text in generator.write(Batch("all", kind, (f"GET /{kind}",)), []).files.items():
            (tmp_path / "src" / kind / name).write_text(text)
    seen, logins = {}, set()

    def answer(handler, body):
        if handler.path == "/session":
            logins.add(body)
        else:
            seen[handler.path] = handler.headers.get("Authorization") or handler.headers.get("X-Key")
        return 200, {"Content-Type": "application/json"}, json.dumps({"data": {"token": "issued"}}).encode()

    with serve(answer) as url:
        command = launcher_command(compile_java([tmp_path / "src"], tmp_path))
        checked(command, env={**os.environ, **SECRETS, "ANTIGEN_BASE_URL": url})

    assert logins == {b'{"password":"s3\\u0022cret"}', b"user=ana"}
    assert seen == {
        "/bearer": 'Bearer s3"cret',
        "/basic": "Basic " + base64.b64encode(b'ana:s3"cret').decode(),
        "/key": 's3"cret',
        "/query?key=ana": None,
        "/login": "Bearer issued",
        "/form": "issued",
    }
