"""The commands that read a result: inventory, explain, merge and baseline."""

import json
import sys

import pytest

from antigen_daemon.cli.main import main
from antigen_daemon.load.project import load_project
from antigen_daemon.model.run import Run, Shard, Status
from antigen_daemon.report.publish import publish
from tests.support.runs import (
    ORDER,
    hostile_run,
    outcome,
    project_in,
    spec_of,
    trial,
    unscored,
    write_test_source,
)

STRONG = trial("strong", outcome("total", "caught"))
WEAK = trial("weak", outcome("total", "escaped"), outcome("note", "escaped"))


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / "spec.json").write_text(
        json.dumps(spec_of({ORDER: {200: None, 404: None}, "POST /orders": {201: None}}))
    )
    (tmp_path / "antigen.yml").write_text("spec: spec.json\n")
    monkeypatch.chdir(tmp_path)
    for name in ("GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def simulate(tmp_path):
    return lambda *trials, **run: publish(Run(trials, **run), load_project(tmp_path), lambda event: None)


@pytest.fixture
def antigen(capsys):
    def run(*arguments, exit_code=0):
        assert main(arguments) == exit_code
        out, err = capsys.readouterr()
        return json.loads(out) if "--json" in arguments else out + err

    return run


def write_shards(folder, *shares, module="shop"):
    for index, trials in enumerate(shares, 1):
        project = project_in(folder / "shards" / f"{module}-{index}")
        publish(Run(trials, shard=Shard(index, len(shares))), project, lambda event: None)


def test_inventory_lists_the_spec_before_any_run_and_the_catches_after(antigen, simulate):
    assert antigen("inventory").endswith("2 operations: no run yet.\n")
    simulate(STRONG, WEAK)
    assert antigen("inventory").splitlines() == [
        "Operation         Statuses reached  Not reached  Fields checked  Caught  Escaped  Rate",
        "POST /orders      -                 201",
        "GET /orders/{id}  200               404                  1 of 2       1        1   50%",
        "",
        "2 operations: 1 reached, detection rate 50%.",
    ]
    operations = antigen("inventory", "--json")["operations"]
    assert [(each["reached"], each["caught"]) for each in operations] == [(False, 0), (True, 1)]


def test_explain_shows_a_fault_by_the_start_of_its_id(antigen, simulate, tmp_path):
    write_test_source(tmp_path, 'equalTo("9.50")')
    fault = next(each for each in simulate(STRONG, WEAK).result.faults if each.field == "total")
    text = antigen("explain", fault.id[:6].upper())
    for part in (
        "Basis:   spec",
        'Before:  "9.50"\nAfter:   null',
        "caught, by an assertion: demo.OrdersTest.strong",
        "escaped: demo.OrdersTest.weak\n      at demo.OrdersTest.weak(OrdersTest.java:12)",
        '.body("total", notNullValue())',
    ):
        assert part in text
    assert antigen("explain", fault.id, "--json")["verdict"] == "caught"
    assert "no fault with the id" in antigen("explain", "zz", exit_code=2)
    assert "3 ids start with" in antigen("explain", "", exit_code=2)


def test_hostile_text_starts_no_line(antigen, simulate):
    faults = simulate(*hostile_run().trials).result.faults
    text = antigen("inventory") + "".join(antigen("explain", fault.id) for fault in faults)
    assert "::error::" in text
    assert [
        line for line in text.splitlines() if line.lstrip().startswith("::") or not line.isprintable()
    ] == []


@pytest.mark.parametrize("command", [["explain", "1"], ["baseline"]])
def test_with_no_run_the_message_says_how_to_get_one(antigen, command):
    assert "-DrunWithAntigen=true" in antigen(*command, "--json", exit_code=2)["error"]


def test_merge_adds_up_shards_of_several_modules_and_gates_the_whole(antigen, tmp_path):
    write_shards(tmp_path, (STRONG,), (WEAK,), ())
    write_shards(tmp_path, (), (), (trial("other", outcome("id", "caught")),), module="users")
    assert antigen("merge", "shards", "--json")["summary"]["caught"] == 2
    assert json.loads((tmp_path / "antigen_result.json").read_bytes())["shard"] is None
    (tmp_path / "antigen.yml").write_text("simulation: {minDetectionRate: 0.9}\n")
    assert "66.6%, below minDetectionRate" in antigen("merge", "shards/*/antigen_result.json", exit_code=1)


def test_merge_refuses_what_is_not_the_whole_run(antigen, tmp_path):
    write_shards(tmp_path, (STRONG,), (WEAK,))
    assert "Shard 2/2 is missing" in antigen("merge", "shards/shop-1", exit_code=2)
    assert "Shard 1/2 is repeated" in antigen("merge", "shards", "shards/shop-1", exit_code=2)
    write_shards(tmp_path, (unscored("unit", Status.NO_TRAFFIC),), ())
    assert "holds any HTTP" in antigen("merge", "shards", exit_code=2)
    assert not (tmp_path / "antigen_result.json").exists()


def test_merge_does_not_let_its_earlier_output_hide_an_escape(antigen, tmp_path):
    write_shards(tmp_path, (STRONG,), (WEAK,))
    antigen("merge", ".")
    write_shards(tmp_path, (trial("strong", outcome("total", "escaped")),), (WEAK,))
    assert "'demo.OrdersTest.strong' is repeated" in antigen("merge", ".", exit_code=2)


def test_modules_may_share_the_name_of_a_test(antigen, tmp_path):
    for module in ("orders", "users"):
        run = Run((WEAK, trial(module, outcome(module, "caught"))))
        publish(run, project_in(tmp_path / module), lambda event: None)
    assert antigen("merge", "orders", "users", "--json")["summary"]["caught"] == 2


def test_commands_say_when_the_last_run_was_not_whole(antigen, simulate):
    fault = simulate(WEAK, lost=("A JVM died.",)).result.faults[0]
    assert "INCOMPLETE RUN" in antigen("inventory")
    assert "INCOMPLETE RUN" in antigen("explain", fault.id)
    simulate(WEAK, narrowed=True)
    assert "Some tests failed or did not run" in antigen("baseline")


def test_a_filter_that_selects_no_test_is_an_error(antigen):
    assert "ran no test" in antigen("run", "--", sys.executable, "-c", "", "-Dgroups=typo", exit_code=2)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "Cannot read r.json"),
        (b'{"format": 1,\n<<<<<<< HEAD', "r.json:2: not valid JSON"),
        (b"\xff\xd8\xff", "r.json is not an Antigen result"),
        (b"[" * 10**5, "r.json is not an Antigen result"),
        (b"[]", 'it has no "format"'),
        (b'{"format": 1, "operations": []}', 'it has no "summary"'),
        (b'{"format": 2}', "from a later Antigen"),
        (b'{"format": 1, "summary": {}, "faults": [], "tests": [{"name": "a"}]}', "tests.0.status"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_result_is_named(antigen, tmp_path, content, message):
    if content:
        (tmp_path / "r.json").write_bytes(content)
    assert message in antigen("merge", "r.json", exit_code=2)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_baseline_fails_the_next_run_that_loses_a_catch(antigen, simulate, tmp_path, encoding):
    simulate(STRONG, WEAK)
    assert antigen("baseline", "--json")["caught"] == 1
    file = tmp_path / "antigen-baseline.json"
    file.write_text(file.read_text(), encoding=encoding, newline="\r\n")
    assert simulate(STRONG, WEAK).exit_code == 0
    conclusion = simulate(trial("strong", outcome("total", "escaped")), WEAK)
    assert conclusion.exit_code == 1
    assert (
        f"{ORDER} 200: null_field at total\n      OrdersTest.strong no longer catches it"
        in conclusion.message
    )


def test_baseline_does_not_forget_catches_unless_forced(antigen, simulate, tmp_path):
    simulate(STRONG, WEAK)
    antigen("baseline")
    recorded = (tmp_path / "antigen-baseline.json").read_bytes()
    simulate(WEAK, narrowed=True)
    assert "demo.OrdersTest.strong" in antigen("baseline", exit_code=2)
    simulate(WEAK, shard=Shard(1, 2))
    assert "one shard" in antigen("baseline", exit_code=2)
    assert (tmp_path / "antigen-baseline.json").read_bytes() == recorded
    assert antigen("baseline", "--force", "--json")["caught"] == 0


def test_a_baseline_with_a_merge_conflict_fails_the_run_and_can_be_recorded_afresh(
    antigen, simulate, tmp_path
):
    (tmp_path / "antigen-baseline.json").write_text("{\n<<<<<<< HEAD\n")
    conclusion = simulate(STRONG)
    assert conclusion.exit_code == 2
    assert "antigen-baseline.json:2: not valid JSON" in conclusion.message
    antigen("baseline")
    assert simulate(STRONG).exit_code == 0
