"""Faults on random valid responses of real specs, judged by validating the whole changed body."""

import json
from pathlib import Path
from random import Random

import pytest

from antigen_daemon.body.document import parse
from antigen_daemon.body.paths import appears, format_path
from antigen_daemon.openapi.routes import PARAMETER
from antigen_daemon.project import Project
from tests.support.data import needs_shared
from tests.support.instances import DOCUMENTS, corpus_responses, instance, written
from tests.support.planning import Planned, call

pytestmark = [needs_shared, pytest.mark.parametrize("document", DOCUMENTS)]

SAMPLES = 60


def plans(document):
    spec, responses = corpus_responses(document)
    project, random, found = Project(Path(), spec=spec), Random(document), []
    for operation, status, schema in random.choices(responses, k=SAMPLES):
        value = instance(schema, random)
        line = PARAMETER.sub("p4ram", operation.name)
        if isinstance(value, dict | list) and schema.accepts(value):
            planned = Planned(call(line, written(value), status), project=project)
            if planned.plan.seen[0].operation == operation.name:
                found.append((schema, written(value).encode(), planned))
    assert len(found) > SAMPLES / 4
    return found


def nodes(node):
    yield node
    for child in node.children:
        yield from nodes(child)


def test_every_spec_fault_makes_a_valid_response_invalid_and_no_other_change_does(document):
    for schema, body, planned in plans(document):
        assert not planned.plan.findings, body
        for each in planned.plan.faults:
            if each.basis == "spec":
                assert not schema.accepts(json.loads(planned.patched(each))), (each.fault, body)
        for each in (*planned.plan.harmless, *planned.of_type("wrong_value")):
            assert planned.patched(each) != body
            assert schema.accepts(json.loads(planned.patched(each))), (each, body)


def test_bytes_outside_the_field_are_untouched(document):
    for _, body, planned in plans(document):
        every = [(node, [format_path(node.path)]) for node in nodes(parse(body))]
        for each in planned.plan.faults:
            json.loads(planned.patched(each))
            for edit in each.patches[0].edits:
                if each.fault.type == "missing_field":
                    gone = body[edit.start : edit.end].strip(b", ")
                    within = [name for node, name in every if body[node.key_start : node.end] == gone]
                else:
                    within = [
                        name for node, name in every if node.start <= edit.start <= edit.end <= node.end
                    ]
                assert any(appears(each.fault.field, name) for name in within), (each.fault, body)


def test_no_null_or_missing_key_that_the_spec_forbids_goes_unplanned(document):
    for schema, body, planned in plans(document):
        root = parse(body)
        for node in list(nodes(root))[1:]:
            holder, forbidden = node.parent.value, []
            holder[node.key] = None
            forbidden += [] if schema.accepts(root.value) else ["null_field"]
            if isinstance(holder, dict):
                del holder[node.key]
                forbidden += [] if schema.accepts(root.value) else ["missing_field"]
            holder[node.key] = node.value
            for fault_type in forbidden:
                fields = [each.fault.field for each in planned.of_type(fault_type) if each.basis == "spec"]
                assert appears(format_path(node.path), fields), (fault_type, node.path, body)
