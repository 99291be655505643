"""The editor schemas and the docs, against the models."""

import json
import re

import jsonschema_rs
import pytest

from antigen_daemon.config.model import Config
from antigen_daemon.invariants.model import Operator
from antigen_daemon.invariants.syntax import RuleFile
from antigen_daemon.load.yaml import parse_yaml
from tests.support.data import ROOT
from tests.support.golden import assert_golden
from tests.support.projects import INVARIANTS, ORDERS_SPEC, load

MODELS = {"antigen.schema.json": Config, "invariants.schema.json": RuleFile}
DOCS = {name: (ROOT / "docs" / name).read_text(encoding="utf-8") for name in ("config.md", "invariants.md")}
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *ROOT.glob("examples/*/README.md")]


def file_of(example):
    """An example of another file than antigen.yml starts with a comment that names it."""
    named = re.match(r"# (\S+\.ya?ml)", example)
    return named[1] if named else "antigen.yml"


EXAMPLES = [
    block
    for page in PAGES
    for block in re.findall(r"```ya?ml\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    if not file_of(block).startswith(".github/")
]


def schema_of(model):
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **model.model_json_schema()}


@pytest.mark.parametrize("name", MODELS)
def test_editor_schemas_are_current(name):
    assert_golden(ROOT / "schemas" / name, json.dumps(schema_of(MODELS[name]), indent=2) + "\n")


def test_editor_schemas_flag_misspelt_keys():
    assert not jsonschema_rs.is_valid(schema_of(Config), {"validation": {"feedbak": "blind"}})
    rules = {"invariants": {"/a": {"GET": {"invariants": [{"name": "a", "field": "a", "equal": 1}]}}}}
    assert not jsonschema_rs.is_valid(schema_of(RuleFile), rules)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: file_of(example).rpartition("/")[2])
def test_examples_in_the_docs_load(tmp_path, example):
    name = file_of(example)
    project = load(tmp_path, {"api-spec.yaml": ORDERS_SPEC, name: example})
    assert tmp_path / name in project.files
    assert project.notices == ()
    if model := Config if name == "antigen.yml" else RuleFile if name.startswith(INVARIANTS) else None:
        jsonschema_rs.validate(schema_of(model), parse_yaml(example.encode()))


def test_the_docs_name_every_key_and_operator():
    schema = schema_of(Config)
    keys = {key for section in (schema, *schema["$defs"].values()) for key in section.get("properties", ())}
    assert keys - set(re.findall(r"\w+", DOCS["config.md"])) == set()
    assert set(Operator) - set(re.findall(r"`(\w+)`", DOCS["invariants.md"])) == set()
