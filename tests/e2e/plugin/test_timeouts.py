"""A build tool's test timeout applies to the real tests, and not to replays.

Each build runs a test that meets its timeout but whose replays do not, and then a test that hangs.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import jvm
from tests.support.data import FIXTURES, ROOT
from tests.support.gradle import GRADLEW, gradle, read_result, verdicts_of

# The real test takes about two seconds, and longer under load. Its replays outlast each of these timeouts,
# so a longer one is tried only to let the real test finish, and cannot hide a fault.
TIMEOUTS_SECONDS = (8, 40, 160)
GRADLE_TASKS = """
tasks.test {
    filter.includeTestsMatching("*.slowReplay")
    timeout.set(Duration.ofSeconds(System.getenv("TIMEOUT_SECONDS").toLong()))
}
tasks.register<Test>("hangingTest") {
    useJUnitPlatform()
    testClassesDirs = sourceSets.test.get().output.classesDirs
    classpath = sourceSets.test.get().runtimeClasspath
    filter.includeTestsMatching("*.hangs")
    timeout.set(Duration.ofSeconds(3))
}
"""


@pytest.fixture
def environment(project, api):
    shutil.copy(FIXTURES / "plugin/timeouts/TimeoutTest.java", project / "src/test/java")
    return api.env


def run_until_timeout_is_met(run_build, environment, timeout_message):
    for seconds in TIMEOUTS_SECONDS:
        build = run_build(environment | {"TIMEOUT_SECONDS": str(seconds)})
        if timeout_message not in build.stdout:
            return build
    pytest.fail(build.stdout)


def run_antigen(project, environment, *command):
    return subprocess.run(
        [Path(sys.executable).with_name("antigen"), "run", "--", *command],
        cwd=project,
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )


@pytest.mark.parametrize("uses_plugin", [True, False], ids=["plugin", "init script"])
def test_gradle_task_timeout_excludes_replays(project, environment, uses_plugin):
    script = project / "build.gradle.kts"
    script.write_text("import java.time.Duration\n" + script.read_text() + GRADLE_TASKS)
    arguments = ["test", "hangingTest", "--configuration-cache", "--warning-mode=fail"]
    if not uses_plugin:
        script.write_text(script.read_text().replace('id("io.antigen") version "1.0.0-SNAPSHOT"', ""))

    def run_build(variables):
        if uses_plugin:
            return gradle(project, *arguments, "-DrunWithAntigen=true", env=variables)
        return run_antigen(project, variables, GRADLEW, "--console=plain", *arguments)

    build = run_until_timeout_is_met(run_build, environment, ":test FAILED")

    assert build.returncode != 0
    assert "task ':hangingTest'.\n> Timeout has been exceeded" in build.stdout
    assert verdicts_of(read_result(project), "slowReplay")["$", "wrong_status"] == "caught"


@pytest.mark.usefixtures("maven")
def test_surefire_fork_timeout_excludes_replays(project, environment):
    command = ["mvn", "-B", "test", "failsafe:integration-test", "failsafe:verify"]
    command += ["-Dtest=TimeoutTest#slowReplay", "-Dit.test=TimeoutTest#hangs", "-Dfailsafe.timeout=1"]

    def run_build(variables):
        return run_antigen(project, variables, *command, f"-Dsurefire.timeout={variables['TIMEOUT_SECONDS']}")

    build = run_until_timeout_is_met(run_build, environment, "(default-test) on project")

    assert build.returncode != 0
    (error,) = (line for line in build.stdout.splitlines() if "Failed to execute goal" in line)
    assert "maven-failsafe-plugin" in error
    assert "timeout" in error
    assert verdicts_of(read_result(project), "slowReplay")["$", "wrong_status"] == "caught"


def test_task_clock_excludes_replay_time(tmp_path):
    """Each step is a duration and the states of the JVMs during it, with the expected clock after it."""
    steps = {
        "1": 1,
        "2 a.TESTING b.TESTING": 3,
        "4 a.REPLAYING b.TESTING": 7,
        "50 a.REPLAYING b.REPLAYING": 0,
        "1 a.TESTING b.REPLAYING": 4,
        "1 a.TESTING b.TESTING": 8,
        "1 a.FINISHED b.TESTING": 9,
        "1 a.FINISHED b.FINISHED": 7,
        "9 a.FINISHED b.FINISHED c.TESTING": 16,
    }
    wiring_jar = str(ROOT / "python/antigen_daemon/gen/antigen-wiring.jar")
    classpath = jvm.compile_java(
        [FIXTURES / "plugin/timeouts/TaskClockDriver.java"], tmp_path, more_jars=[wiring_jar]
    )
    (tmp_path / "states").mkdir()
    driver = ["java", "-cp", os.pathsep.join(classpath), "io.antigen.wiring.TaskClockDriver"]

    output = jvm.checked([*driver, tmp_path / "states", *steps])

    assert list(map(int, output.split())) == list(steps.values())
