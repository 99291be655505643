"""Same-named test classes and other test frameworks, in Maven modules and Gradle source sets."""

import shutil

import pytest

from antigen_daemon import simulate
from tests.support import data
from tests.support.gradle import GRADLEW

FIXTURES = data.FIXTURES / "scope"
LEGACY = "frameworks/legacy"
SOURCES = {
    "orders": ["common/Api.java", "modules/ApiTest.java"],
    "billing": ["common/Api.java", "modules/ApiTest.java"],
    "junit4": [f"{LEGACY}/{name}.java" for name in ("JUnit4Test", "CucumberRunnerTest", "Steps")],
    "testng": [f"{LEGACY}/TestNgTest.java"],
}
UNSCORED_TESTS = {"Cucumber": 2, "JUnit 4": 2, "TestNG": 3}


def create_project(directory):
    shutil.copytree(FIXTURES / "modules", directory, dirs_exist_ok=True)
    for module, sources in SOURCES.items():
        (directory / module / "src/test/java").mkdir(parents=True)
        for source in sources:
            shutil.copy(FIXTURES / source, directory / module / "src/test/java")
    (directory / "junit4/src/test/resources/legacy").mkdir(parents=True)
    shutil.copy(FIXTURES / LEGACY / "steps.feature", directory / "junit4/src/test/resources/legacy")
    return directory


def get_name_verdicts(result):
    return {
        (fault.operation, each.test): each.verdict
        for fault in result.faults
        for each in fault.tests
        if (fault.field, fault.type) == ("name", "null_field")
    }


@pytest.mark.usefixtures("maven")
def test_maven_modules_keep_their_tests_and_services_apart(tmp_path):
    conclusion = simulate(["mvn", "-B", "-q", "test"], create_project(tmp_path))

    # The project's baseline is of revision 0, in which both modules share one test and one operation.
    assert (conclusion.exit_code, conclusion.message) == (0, "")
    result = conclusion.result
    assert get_name_verdicts(result) == {
        ("GET /item", "billing/shop.ApiTest.readsItem"): "escaped",
        ("GET /item @orders/ApiTest", "orders/shop.ApiTest.readsItem"): "caught",
    }
    assert result.summary.unscored_tests == UNSCORED_TESTS


def test_gradle_source_sets_keep_their_tests_apart_and_share_a_service(tmp_path):
    result = simulate([str(GRADLEW), "-q", *SOURCES], create_project(tmp_path)).result

    assert get_name_verdicts(result) == {
        ("GET /item", "billing/shop.ApiTest.readsItem"): "escaped",
        ("GET /item", "orders/shop.ApiTest.readsItem"): "caught",
    }
    assert result.summary.unscored_tests == UNSCORED_TESTS
