"""Each replay starts from the state that its test really had, and later tests hear of what it changes."""

import pytest

from antigen_daemon.model.run import Doubt, Verdict
from tests.support.expected_replays import STATE, STATE_UNRECORDED, without_sharing
from tests.support.replays import FIXTURES, assert_quiet, compile_fixtures, play, summaries


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("state")
    return play(folder, compile_fixtures(folder, ["state"]))


def test_verdicts_are_those_that_the_assertions_imply(played):
    assert without_sharing(summaries(played)) == STATE


def test_a_token_and_a_pool_shared_between_classes(played):
    found = summaries(played)

    assert {found[f"Sharing${name}Test.usesTheToken"] for name in ("One", "Other")} == {"token? user", "user"}
    assert {found[f"Sharing${name}Test.takesFromThePool"] for name in ("One", "Other")} == {"name"}


def test_a_later_test_s_assertion_is_named_as_the_catch(played):
    outcomes = played.trial("OrderedTest.creates").outcomes
    (place,) = {
        o.failure.location
        for o in outcomes
        if o.verdict is Verdict.CAUGHT and o.planned.fault.field == "total"
    }

    file, line = place.split(":")
    source = (FIXTURES / "state" / file).read_text().splitlines()
    assert source[int(line) - 1].strip() == "assertEquals(12, total);"


def test_a_fault_that_changes_a_later_test_s_request_has_diverged(played):
    doubts = {(o.doubt, o.detail) for o in played.trial("OrderedTest.creates").outcomes if o.doubt}

    assert doubts == {(Doubt.DIVERGED, "state.OrderedTest.reads sent a changed request, GET /items/null")}


def test_a_test_that_replays_wear_out_gets_no_verdicts(played):
    trial = played.trial("wearsOut")

    assert trial.reason.startswith("After its replays")
    assert "LeftoversTest.java:" in trial.reason
    assert {outcome.verdict for outcome in trial.outcomes} == {Verdict.INCONCLUSIVE}


def test_a_class_s_server_starts_once_more_and_not_for_each_fault(played):
    assert "server starts: 2\n" in played.jvm.stdout


def test_state_that_every_test_touches_costs_a_fault_at_most_one_later_test(tmp_path):
    played = play(tmp_path, compile_fixtures(tmp_path, ["scale/LongClassTest.java"]))

    assert set(summaries(played).values()) == {""}
    runs = int(played.jvm.stdout.rpartition("runs: ")[2])
    assert played.run.replays < runs < 2.2 * played.run.replays


def test_replays_send_nothing_and_say_nothing(played):
    assert played.jvm.exit_code == 0, played.jvm.stdout
    assert played.unrecorded() == STATE_UNRECORDED
    # The test that logs responses logs one.
    assert played.jvm.stdout.count("HTTP/1.1 ") == 1
    assert_quiet(played)
