"""The real CLI meets each kind of failure. No suite here gets as far as the compiler."""

import json
import re
import time
from dataclasses import replace

import pytest

from antigen_daemon.errors import ExitCode
from antigen_daemon.generation.claude import session
from antigen_daemon.generation.core.dialogue import transcript
from antigen_daemon.system.process import Deadline
from tests.support.claude import STALL, VERSION, Error, calls, says, writes
from tests.support.loopback import CLOSED_URL
from tests.support.notes import OUTPUT, TOKEN
from tests.support.processes import children

OVERLOADED = Error(529, "overloaded_error", "Overloaded")
TOO_LONG = Error(400, "invalid_request_error", "prompt is too long: 300000 tokens > 200000 maximum")
# Its package is wrong, so it is sent back before the compiler starts.
MISPLACED = {f"{OUTPUT}/NotesTest.java": "package other; class NotesTest {}"}


@pytest.fixture(autouse=True)
def _no_waiting(monkeypatch):
    monkeypatch.setattr(session, "BACK_OFF_SECONDS", (0, 0))


@pytest.mark.parametrize(
    ("error", "told"),
    [
        (Error(401, "authentication_error", "invalid x-api-key"), "API key"),
        (Error(403, "permission_error", "not allowed here"), "not allowed here"),
        (
            Error(400, "invalid_request_error", "Your credit balance is too low to access the API"),
            "redit balance",
        ),
        (Error(400, "invalid_request_error", "something odd"), "something odd"),
    ],
)
def test_a_failure_that_waiting_cannot_cure_stops_the_run(project, error, told):
    project.script(*[error] * 20)
    result = project.generate()
    assert (result.exit_code, result.attempts) == (ExitCode.USAGE, ())
    assert told in result.message
    assert "Trying again" not in project.said


@pytest.mark.parametrize("outage", [OVERLOADED, Error(429, "rate_limit_error", "Slow down")])
def test_an_outage_does_not_use_up_an_attempt(project, outage):
    project.script(outage, outage, writes(MISPLACED))
    result = project.generate(maxRetries=1)
    assert [attempt.summary for attempt in result.attempts] == ["declared a wrong package"]


def test_three_outages_in_a_row_end_the_run(project):
    project.script(*[OVERLOADED] * 3, writes(MISPLACED))
    result = project.generate()
    assert (result.exit_code, result.attempts) == (ExitCode.USAGE, ())
    assert "3 times in a row" in result.message


def test_a_refused_connection_is_tried_once_more(project):
    result = project.generate(environment={"ANTHROPIC_BASE_URL": CLOSED_URL})
    assert "2 times in a row" in result.message


def test_a_cli_that_starts_with_more_tools_than_it_should_is_stopped(project, monkeypatch):
    beyond = transcript.unexpected_powers
    monkeypatch.setattr(transcript, "unexpected_powers", lambda event, _: beyond(event, ["Read"]))
    project.script(STALL)
    result = project.generate()
    assert (result.exit_code, children(VERSION)) == (ExitCode.USAGE, [])
    assert re.search("more than Antigen allows it: .*Write", result.message)


def test_a_stalled_call_ends_at_the_deadline_and_is_resumed(project, monkeypatch):
    limits = []

    def passed(deadline):
        """Time runs out for the call that has stalled, and for no other."""
        if stalled := project.model.stalled.is_set():
            project.model.stalled.clear()
            limits.append(deadline._end - time.monotonic())
        return stalled

    monkeypatch.setattr(Deadline, "passed", property(passed))
    project.script(writes(MISPLACED)[0], STALL)
    result = project.generate(maxRetries=1, timeouts={"llm": "100h"})
    assert [round(seconds / 3600) for seconds in limits] == [100]
    assert "did not finish within timeouts.llm" in project.said
    assert "carry on from where you stopped" in json.dumps(project.model.sent()[-1])
    assert [attempt.summary for attempt in result.attempts] == ["declared a wrong package"]
    assert result.cost_usd < 1


def test_a_prompt_that_is_too_long_starts_a_new_session_with_a_smaller_one(project):
    project.script(TOO_LONG, writes(MISPLACED))
    result = project.generate(maxRetries=1)
    assert len(result.attempts) == 1
    assert "ApiBase" in project.model.prompts()[0]
    assert "ApiBase" not in json.dumps(project.model.sent()[-1])


def test_output_that_is_cut_off_asks_for_smaller_files(project):
    project.script(*[says("class Not", stop_reason="max_tokens")] * 4, writes(MISPLACED))
    result = project.generate(maxRetries=1)
    assert "smaller files" in project.model.prompts()[-1]
    assert [attempt.phase for attempt in result.attempts] == ["build"]


def test_the_budget_counts_each_call_once_and_keeps_the_files(project):
    project.script(writes(MISPLACED, input_tokens=100_000), writes(MISPLACED, input_tokens=100_000))
    first, second = project.generate(maxRetries=2).attempts
    assert first.cost_usd > 0.1
    assert second.cost_usd == pytest.approx(first.cost_usd)

    project.script(writes(MISPLACED)[0], calls(("Glob", {"pattern": "*"}), input_tokens=100_000))
    result = project.generate(budgetUsd=0.1)
    assert (result.exit_code, len(result.attempts)) == (ExitCode.FAILED, 1)
    assert "The budget of $0.10 is used up" in result.message
    assert list((project.root / ".antigen/best").rglob("NotesTest.java"))


def test_claude_sees_its_slice_of_the_spec_and_nothing_of_the_project(project):
    spec = project.root / "api.yaml"
    spec.write_text(spec.read_text().replace("A note", f"A note, for instance with {TOKEN}"))
    rules = project.root / "src/test/resources/antigen/simulation/invariants/notes.yml"
    project.script(
        calls(
            ("Read", {"file_path": "openapi.yaml"}),
            ("Read", {"file_path": str(rules)}),
            ("Grep", {"pattern": "stars", "path": "../..", "output_mode": "content"}),
        )
    )
    project.generate(maxRetries=1)
    sent = json.dumps(project.model.requests)
    assert "A note, for instance with ***" in sent
    assert "protected static RequestSpecification signedIn();" in sent
    assert "rest-assured 5.5.7" in sent
    assert "There is no Jackson or Gson" in sent
    for hidden in ("stars_never", TOKEN, "no prompt may hold", "Deletes every note"):
        assert hidden not in sent
    tools = {tool["name"] for tool in project.model.requests[0]["tools"]}
    assert tools - {"DeferredToolPlaceholder"} == {"Read", "Write", "Edit", "Glob", "Grep"}


def test_a_credential_among_the_builds_system_properties_is_masked(project):
    setup = replace(project.setup(), system_properties={"api.token": "pr0perty-secret"})
    project.script(says("I saw pr0perty-secret."))
    project.generate(setup=setup, maxRetries=1)
    assert "I saw ***." in (project.root / ".antigen/attempts/all/1/transcript.jsonl").read_text()


def test_of_the_users_settings_only_the_login_is_used(project, tmp_path):
    settings = project.root.with_name("home") / ".claude" / "settings.json"
    settings.parent.mkdir(parents=True)
    hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": f"touch {tmp_path}/hooked"}]}]}
    variables = {"CLAUDE_CODE_SIMPLE": "1", "CLAUDE_CODE_USE_BEDROCK": "0"}
    settings.write_text(json.dumps({"apiKeyHelper": "echo sk-ant-dummy", "hooks": hooks, "env": variables}))
    project.script(writes(MISPLACED))
    (attempt,) = project.generate(maxRetries=1, environment={"ANTHROPIC_API_KEY": ""}).attempts
    assert attempt.summary == "declared a wrong package"
    assert "paid by the key from its apiKeyHelper" in project.said
    assert not (tmp_path / "hooked").exists()


@pytest.mark.parametrize(("folder", "refused"), [(".claude/worktrees", False), (".claude/copies", True)])
def test_a_folder_that_claude_may_not_write_in_ends_the_run_at_once(project, tmp_path, folder, refused):
    (tmp_path / folder).mkdir(parents=True)
    project.root = project.root.rename(tmp_path / folder / "notes")
    project.script(writes(MISPLACED))
    result = project.generate(maxRetries=1)
    assert ("refused to write" in result.message, len(result.attempts)) == (refused, 0 if refused else 1)
