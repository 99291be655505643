"""The agent under each way of starting tests."""

import os
import shutil
from pathlib import Path

import pytest
from lxml import etree

from antigen_daemon.model.run import Shard
from tests.support import jvm
from tests.support.expected_replays import STATE, STATE_UNRECORDED, without_sharing
from tests.support.gradle import GRADLEW, junit_results
from tests.support.replays import (
    FIXTURES,
    QUICK,
    assert_quiet,
    compile_fixtures,
    play,
    run_build,
    run_maven,
    summaries,
)

STATE_TESTS = 28


@pytest.fixture(scope="module")
def classpath(tmp_path_factory):
    return compile_fixtures(tmp_path_factory.mktemp("state"), ["state"])


@pytest.fixture
def project(tmp_path):
    shutil.copytree(FIXTURES / "builds", tmp_path, dirs_exist_ok=True)
    for package in ("shop", "state"):
        shutil.copytree(FIXTURES / package, tmp_path / "src/test/java" / package)
    return tmp_path


def test_junit_and_a_jar_of_tests_in_the_console_launcher_s_own_class_loader(tmp_path, classpath):
    classes, *libraries = classpath
    tests = shutil.make_archive(tmp_path / "tests", "zip", classes)
    tests = str(Path(tests).rename(tmp_path / "tests.jar"))
    inner = [jar for jar in libraries if "junit-jupiter" in jar or "junit-" not in Path(jar).name]
    outer = [jar for jar in libraries if jar not in inner or "opentest4j" in jar]

    played = play(
        tmp_path,
        outer,
        select=["--class-path", os.pathsep.join([tests, *inner]), "--select-package", "state", "-n", ".*"],
    )

    assert without_sharing(summaries(played)) == STATE
    assert played.unrecorded() == STATE_UNRECORDED
    assert_quiet(played)


def test_shards_run_each_class_once_between_them(tmp_path, classpath):
    shards = [play(tmp_path, classpath, shard=Shard(index, 2)) for index in (1, 2)]

    one, other = (summaries(shard) for shard in shards)
    assert one
    assert other
    assert not {name.split(".")[0] for name in one} & {name.split(".")[0] for name in other}
    assert without_sharing(one | other) == STATE
    assert shards[0].unrecorded() + shards[1].unrecorded() == STATE_UNRECORDED


def test_other_engines_run_untouched_and_the_user_is_told_even_if_attached_twice(tmp_path):
    libraries = (
        *jvm.USUAL,
        "org.junit.vintage:junit-vintage-engine",
        "org.junit.support:testng-engine:1.0.6",
    )
    classpath = compile_fixtures(tmp_path, ["engines", "shapes/InheritedTest.java"], libraries)

    played = run_build(
        tmp_path,
        lambda agent, shop: (
            jvm.launcher_command(classpath, jvm_args=[*QUICK, *agent, *agent, *shop.jvm_args]),
            {},
        ),
    )

    assert "3 tests successful" in played.jvm.stdout
    assert summaries(played) == {"InheritedTest.inherited": "name"}
    assert played.unrecorded() == {"GET /ping": 2}
    assert played.run.unsupported_tests == {"junit-vintage": 1, "testng": 1}


def test_a_jvm_that_runs_no_tests_is_left_alone(tmp_path):
    played = run_build(tmp_path, lambda agent, _: (["java", *agent, "-verbose:class", "--version"], {}))

    assert played.jvm.exit_code == 0
    assert "io.antigen.agent.Agent " in played.jvm.stdout
    assert "io.antigen.shaded" not in played.jvm.stdout
    assert_quiet(played)


@pytest.mark.usefixtures("maven")
@pytest.mark.parametrize("version", ["2.22.2", "3.5.3"])
def test_surefire_with_two_forks(project, version):
    played = run_maven(project, f"-Dsurefire.version={version}")

    assert played.jvm.exit_code == 0, played.jvm.stdout
    assert without_sharing(summaries(played)) == STATE
    assert played.unrecorded() == STATE_UNRECORDED
    assert (played.run.notices, played.run.lost) == ((), ())
    assert played.jvm.stdout.count("HTTP/1.1 ") == 1
    reports = project.glob("target/surefire-reports/*.xml")
    assert sum(len(etree.parse(report).findall("testcase")) for report in reports) == STATE_TESTS


def test_gradle_with_two_forks_that_are_replaced_as_they_go(project):
    played = run_build(
        project,
        lambda agent, shop: (
            [GRADLEW, "test", "-PtestJvmArgs=" + "\n".join([*QUICK, *agent, *shop.jvm_args])],
            {},
        ),
    )

    assert played.jvm.exit_code == 0, played.jvm.stdout + played.jvm.stderr
    assert without_sharing(summaries(played)) == STATE
    assert played.unrecorded() == STATE_UNRECORDED
    assert (played.run.notices, played.run.lost) == ((), ())
    assert [problems for _, _, problems in junit_results(project)] == [[]] * STATE_TESTS
    assert (
        sum(path.read_text().count("HTTP/1.1 ") for path in project.glob("build/test-results/test/*.xml"))
        == 1
    )
