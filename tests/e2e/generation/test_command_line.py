"""`antigen generate` on projects that have no plugin, and what it says when it cannot start."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from threading import Event

import psutil
import pytest

from antigen_daemon.errors import AntigenError
from antigen_daemon.generation.claude import installation
from antigen_daemon.generation.core.toolchain.selection import Selection
from antigen_daemon.generation.preflight import ask_build_tool, check_build
from antigen_daemon.load.project import load_project
from tests.support.claude import STALL, writes
from tests.support.data import ROOT
from tests.support.loopback import CLOSED_URL
from tests.support.notes import FIXTURE, OUTPUT, snapshot, suite
from tests.support.processes import Mark, survivors

ANTIGEN = Path(sys.executable).with_name("antigen")
API_TEST = """
tasks.register<Test>("apiTest") {
    testClassesDirs = sourceSets.test.get().output.classesDirs
    useJUnitPlatform { includeTags("api") }
    exclude("**/slow/**")
}
"""


def start(project, *arguments, **variables):
    return subprocess.Popen(
        [ANTIGEN, "generate", "--project", project.root, *arguments],
        env={**os.environ, **project.environment, **variables},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def without_plugin(project):
    script = project.root / "build.gradle.kts"
    script.write_text(script.read_text().replace('id("io.antigen") version "1.0.0-SNAPSHOT"', ""))
    shutil.copy(ROOT / "gradlew", project.root)
    shutil.copytree(ROOT / "gradle/wrapper", project.root / "gradle/wrapper")
    return script


@pytest.mark.usefixtures("maven")
def test_a_maven_project_gets_a_suite_although_its_pom_names_no_launcher(project):
    for script in project.root.glob("*.kts"):
        script.unlink()
    shutil.copy(FIXTURE / "pom.xml", project.root)
    checking = suite("empty").replace("{}", '{ assert System.getProperty("tenant").equals("blue sky"); }')
    skipped = checking.replace("NotesTest", "NotesChecks")
    project.script(writes({f"{OUTPUT}/NotesChecks.java": skipped}))
    project.script(writes({f"{OUTPUT}/NotesChecks.java": "", f"{OUTPUT}/NotesTest.java": checking}))
    stdout, stderr = start(project, "--json", "--no-validation", "--timeout-build", "10").communicate()
    assert json.loads(stdout).get("generated_files") == [str(project.output / "NotesTest.java")], stderr
    assert "like `OrdersTest`.\n- NotesChecks." in project.model.prompts()[1]


def test_gradle_is_asked_for_the_set_up_and_missing_lines_are_named(project):
    script = without_plugin(project)
    lacking = ("assertj", "launcher", "useJUnitPlatform")
    lines = script.read_text().splitlines(keepends=True)
    script.write_text("".join(line for line in lines if not any(word in line for word in lacking)))
    with script.open("a") as more:
        more.write(API_TEST)
    loaded = load_project(project.root)
    setup = ask_build_tool(loaded, project.root, Event())
    assert Path(setup.test_classes_dirs[0], "acme/ApiBase.class").is_file()
    assert setup.selections == (Selection("apiTest", excludes=("**/slow/**",), include_tags=("api",)),)
    with pytest.raises(AntigenError) as raised:
        check_build(loaded, setup)
    assert [word in str(raised.value) for word in (*lacking, "rest-assured")] == [True, True, True, False]


def test_killing_antigen_leaves_no_claude_and_no_change(project):
    without_plugin(project)
    before = snapshot(project.root / "src")
    project.script(STALL)
    with start(project) as antigen:
        assert project.model.stalled.wait(300), antigen.communicate()
        started = psutil.Process(antigen.pid).children()
        antigen.kill()
    assert len(started) == 4  # Claude, the two JVMs that wait for its files, and the watcher that ends them
    assert survivors(lambda: started) == []
    assert snapshot(project.root / "src") == before


def test_exclude_operation_adds_to_the_exclusions_of_the_config_file(project):
    with (project.root / "antigen.yml").open("a") as config:
        config.write('excludeOperations: ["DELETE /notes"]\n')
    options = ("--exclude-operation", "GET *", "--exclude-operation", "DELETE /notes/*")
    stdout, stderr = start(project, "--dry-run", "--operation", "* /notes*", *options).communicate()
    assert f"Operations for {OUTPUT}:\n- POST /notes\n\n" in stdout, stderr
    assert [glob for glob in ("DELETE /notes", "GET *", "DELETE /notes/*") if glob not in stdout] == []


def api_down(project):
    project.api.url = CLOSED_URL


def no_claude(project):
    (project.root / "antigen.yml").write_text("spec: api.yaml\nclaudePath: tools/claude\n")


@pytest.mark.parametrize(
    ("mishap", "told"),
    [
        (api_down, "does not answer"),
        (no_claude, 'claudePath is "tools/claude", and there is no such program'),
        (lambda project: (project.root / "api.yaml").unlink(), "api.yaml was not found"),
        (lambda project: (project.root / "antigen.yml").write_text(""), "Set `spec` in antigen.yml"),
        (lambda project: (project.root / "antigen.yml").write_text("spec: [a\nmodel: b"), "antigen.yml:"),
        (lambda project: (project.root / "api.yaml").write_text("paths: {a"), "api.yaml:"),
    ],
)
def test_a_mishap_gives_one_clear_message_and_leaves_nothing(project, mishap, told):
    mishap(project)
    before, mark = snapshot(project.root), Mark()
    antigen = start(project, **mark.env)
    _, stderr = antigen.communicate()
    assert (antigen.returncode, len(stderr.splitlines())) == (2, 1), stderr
    assert told in stderr
    assert (snapshot(project.root), mark.survivors(), project.model.requests) == (before, [], [])


def test_preflight_names_every_problem_at_once(project, monkeypatch, tmp_path):
    monkeypatch.setattr(installation, "SYSTEM_PLACES", ())
    (project.root / "antigen.yml").write_text(
        "spec: api.yaml\nrequiredEnv: [TENANT]\nrequiredCommands: [psql]\n"
    )
    with pytest.raises(AntigenError) as raised:
        project.generate(environment={"PATH": str(tmp_path / "nothing")})
    variable, command, claude = str(raised.value).splitlines()
    assert "TENANT" in variable
    assert "psql" in command
    assert "The claude command was not found" in claude


def test_a_login_that_claude_could_not_be_told_is_refused_before_any_call(project):
    login = {"request": "POST /login", "body": {"password": "s3cret-9x"}, "token": "token"}
    (project.root / "antigen.yml").write_text(json.dumps({"spec": "api.yaml", "claudePath": "none"}))
    with pytest.raises(AntigenError, match="holds a credential") as raised:
        project.generate(auth={"login": login})
    assert "s3cret" not in str(raised.value)


def test_claude_that_is_logged_out_is_found_before_any_call(project):
    with pytest.raises(AntigenError, match="not logged in"):
        project.generate(environment={"ANTHROPIC_API_KEY": ""})
