"""Simulation in a project with nothing but the plugin and a one-line antigen.yml."""

import sys
import venv

import pytest

from tests.support.gradle import gradle, junit_results, read_result, verdicts_of
from tests.support.loopback import CLOSED_URL

FLAG = "-DrunWithAntigen=true"
REPORTS = [
    "antigen_report.html",
    "antigen_result.json",
    "fault_simulation_report.json",
    "schema_coverage.json",
]
RULE = "invariants: {'/cities/{id}': {GET: {invariants: [{name: named, field: name, is_not_empty: true}]}}}"


def test_scores_the_tests_and_leaves_no_trace_in_the_api_or_the_test_results(project, api, mark):
    env = api.env | mark.env
    plain = gradle(project, "test", env=env)
    assert plain.returncode == 0, plain.stdout
    assert "antigen" not in plain.stdout.lower()
    plain_requests, plain_results = list(api.requests), junit_results(project)
    api.requests.clear()

    flagged = gradle(project, "test", FLAG, env=env)

    assert flagged.returncode == 0, flagged.stdout
    assert (api.requests, junit_results(project)) == (plain_requests, plain_results)
    assert all((project / name).exists() for name in REPORTS)
    assert all(word in flagged.stdout for word in ["Caught", "Total", "Escaped", "antigen_report.html"])
    result = read_result(project)
    assert [test["status"] for test in result["tests"] if ".checks" in test["name"]] == ["scored"] * 3
    weak, strong = verdicts_of(result, "checksStatus"), verdicts_of(result, "checksEverything")
    assert {fault for fault, verdict in weak.items() if verdict != "escaped"} == {("$", "wrong_status")}
    assert set(strong.values()) == {"caught"}
    expected = {"null_field", "missing_field", "wrong_type", "empty_list", "boundary_value", "wrong_status"}
    assert {kind for _, kind in strong} >= expected
    assert mark.survivors() == []


def test_a_stored_configuration_still_scores_afresh_and_sees_a_new_invariant(project, api):
    arguments = [
        "test",
        "-PrunWithAntigen=true",
        "--configuration-cache",
        "--build-cache",
        "--warning-mode=fail",
    ]
    first = gradle(project, *arguments, env=api.env)
    assert first.returncode == 0, first.stdout
    requests = len(api.requests)
    rules = project / "rules"
    rules.mkdir()
    (rules / "cities.yml").write_text(RULE)
    (project / "antigen.yml").write_text("spec: api.yaml\nsimulation: {invariants: rules}")

    second = gradle(project, *arguments, env=api.env)

    assert "Reusing configuration cache" in second.stdout
    assert len(api.requests) == 2 * requests
    assert verdicts_of(read_result(project), "checksEverything")["name", "invariant:named"] == "caught"


def test_a_narrowed_run_is_gated_and_reports_where_it_is_told(project, api):
    with (project / "build.gradle.kts").open("a") as script:
        script.write("antigen { minDetectionRate = 0.9 }")
    # A ready interpreter stands in for the private environment.
    env = api.env | {"ANTIGEN_PYTHON": sys.executable}

    build = gradle(
        project, "test", "--tests", "*.checksStatus", FLAG, "-Dantigen.report.path=out/f.json", env=env
    )

    assert build.returncode == 1
    assert "minDetectionRate" in build.stdout
    assert [test["name"] for test in read_result(project)["tests"]] == ["cities.CitiesTest.checksStatus"]
    assert (project / "out" / "f.json").exists()


@pytest.mark.parametrize("task", [["test", FLAG], ["generateAITests"]], ids=["simulation", "generation"])
@pytest.mark.parametrize(
    ("config", "message"), [("spec: gone.yaml", "gone.yaml"), ("spec: api.yaml\nmodel: [a", "antigen.yml:")]
)
def test_bad_settings_stop_the_build_before_any_test(project, api, mark, task, config, message):
    (project / "antigen.yml").write_text(config)
    (project / "antigen_result.json").write_text("{}")

    build = gradle(project, *task, env=api.env | mark.env)

    assert build.returncode == 1
    assert message in build.stdout
    assert build.stdout.count("What went wrong") == 1
    assert "Traceback" not in build.stdout
    assert "\tat " not in build.stdout
    assert api.requests == []
    assert (project / "antigen_result.json").exists() == (FLAG not in task)
    assert mark.survivors() == []


def test_an_api_that_is_down_is_named_as_the_cause_and_gives_no_score(project, mark):
    (project / "antigen_result.json").write_text("{}")

    build = gradle(project, "test", FLAG, env={"CITIES_URL": CLOSED_URL} | mark.env)

    assert build.returncode == 1
    assert CLOSED_URL.removeprefix("http://") in build.stdout
    assert "Traceback" not in build.stdout
    assert (
        not (project / "antigen_result.json").exists()
        or read_result(project)["summary"]["detection_rate"] is None
    )
    assert mark.survivors() == []


def test_an_interpreter_without_the_packages_is_told_what_to_install(project, api, tmp_path):
    venv.create(tmp_path / "bare")

    build = gradle(project, "test", FLAG, env=api.env | {"ANTIGEN_PYTHON": str(tmp_path / "bare/bin/python")})

    assert build.returncode == 1
    assert "requirements.txt" in build.stdout
    assert "No module named" in build.stdout
