"""Random bodies that fit a schema, written with the spellings that a careless rewrite would lose."""

import json
from functools import cache

from antigen_daemon.java.demands import branches
from antigen_daemon.load.spec import load_spec
from tests.support.data import CORPUS

DOCUMENTS = [
    *("swagger-petstore.yaml", "spring-petclinic-rest.yml", "realworld.yml", "kinto.json", "gitea.json"),
    *("prefect.json", "iceberg-rest-catalog.yaml", "qdrant.json", "ably-platform.yaml", "openai.yaml"),
    *("apicurio-ccompat-v7.json", "wiremock/wiremock-admin-api.yaml"),
]
_FORMATS = {
    "date": "2024-02-29",
    "date-time": "2024-02-29T23:59:59.120+01:00",
    "uuid": "123e4567-e89b-42d3-a456-426614174000",
    "email": "ana@example.com",
    "uri": "https://example.com/a?b=c",
}
_FLOATS = {0.0: "0.00", 275.0: "275.0", 1000.0: "1e3"}
_DEEPEST = 3


@cache
def corpus_responses(document):
    """The spec, and (operation, status, schema) for one response with each of its schemas."""
    spec = load_spec(CORPUS / document)
    found = {}
    for operation in spec.operations:
        for status in (int(code) for code in operation.responses if code.isdigit() and code[0] in "24"):
            if schema := operation.response_schema(status):
                found.setdefault(schema, (operation, status, schema))
    return spec, list(found.values())


def instance(schema, random, depth=0):
    """Valid if a few tries find one that is."""
    if schema is None:
        return random.choice(["é", 7, True, {"free": 275.0}])
    if depth and schema.nullable and random.random() < 0.15:
        return None
    for _ in range(4 if depth < _DEEPEST else 1):
        if schema.accepts(value := _of_view(random.choice(branches(schema)), random, depth)):
            break
    return value


def _of_view(view, random, depth):
    if view.enum:
        return random.choice(view.enum)
    guess = "object" if view.properties else "array" if view.items else "string"
    kind = random.choice(sorted(view.types or [guess]))
    if kind == "object":
        return _object(view, random, depth)
    if kind == "array":
        count = max(view.min_items or 0, random.choice([0, 1, 2, 2]) if depth < _DEEPEST else 0)
        return [instance(view.element(index), random, depth + 1) for index in range(count)]
    bounds = [bound.value for bound in (view.minimum, view.maximum) if bound]
    options = {
        "boolean": [True, False],
        "integer": [0, 7, 9007199254740993, *bounds],
        "number": [*_FLOATS, 0.5, 3, *bounds],
        "string": [_FORMATS[view.format]]
        if view.format in _FORMATS
        else ["São é", "a", "19.99", "0123456789"],
    }[kind]
    options += [each for each in view.examples if isinstance(each, str)]
    return random.choice([each for each in options if view.schema.accepts(each)] or options)


def _object(view, random, depth):
    if depth > 3 * _DEEPEST:
        return {}
    optional = [key for key in view.properties if key not in view.hidden and depth < _DEEPEST]
    keys = sorted(
        {*(view.required or ()), *random.sample(optional, min(len(optional), 6 - 2 * min(depth, 3)))}
    )
    keys += ["k1", "k2"] if view.additional and not view.properties and depth < _DEEPEST else []
    return {key: instance(view.member(key), random, depth + 1) for key in keys} | dict(view.tags)


def written(value):
    if isinstance(value, dict):
        return (
            "{ " + ",  ".join(f"{json.dumps(key)} :  {written(each)}" for key, each in value.items()) + "\n}"
        )
    if isinstance(value, list):
        return "[" + " ,\t".join(map(written, value)) + " ]"
    return _FLOATS.get(value, repr(value)) if type(value) is float else json.dumps(value)
