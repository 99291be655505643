"""Servers and libraries that share the test JVM."""

import pytest

from tests.support import jvm
from tests.support.replays import assert_quiet, compile_fixtures, play, summaries

LIBRARIES = (
    *jvm.USUAL,
    "org.wiremock:wiremock-standalone:3.13.1",
    "org.springframework.boot:spring-boot-starter-web:3.5.6",
    "org.springframework.boot:spring-boot-test:3.5.6",
    "org.springframework:spring-test:6.2.11",
    *(f"io.grpc:grpc-{part}:1.58.0" for part in ("inprocess", "protobuf", "stub")),
)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("neighbours")
    return play(folder, compile_fixtures(folder, ["neighbours"], LIBRARIES))


def test_verdicts_are_those_that_the_assertions_imply(played):
    assert summaries(played) == {
        "WireMockExtensionTest.stubbed": "colour",
        "WireMockExtensionTest.verified": "size",
        "WireMockServerTest.proxied": "name",
        "SpringTest.restAssured": "name",
        "SpringTest.template": "open",
        "SpringBeansTest.aLogsIn": "token? user",
        "SpringBeansTest.bStores": "total",
        "SpringBeansTest.cAsserts": "user",
        "OwnGrpcTest.echoesOverGrpc": "name",
    }


def test_a_server_s_own_calls_are_not_the_test_s_and_are_not_repeated(played):
    assert sorted(len(trial.recording.exchanges) for trial in played.run.trials) == [1] * 8 + [2]
    assert played.unrecorded() == {"GET /now": 1, "GET /colours": 2, "GET /ping": 3}


def test_spring_starts_once_and_nothing_is_said(played):
    assert played.jvm.exit_code == 0, played.jvm.stdout
    assert played.jvm.stdout.count("Tomcat started") == 1
    assert_quiet(played)
