"""Every shape of Jupiter test, from the oldest JUnit to the newest."""

import os

import pytest

from antigen_daemon.model.run import Status, Verdict
from tests.support import jvm
from tests.support.expected_replays import SHAPES, STATE, STATE_UNRECORDED, without_sharing
from tests.support.replays import FIXTURES, JAVA_25, assert_quiet, compile_fixtures, play, summaries

KOTLIN = "2.4.21"


def test_junit_5_9_in_parallel_mode(tmp_path):
    libraries = (*jvm.junit("5.9.3"), jvm.REST_ASSURED_5, jvm.ASSERTJ)
    settings = [
        "enabled=true",
        "mode.default=concurrent",
        "config.strategy=fixed",
        "config.fixed.parallelism=4",
    ]

    played = play(
        tmp_path,
        compile_fixtures(tmp_path, ["shapes", "parallel"], libraries),
        jvm_args=[f"-Djunit.jupiter.execution.parallel.{setting}" for setting in settings],
    )

    assert summaries(played) == SHAPES | {f"CounterTest.interleaved[{n}]": "name" for n in (1, 2, 3, 4)}
    assert played.unrecorded() == {}
    assert_quiet(played)


@pytest.mark.skipif(not JAVA_25, reason="needs JDK 25")
def test_junit_6_on_java_25_in_random_class_order(tmp_path):
    libraries = (*jvm.junit("6.1.3"), jvm.REST_ASSURED_6, jvm.ASSERTJ)

    played = play(
        tmp_path,
        compile_fixtures(tmp_path, ["shapes", "state", "newest"], libraries),
        java=JAVA_25,
        jvm_args=["-Djunit.jupiter.testclass.order.default=org.junit.jupiter.api.ClassOrderer$Random"],
    )

    newest = {f"ParameterizedClassTest.onAVirtualThread[{n}]": "name" for n in (1, 2)}
    assert without_sharing(summaries(played)) == SHAPES | STATE | newest
    assert played.unrecorded() == STATE_UNRECORDED
    assert_quiet(played)


def test_a_failing_test_is_named_with_its_reason_and_fails_the_run(tmp_path):
    classpath = compile_fixtures(tmp_path, ["shapes"])

    played = play(tmp_path, classpath)

    assert played.jvm.exit_code == 1
    assert "JSON path name doesn't match" in played.trial("ShapesTest.fails").reason
    assert summaries(played) == SHAPES
    # A retrying extension reports the first failures as skips.
    assert "name" not in played.fields("RetriedTest.retried[1]", Verdict.ESCAPED)
    assert_quiet(played)


def test_kotlin(tmp_path):
    libraries = (*jvm.USUAL, f"org.jetbrains.kotlin:kotlin-stdlib:{KOTLIN}", "io.mockk:mockk-jvm:1.14.6")
    classpath = compile_fixtures(tmp_path, [], libraries)
    compiler = os.pathsep.join(jvm.jars(f"org.jetbrains.kotlin:kotlin-compiler-embeddable:{KOTLIN}"))
    options = [
        "-no-stdlib",
        "-no-reflect",
        "-jvm-target",
        "17",
        "-cp",
        os.pathsep.join(classpath),
        "-d",
        classpath[0],
    ]
    main = "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler"
    jvm.checked(["java", "-XX:TieredStopAtLevel=1", "-cp", compiler, main, *options, FIXTURES / "kotlin"])

    # MockK extends the boot class path, and the JVM warns of that if class sharing is on.
    played = play(tmp_path, classpath, jvm_args=["-Xshare:off"])

    assert summaries(played) == {
        "KotlinTest.a random name comes back": "name",
        "KotlinTest.b stores a total": "total",
        "KotlinTest.c asserts it with a lazy token": "token? user",
        "KotlinTest.d verifies a shared mock": "name",
        "KotlinTest.e stubs a shared mock": "name",
        "KotlinTest.f uses the stub": Status.NO_TRAFFIC,
    }
    assert played.unrecorded() == {}
    assert_quiet(played)
