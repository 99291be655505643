"""Real documents, several of which a validator rejects."""

import re
from functools import cache

import jsonschema
import pytest

from antigen_daemon.load.spec import load_spec
from antigen_daemon.openapi.parse import parse_spec
from antigen_daemon.openapi.slice import slice_digest, slice_spec
from tests.support.data import CORPUS, needs_shared

pytestmark = needs_shared

OPERATIONS = {
    "swagger-petstore.yaml": 19,
    "spring-petclinic-rest.yml": 37,
    "realworld.yml": 19,
    "kinto.json": 44,
    "gitea.json": 467,
    "prefect.json": 188,
    "iceberg-rest-catalog.yaml": 35,
    "qdrant.json": 69,
    "ably-platform.yaml": 22,
    "apicurio-ccompat-v7.json": 42,
    "wiremock/wiremock-admin-api.yaml": 59,
    "openai.yaml": 288,
}
each_document = pytest.mark.parametrize("name", OPERATIONS)


@cache
def spec_of(name):
    return load_spec(CORPUS / name)


def schemas_of(operation):
    payloads = [*operation.responses.values(), *filter(None, [operation.request_body])]
    return [content.schema for payload in payloads for content in payload.contents if content.schema]


@each_document
def test_loads_with_every_operation_and_reference(name):
    assert (len(spec_of(name).operations), spec_of(name).problems) == (OPERATIONS[name], ())


@each_document
@pytest.mark.parametrize("value", ["17", "a%20b-c"])
def test_a_url_of_each_operation_maps_back_to_it(name, value):
    spec = spec_of(name)
    for operation in spec.operations:
        for server in (*spec.servers, "http://localhost:8080"):
            url = server + re.sub(r"\{[^}]*\}", value, operation.path)
            assert spec.match(operation.method, url).operation is operation


@each_document
def test_every_schema_compiles_and_has_a_view(name):
    for operation in spec_of(name).operations:
        for schema in schemas_of(operation):
            assert schema.accepts({}) == (not schema.violations({}))
            assert all(view.schema is schema for view in (schema.view({}), *schema.alternatives()))


@pytest.mark.parametrize("name", ["swagger-petstore.yaml", "kinto.json", "iceberg-rest-catalog.yaml"])
def test_another_library_takes_the_standalone_schemas(name):
    for schema in schemas_of(spec_of(name).operations[3]):
        jsonschema.Draft202012Validator.check_schema(schema.standalone())
        assert jsonschema.Draft202012Validator(schema.standalone()).is_valid({}) == schema.accepts({})


@each_document
def test_a_slice_stands_alone_and_says_the_same(name):
    spec = spec_of(name)
    operations = spec.operations[::7]
    again = parse_spec(slice_spec(spec, operations))
    assert again.problems == ()
    assert {each.name for each in again.operations} == {each.name for each in operations}
    assert slice_digest(again, again.operations) == slice_digest(spec, operations)
