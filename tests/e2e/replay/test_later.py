"""A test's verdict takes in all that would turn the build red, also after its own assertions."""

import pytest

from antigen_daemon.model.run import Doubt, Status
from tests.support.expected_replays import LATER
from tests.support.replays import BY_CLASS_NAME, assert_quiet, compile_fixtures, play, summaries


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("later")
    classpath = compile_fixtures(folder, ["later"])
    select = ["--scan-classpath", classpath[0], "--include-classname", "(?!.*Unscanned).*"]
    return play(folder, classpath, jvm_args=[BY_CLASS_NAME], select=select)


def test_verdicts_are_those_that_the_assertions_imply(played):
    bystanders = {name for name in summaries(played) if "Holdings" in name and "aStores" not in name}

    assert summaries(played) == LATER | dict.fromkeys(bystanders, Status.NO_TRAFFIC)


@pytest.mark.parametrize(
    ("test", "doubt", "words"),
    [
        ("AStores.forARequest", Doubt.DIVERGED, "DReads.reads sent a changed request"),
        ("AStores.forAClassWithAServer", Doubt.UNREPLAYABLE, "whose class starts a server"),
        ("AStores.forAnInitializer", Doubt.UNREPLAYABLE, "a static initializer reads"),
        ("AfterAFailedTest.aStores", Doubt.UNREPLAYABLE, "also fails after this test with no fault"),
        ("asksBeforeItGivesUp", Doubt.DIVERGED, "it sent a changed request"),
    ],
)
def test_what_cannot_be_known_has_a_reason(played, test, doubt, words):
    doubtful = [outcome for outcome in played.trial(test).outcomes if outcome.doubt]

    assert {(outcome.doubt, words in outcome.detail) for outcome in doubtful} == {(doubt, True)}


def test_replays_send_nothing_and_say_nothing(played):
    assert played.jvm.exit_code == 0, played.jvm.stdout
    assert played.unrecorded() == {"DELETE /items/": 4}
    assert_quiet(played)


def test_runs_of_other_classes_are_bounded(tmp_path):
    classpath = compile_fixtures(tmp_path, ["scale/ManyReadersTest.java"])

    played = play(tmp_path, classpath, jvm_args=[BY_CLASS_NAME])

    assert played.summary("stores[1]") == ""
    assert played.summary("stores[3]") == "id? name? total?"
    assert any("too many tests" in outcome.detail for outcome in played.trial("stores[3]").outcomes)


def test_tests_that_cannot_see_a_fault_in_a_collection_do_not_run_for_it(tmp_path):
    classpath = compile_fixtures(tmp_path, ["scale/ManyAddersTest.java"])

    played = play(tmp_path, classpath, jvm_args=[BY_CLASS_NAME])

    assert [played.summary(f"stores[{number}]") for number in range(1, 7)] == [""] * 5 + ["id name total"]
    assert_quiet(played)
