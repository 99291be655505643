"""The plugin's jar as a library, and the private environment that it provisions."""

import os
import re
import shutil
import signal
import subprocess
import sysconfig
import venv
from pathlib import Path

import pytest

from scripts.gradles import conda_gradle
from tests.support import jvm, trading
from tests.support.data import FIXTURES
from tests.support.gradle import GRADLEW, publish, read_result

PROGRAMS = FIXTURES / "plugin" / "programs"
ANNOUNCEMENT = "This happens once"
WITHOUT_ENSUREPIP = """#!/bin/sh
case "$*" in *--without-pip*) ;; *"-m venv"*) exit 1 ;; esac
exec "${0%/*}/system/bin/python" "$@"
"""


def start_generating(spec, project, env, **options):
    jar = next(publish().glob("io/antigen/antigen-gradle-plugin/*/*.jar"))
    command = [shutil.which("java"), "-cp", jar, PROGRAMS / "Generate.java", spec, project]
    return subprocess.Popen(command, env=os.environ | env, stdout=subprocess.PIPE, text=True, **options)


def output_of(program):
    return program.communicate(timeout=900)[0]


def test_the_orchestrator_lands_a_suite(tmp_path, trading_server, mark):
    project = trading.copy_project(tmp_path, tests=False)
    (project / "gradlew").write_text(f'#!/bin/sh\nexec "{GRADLEW}" "-Dmaven.repo.local={publish()}" "$@"\n')
    (project / "gradlew").chmod(0o755)

    output = output_of(start_generating("api-spec.yaml", project, trading_server.env | mark.env))

    assert "success: true" in output, output
    files = {Path(line.removeprefix("file: ")) for line in output.splitlines() if line.startswith("file: ")}
    assert files == set(project.glob("src/test/java/generated/**/*.java")) != set()
    assert mark.survivors() == []


def test_without_python_the_message_says_what_to_install(tmp_path):
    env = {"GRADLE_USER_HOME": str(tmp_path), "PATH": str(tmp_path)}
    assert "failure: Antigen needs Python 3.11 or later" in output_of(
        start_generating("x.yaml", tmp_path, env)
    )


def test_provisioning_survives_failure_a_kill_and_a_race_and_then_needs_no_index(tmp_path, mark):
    env = {"GRADLE_USER_HOME": str(tmp_path / "home")} | mark.env
    no_index = env | {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": ""}
    assert "Check pip's index settings" in output_of(start_generating("gone.yaml", tmp_path, no_index))
    with start_generating("gone.yaml", tmp_path, env, start_new_session=True) as interrupted:
        assert ANNOUNCEMENT in interrupted.stdout.readline()
        os.killpg(interrupted.pid, signal.SIGKILL)
    assert mark.survivors() == []

    # One racer has settings that would leave the environment empty, and the other a Python like Debian's.
    unusual = dict.fromkeys(["PIP_TARGET", "PIP_PREFIX"], str(tmp_path / "elsewhere"))
    unusual |= {"PIP_USER": "1", "PIP_REQUIRE_VIRTUALENV": "1", "PYTHONPATH": sysconfig.get_path("purelib")}
    venv.create(tmp_path / "system", with_pip=True)
    (tmp_path / "python3").write_text(WITHOUT_ENSUREPIP)
    (tmp_path / "python3").chmod(0o755)
    ways = unusual, {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    racers = [start_generating("gone.yaml", tmp_path, env | way) for way in ways]
    for racer in racers:
        # Only a running daemon can say that the spec is missing.
        assert re.search(f"(?s){ANNOUNCEMENT}.*gone.yaml", output_of(racer))

    again = output_of(start_generating("gone.yaml", tmp_path, no_index))
    assert "gone.yaml" in again
    assert ANNOUNCEMENT not in again
    (python,) = tmp_path.glob("home/caches/antigen/python-*")

    # So it looks to the environment when the system's Python has been upgraded.
    next(python.glob("lib/python3*")).rename(python / "lib/python3.0")
    assert ANNOUNCEMENT in output_of(start_generating("gone.yaml", tmp_path, no_index))


@pytest.mark.skipif(not shutil.which("micromamba"), reason="needs a Gradle installation")
def test_an_ide_s_run_of_one_test(project, api):
    home = conda_gradle("9.3.1")
    arguments = [home, project, "-DrunWithAntigen=true", f"-Dmaven.repo.local={publish()}"]

    output = jvm.checked(
        ["java", "-cp", home / "lib" / "*", PROGRAMS / "RunLikeAnIde.java", *arguments],
        env=os.environ | api.env,
    )

    assert "antigen_report.html" in output
    result = read_result(project)
    assert [(test["name"], test["status"]) for test in result["tests"]] == [
        ("cities.CitiesTest.checksEverything", "scored")
    ]
    assert result["narrowed"]
