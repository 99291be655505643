"""Scope, batches and fingerprints."""

import pytest

from antigen_daemon.errors import AntigenError
from antigen_daemon.generation.core.jobs import header
from antigen_daemon.generation.core.jobs.batches import MAX_OPERATIONS
from antigen_daemon.generation.core.jobs.job import plan_jobs
from antigen_daemon.generation.core.loop.outcome import Fate, Outcome, changes_of
from antigen_daemon.load.spec import load_spec
from tests.support.data import CORPUS, needs_shared
from tests.support.orders import order_for

FILES = {"ATest.java": "class ATest {}\n", "Api.java": "class Api {}\n"}


def large(**changed):
    names = ["POST /v1/auth/login", "GET /v1/import/{id}/lines", "GET /v1/import", "GET /v1/import/{id}"]
    for resource in ("accounts", "orders", "carts", "notes", "tags", "teams"):
        names += [f"{method} /v1/{resource}" for method in ("GET", "POST")]
        names += [f"{method} /v1/{resource}/{{id}}" for method in ("GET", "PUT", "DELETE")]
    names.append("GET /v1/tags/{id}/accounts/{account_id}")
    return {name: changed.get(name.split("/")[2], {}) for name in names}


def landed(order, tree=None, fate=Fate.ACCEPTED):
    tree = dict(tree or {})
    outcomes = [Outcome(job, fate, FILES) for job in plan_jobs(order, tree)]
    for name, text in changes_of(outcomes, order.suite, tree).items():
        tree.pop(name, None)
        if text is not None:
            tree[name] = header.read(text)
    return tree


def stale(order, tree):
    return [job.batch.name for job in plan_jobs(order, tree) if not job.place.is_current(job.fingerprint)]


def test_what_no_test_can_create_is_out_of_scope():
    assert [each.name for each in order_for().scope.withheld] == [
        "DELETE /accounts",
        "PUT /stocks/{symbol}",
        "POST /admin/clearDatabase",
    ]


def test_globs_choose_operations():
    chosen = order_for(operations=["post  /orders*", "/positions", "PUT /stocks/{symbol}"]).scope.operations
    assert [each.name for each in chosen] == ["POST /orders", "PUT /stocks/{symbol}", "GET /positions"]


@pytest.mark.parametrize(
    ("glob", "told"), [("POST /order", 'Did you mean "POST /orders"'), ("PUT /stocks*", "name one exactly")]
)
def test_a_glob_that_leaves_nothing_says_why(glob, told):
    with pytest.raises(AntigenError, match=told):
        order_for(operations=[glob])


def test_a_large_spec_is_split_by_resource_with_prerequisites():
    batches = {job.batch.package: job.batch for job in plan_jobs(order_for(large()), {})}
    assert {"generated.orders", "generated.api_import", "generated.misc"} < batches.keys()
    assert batches["generated.orders"].prerequisites == ("POST /v1/auth/login",)
    assert "POST /v1/accounts" in batches["generated.tags"].prerequisites


def test_a_change_redoes_only_the_batches_that_it_touches():
    tree = landed(order_for(large()))
    assert stale(order_for(large(), model="opus", baseUrl="http://localhost:1"), tree) == []
    assert stale(order_for(large(orders={"type": "object"})), tree) == ["orders"]
    del tree["carts/Api.java"]
    assert stale(order_for(large()), tree) == ["carts"]


def test_a_suite_taken_with_accept_best_is_tried_again_only_without_that_option():
    (job,) = plan_jobs(order_for(), landed(order_for(), fate=Fate.TAKEN))
    assert (job.is_done(accept_best=False), job.is_done(accept_best=True)) == (False, True)


def test_a_narrow_suite_stays_up_to_date_when_another_lands_beside_it():
    first, second = order_for(operations=["POST /orders"]), order_for(operations=["GET /positions"])
    both = landed(second, landed(first))
    assert stale(first, both) + stale(second, both) == []


def test_a_narrow_run_leaves_a_wide_suite_alone():
    wide, narrow = landed(order_for()), order_for(operations=["POST /orders"])
    both = landed(narrow, wide)
    assert both.items() > wide.items()
    assert stale(narrow, both) + stale(order_for(), both) == []


def test_a_suite_that_outgrows_one_batch_replaces_it_unless_a_person_has_been_there():
    small = landed(order_for())
    assert "Api.java" not in landed(order_for(large()), small)
    small["MineTest.java"] = header.read("class MineTest extends Api {}")
    assert "Api.java" in landed(order_for(large()), small)


@needs_shared
@pytest.mark.parametrize("name", ["gitea.json", "kinto.json"])
def test_every_operation_of_a_real_spec_is_in_one_batch_that_fits(name):
    order = order_for(load_spec(CORPUS / name))
    batches = [job.batch for job in plan_jobs(order, {})]
    assert sorted(n for batch in batches for n in batch.operations) == sorted(
        o.name for o in order.scope.operations
    )
    assert max(len(batch.operations) for batch in batches) <= MAX_OPERATIONS
    assert len({batch.package for batch in batches}) == len(batches)


def test_a_post_that_only_saves_what_is_there_is_out_of_scope():
    order = order_for(["POST /mappings", "DELETE /mappings/{id}", "POST /mappings/save"])
    assert [each.name for each in order.scope.withheld] == ["POST /mappings/save"]


LOGIN = {"request": "POST /session", "token": "data.token", "headers": {"X-Client": "tests"}}
STRICT = {"enabled": False, "faultDetectionThreshold": 0.9, "invariantThreshold": 0.5, "feedback": "blind"}
# Each value is the `spec=` field of a header that a released version wrote for these settings.
STORED_FINGERPRINTS = [
    ({}, "25b91b79be09a109"),
    ({"generator": "spec", "validation": STRICT}, "a3020c29cc67c172"),
    ({"operations": ["GET /accounts/{id}"], "requirements": ["Read an account"]}, "954e71cc6a08ea78"),
    ({"auth": {"bearer": "TOKEN"}}, "63867fb122adab64"),
    ({"auth": {"basic": {"username": "USER", "password": "PASSWORD"}}}, "ebfb23a07870969b"),
    ({"auth": {"apiKey": {"variable": "KEY", "header": "X-Key", "prefix": "Key "}}}, "33003c74c9f1a68d"),
    ({"auth": {"login": {**LOGIN, "body": {"password": "${PASSWORD}", "ttl": 1.5}}}}, "17eebd51a85f5e1c"),
    ({"auth": {"login": {**LOGIN, "form": {"password": "${PASSWORD}"}}}}, "2bfa7ce99513f114"),
]


@pytest.mark.parametrize(("settings", "fingerprint"), STORED_FINGERPRINTS)
def test_a_stored_fingerprint_still_matches_its_settings(settings, fingerprint):
    (job,) = plan_jobs(order_for(**settings), {})
    assert job.fingerprint == fingerprint
