import json
import re
import socket

import pytest

from antigen_daemon.cli.main import main
from tests.support.projects import ORDERS_SPEC, RULES, load, rule_file, write


@pytest.fixture
def antigen(tmp_path, capsys, monkeypatch):
    """On a machine with no Claude Code."""
    monkeypatch.setattr("antigen_daemon.generation.claude.installation.SYSTEM_PLACES", ())
    for name in ("PATH", "HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.delenv("ANTIGEN_BASE_URL", raising=False)
    # What the command sets for its whole process must not outlive the test.
    monkeypatch.setattr("signal.signal", lambda number, handler: None)

    def run(*args):
        code = main([*args, "--project", str(tmp_path)])
        return code, *capsys.readouterr()

    return run


def test_init_finds_the_spec_and_writes_a_config_that_passes_check(tmp_path, antigen):
    write(tmp_path, {"docs/é #1.yaml": ORDERS_SPEC, "build/copy.yaml": ORDERS_SPEC, "compose.yml": "a: 1"})
    assert antigen("init")[0] == 0
    code, out, _ = antigen("check", "--json", "--no-preflight")
    assert (code, json.loads(out)["config"]["spec"], json.loads(out)["operations"]) == (
        0,
        "docs/é #1.yaml",
        2,
    )


def test_every_commented_setting_of_the_starter_is_valid(tmp_path, antigen):
    antigen("init")
    text = re.sub(r"(?m)^# ", "", (tmp_path / "antigen.yml").read_text())
    config = load(tmp_path, {"antigen.yml": text, "api-spec.yaml": ORDERS_SPEC}).config
    assert (config.simulation.min_detection_rate, config.auth.bearer) == (0.8, "API_TOKEN")


def test_init_never_overwrites(tmp_path, antigen):
    write(tmp_path, {"antigen.yml": "model: opus"})
    code, _, err = antigen("init")
    assert (code, "already there" in err, (tmp_path / "antigen.yml").read_text()) == (2, True, "model: opus")


def test_init_refuses_a_spec_that_is_not_there(tmp_path, antigen):
    assert (antigen("init", "--spec", "api.yaml")[0], list(tmp_path.iterdir())) == (2, [])


def test_check_shows_what_matches_nothing_without_failing(tmp_path, antigen):
    settings = "spec: api.yaml\nsimulation: {ignore: [{operation: GET /order, type: nul_field, reason: x}]}"
    rules = rule_file("{name: r, field: quantity, equals: 1}", path="/ordrs/{id}")
    write(tmp_path, {"antigen.yml": settings, "api.yaml": ORDERS_SPEC, RULES: rules})
    code, out, _ = antigen("check", "--no-preflight")
    assert code == 0
    assert re.findall(r'Did you mean "(.*)"', out) == ["GET /orders/{order_id}", "null_field", "GET /orders"]


def test_check_fails_on_a_broken_rule_file(tmp_path, antigen):
    write(tmp_path, {RULES: rule_file("{name: r, field: a, equal: 1}")})
    assert antigen("check") == (2, "", f'{RULES}:5: unknown key "equal". Did you mean "equals"?\n')


def test_a_project_that_may_only_simulate_passes_without_claude(tmp_path, antigen):
    write(
        tmp_path,
        {"antigen.yml": "spec: api.yaml", "api.yaml": ORDERS_SPEC.replace("http://localhost:8000", "")},
    )
    code, out, _ = antigen("check")
    assert (code, "Generation: not ready. The claude command was not found" in out) == (0, True)


def test_check_names_everything_that_generation_lacks(tmp_path, antigen):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unanswered.getsockname()[1]}"
        settings = f"{{spec: api.yaml, generator: spec, baseUrl: '{url}', requiredEnv: [ANTIGEN_UNSET]}}"
        write(tmp_path, {"antigen.yml": settings, "api.yaml": ORDERS_SPEC})
        code, _, err = antigen("check")
    assert (code, "ANTIGEN_UNSET" in err, f"{url} does not answer" in err) == (2, True, True)


def test_check_says_when_generation_is_ready(tmp_path, trading_server, antigen):
    settings = f"{{spec: api.yaml, generator: spec, baseUrl: '{trading_server.url}'}}"
    write(tmp_path, {"antigen.yml": settings, "api.yaml": ORDERS_SPEC})
    lines = ["Settings: valid", "Spec: api.yaml, 2 operations", "Invariants: 0"]
    assert antigen("check") == (0, "\n".join([*lines, "Generation: ready, with the spec generator\n"]), "")
