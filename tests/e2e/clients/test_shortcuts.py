"""The agent's caches and shortcuts change no result."""

import pytest

from antigen_daemon.model.run import Status, Verdict
from tests.support import jvm
from tests.support.data import FIXTURES
from tests.support.replays import compile_fixtures, play


@pytest.fixture(scope="module", params=[jvm.REST_ASSURED_5, jvm.REST_ASSURED_6])
def played(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("shortcuts")
    schemas = request.param.replace(":rest-assured:", ":json-schema-validator:")
    libraries = (*jvm.junit(), request.param, schemas, "com.fasterxml.jackson.core:jackson-databind:2.19.2")
    return play(folder, compile_fixtures(folder, [FIXTURES / "clients/shortcuts"], libraries))


@pytest.mark.parametrize("name", ["parsing", "paths", "markupPaths", "filtersAndHeaders"])
def test_results_come_out_as_rest_assured_has_them(played, name):
    trial = played.trial(f".{name}")
    assert trial.status is Status.SCORED, trial.reason
    assert {outcome.verdict for outcome in trial.outcomes} == {Verdict.ESCAPED}


def test_a_compiled_script_gets_each_call_s_own_parameters(played):
    assert "colours[*]" in played.fields("scriptsWithParameters", Verdict.CAUGHT)


def test_a_mapper_that_the_test_configures_is_not_the_shared_one(played):
    assert [
        change.change for change in played.trial("configuredMapper").brittle if "order" not in change.change
    ]


def test_schemas_are_kept_apart(played):
    assert played.summary("schemas") == "count"


def test_a_changed_path_parameter_is_a_changed_request(played):
    assert played.summary("pathParameters") == "id?"
