"""No fault escapes through a library's object, a mock, an alias, or code that runs only once."""

import pytest

from antigen_daemon.model.run import Status
from tests.support import jvm
from tests.support.replays import BY_CLASS_NAME, assert_quiet, compile_fixtures, play, summaries

LIBRARIES = (
    *jvm.USUAL,
    "org.junit.platform:junit-platform-suite",
    "org.mockito:mockito-core:5.17.0",
    "com.github.ben-manes.caffeine:caffeine:3.1.8",
    "com.google.code.gson:gson:2.13.1",
    "com.google.guava:guava:33.4.8-jre",
)
PARALLEL_MODE = [
    f"-Djunit.jupiter.execution.parallel.{setting}"
    for setting in ("enabled=true", "config.strategy=fixed", "config.fixed.parallelism=4")
]


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    directory = tmp_path_factory.mktemp("isolation")
    classpath = compile_fixtures(directory, ["isolation"], LIBRARIES)
    select = [
        *("--scan-classpath", classpath[0], "--include-classname", "(?!.*Separate).*"),
        *("--exclude-engine", "junit-platform-suite"),
    ]
    return play(directory, classpath, jvm_args=[BY_CLASS_NAME, "-Xshare:off"], select=select)


def select_summaries(played, outer_class):
    return {
        name.removeprefix(outer_class): summary
        for name, summary in summaries(played).items()
        if name.startswith(outer_class) and summary is not Status.NO_TRAFFIC
    }


def test_library_objects_are_restored_and_followed(played):
    assert select_summaries(played, "SharedObjects$") == {
        "InCaffeine.aWrites": "name",
        "InGuava.aWrites": "name",
        "InGsonTree.aWrites": "name",
        "InProxy.aWrites": "name",
        "InRequestBuilder.aWrites": "name",
        "InPrintStream.aWrites": "name",
        "InWeakMap.aWrites": "name",
        "InFuture.aWrites": "name",
        "InLatch.aWrites": "name",
        "InDocument.aWrites": "name",
        "InStringWriter.writesAndReads": "name",
        "BesideLargeMap.aWrites": "name",
        "PastCopyLimits.aOnlyReads": "count",
        "PastCopyLimits.bWritesAnObject": Status.UNREPLAYABLE,
        "PastCopyLimits.cWritesAnArray": Status.UNREPLAYABLE,
        "PastCopyLimits.dWritesOnlyUnderAFault": "name?",
    }
    assert "PastCopyLimits.ROWS, which cannot be restored" in played.trial("bWritesAnObject").reason


def test_stubbing_and_invocations_of_mocks_are_restored_and_followed(played):
    tests = ("aVerifiesItself", "bResetsAndCalls", "dStubs", "fCallsAStaticMock", "gUsesAMockedConnection")
    tests += ("hUsesOtherMockMakers",)

    assert select_summaries(played, "SharedMocks.") == dict.fromkeys(tests, "name") | {
        "iThrowsWhileStubbing": "name"
    }


def test_fault_is_inconclusive_if_a_later_reader_cannot_be_run(played):
    assert select_summaries(played, "LaterReaders$") == {
        "InitializerKeepsNewObject.aWrites": "name?",
        "InitializerReadsThroughAlias.aWrites": "name?",
        "InitializerKeepsSingleton.aWrites": "name",
        "AliasUsedOnlyUnderFault.aWrites": "name?",
        "AliasOfUnchangedObject.aWrites": "name?",
        "ProblemWriter.writesOnlyUnderFault": "name?",
        "ServerThreadReads.aWrites": "name?",
        "UnreplayableTearDown.aWrites": "name?",
        "InvocationHook.aWrites[1]": "name?",
        "ServerThreadReads.bReads": "",
    }


def test_real_tests_pass_and_agent_reports_no_error(played):
    assert played.jvm.exit_code == 0, played.jvm.stdout
    assert_quiet(played)


def test_fault_is_inconclusive_if_a_separate_execution_reads_it(played, tmp_path):
    classpath = [str(played.folder / "build" / "classes"), *jvm.jars(*LIBRARIES)]
    select = [f"--select-class=isolation.SeparateExecutions${suite}" for suite in ("First", "Second")]

    assert play(tmp_path, classpath, select=select).summary("aWrites") == "name?"


def test_parallel_tests_replay_from_the_state_that_they_saw(tmp_path):
    played = play(tmp_path, compile_fixtures(tmp_path, ["concurrent"]), jvm_args=PARALLEL_MODE)

    assert select_summaries(played, "QueueTest$") == {
        "Producers.addsLast": "",
        "Consumer.takesTheFirst": "",
        "Removers.removesFirst": "name",
        "Removers.removesSecond": "name",
        "Interleaved.writesAroundTheOther": Status.UNREPLAYABLE,
    }
    reason = played.trial("writesAroundTheOther").reason
    assert "A parallel test changed concurrent.QueueTest.EVENTS" in reason
