"""Services with the same path, and all that is not scored, with the real libraries in one JVM."""

import json
import os
import shutil

import pytest

from antigen_daemon.body.document import MAX_BYTES
from antigen_daemon.load.project import load_project
from antigen_daemon.score.assembly.result import build_result
from tests.support import data, jvm
from tests.support.loopback import serve
from tests.support.replays import QUICK

FIXTURES = data.FIXTURES / "scope"
LIBRARIES = (
    *jvm.junit(),
    "org.junit.vintage:junit-vintage-engine",
    "org.junit.support:testng-engine:1.0.6",
    "io.cucumber:cucumber-java:7.20.1",
    "io.cucumber:cucumber-junit:7.20.1",
    "io.cucumber:cucumber-junit-platform-engine:7.20.1",
    "org.spockframework:spock-core:2.3-groovy-4.0",
    "org.apache.groovy:groovy:4.0.28",
    "org.springframework:spring-test:6.1.14",
    "org.springframework:spring-webmvc:6.1.14",
    "org.springframework:spring-webflux:6.1.14",
    "jakarta.servlet:jakarta.servlet-api:6.0.0",
    "io.projectreactor.netty:reactor-netty-http:1.1.23",
    "io.vertx:vertx-web-client:4.5.11",
    "org.eclipse.jetty:jetty-client:12.0.14",
    "org.apache.httpcomponents.client5:httpclient5:5.3.1",
    "org.apache.httpcomponents:httpasyncclient:4.1.5",
)
JSON = {"Content-Type": "application/json"}
RESPONSES = {
    "/empty": ({}, b""),
    "/xml": ({"Content-Type": "application/xml"}, b"<item><name>pen</name></item>"),
    "/ndjson": ({"Content-Type": "application/x-ndjson"}, b'{"id":1}\n{"id":2}\n'),
    # Each is one uncompressed block that holds {"id":1}.
    "/brotli": (JSON | {"Content-Encoding": "br"}, b'\x8b\x03\x80{"id":1}\x03'),
    "/zstd": (JSON | {"Content-Encoding": "zstd"}, b'\x28\xb5\x2f\xfd\x20\x08\x41\x00\x00{"id":1}'),
    "/large": (JSON, json.dumps({"text": "a" * MAX_BYTES}).encode()),
}


def answer_request(handler, _):
    return 200, *RESPONSES.get(handler.path, (JSON, b'{"id":1,"name":"pen"}'))


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    directory = tmp_path_factory.mktemp("scope")
    sources = [FIXTURES / name for name in ("common", "services", "unscored", "frameworks")]
    classpath = jvm.compile_java(sources, directory, LIBRARIES)
    legacy = FIXTURES / "frameworks/legacy"
    shutil.copy(legacy / "steps.feature", directory / "build/classes/legacy")
    compiler = [
        "java",
        *QUICK,
        "-cp",
        os.pathsep.join(classpath),
        "org.codehaus.groovy.tools.FileSystemCompiler",
    ]
    jvm.checked([*compiler, "-d", classpath[0], legacy / "SpockTest.groovy"])
    with serve(answer_request) as orders_url, serve(answer_request) as billing_url:
        jvm_args = [*QUICK, f"-Dorders.url={orders_url}", f"-Dbilling.url={billing_url}"]
        simulated = jvm.simulate(directory, classpath, jvm_args=jvm_args)
    assert (simulated.run.notices, simulated.run.lost) == ((), ()), simulated.jvm.stderr
    return build_result(simulated.run, load_project(directory))


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("/restarted", {"": "caught"}),
        ("/aliases", {"": "caught"}),
        ("/concurrent", {"": "caught", " @SecondTest": "escaped"}),
        ("/external", {"": "caught", " @SecondTest": "escaped"}),
        ("/shapes", {"": "caught", " @ThirdTest": "escaped"}),
        ("/both", {"": "caught", " @ThirdTest": "escaped"}),
    ],
)
def test_only_different_services_get_different_operations(result, path, expected):
    verdicts = {
        fault.operation.removeprefix(f"GET {path}"): fault.verdict
        for fault in result.faults
        if fault.operation.startswith(f"GET {path}") and (fault.field, fault.type) == ("name", "null_field")
    }
    assert verdicts == expected


def test_passing_tests_that_are_not_scored_are_counted_by_cause(result):
    assert result.summary.unscored_tests == {
        "Apache async client": 2,
        "Cucumber": 4,  # two under its own engine, and two under its JUnit 4 runner
        "JUnit 4": 2,
        "Jetty client": 1,
        "MockMvc": 1,
        "Netty client": 2,
        "Spock": 3,
        "TestNG": 3,
        "Vert.x client": 1,
        "WebTestClient": 1,
        "no HTTP call": 1,
    }


def test_scored_test_with_unrecorded_calls_names_its_client(result):
    (test,) = (test for test in result.tests if test.name.endswith(".mockMvcAndRecordedClient"))
    assert (test.status, test.unrecorded_client, test.unscored_cause) == ("scored", "MockMvc", None)


def test_responses_with_only_a_status_fault_are_counted_by_cause(result):
    causes = ["Brotli encoding", "NDJSON", "XML", "too large", "zstd encoding"]
    assert result.summary.status_only_responses == dict.fromkeys(causes, 1)
