"""Verdicts on the example, before and after the suggested assertions are pasted into its weak tests."""

import shutil

import pytest

from tests.support import jvm, trading
from tests.support.data import FIXTURES

# The test, its file, and the operation that it calls last.
WEAK = {
    "listsStocks": ("StocksTest", "GET /api/v1/stocks"),
    "missesUnknownStock": ("StocksTest", "GET /api/v1/stocks/{symbol}"),
    "listsOrders": ("OrdersTest", "GET /api/v1/orders"),
    "listsTradesOfAccount": ("OrdersTest", "GET /api/v1/trades/{account_id}"),
}
OTHERS = {"showsStock": "StocksTest", "readsIdIntoAnInt": "ReadsIdTest"}
POSITIVE_ID = """
invariants:
  /api/v1/stocks/{id}:
    GET:
      invariants: [{name: id_above_zero, field: id, greater_than: 0}]
"""


def simulate(project, server, tests):
    classpath = jvm.compile_java([project / "src/test/java"], project)
    select = [f"--select-method=trading.{owner}#{name}" for name, owner in tests.items()]
    return jvm.simulate(project, classpath, select=select, env=server.env)


def verdicts(simulated, name, operation=None):
    outcomes = simulated.trial(name).outcomes
    return {o.planned.fault: o.verdict for o in outcomes if operation in (None, o.planned.fault.operation)}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = trading.copy_project(tmp_path_factory.mktemp("example"))
    shutil.copy(FIXTURES / "faults/ReadsIdTest.java", project / "src/test/java/trading")
    (project / "src/test/resources/antigen/simulation/invariants/id.yml").write_text(POSITIVE_ID)
    return project


@pytest.fixture(scope="module")
def before(project, trading_server):
    return simulate(project, trading_server, {name: owner for name, (owner, _) in WEAK.items()} | OTHERS)


@pytest.fixture(scope="module")
def after(project, trading_server, before):
    """Against the same server, so with other users, ids and times."""
    for name, (owner, operation) in WEAK.items():
        outcomes = before.trial(name).outcomes
        escapes = [
            o.planned for o in outcomes if o.verdict == "escaped" and o.planned.fault.operation == operation
        ]
        lines = "".join(dict.fromkeys(f"\n{with_own_variable(each)}" for each in escapes))
        source = project / f"src/test/java/trading/{owner}.java"
        text = source.read_text().replace("import ", "import static org.hamcrest.Matchers.*;\nimport ", 1)
        end = text.index(".then()", text.index(f"void {name}(")) + len(".then()")
        source.write_text(text[:end] + lines + text[end:])
    return simulate(project, trading_server, {name: owner for name, (owner, _) in WEAK.items()})


def with_own_variable(planned):
    """What the comment in a suggestion asks of its reader, for a value that differs from run to run."""
    if planned.fault.type == "wrong_value" and planned.fault.field.endswith("account_id"):
        return planned.suggestion.replace(f"equalTo({planned.before})", "equalTo(account)")
    return planned.suggestion


def test_a_test_of_the_status_alone_lets_every_body_fault_escape(before):
    by_type = {
        (fault.type == "wrong_status", verdict) for fault, verdict in verdicts(before, "listsStocks").items()
    }
    assert by_type == {(True, "caught"), (False, "escaped")}


def test_a_test_of_every_field_catches_them_all(before):
    assert set(verdicts(before, "showsStock").values()) == {"caught"}


def test_reading_an_id_into_an_int_does_not_catch_a_rule_on_its_value(before):
    on_id = {
        f.type: verdict for f, verdict in verdicts(before, "readsIdIntoAnInt").items() if f.field == "id"
    }
    assert (on_id["invariant:id_above_zero"], on_id["wrong_type"]) == ("escaped", "caught")


@pytest.mark.parametrize("name", WEAK)
def test_pasting_the_suggestions_turns_escapes_into_catches(before, after, name):
    operation = WEAK[name][1]
    assert "escaped" in verdicts(before, name, operation).values()
    assert verdicts(after, name, operation) == dict.fromkeys(verdicts(before, name, operation), "caught")
    assert not after.trial(name).brittle
