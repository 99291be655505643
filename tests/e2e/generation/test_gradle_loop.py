"""`./gradlew generateAITests` with the real Claude Code CLI. A script plays the model."""

import json
import os
import signal
import subprocess

import pytest

from tests.support.claude import STALL
from tests.support.data import TOOLS
from tests.support.gradle import gradle, gradle_command
from tests.support.loopback import CLOSED_URL
from tests.support.notes import TOKEN, notes_project, snapshot, suite, writes_suite
from tests.support.processes import Mark, survivors

TEMPLATE = "Read {SPEC_PATH} and write tests in src/test/java/generated/ for /notes/{id}.\n{FEEDBACK}\n"


def environment_of(project):
    # The fresh HOME is for Claude; the plugin keeps the environment that it has provisioned.
    return project.environment | {"XDG_CACHE_HOME": str(TOOLS.parent)}


def build(project, *arguments, **variables):
    return gradle(project.root, "generateAITests", *arguments, env=environment_of(project) | variables)


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    with notes_project(tmp_path_factory.mktemp("story")) as project:
        (project.root / "prompt.txt").write_text(TEMPLATE)
        with (project.root / "antigen.yml").open("a") as config:
            config.write("promptTemplate: prompt.txt\n")
        project.script(*map(writes_suite, ("broken", "failing", "weak", "strong")))
        project.done = build(project)
        assert project.done.returncode == 0, project.done.stdout
        yield project


def test_each_prompt_carries_the_feedback_of_the_attempt_before(story):
    first, after_broken, after_failing, after_weak = story.model.prompts()
    assert "Read openapi.yaml and write tests in src/test/java/generated/ for /notes/{id}." in first
    assert "NotesTest.java:9: cannot find symbol" in after_broken
    assert ".statusCod(201)" in after_broken
    assert "NotesTest.creates at NotesTest.java:" in after_failing
    assert "last request: POST /notes" in after_failing
    assert "its answer: 201" in after_failing
    assert "GET /notes/{id} 200" in after_weak
    assert "text: " in after_weak
    assert "POST /notes 201" not in after_weak
    assert "cannot find symbol" not in after_failing + after_weak


def test_retries_resume_the_conversation(story):
    assert "cannot find symbol" in json.dumps(story.model.sent()[-1]["messages"])


def test_only_the_last_suite_lands(story):
    (landed,) = story.output.iterdir()
    assert landed.read_text().endswith(suite("strong"))
    assert "invariants apart: 100%. On the held-out invariants: 100%." in story.done.stdout


def test_a_candidate_gets_only_the_variables_that_the_config_names(story):
    assert "Expected: goodbye *** null" in story.model.prompts()[2]


def test_no_invariant_or_secret_reaches_the_model_and_no_secret_the_disk(story):
    sent = json.dumps(story.model.requests)
    for hidden in ("stars_never_go_below_zero", "stars_have_a_ceiling", "73519", "invariant", TOKEN):
        assert hidden not in sent
    kept = snapshot(story.root / ".antigen")
    assert [path for path, content in kept.items() if content and TOKEN.encode() in content] == []
    assert TOKEN not in story.done.stdout


def test_each_attempt_keeps_its_prompt_transcript_log_and_cost(story):
    folder = story.root / ".antigen/attempts/all/1"
    assert (folder / "prompt.txt").read_text().strip() == story.model.prompts()[0].strip()
    assert '"type": "result"' in (folder / "transcript.jsonl").read_text()
    assert "cannot find symbol" in (folder / "build.log").read_text()
    assert json.loads((folder / "attempt.json").read_text())["cost_usd"] > 0
    result = json.loads((story.root / "antigen_result.json").read_text())
    phases = [attempt["phase"] for attempt in result["generation"]["attempts"]]
    assert phases == ["build", "test", "metatest", "accepted"]


def test_a_second_run_calls_no_model(story):
    before = len(story.model.requests)
    done = build(story)
    assert (done.returncode, len(story.model.requests)) == (0, before), done.stdout
    assert "up to date" in done.stdout


def test_task_applies_exclusions_and_fails_without_changing_sources_when_attempts_run_out(project):
    before = snapshot(project.root / "src")
    project.script(writes_suite("broken"), writes_suite("broken"))
    with (project.root / "build.gradle.kts").open("a") as script:
        script.write('antigen { excludeOperations = listOf("GET /notes/*") }\n')
    done = build(project, "--max-retries=2", "--exclude-operation=DELETE /notes/*")
    assert done.returncode != 0
    assert "No suite for generated was accepted in 2 attempts" in done.stdout
    # The extension and the option each exclude one of the three operations in scope.
    assert "Writing generated: 1 operation\n" in done.stdout
    assert snapshot(project.root / "src") == before


def test_no_claude_and_no_api_give_one_message_and_leave_nothing(project):
    (project.root / "antigen.yml").write_text("spec: api.yaml\nclaudePath: tools/claude\n")
    project.api.url, mark = CLOSED_URL, Mark()
    done = build(project, **mark.env)
    assert done.returncode == 1
    assert [done.stdout.count(told) for told in ("no such program", "does not answer")] == [1, 1], done.stdout
    assert [trace for trace in ("Traceback", "\tat ") if trace in done.stdout] == []
    assert (mark.survivors(), (project.root / ".antigen").exists()) == ([], False)


@pytest.mark.skipif(os.name == "nt", reason="sends SIGINT")
@pytest.mark.parametrize("how", ["ctrl-c", "kill"])
def test_a_build_that_is_stopped_while_claude_writes_leaves_no_process_and_no_change(project, how):
    before, mark = snapshot(project.root / "src"), Mark()
    project.script(writes_suite("strong")[0], STALL)
    command = gradle_command("generateAITests")
    environment = os.environ | environment_of(project) | mark.env
    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    with subprocess.Popen(command, cwd=project.root, env=environment, **quiet) as client:
        try:
            assert project.model.stalled.wait(300)
            (daemon,) = mark.processes("antigen_daemon.serve")
            started = [daemon, *daemon.children(recursive=True)]  # Claude does not inherit the mark
            client.send_signal(signal.SIGINT if how == "ctrl-c" else signal.SIGKILL)
            assert client.wait(120) != 0
        finally:
            client.kill()
    assert survivors(lambda: started) == []
    assert snapshot(project.root / "src") == before
