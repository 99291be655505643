"""The command line, installed from a wheel and from a git URL, on builds without the plugin."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import antigen_daemon
from antigen_daemon.errors import ExitCode
from tests.support import jvm, trading
from tests.support.data import ROOT
from tests.support.gradle import GRADLEW, read_result, verdicts_of
from tests.support.processes import survivors

ROUTES = ("wheel", "git")
# The command, but it cannot get past its last stage, and so end, before a signal has arrived.
HELD = """
import sys, time
from antigen_daemon.cli import console, main

def show(self, event, show=console.Console.show):
    show(self, event)
    while event.text().strip() == "metatest":
        time.sleep(0.05)

console.Console.show = show
sys.exit(main.main())
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The command as each route installs it, after the clone is deleted."""
    folder = tmp_path_factory.mktemp("install")
    clone, uv = folder / "clone", Path(sys.executable).with_name("uv")
    pins = ["-r", ROOT / "requirements/daemon.txt"]
    jvm.checked(["git", "clone", "-q", ROOT, clone])
    for route in ROUTES:
        # uv saves time on the dependencies.
        jvm.checked([uv, "venv", "-q", "--seed", "--python", sys.executable, folder / route])
        jvm.checked([uv, "pip", "install", "-q", "--python", folder / route, *pins])
    jvm.checked([folder / "git/bin/pip", "install", "-q", f"git+{clone.as_uri()}"])
    jvm.checked([folder / "wheel/bin/pip", "wheel", "-q", "--no-deps", "--wheel-dir", folder, clone])
    shutil.rmtree(clone)
    jvm.checked([folder / "wheel/bin/pip", "install", "-q", *folder.glob("*.whl")])
    return {route: folder / route / "bin/antigen" for route in ROUTES}


@pytest.fixture
def antigen(installed):
    def run(project, env, *arguments, route="wheel"):
        command = [installed[route], *arguments]
        return subprocess.run(
            command, cwd=project, env=os.environ | env, capture_output=True, text=True, check=False
        )

    return run


def remove_plugin(project):
    script = project / "build.gradle.kts"
    script.write_text(script.read_text().replace('id("io.antigen") version "1.0.0-SNAPSHOT"', ""))


def assert_scored(result):
    assert set(verdicts_of(result, "checksEverything").values()) == {"caught"}
    assert verdicts_of(result, "checksStatus")["name", "null_field"] == "escaped"


@pytest.mark.usefixtures("maven")
def test_surefire_keeps_its_arg_line(antigen, project, api, mark):
    done = antigen(project, api.env | mark.env, "run", "--json", "--", "mvn", "-B", "-q", "test")

    assert done.returncode == 0, done.stderr
    assert_scored(json.loads(done.stdout))
    assert (
        'name="from.arg.line" value="kept"' in next(project.glob("target/surefire-reports/*.xml")).read_text()
    )
    assert len(api.requests) == 3
    assert mark.survivors() == []


@pytest.mark.usefixtures("maven")
def test_failsafe(antigen, project, api):
    goals = "test-compile", "failsafe:integration-test"
    done = antigen(project, api.env, "run", "--", "mvn", "-B", "-q", *goals, route="git")

    assert done.returncode == 0, done.stdout + done.stderr
    assert_scored(read_result(project))


def test_gradle_without_the_plugin_with_a_stored_configuration_and_an_empty_shard(antigen, project, api):
    remove_plugin(project)

    for runs in 1, 2:
        done = antigen(project, api.env, "run", "--", GRADLEW, "test", "--configuration-cache")
        assert done.returncode == 0, done.stdout + done.stderr
        assert_scored(read_result(project))
        assert len(api.requests) == 3 * runs
    assert "Reusing configuration cache" in done.stdout

    shards = [antigen(project, api.env, "run", "--shard", f"{n}/2", "--", GRADLEW, "test") for n in (1, 2)]
    assert [shard.returncode for shard in shards] == [0, 0], [shard.stdout + shard.stderr for shard in shards]
    assert len(api.requests) == 9


GENERATE = ["generate", "--generator", "spec", "--operation", "GET /api/v1/stocks"]


@pytest.fixture
def example(tmp_path):
    project = trading.copy_project(tmp_path, tests=False)
    remove_plugin(project)
    (project / "gradlew").symlink_to(GRADLEW)
    return project


def test_generation_lands_a_suite_in_a_build_of_isolated_projects(antigen, example, trading_server):
    (example / "gradle.properties").write_text("org.gradle.unsafe.isolated-projects=true")

    done = antigen(example, trading_server.env, *GENERATE, "--json")

    assert done.returncode == 0, done.stderr
    landed = set(map(Path, json.loads(done.stdout)["generated_files"]))
    assert landed == set(example.glob("src/test/java/generated/**/*.java")) != set()


@pytest.mark.skipif(os.name == "nt", reason="sends SIGINT")
@pytest.mark.parametrize("stage", ["build", "test", "metatest"])
def test_ctrl_c_of_generation(installed, example, trading_server, stage):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    command = [installed["git"].with_name("python"), "-c", HELD, *GENERATE]
    with subprocess.Popen(command, cwd=example, env=os.environ | trading_server.env, **streams) as run:
        try:
            assert any(line.strip() == stage for line in run.stdout)
            started = psutil.Process(run.pid).children(recursive=True)
            run.send_signal(signal.SIGINT)
            assert (run.wait(120), run.stdout.read().splitlines()[-1]) == (130, "Cancelled.")
        finally:
            run.kill()
    assert survivors(lambda: started) == []
    assert not list(example.glob("src/**/*.java"))


def test_the_python_api_under_the_console_launcher_passes_on_a_failure(project, api, monkeypatch):
    source = project / "src/test/java/cities/CitiesTest.java"
    source.write_text(source.read_text("utf-8").replace("statusCode(201)", "statusCode(202)"), "utf-8")
    monkeypatch.setenv("CITIES_URL", api.env["CITIES_URL"])

    conclusion = antigen_daemon.simulate(jvm.launcher_command(jvm.compile_java([source], project)), project)

    assert conclusion.exit_code is ExitCode.FAILED
    assert "failed with exit code 1" in conclusion.message
    assert {test.name: test.status for test in conclusion.result.tests}[
        "cities.CitiesTest.checksLocation"
    ] == "failed"
    assert_scored(read_result(project))
