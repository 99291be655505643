from dataclasses import replace

import pytest

from antigen_daemon.errors import AntigenError
from antigen_daemon.model.context import RecordingContext
from antigen_daemon.model.exchange import SETUP_METHOD, Exchange, Request
from antigen_daemon.model.run import Run, Shard, Status
from antigen_daemon.report.publish import publish
from antigen_daemon.score.assembly.merge import merge
from tests.support.runs import outcome, project_in, result_of, trial, unreplayable_trial, unscored


def add_clients(test, *client_ids):
    context = RecordingContext(unrecorded_clients=client_ids)
    return replace(test, recording=replace(test.recording, context=context))


MOCK_MVC = add_clients(unscored("mockMvc", Status.NO_TRAFFIC), "mock-mvc")


def test_every_summary_counts_unscored_passing_tests_by_cause(tmp_path):
    trials = (
        add_clients(trial("scored", outcome("total", "caught")), "jetty"),
        MOCK_MVC,
        add_clients(unreplayable_trial("overNetty", "total"), "netty", "web-test-client"),
        unreplayable_trial("opensSocket", "total"),
        unscored("unit", Status.NO_TRAFFIC),
        unscored("excluded", Status.EXCLUDED),
        unscored("failed", Status.FAILED),
        unscored("skipped", Status.SKIPPED),
        unscored(SETUP_METHOD, Status.UNREPLAYABLE),
    )
    project = project_in(tmp_path, environment={"GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md")})
    events = []
    publish(Run(trials, unsupported_tests={"junit-vintage": 7, "spock": 0}), project, events.append)
    files = [(tmp_path / name).read_text(encoding="utf-8") for name in ("summary.md", "antigen_report.html")]
    for text in (events[-1].text(), *files):
        assert (
            "Passing tests not scored: 12 (7 JUnit 4, 1 MockMvc, 1 WebTestClient, 1 excluded, "
            "1 no HTTP call, 1 unreplayable)"
        ) in text
        assert "Responses with only a status fault: 0" in text
        assert "Scored tests that also make unrecorded calls: 1 (1 Jetty client)" in text


def test_tests_of_other_frameworks_count_once_across_shards_and_add_up_across_modules():
    parts = [result_of(shard=shard, unsupported_tests={"testng": 3}) for shard in (Shard(1, 2), Shard(2, 2))]
    assert merge(parts).summary.unscored_tests == {"TestNG": 3}
    assert merge([*parts, result_of(unsupported_tests={"testng": 2})]).summary.unscored_tests == {"TestNG": 5}


def create_unrecordable_trial(reason):
    test = unscored("t", Status.UNREPLAYABLE, reason, [Exchange(Request("GET", "http://localhost/"), None)])
    return replace(test, recording=replace(test.recording, unreplayable=reason))


@pytest.mark.parametrize(
    ("run", "cause"),
    [
        (Run((), unsupported_tests={"cucumber": 4}), r"\(4 Cucumber\).*JUnit Jupiter tests only"),
        (Run((), unsupported_tests={"testng": 0}), "TestNG tests ran"),
        (Run((MOCK_MVC,)), r"\(1 MockMvc\).*cannot record MockMvc"),
        (Run((create_unrecordable_trial("it reads a stream of events"),)), "it reads a stream of events"),
    ],
)
def test_run_with_nothing_to_score_names_its_cause(tmp_path, run, cause):
    with pytest.raises(AntigenError, match=cause) as error:
        publish(run, project_in(tmp_path), lambda event: None)
    assert "Check that" not in str(error.value)


def test_narrowed_run_of_other_framework_names_it(tmp_path):
    events = []
    publish(Run((), narrowed=True, unsupported_tests={"cucumber": 4}), project_in(tmp_path), events.append)
    assert "(4 Cucumber)" in events[0].text()
