"""One contract for every HTTP client: tests/fixtures/clients/contract/Contract.java."""

import os
import re
from collections import Counter
from dataclasses import dataclass
from urllib.parse import urlsplit

import pytest

from antigen_daemon.model.exchange import RealResult
from antigen_daemon.model.run import Doubt, Status, Verdict
from tests.support import jvm
from tests.support.data import FIXTURES
from tests.support.quirks import serve_quirks
from tests.support.replays import QUICK

SOURCES = FIXTURES / "clients"
JACKSON = "com.fasterxml.jackson.core:jackson-databind:2.19.2"
EARLIER = (
    *jvm.junit(),
    jvm.REST_ASSURED_5,
    JACKSON,
    "org.apache.httpcomponents.client5:httpclient5:5.3.1",
    "com.squareup.okhttp3:okhttp:4.12.0",
    "org.springframework:spring-web:6.1.21",
    "org.springframework.boot:spring-boot-test:3.3.13",
)
LATEST = (
    *jvm.junit("6.1.3"),
    jvm.REST_ASSURED_6,
    JACKSON,
    "org.apache.httpcomponents.client5:httpclient5:5.7",
    "com.squareup.okhttp3:okhttp-jvm:5.5.1",
)
CLIENTS = [
    "RestAssured",
    "Apache4",
    "Apache5",
    "OkHttp",
    "OkHttpAsync",
    "JdkClient",
    "JdkAsync",
    "UrlConnection",
]
SPRING = ["RestClient", "TestRestTemplate"]
CASES = [
    *("utf8", "latin1", "gzip", "chunked", "cookies", "redirect", "challenge", "repeatedHeaders", "https"),
    *("sizedUpload", "streamedUpload", "multipart", "noContent", "errorStatus", "droppedConnection"),
    "refusedConnection",
]


@dataclass
class Tried:
    simulated: jvm.Simulated
    received: list
    received_without_agent: list | None = None

    def trial(self, client, case):
        return self.simulated.trial(f".{client}Test.{case}")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serve_quirks(tmp_path_factory.mktemp("quirks")) as quirks:
        yield quirks


@pytest.fixture(scope="module")
def earlier(server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("earlier")
    classpath = jvm.compile_java([SOURCES / "contract", SOURCES / "spring"], folder, EARLIER)
    arguments = [*QUICK, *server.jvm_args]
    jvm.checked(jvm.launcher_command(classpath, jvm_args=arguments))
    plain = server.take_log()
    return Tried(jvm.simulate(folder, classpath, jvm_args=arguments), server.take_log(), plain)


@pytest.fixture(scope="module")
def latest(server, tmp_path_factory):
    """The newest libraries and JDK, in a class loader that the agent's own cannot see."""
    folder = tmp_path_factory.mktemp("latest")
    classpath = jvm.compile_java([SOURCES / "contract"], folder, LATEST)
    simulated = jvm.simulate(
        folder,
        list(jvm.jars(*jvm.junit("6.1.3"))),
        jvm_args=[*QUICK, *server.jvm_args],
        select=["--class-path", os.pathsep.join(classpath), "--scan-classpath", classpath[0]],
        java=jvm.newest_java(),
    )
    return Tried(simulated, server.take_log())


@pytest.fixture
def tried(request):
    return request.getfixturevalue(request.param)


def every(clients, earlier_only=()):
    pairs = [(versions, client) for versions in ("earlier", "latest") for client in clients]
    pairs += [("earlier", client) for client in earlier_only]
    return pytest.mark.parametrize(("tried", "client"), pairs, indirect=["tried"])


def verdicts(trial, field):
    assert trial.status is Status.SCORED, trial.reason
    return {outcome.verdict for outcome in trial.outcomes if outcome.planned.fault.field == field}


@every(CLIENTS, SPRING)
@pytest.mark.parametrize("case", CASES)
def test_a_checked_field_is_caught_and_an_unchecked_one_escapes(tried, client, case):
    trial = tried.trial(client, case)
    assert verdicts(trial, "name") == {Verdict.CAUGHT}
    assert verdicts(trial, "count") == {Verdict.ESCAPED}
    assert not trial.brittle


def get_faulted_statuses(trial):
    assert trial.status is Status.SCORED, trial.reason
    return {outcome.planned.fault.status for outcome in trial.outcomes}


@every(CLIENTS, SPRING)
def test_only_responses_that_test_receives_are_faulted(tried, client):
    assert get_faulted_statuses(tried.trial(client, "challenge")) == {200}
    assert get_faulted_statuses(tried.trial(client, "retriedByTest")) == {429, 200}


@every(["Retries"])
@pytest.mark.parametrize(
    ("case", "status"),
    [
        ("okHttpInterceptor", 429),
        ("okHttpTokenRenewal", 401),
        ("okHttpProxyAuthenticator", 407),
        ("apache4RetryStrategy", 503),
        ("apache5DefaultRetries", 429),
        ("restAssuredDigest", 401),
        ("restAssuredFilter", 429),
    ],
)
def test_response_that_client_consumes_is_left_out(tried, client, case, status):
    trial = tried.trial(client, case)
    assert get_faulted_statuses(trial) == {200}
    assert [f"handled a {status}" in each.reason for each in trial.plan.left_out] == [True]


def test_response_that_spring_interceptor_consumes_is_not_faulted(earlier):
    assert get_faulted_statuses(earlier.trial("SpringRetries", "interceptor")) == {200}


@every(["Retries"])
def test_challenge_that_test_answers_is_faulted(tried, client):
    assert get_faulted_statuses(tried.trial(client, "testAnswersChallenge")) == {401, 200}


@every(["Integrity"])
@pytest.mark.parametrize("case", ["verifiesDigest", "verifiesDigestOfGzipBytes", "echoesEtag"])
def test_digest_headers_match_faulted_body(tried, client, case):
    trial = tried.trial(client, case)
    assert (verdicts(trial, "name"), verdicts(trial, "count")) == ({Verdict.CAUGHT}, {Verdict.ESCAPED})
    assert not trial.brittle


@every(["Integrity"])
def test_failure_of_signature_check_is_inconclusive(tried, client):
    trial = tried.trial(client, "verifiesSignature")
    assert verdicts(trial, "name") == {Verdict.CAUGHT}
    assert {each.doubt for each in trial.outcomes if each.planned.fault.field == "count"} == {Doubt.SIGNATURE}
    assert not trial.brittle


@every(["RestAssured"])
def test_a_registered_parser_and_a_users_filter_work_in_replays(tried, client):
    assert tried.trial(client, "registeredParser").status is Status.SCORED
    assert verdicts(tried.trial(client, "usersFilter"), "name") == {Verdict.CAUGHT}
    assert verdicts(tried.trial(client, "usersFilter"), "count") == {Verdict.ESCAPED}


@every(["JdkAsync"])
def test_a_request_made_in_a_callback_belongs_to_the_test(tried, client):
    assert verdicts(tried.trial(client, "chainedCalls"), "count") == {Verdict.ESCAPED}


@every(["OkHttpQueue"])
def test_a_call_that_another_test_s_thread_starts_belongs_to_the_test_that_queued_it(tried, client):
    trial = tried.trial(client, "queued[2]")
    assert (verdicts(trial, "name"), verdicts(trial, "count")) == ({Verdict.CAUGHT}, {Verdict.ESCAPED})


@every([client for client in CLIENTS if client != "RestAssured"], ["RestClient"])
def test_a_stream_of_events_flows_and_is_reported_as_unreplayable(tried, client):
    trial = tried.trial(client, "eventStream")
    assert trial.recording.result is RealResult.PASSED
    assert trial.status is Status.UNREPLAYABLE
    assert "stream of events" in trial.reason


@every(CLIENTS, SPRING)
def test_a_body_that_breaks_off_does_so_for_the_test_too(tried, client):
    assert tried.trial(client, "brokenBody").recording.result is RealResult.PASSED


@every(["Limits"])
@pytest.mark.parametrize(
    ("case", "reason"), [("hugeBody", "more than 32 MB"), ("stalledBody", "still arriving")]
)
def test_past_a_limit_a_test_runs_untouched_and_the_reason_is_given(tried, client, case, reason):
    trial = tried.trial(client, case)
    assert trial.status is Status.UNREPLAYABLE
    assert reason in trial.reason


@every(CLIENTS, SPRING)
def test_each_request_is_recorded_once_and_replays_send_none(tried, client):
    # The JDK and OkHttp retry and answer challenges on their own, as one exchange.
    def compared(target):
        return target.startswith(f"/{client}Test/") and not target.endswith(("/drop", "/private", "/closed"))

    recorded = Counter(
        (request.method, target, request.body)
        for trial in tried.simulated.run.trials
        for request in (exchange.request for exchange in trial.recording.exchanges)
        if compared(target := urlsplit(request.url)._replace(scheme="", netloc="").geturl())
    )
    received = Counter((it.method, it.target, it.body) for it in tried.received if compared(it.target))
    assert received.total() > len(CASES)
    assert recorded == received


def test_the_server_gets_the_same_requests_as_without_the_agent(earlier):
    def requests(log):
        # A form's boundary is random, in length too.
        return Counter(
            (it.method, it.target)
            if it.target.endswith("/form")
            else (it.method, it.target, tuple(sorted(it.headers)), it.body)
            for it in log
        )

    assert requests(earlier.received) == requests(earlier.received_without_agent)


@pytest.mark.parametrize("tried", ["earlier", "latest"], indirect=True)
def test_the_agent_prints_nothing_and_has_no_complaint(tried):
    output = tried.simulated.jvm.stdout + tried.simulated.jvm.stderr
    assert not re.search("(?i)antigen|aspectj|weav", output)
    assert tried.simulated.run.notices == ()
