"""JUnit's settings and the extensions that teams add to it."""

from antigen_daemon.model.run import Status
from tests.support import jvm
from tests.support.replays import assert_quiet, compile_fixtures, play, short_name, summary

LIBRARIES = (
    *jvm.USUAL,
    "org.junit.platform:junit-platform-suite",
    "org.junit-pioneer:junit-pioneer:2.3.0",
    "org.mockito:mockito-junit-jupiter:5.20.0",
)
EXPECTED = [
    ("Gathered$Member.aStores", "count"),
    ("Gathered$Member.aStores", "count"),
    ("Handling.assumingAndAsserting", "count"),
    ("Handling.retried[1]", "name"),
    ("Handling.skippedAsKnown[1]", ""),
    ("Handling.swallowed", ""),
    ("Handling.withAThreshold[1]", "name"),
    ("Handling.withAThreshold[2]", "name"),
    ("Resources.assertsOnClosing", "count"),
    ("Resources.goesThroughAFile", "name"),
    ("Resources.leavesAStubUnused", "name"),
    ("Resources.verifiesAMock", "name"),
    ("Timeouts.pastAPreemptiveAssertion", "name"),
    ("Timeouts.pastAPreemptiveAssertionInsideTheAgent", "name"),
    ("Timeouts.pastAWaitThatBeginsLate", "name"),
    ("Timeouts.pastAnAssertion", "name"),
    ("Timeouts.pastTheDefault", "name?"),
    ("Timeouts.withinItsOwn", ""),
    ("Timeouts.withinTheDefault", ""),
]


def test_verdicts_are_those_that_the_assertions_imply(tmp_path):
    (mockito,) = (jar for jar in jvm.jars(*LIBRARIES) if "mockito-core" in jar)
    options = ["-Djunit.jupiter.execution.timeout.default=2m", f"-javaagent:{mockito}", "-Xshare:off"]

    played = play(tmp_path, compile_fixtures(tmp_path, ["styles"], LIBRARIES), jvm_args=options)

    called = [trial for trial in played.run.trials if trial.status is not Status.NO_TRAFFIC]
    assert sorted((short_name(trial), summary(trial)) for trial in called) == EXPECTED
    assert played.unrecorded() == {}
    assert_quiet(played)
