"""One demanding build on each supported Gradle: subprojects in parallel, a second test task, toolchains,
a Turkish locale, proxy variables, and the configuration cache with deprecations fatal."""

import os
import re
import shutil
import zipfile
from pathlib import Path

import pytest

from scripts.gradles import conda_gradle
from tests.support import jvm
from tests.support.data import FIXTURES
from tests.support.gradle import gradle, publish, read_result, verdicts_of

JDK_25 = next(Path("/usr/lib/jvm").glob("*-25-*"), None)

pytestmark = pytest.mark.skipif(
    not shutil.which("micromamba"), reason="other Gradles come through micromamba"
)


@pytest.mark.parametrize("version", ["7.4.2", "8.11.1", "9.3.1"])
def test_a_multi_project_build(version, project, api, mark, tmp_path):
    build = shutil.copytree(FIXTURES / "plugin" / "multi", tmp_path / "regiões do país")
    shutil.copy(project / "api.yaml", build)
    for name in ["north", "south"]:
        shutil.copytree(project / "src", build / name / "src")
    java = 25 if JDK_25 and version == "9.3.1" else 17
    # The proxy is this test's own API, so a call that took it would show in its log.
    proxies = dict.fromkeys(["http_proxy", "grpc_proxy"], api.env["CITIES_URL"])
    arguments = ["test", "integrationTest", "-DrunWithAntigen=true", f"-PtestJava={java}", "--parallel"]
    arguments += ["--configuration-cache", "--warning-mode=fail", "-Dorg.gradle.daemon.idletimeout=60000"]
    arguments += [f"-PproxyPort={api.server_port}"]
    launcher = conda_gradle(version) / "bin" / "gradle"

    stored = gradle(build, *arguments, env=api.env, launcher=launcher)
    assert stored.returncode == 0, stored.stdout
    reused = gradle(build, *arguments, env=api.env | mark.env | proxies, launcher=launcher)

    assert reused.returncode == 0, reused.stdout
    assert "Reusing configuration cache" in reused.stdout
    assert sorted(api.requests) == ["GET /cities/1"] * 8 + ["POST /cities"] * 2
    north, south = read_result(build / "north"), read_result(build / "south")
    assert {test["name"].split(".")[-1] for test in north["tests"]} == {"checksStatus", "checksEverything"}
    for result in north, south:
        assert not result["narrowed"]
        assert set(verdicts_of(result, "checksEverything").values()) == {"caught"}
    assert not (build / "empty" / "antigen_result.json").exists()
    assert mark.survivors() == []

    preview = [":south:generateAITests", "--preview", "--generator=spec", *arguments[3:]]
    for _ in "stored", "reused":
        described = gradle(build, *preview, launcher=launcher)
        assert "GET /cities/{city}" in described.stdout
        assert described.returncode == 0, described.stdout


def test_the_plugin_uses_no_api_newer_than_gradle_7_3():
    jar = next(publish().glob("io/antigen/antigen-gradle-plugin/*/*.jar"))
    with zipfile.ZipFile(jar) as archive:
        own = re.findall(r"^(io/antigen/(?:gradle|wiring)/.*)\.class$", "\n".join(archive.namelist()), re.M)
    constants = jvm.checked(["javap", "-v", "-p", "-cp", jar, *own])
    classes = re.findall(r"org/gradle/[\w/$]+", constants)
    methods = re.findall(r"Methodref .*// (org/gradle/[\w/$]+\.\w+:\S+)", constants)
    # conda-forge has no 7.3, so what came between the two is listed below.
    lib = conda_gradle("7.0.2") / "lib"
    program = FIXTURES / "plugin/programs/MissingMembers.java"
    jars = os.pathsep.join([f"{lib}/*", f"{lib}/plugins/*"])

    missing = jvm.checked(["java", "-cp", jars, program, *{*classes, *methods}])

    assert methods
    assert missing.split() == ["org/gradle/api/tasks/UntrackedTask"]  # since 7.3
