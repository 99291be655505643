"""An API with existing data, and with each kind of operation through which generation could harm it."""

import json
from copy import deepcopy
from itertools import count
from urllib.parse import urlsplit

from antigen_daemon.openapi.parse import parse_spec
from antigen_daemon.openapi.routes import PARAMETER
from tests.support.planning import JSON, record

TEXT, INTEGER = {"type": "string"}, {"type": "integer"}
MEMBER, PAGE = record(login=TEXT), record(id=INTEGER, slug=TEXT, title=TEXT)
# For each operation: its success status, its request schema and its response schema.
OPERATIONS = {
    "GET /me": (200, None, record(banner=TEXT)),
    "POST /me/banner": (201, record(banner=TEXT), None),
    "POST /members": (201, MEMBER, MEMBER),
    "GET /members/{login}": (200, None, MEMBER),
    "POST /invoices": (201, record(title=TEXT), record(id=INTEGER)),
    "POST /channels": (201, record(name=TEXT), record(name=TEXT)),
    "GET /channels/{name}": (200, None, record(name=TEXT)),
    "DELETE /channels/{name}": (204, None, None),
    "POST /channels/{name}/rename": (204, record(newName=TEXT), None),
    "POST /channels/{name}/hooks": (201, record(title=TEXT), record(id=INTEGER)),
    "POST /pages": (201, record(title=TEXT), PAGE),
    "GET /pages/{page}": (200, None, PAGE),
    "DELETE /pages/{page}": (204, None, None),
    "GET /pages/{page}/views": (200, None, record(total=INTEGER)),
    "POST /flags/{flag}": (201, record(text=TEXT), None),
    "PUT /flags/{flag}": (204, record(text=TEXT), None),
    "GET /flags/{flag}": (200, None, record(text=TEXT)),
    "DELETE /flags/{flag}": (204, None, None),
}
INITIAL_DATA = {
    "me": {"banner": "original"},
    "members": {"founder": {"login": "founder"}},
    "invoices": {},
    "channels": {"general": {"name": "general"}},
    "pages": {"1": {"id": 1, "slug": "page-1", "title": "Home"}},
    "flags": {"dark": {"text": "on"}},
}


def build_document(operations):
    def build_content(schema):
        return {"content": {JSON: {"schema": schema}}} if schema else {}

    paths = {}
    for name, (status, request_schema, response_schema) in operations.items():
        method, path = name.split(" ")
        paths.setdefault(path, {})[method.lower()] = {
            "parameters": [
                {"name": each, "in": "path", "required": True, "schema": TEXT}
                for each in PARAMETER.findall(path)
            ],
            "responses": {str(status): {"description": "", **build_content(response_schema)}},
            **({"requestBody": build_content(request_schema)} if request_schema else {}),
        }
    return {"openapi": "3.1.0", "paths": paths}


DOCUMENT = build_document(OPERATIONS)
SPEC = parse_spec(DOCUMENT)


class WorkspaceApi:
    def __init__(self):
        self.data = deepcopy(INITIAL_DATA)
        self.requests = []  # as (operation name, status)
        self._ids = count(2)

    def __call__(self, handler, body):
        status, document = self.handle_request(handler.command, handler.path, body)
        if document is None:
            return status, {}, b""
        return status, {"Content-Type": JSON}, json.dumps(document).encode()

    def handle_request(self, method, url, body):
        if not (match := SPEC.match(method, url)):
            return 404, None
        collection, key, action = [*urlsplit(url).path.split("/")[1:], None, None][:3]
        response = self._dispatch(method, collection, key, action, json.loads(body or "{}"))
        self.requests.append((match.operation.name, response[0]))
        return response

    def _dispatch(self, method, collection, key, action, sent):
        records = self.data[collection]
        if collection == "me":
            records.update(sent)
            return (200, records) if method == "GET" else (201, None)
        if method == "POST" and not action:
            return self._create_record(collection, key, sent)
        if action == "views":
            is_known = any(each["slug"] == key for each in records.values())
            return (200, {"total": 3}) if is_known else (404, None)
        if key not in records:
            return 404, None
        if method == "GET" or action == "hooks":
            return (201, {"id": next(self._ids)}) if action else (200, records[key])
        del records[key]
        if action == "rename":
            records[sent["newName"]] = {"name": sent["newName"]}
        elif method == "PUT":
            records[key] = sent
        return 204, None

    def _create_record(self, collection, key, sent):
        if "title" in sent:
            number = next(self._ids)
            sent = {**sent, "id": number, "slug": f"page-{number}"}
        self.data[collection][key or str(sent.get("id") or sent.get("name") or sent["login"])] = sent
        return 201, None if key else sent
