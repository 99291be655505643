"""Suggested assertions, run by the real RestAssured: each passes on what is right and catches its fault."""

from dataclasses import replace

import pytest

from antigen_daemon.model.exchange import header
from antigen_daemon.model.run import Run
from antigen_daemon.score.assembly.result import build_report_result
from antigen_daemon.score.masking.source_index import SourceIndex
from tests.e2e.faults.cases import CASES
from tests.support.assertions import Trial, endings
from tests.support.jvm import REST_ASSURED_5, REST_ASSURED_6
from tests.support.planning import as_bytes, call, project_of
from tests.support.reporting import create_trial

# The two versions differ in their Groovy, which shows in paths and closures.
ON_BOTH = ("odd keys", "odd keys in a list", "rules on lists", "rules on dates", "maps")
RUNS = [(REST_ASSURED_5, name) for name in CASES] + [(REST_ASSURED_6, name) for name in ON_BOTH]


def trials(case, planned):
    """The responses on which the suggestion has to pass, and the one on which it has to fail."""
    patch = planned.patches[0]
    response = case.planned.recording.exchanges[patch.exchange].response
    real = Trial(planned.suggestion, response.body, response.status, header(response.headers, "content-type"))
    # An empty list is what that very fault delivers, and some of the other bodies have one.
    others = [] if planned.fault.type == "empty_list" else case.also_right
    faulty = Trial(
        real.code,
        patch.apply(real.body),
        patch.status or real.status,
        patch.content_type or real.content_type,
    )
    return [real, *(replace(real, body=as_bytes(body)) for body in others)], faulty


def create_placeholder_trials():
    """Suggestions as reports show them, where the values and a key are in no source."""
    sent = {"text": 'a "b" \\ é', "long": 98765432, "decimal": 1234.56789, "huge": 10**30}
    exchange = call("POST /things", {**sent, "byName": {"Jane O'Roe": None, "John Poe": 1}}, sent=sent)
    project = project_of()
    result = build_report_result(Run((create_trial(project, "creates", exchange),)), project, SourceIndex())
    codes = {fault.evidence.suggestion for fault in result.faults}
    return [Trial(code, exchange.response.body) for code in sorted(codes) if "placeholder" in code]


@pytest.fixture(scope="module")
def ended(tmp_path_factory):
    results = {}
    for library in (REST_ASSURED_5, REST_ASSURED_6):
        pairs = [
            trials(CASES[name], each) for on, name in RUNS if on == library for each in CASES[name].faults
        ]
        everything = [trial for right, faulty in pairs for trial in (*right, faulty)]
        everything += create_placeholder_trials() if library == REST_ASSURED_5 else []
        results[library] = endings(everything, tmp_path_factory.mktemp("suggestions"), library)
    return results


@pytest.mark.parametrize(("library", "name"), RUNS)
def test_each_suggestion_passes_on_right_responses_and_fails_on_its_fault(ended, library, name):
    case, wrong = CASES[name], []
    assert case.faults
    for planned in case.faults:
        right, faulty = trials(case, planned)
        wrong += [(t.code, t.body, ended[library][t]) for t in right if ended[library][t] != "passed"]
        if not ended[library][faulty].startswith("failed"):
            wrong.append((faulty.code, faulty.body, ended[library][faulty]))
    assert not wrong, "\n".join(map(str, wrong))


def test_suggestion_with_placeholder_compiles_and_fails_until_it_is_edited(ended):
    placeholder_trials = create_placeholder_trials()
    assert len(placeholder_trials) >= 5
    assert [t.code for t in placeholder_trials if ended[REST_ASSURED_5][t] == "passed"] == []
