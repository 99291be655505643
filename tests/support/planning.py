"""Recordings, specs and rules written in a line, and the plans that they give."""

import json
from pathlib import Path

from antigen_daemon.config.model import Config
from antigen_daemon.invariants.model import Condition, FieldReference, Operator, Quantifier, Rule
from antigen_daemon.model.exchange import Exchange, Recording, Request, Response
from antigen_daemon.openapi.parse import parse_spec
from antigen_daemon.plan.planner import plan_test
from antigen_daemon.project import Project

JSON = "application/json"


def as_bytes(body):
    if body is None:
        return b""
    return body if isinstance(body, bytes) else (body if isinstance(body, str) else json.dumps(body)).encode()


def call(line="GET /things", body=None, status=200, *, sent=None, content_type=JSON, headers=()):
    """Bodies are values, or their text."""
    method, path = line.split(" ")
    request = Request(method, f"http://localhost:8000{path}", (("Content-Type", JSON),), as_bytes(sent))
    labels = (("Content-Type", content_type),) if content_type else ()
    return Exchange(request, Response(status, (*labels, *headers), as_bytes(body)))


def spec_of(responses, components=None, version="3.1.0"):
    """From {"GET /things": schema of its 200}."""
    paths = {}
    for name, schema in responses.items():
        method, path = name.split(" ")
        answer = {"200": {"description": "", "content": {JSON: {"schema": schema}}}}
        paths.setdefault(path, {})[method.lower()] = {"responses": answer}
    return parse_spec({"openapi": version, "paths": paths, "components": {"schemas": components or {}}})


def record(required=None, **properties):
    """An object's schema; every property is required unless `required` says otherwise."""
    listed = list(properties) if required is None else required
    return {"type": "object", "properties": properties, "required": listed}


def condition(field, operator, operand=None, quantifier=None):
    if isinstance(operand, str) and operand.startswith("$"):
        operand = FieldReference(operand)
    operand = tuple(operand) if isinstance(operand, list) else operand
    return Condition(field, Operator(operator), operand, quantifier and Quantifier(quantifier))


def rule(*then, when=None, name="rule", operation="GET /things"):
    return Rule(name, operation, condition(*then), when and condition(*when))


def project_of(*, schema=None, components=None, spec=None, rules=(), **simulation):
    if schema is not None:
        spec = spec_of({"GET /things": schema}, components)
    return Project(Path(), Config.model_validate({"simulation": simulation}), spec, tuple(rules))


class Planned:
    """One test's plan. Keyword arguments are those of `project_of`."""

    def __init__(self, *exchanges, project=None, **options):
        self.recording = Recording("demo.ThingsTest", "readsThings", exchanges)
        self.project = project or project_of(**options)
        self.plan = plan_test(self.recording, self.project)
        assert not [each for each in self.plan.left_out if "a bug in Antigen" in each.reason]

    def of_type(self, fault_type):
        return [each for each in self.plan.faults if each.fault.type == fault_type]

    def bases(self, field):
        """{type: basis} of the faults on one field."""
        return {each.fault.type: each.basis for each in self.plan.faults if each.fault.field == field}

    def fields(self, fault_type):
        return {each.fault.field for each in self.of_type(fault_type)}

    def one(self, fault_type, field=None, variant=None):
        found = [
            each
            for each in self.of_type(fault_type)
            if field in (None, each.fault.field) and variant in (None, each.fault.variant)
        ]
        assert len(found) == 1, [each.fault for each in self.plan.faults]
        return found[0]

    def patched(self, planned):
        """The body of the first response that a fault or a harmless change hits."""
        patch = planned.patches[0]
        return patch.apply(self.recording.exchanges[patch.exchange].response.body)

    def text(self, *which):
        return self.patched(self.one(*which)).decode()

    def value(self, *which):
        return json.loads(self.text(*which))


def plan_body(body, **options):
    return Planned(call(body=body), **options)
