"""Every kind of bad input, with the exact words that users read, in messages.txt."""

from pathlib import Path

import pytest

from antigen_daemon.errors import AntigenError
from antigen_daemon.load.project import SettingsLayer
from tests.support.golden import assert_golden
from tests.support.projects import FOLDER, INVARIANTS, RULES, load, rule_file

BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 30)
)

SETTINGS = [
    "model: opus\nmaxRetrys: 3",
    "max_retries: 3",
    "validation:\n  enabled: true\n  feedbak: blind",
    "minDetectionRate: 0.8",
    "timeouts:\n  build: 5m\n  budgetUsd: 3",
    "judge: {colour: red}",
    "generator: claud\nmaxRetries: many\nbudgetUsd: 0",
    "maxRetries: true",
    "simulation:\n  minDetectionRate: 80",
    "simulation:\n  minDetectionRate: 0,8",
    "simulation:\n  faults:\n    nul_field: false",
    "simulation:\n  ignore:\n    - field: id",
    "simulation:\n  exclude:\n    urls:\n      - */health",
    "simulation:\n  invariants: rules",
    "simulation: on",
    "timeouts:\n  llm: 5",
    "requirements:\n  - Cover this: paging",
    "baseUrl: localhost:8000",
    "outputDir: ../outside",
    "outputDir: src/main/java/api",
    "auth: {bearer: eyJhbGciOi.secret}",
    "auth: {bearer: A, apiKey: B}",
    "auth:\n  basic: user:secret",
    "auth:\n  login:\n    request: POST /login\n    tokn: token",
    "model: a\nmodel: b",
    "validation:\n\tenabled: true",
    'model: "opus\nmaxRetries: 3',
    'spec: "specs\\openapi.yaml"',
    "model: a\n---\nmodel: b",
    "model: !include model.txt",
    "- spec: api.yaml",
    "spec: api-spec.yml",
    "spec: https://example.com/openapi.json",
    "spec: .",
    "```yaml\nmodel: a\n```",
    "model:\N{NO-BREAK SPACE}a\nmaxRetries: 3",
]

RULE_TEXTS = [
    "name: r\nfield: a\ngreater_then: 0",
    "name: r\nfield: a",
    "field: a\nequals: 1",
    "name: r\nequals: 1",
    "name: r\nfield: a\ngreater_than: 0\nless_than: 9",
    "name: r\nfield: a\nequals: 1\nequals: 2",
    "name: r\nfield: a\nequals: #fff",
    "name: r\nfield: a\nequals: [1, 2]",
    "name: r\nfield: a\nin: BUY, SELL",
    "name: r\nfield: a\nless_than: updated_at",
    "name: r\nfield: a\nless_than: 01/02/2024",
    "name: r\nfield: a\nis_null:",
    "name: r\nfield: items[*.price\nequals: 1",
    "name: r\nfield: a[*]\nequals: 1\nquantifier: every",
    "name: r\nfield: a\nequals: 1\nquantifier: none",
    "name: r\nif: {field: a, equals: 1}",
    "name: r\nif:\n  field: a\n  equals: 1\nthen:\n  field: b\n  not_null: true",
    "{name: r, field: $[*].a, equals: 1}",
]

SPECS = [
    "",
    "info: {title: x}",
    "openapi: 4.0.0",
    "openapi: 3.0.0\npaths:\n  /a:\n   get: {}\n    post: {}",
    "openapi: 3.0.0\ncomponents:\n  schemas:\n    A:\n      maximum: 1\n      maximum: 2",
    '{"openapi": "3.0.0",\n "a": {"type": "string",\n "type": "integer"}}',
    "openapi: 3.0.0\na: &a [*a]",
]

CASES = [
    *((text, {"antigen.yml": text, "api-spec.yaml": ""}) for text in SETTINGS),
    *((rule_file(text), {RULES: rule_file(text)}) for text in RULE_TEXTS),
    *((text, {"antigen.yml": "spec: api.yaml", "api.yaml": text}) for text in SPECS),
    ("a misspelt method", {RULES: rule_file("{name: r, field: a, equals: 1}", method="GETT")}),
    ("a method in the path", {RULES: "invariants:\n  GET /orders:\n    invariants: []"}),
    (
        "one name, two rules",
        {RULES: rule_file("{name: r, field: a, equals: 1}", "{name: r, field: b, equals: 1}")},
    ),
    ("two broken rule files", {RULES: "invariant: {}", f"{INVARIANTS}/z.yml": "invariants: ["}),
    ("both extensions", {"antigen.yml": "", "antigen.yaml": ""}),
    ("Latin-1", {"antigen.yml": "model: a\nrequirements: [São]".encode("latin-1")}),
    ("generation/config.yml", {f"{FOLDER}/generation/config.yml": "model: a\nmaxRetries: 3"}),
    ("its spec is missing", {f"{FOLDER}/generation/config.yml": "model: a\nspec: api.yaml"}),
    ("contract.yml", {f"{FOLDER}/contract.yml": "contract:\n  nul_field:\n    enabled: true"}),
    ("a class file", {f"{FOLDER}/a.B.antigen.yml": "tests:\n  reads:\n    contracts: {}"}),
    ("broken JSON", {"antigen.yml": "spec: api.json", "api.json": '{"openapi": "3.0.0"\n "paths": {}}'}),
    ("an alias bomb", {"antigen.yml": "spec: api.yaml", "api.yaml": BOMB}),
    ("deep YAML", {"antigen.yml": "spec: api.yaml", "api.yaml": "a: " + "[" * 100_000}),
    ("deep JSON", {"antigen.yml": "spec: api.json", "api.json": "[" * 200 + "]" * 200}),
    ("very deep JSON", {"antigen.yml": "spec: api.json", "api.json": "[" * 100_000}),
    ("huge settings", {"antigen.yml": b"#" * (4 * 2**20 + 1)}),
]


def refusal(root, files, *layers, **environment):
    with pytest.raises(AntigenError) as caught:
        load(root, files, layers, environment)
    return str(caught.value).replace(str(root), "PROJECT").replace(f"{INVARIANTS}/", "")


def test_messages(tmp_path):
    entries = []
    for number, (shown, files) in enumerate(CASES):
        lines = [f"> {line}".rstrip() for line in shown.splitlines() or [""]]
        entries.append("\n".join([*lines, refusal(tmp_path / str(number), files)]))
    assert_golden(Path(__file__).with_name("messages.txt"), "\n\n".join(entries) + "\n")


def test_a_bad_option_names_where_it_came_from(tmp_path):
    layer = SettingsLayer("command line", {"maxRetries": "0"})
    assert refusal(tmp_path, {}, layer) == "command line: maxRetries: expected at least 1, got 0."
    assert refusal(tmp_path, {}, ANTIGEN_BASE_URL="localhost").startswith(
        "ANTIGEN_BASE_URL: baseUrl: expected"
    )


def test_a_huge_spec_is_refused_unread(tmp_path):
    with (tmp_path / "api.yaml").open("wb") as file:
        file.truncate(64 * 2**20 + 1)
    assert refusal(tmp_path, {"antigen.yml": "spec: api.yaml"}) == "api.yaml: larger than the limit of 64 MB."
