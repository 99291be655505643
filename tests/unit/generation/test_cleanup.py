"""The request policy and the clean-up after a run, against an API in memory."""

import json
import random

import pytest

from antigen_daemon.generation.core.contracts import restrictions
from antigen_daemon.generation.core.guard.cleanup import RecordCleaner
from antigen_daemon.generation.core.guard.confinement import Confinement
from antigen_daemon.model.exchange import Exchange, Response
from antigen_daemon.openapi.parse import parse_spec
from tests.support.orders import order_for
from tests.support.planning import call, record
from tests.support.workspace_api import INITIAL_DATA, SPEC, TEXT, WorkspaceApi, build_document


class GuardedClient:
    """Sends requests as the agent does: each response is reported with the next request."""

    def __init__(self, **settings):
        order = order_for(SPEC, **settings)
        self.api, self.exchanges, self._unreported = WorkspaceApi(), [], []
        self.overrides = {}  # responses by method
        self.policy = Confinement(
            order.project,
            order.resources,
            order.scope.named,
            lambda request: self.fetch(request).status,
            get_restriction=order.scope.restrictions.get,
            send=self.fetch,
        )
        self.cleaner = RecordCleaner(order.project, self.fetch, wait=self.overrides.clear)

    def fetch(self, request):
        if request.method in self.overrides:
            return self.overrides[request.method]
        status, document = self.api.handle_request(request.method, request.url, request.body)
        return Response(status, body=json.dumps(document).encode() if document else b"")

    def send(self, line, sent=None):
        """Returns the policy's refusal, if any."""
        request = call(line, sent=sent).request
        refusal, self._unreported = self.policy.authorize(request, self._unreported), []
        if not refusal:
            self._unreported = [Exchange(request, self.fetch(request))]
            self.exchanges += self._unreported
        return refusal

    def clean_up(self):
        """Returns the operations whose records leaked."""
        records = self.policy.list_created_records(self.exchanges)
        return [each.operation.name for each in self.cleaner.clean_up(records)]

    def list_remaining(self):
        return [(each.path, each.reason) for each in self.cleaner.list_remaining()]


@pytest.mark.parametrize(
    ("line", "settings", "reason"),
    [
        ("POST /me/banner", {}, restrictions.UNCLASSIFIED),
        ("POST /undeclared", {}, "the spec has no such operation"),
        ("POST /members", {"operations": ["GET /members/*"]}, restrictions.UNDELETABLE),
        ("POST /pages", {"operations": ["GET /channels/*"]}, restrictions.UNLISTED),
        ("GET /me", {"excludeOperations": ["/me"]}, restrictions.EXCLUDED),
        ("GET /pages/1", {"excludeOperations": ["get /pages/1"]}, restrictions.EXCLUDED),
        ("GET /internal/metrics", {"excludeOperations": ["* /internal*"]}, restrictions.EXCLUDED),
        ("POST /flags/dark", {}, "did not create"),
    ],
)
def test_a_request_is_blocked_with_the_reason(line, settings, reason):
    assert reason in GuardedClient(**settings).send(line)


def test_an_exact_name_allows_an_unclassified_write():
    assert GuardedClient(operations=["POST /me/banner"]).send("POST /me/banner", {"banner": "new"}) is None


def test_a_rename_may_not_overwrite_an_existing_record():
    client = GuardedClient()
    client.send("POST /channels", {"name": "own"})
    assert "did not create (newname)" in client.send("POST /channels/own/rename", {"newName": "general"})


@pytest.mark.parametrize("operations", [[], ["POST /channels/{name}/rename"]])
def test_a_test_may_delete_a_record_under_its_new_name(operations):
    client = GuardedClient(operations=operations)
    client.send("POST /channels", {"name": "own"})
    client.send("POST /channels/own/rename", {"newName": "renamed"})
    assert client.send("DELETE /channels/renamed") is None
    assert (client.clean_up(), client.list_remaining(), client.api.data) == ([], [], INITIAL_DATA)


def test_a_rename_that_no_get_can_check_needs_a_long_name():
    client = GuardedClient(excludeOperations=["GET *"])
    client.send("POST /channels", {"name": "own"})
    assert "(newname)" in client.send("POST /channels/own/rename", {"newName": "general"})
    assert client.send("POST /channels/own/rename", {"newName": "nameqzwxecrv"}) is None
    assert (client.clean_up(), client.api.data) == (["POST /channels"], INITIAL_DATA)


def test_a_record_that_a_write_moved_to_an_unknown_url_is_listed():
    client = GuardedClient()
    client.send("POST /flags/fresh", {"text": "on"})
    client.send("PUT /flags/fresh", {"text": "off"})
    client.api.data["flags"]["moved"] = client.api.data["flags"].pop("fresh")
    client.clean_up()
    assert client.list_remaining() == [("/flags/fresh", "its deletion could not be verified")]


def test_a_record_that_was_deleted_by_the_wrong_identifier_is_a_leak_and_is_removed():
    client = GuardedClient()
    client.send("POST /pages", {"title": "new"})
    client.send("DELETE /pages/page-2")
    assert (client.clean_up(), client.list_remaining(), client.api.data) == (
        ["POST /pages"],
        [],
        INITIAL_DATA,
    )


@pytest.mark.parametrize(
    ("overrides", "reason"),
    [
        ({"DELETE": Response(403)}, "DELETE returned 403"),
        ({"DELETE": Response(204)}, "it can still be read after a successful DELETE"),
        ({"GET": None}, "its deletion could not be verified"),
    ],
)
def test_a_record_that_is_not_known_to_be_gone_is_listed(overrides, reason):
    client = GuardedClient()
    client.send("POST /channels", {"name": "own"})
    client.overrides.update(overrides)
    client.clean_up()
    assert client.list_remaining() == [("/channels/own", reason)]
    assert client.cleaner.is_undeletable(SPEC.operation("POST /channels")) is ("403" in reason)


def test_clean_up_sends_no_excluded_request():
    client = GuardedClient(excludeOperations=["DELETE *"])
    client.send("POST /pages", {"title": "new"})
    assert (client.clean_up(), client.list_remaining()) == (
        [],
        [("/pages/2", "no permitted operation deletes it")],
    )


def test_a_record_that_appears_after_a_202_is_removed():
    client = GuardedClient()
    client.overrides.update(POST=Response(202), GET=Response(404))
    client.send("POST /channels", {"name": "late"})
    client.api.data["channels"]["late"] = {"name": "late"}
    assert (client.clean_up(), client.api.data) == (["POST /channels"], INITIAL_DATA)


def test_a_record_that_a_200_may_only_have_found_is_not_deleted():
    client = GuardedClient()
    client.overrides["POST"] = Response(200, body=b'{"id": 1}')
    client.send("POST /pages", {"title": "Home"})
    client.clean_up()
    assert client.api.data == INITIAL_DATA


def test_a_record_that_a_named_operation_overwrote_is_not_deleted():
    client = GuardedClient(operations=["POST /flags/{flag}"])
    client.send("POST /flags/dark", {"text": "off"})
    assert (client.clean_up(), client.api.data["flags"]) == ([], {"dark": {"text": "off"}})


def test_an_existing_record_that_a_location_header_names_is_not_deleted():
    client = GuardedClient()
    client.send("POST /channels", {"name": "own"})
    client.overrides["POST"] = Response(201, (("Location", "/pages/1"),))
    client.send("POST /channels/own/hooks", {"title": "Home"})
    client.clean_up()
    assert client.api.data == INITIAL_DATA


def test_a_creation_whose_response_was_lost_is_found_by_its_name():
    client = GuardedClient()
    client.send("POST /flags/fresh", {"text": "on"})
    client.exchanges.clear()
    client.clean_up()
    assert client.api.data == INITIAL_DATA


@pytest.mark.parametrize("seed", range(20))
def test_no_sequence_of_allowed_requests_changes_the_data_after_clean_up(seed):
    generator, client = random.Random(seed), GuardedClient()
    names = ["general", "dark", "1", "2", "3", "page-1", "page-2", "alpha", "beta"]
    operations = [each for each in SPEC.operations if each.path not in ("/members", "/invoices")]
    for operation in generator.choices(operations, k=80):
        fields = operation.request_body.json.schema.view().properties if operation.request_body else ()
        steps = [generator.choice(names) if "{" in step else step for step in operation.name.split("/")]
        client.send("/".join(steps), {name: generator.choice(names) for name in fields})
    assert client.api.data != INITIAL_DATA
    client.clean_up()
    assert client.api.data == INITIAL_DATA


def authorize_after(operations, line, sent, answered):
    """Every GET finds a record whose identifier is 1."""
    order = order_for(parse_spec(build_document(dict.fromkeys(operations, (201, record(name=TEXT), None)))))
    policy = Confinement(
        order.project, order.resources, (), lambda read: 200 if read.url[-2:] == "/1" else 404
    )
    return policy.authorize(call(line, sent=sent).request, [answered])


def test_an_id_does_not_address_a_record_that_also_has_a_number():
    operations = ["POST /tickets", "GET /tickets/{number}", "DELETE /tickets/{number}"]
    created = call("POST /tickets", {"id": 1, "number": 40}, 201)
    assert "did not create" in authorize_after(operations, "DELETE /tickets/1", None, created)


def test_a_reference_to_an_existing_record_of_a_nested_collection_is_blocked():
    operations = ["POST /banks/{bank}/cards", "GET /banks/{bank}/cards/{id}", "POST /banks/{bank}/charges"]
    refusal = authorize_after(operations, "POST /banks/main/charges", {"card_id": 1}, call())
    assert "refers to a record that this run did not create (card_id)" in refusal
