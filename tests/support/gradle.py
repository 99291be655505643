"""Real Gradle builds that use the plugin as a user would: from a Maven repository."""

import json
import os
import subprocess
from functools import cache

from filelock import FileLock
from lxml import etree

from tests.support.data import ROOT
from tests.support.jvm import checked

REPOSITORY = ROOT / "build" / "repository"
GRADLEW = ROOT / "gradlew"


@cache
def publish():
    """Publishes this checkout's plugin into a repository of its own, which stands in for mavenLocal()."""
    REPOSITORY.mkdir(parents=True, exist_ok=True)
    with FileLock(REPOSITORY / ".lock"):
        marker = REPOSITORY / ".published"
        # Once for all of a run's workers: a second copy would replace the jar under a running build.
        run = os.environ.get("PYTEST_XDIST_TESTRUNUID")
        if not (run and marker.exists() and marker.read_text() == run):
            checked([GRADLEW, "-q", "publishToMavenLocal", f"-Dmaven.repo.local={REPOSITORY}"], cwd=ROOT)
            marker.write_text(run or "")
    return REPOSITORY


def gradle_command(*arguments, launcher=GRADLEW):
    return [str(launcher), "--console=plain", f"-Dmaven.repo.local={publish()}", *map(str, arguments)]


def gradle(project, *arguments, env=None, launcher=GRADLEW):
    """Runs a build to its end. The result's `stdout` holds stderr too."""
    return subprocess.run(
        gradle_command(*arguments, launcher=launcher),
        cwd=project,
        env={**os.environ, **(env or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=900,
        check=False,
    )


def read_result(project):
    return json.loads((project / "antigen_result.json").read_bytes())


def verdicts_of(result, test):
    """What the test whose name ends like this made of each fault, by field and type."""
    return {
        (fault["field"], fault["type"]): entry["verdict"]
        for fault in result["faults"]
        for entry in fault["tests"]
        if entry["test"].endswith(test)
    }


def junit_results(project):
    cases = (
        case
        for file in project.glob("build/test-results/**/*.xml")
        for case in etree.parse(file).iter("testcase")
    )
    return sorted((case.get("classname"), case.get("name"), [child.tag for child in case]) for case in cases)
