"""The agent leaves the JVM's own settings to the tests, and gets whole failures from it."""

import pytest

from antigen_daemon.model.run import Status, Verdict
from tests.support import jvm
from tests.support.data import FIXTURES
from tests.support.replays import compile_fixtures
from tests.support.shop import open_shop


@pytest.fixture(scope="module")
def simulated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("jvm")
    with open_shop() as shop:
        return jvm.simulate(
            folder, compile_fixtures(folder, [FIXTURES / "clients/jvm"]), jvm_args=shop.jvm_args
        )


def test_tls_settings_can_still_be_chosen_by_a_test(simulated):
    trial = simulated.trial("choosesItsKeyStore")
    assert trial.status is Status.SCORED, trial.reason


def test_an_exception_in_compiled_code_keeps_its_line(simulated):
    failures = [outcome.failure for outcome in simulated.trial("failsInHotCode").outcomes if outcome.failure]
    assert {f.location for f in failures if "NullPointer" in f.type} == {"SettingsTest.java:33"}


@pytest.mark.parametrize(
    ("test", "doubted"),
    [
        ("failsWhileGarbageIsCollected", False),
        ("failsDuringAHeartbeat", False),
        ("failsAfterItsOwnWrite", True),
        ("failsOtherwiseOnceDisconnected", True),
    ],
)
def test_what_another_thread_is_refused_costs_a_verdict_only_if_it_may_be_the_cause(simulated, test, doubted):
    outcomes = simulated.trial(test).outcomes
    unsure = [each for each in outcomes if each.verdict is Verdict.INCONCLUSIVE]
    assert {each.detail.partition(" to 127.0.0.1")[0] for each in unsure} == (
        {"another thread tried to use a socket"} if doubted else set()
    )
    nulled = [o for o in outcomes if (o.planned.fault.field, o.planned.fault.type) == ("name", "null_field")]
    assert doubted or [each.verdict for each in nulled] == [Verdict.CAUGHT]
