import shutil
from datetime import timedelta

import pytest

from antigen_daemon.config.model import Config
from antigen_daemon.load.project import SettingsLayer
from antigen_daemon.load.review import review
from tests.support.data import TRADING_REFERENCE, needs_shared
from tests.support.projects import FOLDER, INVARIANTS, ORDERS_SPEC, load, write


@pytest.mark.parametrize(
    "text", [None, "", "# soon\n", "requirements:\nsimulation:\n  exclude:\n    urls:\n"]
)
def test_no_settings_mean_the_defaults(tmp_path, text):
    project = load(tmp_path, {} if text is None else {"antigen.yml": text})
    assert project.config.model_dump() == Config().model_dump()
    assert (project.spec, project.rules, project.notices) == (None, (), ())


def test_forgives_spellings_that_have_one_meaning(tmp_path):
    text = r"""
        spec: specs\api.yaml
        generator: Spec
        outputDir: src/test/java/com.acme/api/
        requirements: One sentence
        baseUrl: http://localhost:8000/api/
        validation: {enabled: no}
        auth: {bearer: "${TOKEN}"}
    """
    config = load(tmp_path, {"Antigen.YAML": text, "specs/api.yaml": ORDERS_SPEC}).config
    assert (config.generator, config.package, config.requirements) == (
        "spec",
        "com.acme.api",
        ("One sentence",),
    )
    assert (config.base_url, config.auth.bearer) == ("http://localhost:8000/api", "TOKEN")
    assert config.validation.enabled is False


def test_the_stronger_place_wins_key_by_key(tmp_path):
    files = {
        "antigen.yml": """
            maxRetries: 3
            budgetUsd: 1
            model: opus
            timeouts: {build: 30s}
            baseUrl: http://localhost:1
            auth: {bearer: TOKEN}
            simulation: {faults: {null_field: true}}
        """,
        f"{FOLDER}/generation/config.yml": "{max_retries: 4, model: haiku, timeouts: {build: 1, antigen: 2}}",
        f"{FOLDER}/contract.yml": "contract: {null_field: {enabled: false}, empty_list: {enabled: false}}",
    }
    layers = [
        SettingsLayer("command line", {"maxRetries": "1", "auth": {"apiKey": "KEY"}}),
        SettingsLayer("antigen {}", {"maxRetries": 2, "budgetUsd": "2.5"}),
    ]
    config = load(tmp_path, files, layers, {"ANTIGEN_BASE_URL": "http://localhost:2"}).config
    assert (config.max_retries, config.budget_usd, config.model) == (1, 2.5, "opus")
    assert (config.timeouts.build, config.timeouts.metatest) == (timedelta(seconds=30), timedelta(minutes=2))
    assert config.simulation.faults == {"null_field": True, "empty_list": False}
    assert (config.base_url, config.variables) == ("http://localhost:2", ("KEY",))


def test_the_folder_layout_is_read_into_the_same_model(tmp_path):
    folder = {
        "generation/config.yml": """
            output_dir: src/test/java/api
            fault_detection_threshold: 0.9
            requirements: [Paging]
            timeouts: {llm: 7}
        """,
        "generation/prompt.txt": "\ufeff# a comment\r\nUse AssertJ.\r\n",
        "simulation/config.yml": """
            version: "1.0"
            settings: {default_quantifier: any, stop_on_first_catch: true}
            contract: {empty_string: {enabled: false}, invalid_value: {enabled: true}}
            exclusions: {urls: ["*/login*"], endpoints: [/health], tests: ["*Smoke*"]}
            simulation:
              only_success_responses: true
              min_response_fields: 2
              skip_if_contains_fields: [error]
        """,
        "simulation/coverage_config.yml": """
            coverage: {output_file: c.json, include_request_body: true, gap_analysis: {output_file: g.json}}
        """,
        "antigen.properties": "antigen.api.url=http://localhost:1\nio.antigen.core.config.source=local\n",
    }
    same = """
        outputDir: api
        requirements: [Paging]
        timeouts: {llm: 7m}
        validation: {faultDetectionThreshold: 0.9, invariantThreshold: 0.9}
        simulation:
          defaultQuantifier: any
          faults: {empty_string: false}
          exclude: {urls: ["*/login*"], operations: [/health], tests: ["*Smoke*"]}
          onlySuccessResponses: true
          minResponseFields: 2
          skipIfContainsFields: [error]
        reports: {coverage: {file: c.json, requestBodies: true, gapFile: g.json}}
    """
    project = load(tmp_path / "a", {f"{FOLDER}/{name}": text for name, text in folder.items()})
    assert project.config.model_dump() == load(tmp_path / "b", {"antigen.yml": same}).config.model_dump()
    assert (project.prompt_addition, project.notices) == ("Use AssertJ.", ())


def test_secrets_are_the_values_of_every_named_variable(tmp_path):
    text = """
        requiredEnv: [A]
        auth: {login: {request: /login, body: {user: {password: "${B}"}}, token: token}}
    """
    project = load(tmp_path, {"antigen.yml": text}, environment={"A": "one", "B": "two", "C": "three"})
    assert project.secrets == ("one", "two")
    assert "three" not in repr(project)


@needs_shared
@pytest.mark.parametrize("with_generation", [True, False])
def test_the_files_of_the_java_only_antigen_load_unchanged(tmp_path, with_generation):
    names = {
        "api-specs.yaml": "generation/api-specs.yaml",
        "coverage_config.yml": "simulation/coverage_config.yml",
    }
    names |= {"generation-config.yml": "generation/config.yml"} if with_generation else {}
    write(tmp_path, {f"{FOLDER}/{new}": (TRADING_REFERENCE / old).read_bytes() for old, new in names.items()})
    (tmp_path / INVARIANTS).mkdir()
    for path in (TRADING_REFERENCE / "invariants").iterdir():
        shutil.copyfile(path, tmp_path / INVARIANTS / path.name)
    project = load(tmp_path, {})
    written = sum(path.read_text().count("- name:") for path in (tmp_path / INVARIANTS).iterdir())
    assert (len(project.spec.operations), len(project.rules)) == (21, written)
    assert all(project.spec.operation(rule.operation) for rule in project.rules)
    assert [*project.notices, *review(project)] == []
