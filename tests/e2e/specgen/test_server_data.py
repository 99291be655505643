"""Generation, and a plain run of its suite, leave the server's data as it was."""

import json
import os
from copy import deepcopy
from dataclasses import asdict
from types import SimpleNamespace

import pytest

from tests.support.jvm import checked, compile_java, launcher_command
from tests.support.loopback import serve
from tests.support.specgen import generate_suite
from tests.support.workspace_api import DOCUMENT, INITIAL_DATA, WorkspaceApi

SETTINGS = {
    "spec": "spec.json",
    "generator": "spec",
    "operations": [
        "* /me/*",
        "GET /me",
        "GET /members/*",
        "/invoices",
        "/channels/*",
        "GET /pages/*",
        "/flags/*",
    ],
    "excludeOperations": ["*/hooks"],
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    root = tmp_path_factory.mktemp("workspace")
    (root / "spec.json").write_text(json.dumps(DOCUMENT))
    (root / "antigen.yml").write_text(json.dumps(SETTINGS))
    api = WorkspaceApi()
    with serve(api) as url:
        generated = generate_suite(root, {"ANTIGEN_BASE_URL": url})
        assert generated.result.success, generated.console
        generation_data, request_count = deepcopy(api.data), len(api.requests)
        command = launcher_command(compile_java([generated.folder], root))
        checked(command, env={**os.environ, "ANTIGEN_BASE_URL": url})
    return SimpleNamespace(
        generated=generated,
        generation_data=generation_data,
        suite_data=api.data,
        remaining_lines=(root / ".antigen/remaining-records.jsonl").read_text().splitlines(),
        sent_operations={name for name, _ in api.requests},
        suite_requests=api.requests[request_count:],
    )


@pytest.mark.parametrize("collection", sorted(INITIAL_DATA.keys() - {"invoices"}))
def test_data_is_unchanged_after_generation_and_after_a_plain_run(run, collection):
    assert run.generation_data[collection] == run.suite_data[collection] == INITIAL_DATA[collection]


def test_a_singleton_post_an_undeletable_prerequisite_and_an_excluded_operation_are_never_sent(run):
    assert run.sent_operations.isdisjoint({"POST /me/banner", "POST /members", "POST /channels/{name}/hooks"})


def test_preflight_lists_the_prerequisites(run):
    assert (
        "`excludeOperations`): POST /channels, POST /pages, DELETE /pages/{page}\n" in run.generated.console
    )


def test_a_renamed_record_is_deleted_under_its_new_name_only(run):
    assert ("POST /channels/{name}/rename", 204) in run.suite_requests
    assert ("DELETE /channels/{name}", 404) not in run.suite_requests


def test_each_operation_uses_its_own_identifier(run):
    assert {each for each in run.suite_requests if "/pages/" in each[0]} == {
        ("GET /pages/{page}", 200),
        ("GET /pages/{page}/views", 200),
        ("DELETE /pages/{page}", 204),
    }


def test_a_post_to_an_item_path_is_the_fixture_for_the_other_methods(run):
    expected = {("GET /flags/{flag}", 200), ("PUT /flags/{flag}", 204), ("DELETE /flags/{flag}", 204)}
    assert expected <= set(run.suite_requests)


def test_records_that_no_operation_deletes_are_listed(run):
    remaining = run.generated.result.remaining_records
    assert {each.operation for each in remaining} == {"POST /invoices"}
    assert sorted(each.identifier for each in remaining) == sorted(run.generation_data["invoices"])
    assert f"- POST /invoices, {len(remaining)} records" in run.generated.console
    assert [json.loads(line) for line in run.remaining_lines] == list(map(asdict, remaining))
