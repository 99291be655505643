"""Suites for documents that we did not write, and for hostile ones. No request is sent."""

import json

import pytest
import yaml

from antigen_daemon.generation.core.contracts.generator import Batch
from antigen_daemon.generation.core.jobs.scope import select
from antigen_daemon.generation.generators.spec import SpecGenerator
from antigen_daemon.load.project import load_project
from antigen_daemon.openapi.parse import parse_spec
from antigen_daemon.openapi.resources import Resources
from tests.support.data import CORPUS, needs_shared
from tests.support.jvm import compile_java

NASTY = 'a"b\'c*/d\\u000a e\n\r\t\u2028 \\ é 😀 ${x} %s """ Schemas.x() class'
AUTH = [
    {"bearer": "TOKEN"},
    {"basic": {"username": "USER", "password": "PASSWORD"}},
    {"apiKey": {"variable": "KEY", "query": NASTY, "prefix": NASTY}},
    {"login": {"request": "POST /login", "body": {NASTY: "${USER}" + NASTY}, "token": "data.token"}},
    {"login": {"request": "POST /login", "form": {"user": "${USER}"}, "token": "token"}},
]


def write_suite(root, package, spec, **settings):
    settings["spec"] = str(spec)
    (root / "antigen.yml").write_text(yaml.safe_dump(settings))
    project = load_project(root, environment={})
    scope = select(project.spec, Resources(project.spec), project.config)
    batch = Batch("all", package, tuple(each.name for each in scope.operations))
    files = SpecGenerator(project.spec, project.config, "http://localhost:1").write(batch, []).files
    (root / "src" / package).mkdir(parents=True)
    for name, text in files.items():
        (root / "src" / package / name).write_text(text, encoding="ascii")
    untested = [name for name in batch.operations if json.dumps(name) not in "".join(files.values())]
    return len(batch.operations), untested


@needs_shared
def test_the_suites_for_the_corpus_compile(tmp_path):
    documents = [*CORPUS.glob("*.json"), *CORPUS.glob("*.y*ml"), CORPUS / "wiremock/wiremock-admin-api.yaml"]
    assert len(documents) == 12

    for number, document in enumerate(sorted(documents)):
        _, untested = write_suite(tmp_path, f"suite{number}", document)
        assert untested == [], document.name

    compile_java([tmp_path / "src"], tmp_path)


@pytest.fixture
def hostile_spec(tmp_path):
    text = {"type": "string", "description": NASTY, "example": NASTY}
    fields = {
        **dict.fromkeys([NASTY, "class", "", "1st", "a.b", "名前"], text),
        "id": {"type": "integer", "format": "int64", "maximum": 2**70},
        "kind": {"enum": [NASTY, 1, None, True]},
        "code": {"type": "string", "pattern": '^\\*/"\\u000a[é]{2}$'},
        "huge": {"type": "number", "minimum": 1e30, "example": 10**31},
        "file": {"type": "string", "format": "binary"},
        "self": {"$ref": "#/components/schemas/class"},
        "list": {"type": "array", "items": {"$ref": "#/components/schemas/class"}, "minItems": 1},
    }
    schema = {"type": "object", "properties": fields, "required": list(fields)}
    reference = {"schema": {"$ref": "#/components/schemas/class"}}
    answers = {
        status: {"description": NASTY, "content": {"application/json": reference}}
        for status in ("200", "400", "401", "404")
    }
    parameters = [
        {"name": NASTY, "in": where, "required": True, "schema": text} for where in ("query", "header")
    ]
    in_path = [{"name": "a-b", "in": "path", "required": True, "schema": text}]

    def operation(name, media_type=None, more=()):
        body = {"requestBody": {"content": {media_type: reference}}} if media_type else {}
        described = {"operationId": name, "summary": NASTY, "tags": [name]}
        return {**described, "parameters": [*parameters, *more], "responses": answers, **body}

    paths = {
        '/a"b*/\\u000a/classes': {"post": operation("new", "application/json"), "get": operation("object")},
        '/a"b*/\\u000a/classes/{a-b}': {
            "get": operation("名前", more=in_path),
            "put": operation("request", "multipart/form-data", in_path),
            "patch": operation("givenClass", "application/x-www-form-urlencoded", in_path),
            "delete": operation(NASTY, "text/plain", in_path),
        },
        "/1": {"get": operation("Object"), "trace": operation("wait"), "post": operation("", "*/*")},
    }
    document = {"openapi": "3.1.0", "info": {"title": NASTY}, "paths": paths}
    (tmp_path / "spec.json").write_text(
        json.dumps({**document, "components": {"schemas": {"class": schema}}})
    )
    return tmp_path / "spec.json"


def test_text_stays_text_under_every_kind_of_auth(tmp_path, hostile_spec):
    # An unclassified write is in scope only by its exact name.
    operations = [each.name for each in parse_spec(json.loads(hostile_spec.read_text())).operations]
    for number, auth in enumerate(AUTH):
        assert write_suite(tmp_path, f"suite{number}", hostile_spec, auth=auth, operations=operations) == (
            9,
            [],
        )

    compile_java([tmp_path / "src"], tmp_path)
