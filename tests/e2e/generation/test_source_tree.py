"""What reaches the user's sources, and what never does."""

import json
import threading
import time

import pytest

from antigen_daemon.errors import CancelledError, ExitCode
from antigen_daemon.generation.core.contracts.options import Options
from antigen_daemon.generation.core.contracts.result import Stage
from antigen_daemon.generation.core.loop.events import StageStarted
from tests.support.claude import STALL, VERSION, writes
from tests.support.jvm import compile_java
from tests.support.notes import OUTPUT, snapshot, suite, writes_suite
from tests.support.processes import children

UNGATED = {"enabled": False}
OTHER = suite("empty").replace("NotesTest", "OtherTest")


@pytest.mark.parametrize("stage", [Stage.GENERATE, Stage.BUILD, Stage.TEST, Stage.METATEST])
def test_cancelling_in_any_phase_leaves_the_sources_as_they_were_and_no_process(project, stage):
    before, cancel = snapshot(project.root / "src"), threading.Event()
    project.script(writes_suite("strong"))
    with pytest.raises(CancelledError):
        project.generate(cancel=cancel, on_event=lambda event: event == StageStarted(stage) and cancel.set())
    assert snapshot(project.root / "src") == before
    assert children("io.antigen.agent.candidate") + children(VERSION) == []


def test_when_claude_is_killed_its_whole_allowance_is_charged(project):
    def kill():
        project.model.stalled.wait()
        for child in children(VERSION):
            child.kill()

    project.script(STALL)
    threading.Thread(target=kill, daemon=True).start()
    result = project.generate(budgetUsd=3)
    assert (result.success, result.cost_usd, project.output.exists()) == (False, 3, False)


def test_an_edited_file_is_never_overwritten_and_an_unedited_one_is_replaced(project):
    project.script(writes({f"{OUTPUT}/NotesTest.java": suite("empty"), f"{OUTPUT}/OtherTest.java": OTHER}))
    assert project.generate(validation=UNGATED).success
    edited = project.output / "NotesTest.java"
    edited.write_text(text := edited.read_text() + "// Mine.\n")

    newer = OTHER.replace("nothing", "newer")
    project.script(writes({f"{OUTPUT}/NotesTest.java": suite("strong"), f"{OUTPUT}/OtherTest.java": newer}))
    result = project.generate(validation=UNGATED, requirements=["Something new"])
    assert result.generated_files == (project.output / "OtherTest.java",)
    assert edited.read_text() == text
    assert "newer" in (project.output / "OtherTest.java").read_text()
    assert "a person wrote or edited them:\n- NotesTest.java" in project.said


def test_an_earlier_suite_does_not_stand_in_for_a_class_that_the_candidate_dropped(project):
    helper = "package generated; class Helper { static final int SIZE = 1; }"
    project.script(writes({f"{OUTPUT}/NotesTest.java": suite("empty"), f"{OUTPUT}/Helper.java": helper}))
    assert project.generate(validation=UNGATED).success
    compile_java([project.root / "src/test/java"], project.root)

    user = suite("empty").replace("{}", "{ int size = Helper.SIZE; }")
    project.script(writes({f"{OUTPUT}/NotesTest.java": user, f"{OUTPUT}/Helper.java": ""}))
    result = project.generate(validation=UNGATED, requirements=["Something new"], maxRetries=1)
    assert "cannot find symbol" in result.message


def test_the_best_attempt_is_kept_and_accept_best_takes_it_without_a_model(project):
    project.script(*map(writes_suite, ("weak", "broken", "broken")))
    blind = {"feedback": "blind"}
    result = project.generate(validation=blind)
    assert (result.exit_code, len(result.attempts)) == (ExitCode.FAILED, 3)
    assert "--accept-best" in result.message
    feedback = project.model.prompts()[1]
    assert "The detection rate is" in feedback
    assert "null_field" not in feedback

    calls = len(project.model.requests)
    assert project.generate(Options(accept_best=True), validation=blind).success
    assert (project.output / "NotesTest.java").read_text().endswith(suite("weak"))
    assert len(project.model.requests) == calls


def test_a_test_that_hangs_is_stopped_and_sent_back(project):
    hanging = suite("empty").replace("() {}", "() throws Exception { Thread.sleep(600_000); }")
    project.script(writes({f"{OUTPUT}/NotesTest.java": hanging}))
    result = project.generate(maxRetries=1, timeouts={"test": "1s"})
    assert "did not end within timeouts.test (1s)" in result.message
    assert children("io.antigen.agent.candidate") == []


@pytest.mark.parametrize("phase", ["build", "metatest"])
def test_a_phase_that_runs_out_of_time_never_passes(project, phase):
    def let_the_replays_end_unwatched(event):
        while event == StageStarted(Stage.METATEST) and children("candidate.RunMain"):
            time.sleep(0.05)

    project.script(writes_suite("strong"))
    result = project.generate(maxRetries=1, timeouts={phase: "1ms"}, on_event=let_the_replays_end_unwatched)
    assert (result.exit_code, result.attempts[0].phase) == (ExitCode.FAILED, phase)
    assert f"within timeouts.{phase}" in result.message
    assert (project.output.exists(), children("io.antigen.agent.candidate")) == (False, [])


def test_a_dry_run_shows_the_exact_prompt_and_touches_nothing(project):
    setup = project.setup()
    before = snapshot(project.root)
    result = project.generate(Options(dry_run=True), setup=setup, requirements=["Cover {FEEDBACK} too"])
    assert (snapshot(project.root), project.api.requests, project.model.requests) == (before, [], [])
    assert "DELETE /notes/{id}" in result.message
    assert "Out of scope" in project.said

    project.generate(maxRetries=1, requirements=["Cover {FEEDBACK} too"])
    assert project.model.prompts()[0].strip() in result.message


def test_a_batch_accepted_before_a_cancel_lands_with_the_next_run_and_is_not_written_again(project):
    paths = {f"/{name}/part{number}": {"get": {}} for name in ("apples", "pears") for number in range(15)}
    (project.root / "api.yaml").write_text(json.dumps({"openapi": "3.1.0", "paths": paths}))
    apples = suite("empty").replace("package generated", "package generated.apples")
    project.script(writes({f"{OUTPUT}/apples/NotesTest.java": apples}))
    cancel = threading.Event()
    with pytest.raises(CancelledError):
        project.generate(
            validation=UNGATED, cancel=cancel, on_event=lambda event: "pears" in event.text() and cancel.set()
        )
    assert not project.output.exists()

    project.model.requests.clear()
    result = project.generate(validation=UNGATED, maxRetries=1)
    assert (result.success, result.generated_files) == (False, (project.output / "apples/NotesTest.java",))
    (prompt,) = project.model.prompts()
    assert "/pears/" in prompt
    assert "/apples/" not in prompt
