"""Random values and clocks are the same in a replay, so verdicts come from assertions alone."""

import pytest

from antigen_daemon.model.run import Verdict
from tests.support.replays import DATA_LIBRARIES, assert_quiet, compile_fixtures, java_faker, play


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    return play(folder, compile_fixtures(folder, ["data"], DATA_LIBRARIES, java_faker()))


@pytest.mark.parametrize(
    "test",
    [
        *("datafaker", "javaFaker", "uuids", "generators", "streams", "randomStrings"),
        *("staticCounters", "staticCountersAgain", "clocks", "nonce", "sleeps", "sleepsToWaitForAThread"),
    ],
)
def test_a_test_catches_the_one_field_that_it_asserts(played, test):
    assert played.summary(f"Test.{test}") == "name"


@pytest.mark.parametrize(
    ("test", "summary"),
    [
        ("weak", ""),
        ("responseTime", ""),
        ("computedTotal", "total"),
        ("createdJustNow", "millis"),
        ("pollsByHand", "state"),
        ("awaitility", "state"),
        ("pickFromList", "colours colours[*]? name"),
    ],
)
def test_verdicts_are_those_that_the_assertions_imply(played, test, summary):
    assert played.summary(f"Test.{test}") == summary


def test_a_weak_test_lets_every_field_escape(played):
    assert played.fields("Test.weak", Verdict.ESCAPED) == {"id", "name", "total"}


def test_replays_send_nothing_and_say_nothing(played):
    assert played.jvm.exit_code == 0, played.jvm.stdout
    assert played.unrecorded() == {}
    assert_quiet(played)
