"""Whether a POST that did not return 201 created its record, against a get-or-create API in memory."""

import json
import random
from urllib.parse import urlsplit

import pytest

from antigen_daemon.generation.core.guard.cleanup import RecordCleaner
from antigen_daemon.generation.core.guard.confinement import Confinement
from antigen_daemon.model.exchange import Exchange, Response
from tests.support.orders import order_for
from tests.support.planning import call

OPERATIONS = ("POST /tags", "GET /tags/{id}", "DELETE /tags/{id}")
EXISTING = {1: {"id": 1, "name": "work"}, 2: {"id": 2, "name": "home"}}
UNIQUE = "tag-5f3a9c1e"


class TagClient:
    """A guarded client and its server. The POST upserts by name, and no GET looks a name up."""

    def __init__(self, *, has_list=False, page_size=100):
        order = order_for([*OPERATIONS, *["GET /tags"] * has_list])
        self.tags, self._page_size, self._unreported = dict(EXISTING), page_size, []
        self.policy = Confinement(
            order.project, order.resources, (), lambda request: self.fetch(request).status, send=self.fetch
        )
        self.cleaner = RecordCleaner(order.project, self.fetch, wait=lambda: None)

    def fetch(self, request):
        key = urlsplit(request.url).path.removeprefix("/tags").lstrip("/")
        if request.method == "POST":
            sent = json.loads(request.body)
            matching_ids = (key for key, tag in self.tags.items() if tag["name"] == sent["name"])
            tag_id = next(matching_ids, max(self.tags) + 1)
            document = self.tags[tag_id] = {"id": tag_id, **sent}
        elif not key:
            document = list(self.tags.values())[: self._page_size]
        elif not (key.isdigit() and int(key) in self.tags):
            return Response(404)
        else:
            document = self.tags.pop(int(key)) if request.method == "DELETE" else self.tags[int(key)]
        return Response(200, body=json.dumps(document).encode())

    def send(self, line, sent=None):
        """Returns the policy's refusal, if any."""
        request = call(line, sent=sent).request
        refusal, self._unreported = self.policy.authorize(request, self._unreported), []
        if not refusal:
            self._unreported = [Exchange(request, self.fetch(request))]
        return refusal

    def clean_up(self):
        """Returns the paths of the remaining records."""
        self.cleaner.clean_up(self.policy.list_created_records(self._unreported))
        return [each.path for each in self.cleaner.list_remaining()]


@pytest.mark.parametrize("sent", [{"name": "work"}, {"name": "work", "note": UNIQUE}])
def test_record_that_may_have_existed_is_not_deleted_and_is_listed(sent):
    client = TagClient()
    client.send("POST /tags", sent)
    assert "did not show that this record was new" in client.send("DELETE /tags/1")
    assert (client.clean_up(), sorted(client.tags)) == (["/tags/1"], [1, 2])


def test_record_that_an_earlier_read_returned_is_neither_deleted_nor_listed():
    client = TagClient()
    client.send("GET /tags/1")
    client.send("POST /tags", {"name": "work"})
    assert "did not create" in client.send("DELETE /tags/1")
    assert (client.clean_up(), client.tags) == ([], EXISTING)


def test_upsert_of_a_listed_name_is_blocked_before_it_overwrites_the_record():
    client = TagClient(has_list=True)
    assert "(name); use a fresh value" in client.send("POST /tags", {"name": "work", "note": "changed"})


def test_record_on_a_later_page_is_not_treated_as_new():
    client = TagClient(has_list=True, page_size=1)
    client.send("POST /tags", {"name": "home"})
    assert (client.clean_up(), client.tags) == (["/tags/2"], EXISTING)


@pytest.mark.parametrize("is_deleted_by_test", [True, False])
@pytest.mark.parametrize(
    ("name", "has_list"), [(UNIQUE, False), ("namebcdfghjk", False), ("t 1767225600", False), ("new", True)]
)
def test_unique_name_or_grown_list_proves_creation(name, has_list, is_deleted_by_test):
    client = TagClient(has_list=has_list)
    client.send("POST /tags", {"name": name})
    if is_deleted_by_test:
        assert client.send("DELETE /tags/3") is None
    assert (client.clean_up(), client.tags) == ([], EXISTING)


@pytest.mark.parametrize("seed", range(20))
def test_no_request_sequence_deletes_an_existing_record(seed):
    generator = random.Random(seed)
    client = TagClient(has_list=seed % 2, page_size=generator.randint(1, 5))
    for _ in range(40):
        client.send("POST /tags", {"name": generator.choice(["work", "home", "new", UNIQUE])})
        client.send(f"{generator.choice(['GET', 'DELETE'])} /tags/{generator.randint(1, 4)}")
    client.clean_up()
    assert EXISTING.items() <= client.tags.items()


def is_delete_allowed(*answered):
    order = order_for([*OPERATIONS, "POST /accounts", "GET /tags"])
    policy = Confinement(order.project, order.resources, (), lambda request: 200)
    return policy.authorize(call("DELETE /tags/1").request, answered) is None


@pytest.mark.parametrize(
    ("created_at", "expected"),
    [("2030-01-01T12:00:00.400Z", True), ("2030-01-01T12:00:00", True), ("2030-01-01T11:00:00Z", False)],
)
def test_creation_time_at_the_date_header_proves_creation(created_at, expected):
    headers = [("Date", "Tue, 01 Jan 2030 12:00:01 GMT")]
    assert (
        is_delete_allowed(call("POST /tags", {"id": 1, "createdAt": created_at}, headers=headers)) is expected
    )


@pytest.mark.parametrize(("account_id", "expected"), [(7, True), (8, False)])
def test_reference_to_a_created_record_proves_creation(account_id, expected):
    sent = {"account_id": account_id}
    created = call("POST /tags", {"id": 1, **sent}, sent=sent)
    assert is_delete_allowed(call("POST /accounts", {"id": 7}, 201), created) is expected


def test_unique_name_that_the_response_replaces_proves_nothing():
    assert not is_delete_allowed(call("POST /tags", EXISTING[1], sent={"name": UNIQUE}))


def test_201_with_an_id_that_was_listed_earlier_proves_nothing():
    created = call("POST /tags", EXISTING[1], 201)
    assert is_delete_allowed(call("GET /tags", {"data": [], "included": [{"id": 1}]}), created)
    assert not is_delete_allowed(call("GET /tags", {"items": [EXISTING[1]]}), created)
