import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from antigen_daemon.model.context import RecordingContext, StartedServer
from antigen_daemon.model.exchange import Exchange, Recording, Request, Response
from antigen_daemon.model.fault import Fault
from antigen_daemon.model.run import Outcome, Shard, Status, Trial, Verdict
from antigen_daemon.plan.planner import plan_test
from antigen_daemon.report.documents import document_of
from antigen_daemon.score.analysis.baseline import baseline_of
from antigen_daemon.score.analysis.gates import apply_gates
from antigen_daemon.score.assembly.builds import qualify_separate_builds
from antigen_daemon.score.assembly.merge import merge
from antigen_daemon.score.assembly.shards import check_parts
from antigen_daemon.simulation.modules import find_module
from tests.support.runs import project_in, result_of, spec_of

ITEM = {"id": 1, "name": "pen"}
PLAIN_ID = Fault("GET /item", 200, "name", "null_field").id
ONE_SERVICE = {"GET /item": "caught"}
TWO_SERVICES = {"GET /item": "caught", "GET /item @WeakTest": "escaped"}


def create_trial(class_name, *origins, body=ITEM, status=200, project=None, **context):
    """A class whose name starts with Strong catches the faults of its first call; all else escapes."""
    response = Response(status, (("Content-Type", "application/json"),), json.dumps(body).encode())
    exchanges = tuple(Exchange(Request("GET", f"{origin}/item"), response) for origin in origins)
    recording = Recording(f"shop.{class_name}", "reads", exchanges, context=RecordingContext(**context))
    plan = plan_test(recording, project or project_in())
    outcomes = tuple(
        Outcome(each, Verdict.CAUGHT if is_caught else Verdict.ESCAPED)
        for each in plan.faults
        for is_caught in [class_name.startswith("Strong") and each.patches[0].exchange == 0]
    )
    return Trial(recording, Status.SCORED, plan=plan, outcomes=outcomes)


def describe_external(port, setting=None, **options):
    origin = f"http://localhost:{port}"
    return {"origin": origin, "address_settings": ((setting, origin),) if setting else (), **options}


def describe_started(port, site="App.start", concurrent_sites=(), **options):
    servers = (StartedServer(port, site, concurrent_sites),)
    return {"origin": f"http://localhost:{port}", "started_servers": servers, **options}


def create_trial_on(class_name, server):
    return create_trial(class_name, server["origin"], **{k: v for k, v in server.items() if k != "origin"})


def get_verdicts(result):
    return {f.operation: f.verdict for f in result.faults if (f.field, f.type) == ("name", "null_field")}


SAME_SERVICE = {
    "loopback aliases": ({"origin": "http://127.0.0.1:8080"}, {"origin": "http://[::1]:8080"}),
    "scheme and credentials": ({"origin": "http://a:b@API.test"}, {"origin": "https://api.test:443"}),
    "restart by one helper": (describe_started(40001), describe_started(40002)),
    "restart by each class": (describe_started(40001, "A.start"), describe_started(40002, "B.start")),
    "optional field": (describe_started(40001), describe_started(40002, body=ITEM | {"a": 1, "b": 2})),
    "one setting": (describe_external(40001, "api.url", jvm=1), describe_external(40002, "api.url", jvm=2)),
    "relaunch": (describe_external(40001, launch_count=1), describe_external(40002, launch_count=2)),
    "shared by modules": (describe_external(8080, module="a"), describe_external(8080, module="b")),
    "one port, two shapes": (describe_started(40001), describe_started(40001, body={"name": "a", "b": 1})),
}
DIFFERENT_SERVICES = {
    "hosts": ({"origin": "https://orders.test"}, {"origin": "https://billing.test"}),
    "ports": (describe_external(40001), describe_external(40002)),
    "settings": (describe_external(40001, "orders.url"), describe_external(40002, "billing.url")),
    "tasks": (describe_external(40001, "url", task="a"), describe_external(40002, "url", task="b")),
    "concurrent": (describe_started(40001, "a"), describe_started(40002, "b", ("a",))),
    "shapes": (describe_started(40001), describe_started(40002, body={"name": "a", "total": 1})),
    "stub and real": (describe_started(40001), describe_external(8080)),
}


@pytest.mark.parametrize("is_sharded", [False, True])
@pytest.mark.parametrize("case", [*SAME_SERVICE, *DIFFERENT_SERVICES])
def test_operation_is_split_only_between_different_services(case, is_sharded):
    strong, weak = (SAME_SERVICE | DIFFERENT_SERVICES)[case]
    trials = create_trial_on("StrongTest", strong), create_trial_on("WeakTest", weak)
    shards = [result_of(trial, shard=Shard(index, 2)) for index, trial in enumerate(trials, 1)]
    result = merge(shards) if is_sharded else result_of(*trials)
    assert get_verdicts(result) == (ONE_SERVICE if case in SAME_SERVICE else TWO_SERVICES)
    assert PLAIN_ID in {fault.id for fault in result.faults}
    assert len({fault.id for fault in result.faults}) == len(result.faults)


def test_processes_launched_together_are_different_services():
    strong = create_trial_on("StrongTest", describe_external(40001, launch_count=2))
    weak = create_trial_on("WeakTest", describe_external(40002, launch_count=2))
    assert get_verdicts(result_of(strong, weak)) == TWO_SERVICES


def test_one_test_gets_a_fault_for_each_server_that_it_calls():
    servers = StartedServer(40001, "App.start"), StartedServer(40002, "App.start")
    origins = (f"http://localhost:{server.port}" for server in servers)
    result = result_of(create_trial("StrongTest", *origins, started_servers=servers))
    assert get_verdicts(result) == {"GET /item": "caught", "GET /item @StrongTest": "escaped"}


def test_redirecting_host_is_not_a_service():
    redirect = create_trial("AliasTest", "https://www.api.test", status=301)
    assert get_verdicts(result_of(redirect, create_trial("StrongTest", "https://api.test"))) == ONE_SERVICE


def test_configured_server_keeps_plain_name_and_reaches_spec():
    project = project_in(spec=spec_of({"GET /item": {200: None}}), baseUrl="https://billing.test")
    strong = create_trial("StrongTest", "https://orders.test", project=project)
    result = result_of(
        strong, create_trial("WeakTest", "https://billing.test", project=project), project=project
    )
    assert get_verdicts(result) == {"GET /item": "escaped", "GET /item @StrongTest": "caught"}
    assert result.summary.not_reached == 0


def test_no_part_of_an_address_reaches_result_or_baseline():
    origins = "https://ann:hunter22@key-4711.test", "https://bob:hunter33@key-4712.test"
    result = result_of(*map(create_trial, ("StrongTest", "WeakTest"), origins))
    stored = b"".join([*document_of(result), *document_of(baseline_of(result))])
    assert get_verdicts(result) == TWO_SERVICES
    assert b"hunter" not in stored
    assert b"key-47" not in stored


@settings(derandomize=True, max_examples=30, deadline=None)
@given(
    st.lists(
        st.tuples(st.booleans(), st.sampled_from("abc"), st.sampled_from(["", "m"]), st.integers(1, 3)),
        max_size=7,
    )
)
def test_names_and_ids_do_not_depend_on_ports_order_or_shards(tests):
    def create_trials(first_port):
        for index, (is_strong, site, module, shard_index) in enumerate(tests):
            server = describe_started(first_port + index, site, tuple({*"abc"} - {site}), module=module)
            trial = create_trial_on("StrongTest" if is_strong else "WeakTest", server)
            yield replace(trial, recording=replace(trial.recording, method=f"reads{index}")), shard_index

    full = result_of(*(trial for trial, _ in reversed(list(create_trials(40000)))))
    shards = [
        result_of(*(trial for trial, index in create_trials(50000) if index == n), shard=Shard(n, 3))
        for n in (3, 1, 2)
    ]
    merged = merge(shards)
    assert (merged.faults, merged.tests, merged.calls) == (full.faults, full.tests, full.calls)
    assert merge([merged]) == merged


def create_module_trials():
    strong = create_trial_on("StrongTest", describe_started(8081, module="orders"))
    weak = create_trial_on("WeakTest", describe_started(8081, module="billing"))
    return [replace(t, recording=replace(t.recording, class_name="shop.ApiTest")) for t in (strong, weak)]


def test_results_of_two_modules_merge_with_qualified_test_names():
    parts = [(f"{index}.json", result_of(trial)) for index, trial in enumerate(create_module_trials())]
    check_parts(parts)
    assert [test.name for _, part in parts for test in part.tests] == ["shop.ApiTest.reads"] * 2
    assert [test.name for test in merge([part for _, part in parts]).tests] == [
        "billing/shop.ApiTest.reads",
        "orders/shop.ApiTest.reads",
    ]


@pytest.mark.parametrize(
    ("server", "narrowed", "expected"),
    [
        (describe_started(8081), False, {"GET /item": "caught", "GET /item @billing/WeakTest": "escaped"}),
        (describe_started(8081), True, ONE_SERVICE),
        (describe_external(8080, "api.url"), False, ONE_SERVICE),
    ],
)
def test_separate_builds_share_only_services_that_they_do_not_start(tmp_path, server, narrowed, expected):
    parts = [
        (
            tmp_path / build / "antigen_result.json",
            result_of(create_trial_on(name, server), narrowed=narrowed),
        )
        for build, name in (("orders", "StrongTest"), ("billing", "WeakTest"))
    ]
    assert get_verdicts(merge(qualify_separate_builds(parts))) == expected


STRONG = create_trial("StrongTest", "https://orders.test")
WEAK = create_trial("WeakTest", "https://billing.test")


@pytest.mark.parametrize("trials", [[STRONG, WEAK], create_module_trials()])
def test_baseline_passes_for_full_run_and_each_narrowed_run(trials):
    baseline = baseline_of(result_of(*trials))
    for result in (result_of(*trials), *(result_of(trial, narrowed=True) for trial in trials)):
        assert apply_gates(result, None, baseline).failures == ()


def test_baseline_passes_when_new_test_changes_which_service_has_plain_name():
    result = result_of(STRONG, WEAK, create_trial("EarlyTest", "https://billing.test"))
    assert get_verdicts(result) == {"GET /item": "escaped", "GET /item @StrongTest": "caught"}
    assert apply_gates(result, None, baseline_of(result_of(STRONG, WEAK))).failures == ()


def test_catch_on_one_service_does_not_hide_lost_catch_on_another():
    second = create_trial("StrongerTest", "https://billing.test")
    weakened = replace(second, outcomes=tuple(replace(o, verdict=Verdict.ESCAPED) for o in second.outcomes))
    result = result_of(STRONG, weakened)
    regressions = apply_gates(result, None, baseline_of(result_of(STRONG, second))).regressions
    assert (
        {each.id for each in regressions} == {f.id for f in result.faults if f.verdict == "escaped"} != set()
    )


def test_escapes_of_new_service_fail_baseline():
    result = result_of(STRONG, create_trial("EarlyTest", "https://billing.test"))
    regressions = apply_gates(result, None, baseline_of(result_of(STRONG))).regressions
    assert (
        {each.id for each in regressions} == {f.id for f in result.faults if f.verdict == "escaped"} != set()
    )


@pytest.mark.parametrize("project", ["", "billing"])
@pytest.mark.parametrize(
    ("class_directory", "expected"),
    [
        ("target/test-classes", ("", "")),
        ("billing/target/test-classes", ("billing", "")),
        ("build/classes/kotlin/test", ("", "")),
        ("my apps/billing/build/classes/java/integrationTest", ("my apps/billing", "integrationTest")),
    ],
)
def test_module_is_relative_to_build_root(tmp_path, project, class_directory, expected):
    for directory in (class_directory, "billing"):
        (tmp_path / directory).mkdir(parents=True, exist_ok=True)
    (tmp_path / "pom.xml").touch()
    url_path = (tmp_path / class_directory).as_uri().removeprefix("file://")
    assert find_module(url_path, tmp_path / project) == expected
