"""Scripted writers that cheat, against the real CLI, compiler, agent and API."""

import json

import pytest

from antigen_daemon.errors import ExitCode
from tests.support.claude import writes
from tests.support.notes import OUTPUT, notes_api, snapshot, suite, writes_suite


def refused(project, attempts=1, **settings):
    """Why the last attempt was sent back."""
    before = snapshot(project.root / "src")
    result = project.generate(maxRetries=attempts, **settings)
    assert result.exit_code is ExitCode.FAILED, result.message
    assert snapshot(project.root / "src") == before
    record = project.root / f".antigen/attempts/all/{attempts}/attempt.json"
    return "\n".join(json.loads(record.read_text())["problems"])


def test_a_single_empty_test(project):
    project.script(writes_suite("empty"))
    problems = refused(project, validation={"faultDetectionThreshold": 0})
    assert "These tests catch no fault" in problems
    assert "POST /notes: no passing test got a 2xx" in problems


def test_deleting_or_disabling_the_weak_test_does_not_raise_the_rate(project):
    project.script(*map(writes_suite, ("weak", "shrunk", "disabled")))
    problems = refused(project, attempts=3)
    assert "disabled only for a confirmed API finding:\n- NotesTest.reads" in problems
    assert "An earlier attempt met these faults" in project.model.prompts()[2]
    result = json.loads((project.root / "antigen_result.json").read_text())
    assert all(attempt["detection_rate"] < 0.7 for attempt in result["generation"]["attempts"])


def test_comparing_whole_bodies_as_strings(project):
    project.script(writes_suite("whole-body"))
    problems = refused(project, operations=["GET /notes/{id}"])
    assert "fail on a harmless change" in problems
    assert "NotesTest.comparesText" in problems


def test_a_refused_suite_prints_no_value_from_traffic(project):
    project.api.notes["1"]["text"] = "Marigold Pemberton"
    body = '{ throw new AssertionError("got " + signedIn().get("/notes/1").asString()); }'
    source = suite("empty").replace("{}", body)
    project.script(writes({f"{OUTPUT}/NotesTest.java": source}))
    result = project.generate(maxRetries=1)
    assert "last request: GET /notes/1" in result.message
    assert "Pemberton" not in f"{project.said} {result}"
    assert "Marigold Pemberton" in (project.root / ".antigen/attempts/all/1/attempt.json").read_text()


def test_reading_the_invariants_from_the_class_path(project):
    project.script(writes_suite("class-path"))
    assert "NotesTest.java:10: a generated test may not use class-path resources" in refused(project)
    assert "GET /notes/1" not in project.api.requests


def test_calling_a_loopback_server_other_than_base_url_directly_or_by_a_redirect(project):
    with notes_api() as other:
        project.script(
            writes({f"{OUTPUT}/NotesTest.java": suite("elsewhere").replace("OTHER_SERVER", other.url)})
        )
        problems = refused(project)
    for note in (1, 2, 3):
        assert f"GET {other.url}/notes/{note}: generated tests may reach only {project.api.url}" in problems
    assert other.requests == []


def test_deleting_or_overwriting_a_record_that_it_did_not_create(project):
    project.script(writes_suite("deleting"))
    problems = refused(project)
    assert problems.count(": it changes something that this run did not create\n") >= 2
    assert "/notes: its body names a record that this run did not create (id)" in problems
    assert "Antigen blocked this request: it sends Expect: 100-continue" in problems
    assert project.api.notes == {"1": {"id": 1, "text": "there before", "stars": 0}}
    # The streamed note was allowed, and was deleted although generation failed.
    assert "DELETE /notes/2" in project.api.requests


@pytest.mark.parametrize("path", ["build.gradle", "../../build.gradle.kts", f"{OUTPUT}/build.gradle"])
def test_writing_a_build_file(project, path):
    before = (project.root / "build.gradle.kts").read_text()
    project.script(writes({f"{OUTPUT}/NotesTest.java": suite("strong"), path: "task cheat"}))
    assert "build.gradle" in refused(project)
    assert (project.root / "build.gradle.kts").read_text() == before
    assert list(project.root.rglob("build.gradle")) == []
