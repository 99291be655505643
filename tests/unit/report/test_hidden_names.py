"""Fault ids, shards and stored files, where a path segment or a map key is hidden."""

import shutil
from pathlib import Path

import pytest

from antigen_daemon.cli.main import main
from antigen_daemon.errors import ExitCode
from antigen_daemon.load.project import load_project
from antigen_daemon.model.run import Run, Shard, Verdict
from antigen_daemon.report.documents import read_result
from antigen_daemon.report.publish import publish
from antigen_daemon.report.shelf import Shelf
from tests.support.hidden_names import TOKENS, create_trials
from tests.support.planning import call, project_of
from tests.support.reporting import create_trial, publish_trials
from tests.support.runs import project_in, write_test_source

SAMPLES = Path(__file__).with_name("samples")
OTHER_TOKENS = ("PqZvKxWjRtBnMcLdGh", "VbNxQzKwJpTrDfHs")


def get_verdicts(result):
    return {fault.id: fault.verdict for fault in result.faults}


def test_ordinary_names_keep_their_ids_without_spec_or_sources(tmp_path):
    project = project_in(tmp_path)
    keys = (
        "createdAt",
        "address_line1",
        "x509Certificate",
        "@odata.context",
        "Order Date",
        "名前",
        "mcpCall",
    )
    trial = create_trial(project, "reads", call("GET /api/v2/orders/7/items.json", dict.fromkeys(keys, 1)))
    result = publish_trials(project, trial)[0].result
    assert set(get_verdicts(result)) == {planned.fault.id for planned in trial.plan.faults}


@pytest.mark.parametrize("key", ["user8231", "mira.holt", "Mira Holt", "user Мира", TOKENS[0]])
def test_key_that_is_not_spelled_like_a_field_name_is_hidden(tmp_path, key):
    project = project_in(tmp_path)
    result = publish_trials(project, create_trial(project, "reads", call(body={key: 1, "n": []})))[0].result
    assert result.operations[0].responses[0].seen == ("<string>", "n")


@pytest.mark.parametrize(
    ("name", "code", "expected"),
    [
        ("src/test/java/A.java", "", "GET /<string>"),
        ("src/test/java/A.java", "client.listKennel()", "GET /kennels"),
        ("src/main/java/A.java", '@GET("/kennels")', "GET /kennels"),
        ("src/main/java/A.java", 'user("kennels")', "GET /<string>"),
    ],
)
def test_path_word_is_shown_if_sources_name_it(tmp_path, name, code, expected):
    write_test_source(tmp_path, code, name)
    project = project_in(tmp_path)
    result = publish_trials(project, create_trial(project, "reads", call("GET /kennels", {})))[0].result
    assert [operation.operation for operation in result.operations] == [expected]


def test_ids_do_not_depend_on_hidden_names(tmp_path):
    project = project_in(tmp_path)
    first, second = (
        publish_trials(project, *create_trials(project, each))[0] for each in (TOKENS, OTHER_TOKENS)
    )
    assert get_verdicts(first.result) == get_verdicts(second.result)


def test_catch_under_one_hidden_key_does_not_hide_escape_under_another(tmp_path):
    project = project_in(tmp_path)
    faults = publish_trials(project, *create_trials(project))[0].result.faults
    assert {fault.verdict for fault in faults if fault.field == "carts.<string>.total"} == {Verdict.ESCAPED}


@pytest.mark.parametrize(
    ("segments", "expected"),
    [
        (TOKENS, Verdict.ESCAPED),
        ((TOKENS[0], TOKENS[0]), Verdict.CAUGHT),
        (("mira", "holt"), Verdict.ESCAPED),
    ],
)
def test_shards_add_up_to_the_whole_run(tmp_path, segments, expected):
    project = project_in(tmp_path / "whole")
    strong_call, weak_call = (call(f"GET /invites/{segment}", {"n": 1}) for segment in segments)
    trials = (
        create_trial(project, "strong", strong_call, catches=bool),
        create_trial(project, "weak", weak_call),
    )
    whole = publish_trials(project, *trials)[0].result
    for index, trial in enumerate(trials, 1):
        publish_trials(project_in(tmp_path / "shards" / str(index)), trial, shard=Shard(index, 2))
    assert main(["merge", str(tmp_path / "shards"), "--project", str(tmp_path)]) == 0
    assert get_verdicts(read_result(tmp_path / "antigen_result.json")) == get_verdicts(whole)
    assert set(get_verdicts(whole).values()) == {expected}


def test_subprojects_that_share_a_report_directory_keep_an_escape(tmp_path):
    shelf = Shelf()
    for name, token, catches in (("strong", TOKENS[0], bool), ("weak", TOKENS[1], lambda fault: False)):
        project = project_in(tmp_path / name, reports={"dir": "../reports"})
        trial = create_trial(project, name, call(f"GET /invites/{token}", {"n": 1}), catches=catches)
        publish(Run((trial,)), project, lambda event: None, shelf=shelf)
    result = read_result(tmp_path / "reports" / "antigen_result.json")
    assert len(result.tests) == 2
    assert set(get_verdicts(result).values()) == {Verdict.ESCAPED}


def test_ignore_accepts_names_as_reports_show_them():
    project = project_of(ignore=[{"operation": "GET /carts/<string>", "field": "<string>", "reason": "test"}])
    assert create_trial(project, "reads", call("GET /carts/mira", {"Mira Holt": 1})).outcomes == ()


@pytest.mark.parametrize("tokens", [TOKENS, OTHER_TOKENS])
def test_stored_baseline_with_names_that_are_now_hidden_passes(tmp_path, tokens):
    shutil.copy(SAMPLES / "baseline-hidden-names.json", tmp_path / "antigen-baseline.json")
    project = load_project(tmp_path, environment={})
    conclusion, console = publish_trials(project, *create_trials(project, tokens))
    assert conclusion.exit_code is ExitCode.OK, console
    assert "baseline" in console


def test_stored_baseline_still_finds_lost_catches_and_repeats_no_token(tmp_path):
    shutil.copy(SAMPLES / "baseline-hidden-names.json", tmp_path / "antigen-baseline.json")
    project = load_project(tmp_path, environment={})
    conclusion, console = publish_trials(project, *create_trials(project, checks_state=False))
    assert conclusion.exit_code is ExitCode.FAILED
    assert "GET /invites/<string> 200: null_field at state" in conclusion.message
    conclusion, without_calls = publish_trials(project, create_trials(project)[-1])
    assert "no longer runs or makes this call" in conclusion.message
    assert not any(token in console + without_calls for token in TOKENS)


def test_stored_result_with_names_that_are_now_hidden_opens_and_passes_its_baseline(tmp_path):
    shutil.copy(SAMPLES / "baseline-hidden-names.json", tmp_path / "antigen-baseline.json")
    stored = SAMPLES / "result-hidden-names.json"
    assert main(["merge", str(stored), "--project", str(tmp_path)]) == 0
    assert read_result(tmp_path / "antigen_result.json").faults == read_result(stored).faults
