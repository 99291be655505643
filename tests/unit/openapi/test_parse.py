import copy
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from antigen_daemon.load.yaml import parse_yaml
from antigen_daemon.openapi.parse import parse_spec
from antigen_daemon.openapi.slice import slice_digest, slice_spec
from tests.support.projects import ORDERS_SPEC, load

SWAGGER = parse_yaml(b"""
swagger: 2.0
host: localhost:8080
basePath: /v1/
produces: [application/vnd.shop+json]
securityDefinitions: {key: {type: apiKey, in: header, name: X-Key}}
security: [{key: []}]
parameters: {Id: {name: id, in: path, type: integer, minimum: 1}}
paths:
  x-note: {get: {}}
  /pets/{id}:
    parameters: [{$ref: "#/parameters/Id"}]
    put:
      parameters:
        - {name: pet, in: body, required: true, schema: {$ref: "#/definitions/Pet"}}
        - {name: tags, in: query, type: array, items: {type: string}}
      responses:
        200: {schema: {$ref: "#/definitions/Pet"}, headers: {ETag: {type: string}}}
        4xx: {schema: {type: string}}
        default: {schema: {type: boolean}}
    post:
      security: []
      parameters: [{name: photo, in: formData, type: file, required: true}]
      responses: {default: {schema: {type: boolean}}}
definitions:
  Pet: {type: object, required: [name], discriminator: name, properties: {name: {type: string, enum: [a]}}}
""")


def test_swagger_is_read_as_openapi_3():
    spec = parse_spec(SWAGGER)
    put, post = spec.operations
    assert (spec.servers, spec.security_schemes["key"].parameter) == (("http://localhost:8080/v1",), "X-Key")
    assert [
        (each.name, each.required, each.explode, each.schema.view().types) for each in put.parameters
    ] == [
        ("id", True, False, {"integer"}),
        ("tags", False, False, {"array"}),
    ]
    assert (put.request_body.required, put.request_body.json.schema.view().name) == (True, "Pet")
    assert post.request_body.content("multipart/form-data").schema.view().required == {"photo"}
    assert (put.secured, post.secured) == (True, False)


def swagger_operation(**operation):
    return parse_spec({"swagger": "2.0", "paths": {"/a": {"post": operation}}}).operations[0]


@pytest.mark.parametrize(
    ("where", "collection", "delimiter"),
    [("query", None, ","), ("query", "tsv", "\t"), ("query", "multi", None), ("header", "pipes", "|")],
)
def test_swagger_says_how_a_list_is_sent(where, collection, delimiter):
    ids = {"name": "ids", "in": where, "type": "array", "collectionFormat": collection}
    assert swagger_operation(parameters=[ids]).parameters[0].delimiter == delimiter


def test_a_file_is_sent_as_multipart_where_swagger_lists_both_forms():
    forms = ["application/x-www-form-urlencoded", "multipart/form-data"]
    upload = swagger_operation(consumes=forms, parameters=[{"name": "f", "in": "formData", "type": "file"}])
    assert upload.request_body.contents[0].media_type == "multipart/form-data"


@pytest.mark.parametrize(
    ("method", "status", "content_type", "types"),
    [
        ("PUT", 200, "Application/JSON; charset=utf-8", {"object"}),
        ("PUT", 404, "application/problem+json", {"string"}),
        ("PUT", 500, None, {"boolean"}),
        ("PUT", 201, None, None),
        ("PUT", 200, "text/html", None),
        ("POST", 201, None, {"boolean"}),
    ],
)
def test_finds_the_schema_of_a_response(method, status, content_type, types):
    schema = parse_spec(SWAGGER).operation(f"{method} /pets/{{id}}").response_schema(status, content_type)
    assert (schema and schema.view().types) == types


def test_follows_references_between_files_and_never_a_url(tmp_path):
    files = {
        "antigen.yml": "spec: api/root.yaml",
        "api/root.yaml": """
            openapi: 3.1.0
            paths: {/a: {$ref: "paths/a%20b.yaml"}}
            components: {schemas: {Id: {type: integer}, Other: {$anchor: flag, type: boolean}}}
        """,
        "api/paths/a b.yaml": """
            get: {responses: {200: {content: {'*/*': {schema: {$ref: '../../Id.json#/a~1b'}}}}}}
        """,
        "Id.json": json.dumps(
            {
                "a/b": {
                    "properties": {
                        "id": {"$ref": "api/root.yaml#/components/schemas/Id"},
                        "flag": {"$ref": "api/root.yaml#flag"},
                        "self": {"$ref": "#/a~1b"},
                        "remote": {"$ref": "http://localhost:1/a.json"},
                        "gone": {"$ref": "gone.yaml"},
                    }
                }
            }
        ),
    }
    project = load(tmp_path, files)
    schema = project.match("GET", "/a").operation.response_schema(200)
    found = schema.violations({"self": {"id": "7"}, "flag": 1, "remote": 1, "gone": 1})
    assert {each.path for each in found} == {("self", "id"), ("flag",)}
    assert project.notices == (
        'Id.json: $ref "http://localhost:1/a.json" is a URL, which Antigen never fetches.'
        " The spec counts as silent there.",
        'Id.json: $ref "gone.yaml" names a file that was not found. The spec counts as silent there.',
    )


def test_a_constraint_that_cannot_be_read_is_reported():
    text = ORDERS_SPEC.replace("{type: integer}", "{type: intger, minimum: none, maximum: '5'}")
    assert parse_spec(parse_yaml(text.encode()), "api.yaml").problems == (
        'api.yaml: Order: "type: intger" is not understood',
        'api.yaml: Order: "minimum: none" is not understood',
    )


def test_a_digest_changes_only_with_its_own_operations():
    def digest(old="", new=""):
        spec = parse_spec(parse_yaml(ORDERS_SPEC.replace(old, new).encode()))
        return slice_digest(spec, [spec.operation("GET /orders/{order_id}")])

    assert digest() == digest("type: array,", "type: array, minItems: 1,") == digest("8000", "9000")
    assert digest() != digest("{type: integer}", "{type: number}")


def places(value):
    for key, child in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(child, dict | list):
            yield from places(child)


KEYWORDS = (
    "type enum const required properties items allOf anyOf not if minimum pattern nullable discriminator"
    " mapping $ref schema content parameters responses servers url variables examples additionalProperties"
)
junk = st.recursive(
    st.sampled_from([None, True, False, 0, -1, 1.5, 10**30, "", "string", "#", "#/paths", "(", "{"]),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(KEYWORDS.split()), inner),
    max_leaves=6,
)


@given(st.sampled_from([SWAGGER, parse_yaml(ORDERS_SPEC.encode())]), st.integers(1, 200), junk)
def test_a_malformed_part_never_stops_the_rest(original, index, value):
    document = copy.deepcopy(original)
    candidates = list(places(document))[1:]
    holder, key = candidates[index % len(candidates)]
    holder[key] = value
    spec = parse_spec(document)
    assert json.dumps(slice_spec(spec, spec.operations))
    for operation in spec.operations:
        assert spec.match(operation.method, operation.path)
        if schema := operation.response_schema(200):
            for instance in (None, [{}], {"name": "a", "quantity": 1, "status": [], "extras": {}}):
                assert schema.accepts(instance) == (not schema.violations(instance))
                assert schema.view(instance).schema is schema.alternatives()[0].schema
