"""A replay changes nothing outside itself, and no fault can cost the user their test results."""

from collections import Counter

import pytest

from antigen_daemon.model.run import Doubt, Status, Verdict
from antigen_daemon.replay import schedule
from tests.support import jvm
from tests.support.replays import JAVA_25, QUICK, assert_quiet, compile_fixtures, play
from tests.support.shop import open_shop

# The header and the session of a JaCoCo file, which holds two times.
JACOCO_PREAMBLE = 25


def effects_options():
    (agent,) = jvm.jars("org.jacoco:org.jacoco.agent:0.8.14:runtime")
    return {
        "jvm_args": [f"-javaagent:{agent}=destfile=build/jacoco.exec,sessionid=x,includes=*.EffectsTest"],
        "select": ["--select-class", "guards.EffectsTest", "--details", "none"],
    }


def new_project(folder):
    (folder / "build").mkdir(parents=True)
    (folder / "precious.txt").touch()
    return folder


def files(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and path.suffix not in (".exec", ".log")
    }


@pytest.fixture(scope="module")
def classpath(tmp_path_factory):
    return compile_fixtures(tmp_path_factory.mktemp("guards"), ["guards"])


@pytest.fixture(scope="module", params=["java", *filter(None, [JAVA_25])], ids=str)
def java(request):
    """The guards hook into the JDK's own classes, which differ between versions."""
    return request.param


@pytest.fixture(scope="module")
def effects(tmp_path_factory, classpath, java):
    return play(new_project(tmp_path_factory.mktemp("effects")), classpath, java=java, **effects_options())


@pytest.fixture(scope="module")
def plain(tmp_path_factory, classpath, java):
    """The same tests without Antigen."""
    folder, options = new_project(tmp_path_factory.mktemp("plain")), effects_options()
    with open_shop() as shop:
        arguments = [*QUICK, *shop.jvm_args, *options["jvm_args"]]
        command = jvm.launcher_command(classpath, jvm_args=arguments, select=options["select"], java=java)
        return folder, shop, jvm.checked(command, cwd=folder)


@pytest.fixture(scope="module")
def runaway(tmp_path_factory, classpath):
    with pytest.MonkeyPatch.context() as patch:
        # Two of these tests can only be waited out.
        patch.setattr(schedule, "MIN_TIMEOUT_SECONDS", 8.0)
        return play(
            tmp_path_factory.mktemp("runaway"), classpath, select=["--select-class", "guards.RunawayTest"]
        )


@pytest.mark.parametrize(
    ("test", "deed"),
    [
        ("writesToTheDatabase", "use a socket to 127.0.0.1:"),
        ("opensAChannel", "use a socket to 127.0.0.1:"),
        ("startsAProcess", "start the process"),
    ],
)
def test_a_test_with_other_effects_is_unreplayable_and_told_where_and_what_to_do(effects, test, deed):
    trial = effects.trial(test)

    assert trial.status is Status.UNREPLAYABLE
    assert deed in trial.reason
    assert "at EffectsTest.java:" in trial.reason
    assert "move it to" in trial.reason


def test_the_rest_of_its_class_is_scored_though_the_set_up_seeds_a_database(effects):
    assert effects.summary("onlyHttp") == "name"
    assert effects.summary("writesFiles") == "name"
    assert effects.summary("deletesAFile") == "name"
    assert effects.summary("appendsToAFile") == "name"
    assert effects.summary("leavesCleanUpToAShutdownHook") == ""
    assert effects.summary("writesOnlyUnderAFault") == ""


def test_the_api_and_the_database_get_what_they_get_without_antigen(effects, plain):
    _, shop, _ = plain

    assert effects.shop.written == shop.written == ["seed", "insert"]
    assert Counter(effects.shop.log) == Counter(shop.log)
    assert shop.log[-1].startswith("DELETE /items/")


def test_files_logs_and_output_are_as_without_antigen(effects, plain):
    folder, _, printed = plain

    assert files(effects.folder) == files(folder)
    assert (effects.folder / "effects.log").read_text().count("logged by a test") == 1
    assert effects.jvm.stdout == printed == "printed by a test\n"
    assert_quiet(effects)


def test_jacoco_s_data_is_as_without_antigen(effects, plain):
    folder, _, _ = plain

    with_antigen, without = (
        (f / "build/jacoco.exec").read_bytes()[JACOCO_PREAMBLE:] for f in (effects.folder, folder)
    )

    assert b"guards/EffectsTest" in without
    assert with_antigen == without


@pytest.mark.parametrize(
    ("test", "doubt", "detail"),
    [
        ("blocks", Doubt.TIMEOUT, "did not end"),
        ("loops", Doubt.TIMEOUT, ""),
        ("pollsForEver", Doubt.TIMEOUT, "polled"),
        ("sleepsForEver", Doubt.TIMEOUT, "slept"),
        ("exits", Doubt.UNREPLAYABLE, "end the JVM"),
        ("hoards", Doubt.ERROR, "OutOfMemoryError"),
    ],
)
def test_a_fault_that_sends_a_test_astray_is_inconclusive(runaway, test, doubt, detail):
    outcomes = runaway.trial(f".{test}").outcomes
    (astray,) = [outcome for outcome in outcomes if outcome.verdict is not Verdict.ESCAPED]

    assert (astray.planned.fault.type, astray.doubt) == ("wrong_status", doubt)
    assert detail in astray.detail


def test_later_tests_are_scored_with_bodies_that_the_lack_of_memory_has_pushed_out(runaway):
    assert runaway.summary("stillScored") == "name"


def test_a_replay_that_cannot_be_stopped_costs_the_remaining_verdicts_and_no_more(runaway):
    assert {outcome.doubt for outcome in runaway.trial("yetToCome").outcomes} == {Doubt.ERROR}
    assert "RunawayTest.unstoppable could not be stopped" in runaway.run.notices[0]
    assert (runaway.jvm.exit_code, runaway.run.lost) == (0, ())
    assert "9 tests successful" in runaway.jvm.stdout
    assert runaway.unrecorded() == {}
