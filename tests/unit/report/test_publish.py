import json
import os
import re
from dataclasses import replace
from pathlib import Path

import jsonschema_rs
import pytest
from lxml import etree

from antigen_daemon.errors import AntigenError
from antigen_daemon.model.exchange import Exchange, Request
from antigen_daemon.model.plan import Finding, HarmlessChange, LeftOut, Seen
from antigen_daemon.model.run import Run, Shard, Status
from antigen_daemon.report.documents import read_baseline, read_result, result_schema
from antigen_daemon.report.publish import publish
from antigen_daemon.report.shelf import Shelf
from antigen_daemon.score.analysis.gates import apply_gates
from antigen_daemon.score.model import Generation
from tests.support.data import ROOT
from tests.support.golden import assert_golden
from tests.support.runs import (
    HOSTILE,
    ORDER,
    exchange,
    hostile_run,
    large_run,
    outcome,
    project_in,
    trial,
    unscored,
    write_test_source,
)

SAMPLES = Path(__file__).with_name("samples")
REPORTS = {
    "antigen_result.json",
    "antigen_report.html",
    "antigen_junit.xml",
    "fault_simulation_report.json",
    "schema_coverage.json",
}
RUN = Run(
    (
        trial(
            "strong", outcome("total", "caught"), outcome("id", "caught"), outcome("id", "diverged", type="x")
        ),
        trial("weak", outcome("total", "escaped", operation="PUT /orders/{id}"), outcome("id", "escaped")),
    )
)


def published(run, project, **options):
    events = []
    conclusion = publish(run, project, events.append, **options)
    return conclusion, "\n".join(event.text() for event in events)


def names_in(folder):
    return {path.name for path in folder.iterdir()}


def on_github(root, **settings):
    environment = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(root / "summary.md")}
    return project_in(root, environment=environment | {"GITHUB_WORKSPACE": str(root.parent)}, **settings)


def test_the_record_reads_back_and_fits_the_published_schema(tmp_path):
    conclusion, _ = published(RUN, project_in(tmp_path))
    assert names_in(tmp_path) == REPORTS
    record = tmp_path / "antigen_result.json"
    assert read_result(record) == conclusion.result
    document = json.loads(record.read_bytes())
    assert json.dumps(document) == json.dumps(document, sort_keys=True)
    assert_golden(ROOT / "schemas/antigen_result.schema.json", json.dumps(result_schema(), indent=2) + "\n")
    jsonschema_rs.validate(result_schema(), document)


def test_files_of_format_1_keep_opening():
    result = read_result(SAMPLES / "result-format-1.json")
    assert (result.summary.caught, result.summary.escaped, result.faults[0].field) == (2, 1, "id")
    assert not apply_gates(result, None, read_baseline(SAMPLES / "baseline-format-1.json")).failures


def test_the_console_summary(tmp_path):
    _, console = published(RUN, project_in(tmp_path))
    assert_golden(SAMPLES / "console.txt", console.replace(f"{tmp_path}{os.sep}", "") + "\n")


def test_the_summary_of_a_large_suite_fits_one_screen(tmp_path):
    assert len(published(large_run(100, 1000), project_in(tmp_path))[1].splitlines()) <= 32


def test_the_report_by_path_is_true_only_where_every_method_caught_it(tmp_path):
    published(RUN, project_in(tmp_path), report_path=tmp_path / "elsewhere" / "faults.json")
    assert "fault_simulation_report.json" not in names_in(tmp_path)
    fields = json.loads((tmp_path / "elsewhere" / "faults.json").read_bytes())["/orders/{id}"]
    assert {kind: entry["caught_by_any_test"] for kind, entry in fields["id"].items()} == {"null_field": True}
    assert fields["total"]["null_field"] == {
        "caught_by_any_test": False,
        "details": [
            {"test": "OrdersTest.strong", "caught": True, "error": "wrong", "method": "GET", "status": 200},
            {"test": "OrdersTest.weak", "caught": False, "error": None, "method": "PUT", "status": 200},
        ],
    }


def test_junit_xml_fails_escapes_and_skips_doubts(tmp_path):
    published(RUN, project_in(tmp_path))
    root = etree.parse(tmp_path / "antigen_junit.xml").getroot()
    assert [root.get(key) for key in ("tests", "failures", "skipped")] == ["4", "1", "1"]
    assert len(root.findall("testsuite/testcase")) == 4
    assert '.body("total", notNullValue())' in root.findtext(".//failure")
    assert root.find(".//skipped").get("message") == "inconclusive: diverged"


def test_github_gets_a_summary_and_annotations_on_the_test_file(tmp_path):
    for package in ("aaa", "demo"):
        (tmp_path / "src/test/java" / package).mkdir(parents=True)
        (tmp_path / "src/test/java" / package / "OrdersTest.java").touch()
    (tmp_path / "summary.md").write_text("From an earlier command\n")
    conclusion, console = published(RUN, on_github(tmp_path, simulation={"minDetectionRate": 0.9}))
    assert conclusion.exit_code == 1
    assert "::error title=Antigen gate::The detection rate is 66.6%25, below" in console
    assert f"::warning file={tmp_path.name}/src/test/java/demo/OrdersTest.java,line=12,title=" in console
    summary = (tmp_path / "summary.md").read_text()
    assert summary.startswith("From an earlier command\n## Antigen")
    assert "| all | 66.6% | 2 | 1 | 1 | 0 |" in summary


def called_from(location, **options):
    test = trial("weak", outcome("total", "escaped"), **options)
    calls = tuple(replace(each, location=location) for each in test.recording.exchanges)
    return Run((replace(test, recording=replace(test.recording, exchanges=calls)),))


@pytest.mark.parametrize(
    ("packages", "found"),
    [(["shop/api", "shop/orders/api"], "shop/orders/api"), (["shop/one", "shop/other"], None), ([], None)],
)
def test_a_call_in_a_helper_is_not_pinned_on_the_tests_class(tmp_path, packages, found):
    for package in packages:
        (tmp_path / "src/test/java" / package).mkdir(parents=True)
        (tmp_path / "src/test/java" / package / "Requests.java").touch()
    run = called_from("Requests.java:19", class_name="shop.orders.tests.OrdersTest")
    file = tmp_path / "src/test/java" / found / "Requests.java" if found else "Requests.java"
    assert f"      at {file}:19 for OrdersTest.weak\n" in published(run, project_in(tmp_path))[1]


def test_rows_with_long_names_can_be_told_apart(tmp_path):
    run = Run(tuple(trial("checks" * 20, outcome("id", "escaped"), invocation=(n,)) for n in (1, 2)))
    rows = published(run, project_in(tmp_path))[1].splitlines()[2:4]
    assert [row.split()[0][-9:] for row in rows] == ["checks[1]", "checks[2]"]


def test_a_nested_test_is_a_frame_of_its_outer_file(tmp_path):
    run = called_from("OrdersTest.java:19", class_name="demo.OrdersTest$Reads", invocation=(2,))
    assert "at demo.OrdersTest$Reads.weak(OrdersTest.java:19)" in published(run, project_in(tmp_path))[1]


def test_a_lost_jvm_shows_in_every_view_though_no_gate_is_set(tmp_path):
    conclusion, console = published(replace(RUN, lost=("A JVM died.",)), on_github(tmp_path))
    assert conclusion.exit_code == 0
    assert "0 not reached) of an INCOMPLETE RUN\n" in console
    assert console.splitlines()[-3].startswith("INCOMPLETE RUN")
    assert "::error title=Antigen%3A the run is incomplete::A JVM died." in console
    for name in ("antigen_report.html", "summary.md"):
        assert "The run is incomplete" in (tmp_path / name).read_text(encoding="utf-8")
    root = etree.parse(tmp_path / "antigen_junit.xml").getroot()
    assert (root.get("tests"), root.get("errors")) == ("5", "1")
    assert root.find(".//error").get("message") == "A JVM died."


def test_a_narrowed_run_says_so_even_when_it_selected_nothing(tmp_path):
    assert "Only some of the tests ran" in published(replace(RUN, narrowed=True), project_in(tmp_path))[1]
    assert "none was scored" in published(Run((), narrowed=True), project_in(tmp_path))[1]


def test_hostile_text_stays_text_in_every_output(tmp_path):
    project = on_github(tmp_path, reports={"bodies": True})
    write_test_source(tmp_path, HOSTILE.replace("\0", ""))
    conclusion, console = published(hostile_run(), project)
    commands = [line for line in console.splitlines() if line.lstrip().startswith("::")]
    assert commands
    assert all(line.startswith("::warning title=Antigen%3A ") for line in commands)
    assert "\x1b" not in console
    assert "##[" not in console
    for name in ("antigen_report.html", "antigen_junit.xml", "summary.md"):
        text = (tmp_path / name).read_text(encoding="utf-8")
        assert "onerror" in text
        assert "<img" not in text
    assert not re.search(r"^\s*::", (tmp_path / "summary.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert "</script><img" in etree.parse(tmp_path / "antigen_junit.xml").findtext(".//failure")
    assert read_result(tmp_path / "antigen_result.json") == conclusion.result
    assert conclusion.result.faults[0].field == HOSTILE


def test_secrets_reach_no_output_even_with_bodies_kept(tmp_path):
    secrets = password, token, cookie = "pa$$ w0rd", "9f8e7d6c5b4a39281706", "c00kie-value"
    login = exchange(
        f"http://localhost/login?token={token}",
        sent={"password": password, "name": "ann"},
        got={"jwt": token, "echo": password},
        response_headers={"Set-Cookie": f"shop={cookie}; Path=/"},
    )
    told = "told: " + ", ".join(secrets)
    leaky = trial(
        "leaky",
        outcome("echo", "caught", message=told, before={"echo": password}),
        outcome("jwt", "escaped", before=token, change=told, suggestion=told),
        traffic=[login],
        findings=(Finding(ORDER, 200, "echo", told),),
        left_out=(LeftOut(ORDER, told),),
    )
    leaky = replace(
        leaky,
        plan=replace(leaky.plan, seen=(Seen(1, "POST /login", 200, (f"byToken.{token}",)),)),
        brittle=(HarmlessChange(ORDER, told, ()),),
    )
    run = Run(
        (leaky, unscored("a", Status.FAILED, told), unscored("b", Status.UNREPLAYABLE, told)), notices=(told,)
    )
    _, console = published(run, on_github(tmp_path, reports={"bodies": True}))
    everything = console + "".join(path.read_text(encoding="utf-8") for path in tmp_path.iterdir())
    assert "told: ***, ***, ***" in everything
    assert r"\"name\": \"ann\"" in everything
    assert [secret for secret in secrets if secret in everything] == []


def test_bodies_are_kept_only_when_asked_for(tmp_path):
    conclusion, _ = published(RUN, project_in(tmp_path))
    assert [call.evidence for call in conclusion.result.calls] == [None] * 3


@pytest.mark.parametrize(
    ("run", "message"),
    [
        (Run(()), "saw no test run"),
        (Run((unscored("t", Status.NO_TRAFFIC),)), "recorded no HTTP in 1 test"),
        (Run((unscored("t", Status.NO_TRAFFIC),), narrowed=True), "recorded no HTTP in 1 test"),
        (Run((), lost=("A JVM died.",), shard=Shard(1, 2)), "A JVM died"),
        (
            Run(
                (
                    unscored(
                        "t",
                        Status.FAILED,
                        traffic=[Exchange(Request("GET", "http://a:b@localhost:1/x"), None)],
                    ),
                )
            ),
            "No request to http://localhost:1 got a response",
        ),
    ],
)
def test_a_run_without_http_is_an_error_and_leaves_no_report(tmp_path, run, message):
    project = project_in(tmp_path)
    published(RUN, project)
    Shelf().clear(project.root, project.config.reports)
    with pytest.raises(AntigenError, match=message):
        published(run, project)
    assert names_in(tmp_path) == set()


@pytest.mark.parametrize(
    ("run", "options", "files"),
    [
        (Run((), shard=Shard(2, 3)), {}, REPORTS),
        (Run((), narrowed=True), {}, set()),
        (Run(()), {"generation": Generation()}, REPORTS),
    ],
)
def test_some_runs_may_be_empty(tmp_path, run, options, files):
    conclusion, _ = published(run, project_in(tmp_path, simulation={"minDetectionRate": 1}), **options)
    assert (conclusion.exit_code, names_in(tmp_path)) == (0, files)


def test_a_report_that_cannot_be_written_takes_the_others_along(tmp_path):
    (tmp_path / "antigen_report.html").mkdir()
    with pytest.raises(AntigenError, match=r"Cannot write .*antigen_report\.html"):
        published(RUN, project_in(tmp_path))
    assert names_in(tmp_path) == {"antigen_report.html"}


def test_subprojects_that_share_a_folder_are_merged_within_one_build_only(tmp_path):
    def build(*names):
        shelf = Shelf()
        for name in names:
            project = project_in(tmp_path / name, reports={"dir": "../reports"})
            shelf.clear(project.root, project.config.reports)
            published(Run((trial(name, outcome(name, "caught")),)), project, shelf=shelf)
        return [fault.field for fault in read_result(tmp_path / "reports" / "antigen_result.json").faults]

    assert build("orders", "users") == ["orders", "users"]
    assert build("users") == ["users"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n<<<<<<< HEAD\n "format": 1', ":2: not valid JSON: it has a merge conflict"),
        ("// ours\n{}", "no comments"),
        ('{"faults": [1,\n]}', "comma"),
        ('{"faults": [', "ends too soon"),
        ("", "it is empty"),
    ],
)
def test_a_baseline_that_is_not_json_is_refused_with_the_cause(tmp_path, text, cause):
    (tmp_path / "baseline.json").write_text(text)
    with pytest.raises(AntigenError, match=cause):
        read_baseline(tmp_path / "baseline.json")
