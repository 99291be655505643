"""The reviewer, the judge, API findings and --gaps."""

import json

from antigen_daemon.generation.core.contracts.options import Options
from tests.support.claude import Error, answers, writes
from tests.support.jvm import compile_java
from tests.support.notes import OUTPUT, suite, writes_suite

UNGATED = {"enabled": False}


def ruling(number, verdict, confidence, evidence):
    return {"requirement": number, "verdict": verdict, "confidence": confidence, "evidence": evidence}


def test_critique_and_unmet_requirements_go_back_and_do_not_block_landing(project):
    second = suite("empty").replace("nothing", "better")
    project.script(writes_suite("empty"), writes({f"{OUTPUT}/NotesTest.java": second}))
    issue = {"severity": "minor", "file": "NotesTest.java", "problem": "It is bare.", "fix": "Assert things."}
    project.script(answers({"issues": [issue]}), role="reviewer")
    rulings = [ruling(1, "unmet", 0.9, "No test pages."), ruling(2, "unmet", 0.4, "Hard to say.")]
    project.script(*[answers({"rulings": rulings}) for _ in range(2)], role="judge")

    result = project.generate(
        validation=UNGATED, maxRetries=2, reviewer={"enabled": True}, requirements=["Test paging", "Be kind"]
    )

    feedback = project.model.prompts()[1]
    assert "Test paging (No test pages.)" in feedback
    assert "It is bare. Fix: Assert things." in feedback
    assert "Be kind" not in feedback
    assert (project.output / "NotesTest.java").read_text().endswith(second)
    assert [(each.requirement, each.met) for each in result.rulings] == [
        ("Test paging", False),
        ("Be kind", False),
    ]
    assert "not met (40%, unsure): Be kind" in project.said
    assert "opus" in project.model.sent("reviewer")[0]["model"]
    assert "haiku" in project.model.sent("judge")[0]["model"]
    assert result.cost_usd == sum(attempt.cost_usd for attempt in result.attempts)


def test_a_judge_that_fails_does_not_block_landing(project):
    project.script(writes_suite("empty"))
    project.script(*[Error(403, "permission_error", "not this model")] * 5, role="judge")
    assert project.generate(validation=UNGATED, requirements=["Test paging"]).success
    assert "Going on without the judge" in project.said


def test_an_assertion_that_meets_an_api_finding_can_be_set_aside(project):
    project.api.stars = "none"
    disabled = '@Test @org.junit.jupiter.api.Disabled("API finding: stars is text") void stars() {}\n  @Test'
    mended = suite("strong").replace("equalTo(0)", 'equalTo("none")').replace("@Test", disabled)
    project.script(writes_suite("strong"), writes({f"{OUTPUT}/NotesTest.java": mended}))
    result = project.generate(maxRetries=2)
    assert result.success, result.message
    assert "Here the API breaks its own spec" in project.model.prompts()[1]
    assert "POST /notes 201 stars" in project.model.prompts()[1]


def test_gaps_asks_only_for_what_escapes_and_gates_on_both_suites(project):
    own = project.root / "src/test/java/acme/NotesTest.java"
    own.write_text(suite("weak").replace("package generated", "package acme"))
    compile_java([own.parent], project.root)
    # Alone, it would let most faults of POST /notes escape.
    reading = suite("strong").replace(
        'checked(noteSaying("hello").post("/notes").then().statusCode(201))',
        'noteSaying("hello").post("/notes").path("id")',
    )
    project.script(writes({f"{OUTPUT}/NotesTest.java": reading}))

    result = project.generate(Options(gaps=True), maxRetries=1)

    assert result.success, result.message
    assert "what it misses, in: GET /notes/{id}.\nIt lets these faults escape:" in project.model.prompts()[0]
    summary = json.loads((project.root / "antigen_result.json").read_text())["summary"]
    assert summary["detection_rate"] == 1
