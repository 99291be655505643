"""What a test had sent and done by the time of each response: the ground of the `request` basis."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import urljoin, urlsplit

from antigen_daemon.body.document import Kind, Node
from antigen_daemon.model.exchange import header
from antigen_daemon.openapi.routes import segments
from antigen_daemon.plan.reading.calls import Call
from antigen_daemon.plan.reading.echoes import Sent, echoes_of, echoes_of_url, sent_in_body
from antigen_daemon.plan.reading.fields import Body, Field
from antigen_daemon.plan.reading.ids import is_id
from antigen_daemon.plan.reading.resources import names_in, own_ids, own_names, unwrapped

Address = tuple[str, ...]

_WRITES = ("POST", "PUT", "PATCH", "DELETE")
_ONLY_ASKS = re.compile(r"(.*[-_:.])?(search|query|filter|find|list|lookup|count|validate|preview)")
_REMEMBERED = 3  # responses that showed a resource


@dataclass(frozen=True, slots=True)
class Write:
    call: Call
    sent: Sent


@dataclass(slots=True)
class Story:
    """What one response has to agree with."""

    echoes: list[Node] = field(default_factory=list)  # its values that repeat what the test sent
    filled_lists: set[Field] = field(default_factory=set)  # its lists that hold something the test put there
    update: Write | None = None  # the latest write to what it reads, or to something below that
    deleted: bool = False  # the test has deleted what it reads
    earlier: tuple[Call, ...] = ()  # the same resource before that write, the latest first


@dataclass(slots=True)
class _Resource:
    sent: Sent = field(default_factory=dict)
    query: dict[str, str] = field(default_factory=dict)  # with which that was sent
    ids: set[str] = field(default_factory=set)
    created: bool = False
    deleted: bool = False
    update: Write | None = None
    # By query string: the latest responses that showed it, and the latest before `update`.
    latest: dict[str, tuple[Call, ...]] = field(default_factory=dict)
    earlier: dict[str, tuple[Call, ...]] = field(default_factory=dict)

    def show(self, query: str, call: Call) -> None:
        self.latest[query] = (call, *self.latest.get(query, ()))[:_REMEMBERED]

    def sent_for(self, call: Call) -> Sent:
        """What went to `?id=1` says nothing of `?id=2`."""
        return self.sent if all(call.query.get(k, v) == v for k, v in self.query.items()) else {}


class History:
    """Is told a test's calls in order."""

    def __init__(self) -> None:
        self._resources: dict[Address, _Resource] = {}

    def tell(self, call: Call) -> Story:
        resource = self._resources.setdefault(call.target.address, _Resource())
        query = urlsplit(call.request.url).query
        story = Story()
        if call.method == "GET":
            story.update, story.deleted = resource.update, resource.deleted
            story.earlier = resource.earlier.get(query, ())
        if not call.succeeded:
            return story
        sent = sent_in_body(call)
        if call.body:
            # What is posted to a collection belongs to the new item, not to the collection.
            known = sent if call.method == "POST" else resource.sent_for(call) | sent
            self._match(call, call.body, known, story)
        if call.method in _WRITES and not _only_asks(call):
            self._write(Write(call, sent), echoed=bool(story.echoes))
        elif call.method == "GET" and call.body:
            resource.show(query, call)
        return story

    def _match(self, call: Call, body: Body, sent: Sent, story: Story) -> None:
        story.echoes += echoes_of(body.root, sent)
        for node in () if _only_asks(call) else story.echoes:
            story.filled_lists.update(
                body.sites[each].field for each in node.lineage() if each.kind is Kind.ARRAY
            )
        story.echoes += echoes_of_url(call, body)
        if call.method != "GET" or not (story.update and call.target.address):
            return
        for elements in body.outer_elements:
            for site in elements.sites:
                if item := self._item(call.target.address, site.node):
                    story.echoes += echoes_of(site.node, item.sent)
                    story.filled_lists.update([elements.parent] if item.created and elements.parent else [])

    def _item(self, collection: Address, element: Node) -> _Resource | None:
        for name in own_names(element, collection[-1]) if element.is_container else [element]:
            item = self._resources.get((*collection, str(name.value)))
            if item and not item.deleted and (item.created or item.sent):
                # Two items may have one name.
                ids = {str(each.value) for each in own_ids(element, collection[-1])}
                return None if ids and item.ids and ids.isdisjoint(item.ids) else item
        return None

    def _write(self, write: Write, *, echoed: bool) -> None:
        call, address = write.call, write.call.target.address
        collection = call.target.collection
        named = dict.fromkeys(_answered_addresses(call))
        items = named | dict.fromkeys(() if named else _addresses(call, _sent_names(call)))
        own = [address] if call.method != "POST" or not named else []
        ids = own_ids(unwrapped(call.body.root, collection), collection) if call.body else []
        for each in dict.fromkeys([*(address[:end] for end in range(1, len(address) + 1)), *items]):
            resource = self._resources.setdefault(each, _Resource())
            resource.update, resource.earlier = write, dict(resource.latest)
        for each in (*own, *items):
            resource = self._resources[each]
            resource.deleted = call.method == "DELETE"
            if resource.deleted:
                resource.sent = {}
                continue
            resource.created |= call.status == 201 or (call.method == "POST" and each in items)
            resource.sent, resource.query = resource.sent_for(call) | write.sent, call.query
            resource.ids = {str(node.value) for node in ids} or resource.ids
            # Any other answer is a mere receipt.
            if call.body and (echoed or names_in(call.body.root, collection)):
                resource.show("", call)


def _only_asks(call: Call) -> bool:
    last = "".join(call.target.address[-1:]).lower()
    return call.method == "POST" and call.status == 200 and bool(_ONLY_ASKS.fullmatch(last))


def _answered_addresses(call: Call) -> Iterator[Address]:
    """Where the answer says that the item, written to a collection, can be read."""
    if call.method not in ("POST", "PUT"):
        return
    if location := header(call.response.headers, "location"):
        with suppress(ValueError):  # not a URL
            yield tuple(segments(urlsplit(urljoin(call.request.url, location)).path))
    if call.body:
        yield from _addresses(call, names_in(call.body.root, call.target.collection))
    elif call.json and call.method == "POST" and is_id(str(call.json.value)):
        yield from _addresses(call, [call.json])


def _sent_names(call: Call) -> list[Node]:
    """The client may be the one to choose an item's id."""
    to_collection = call.method in ("POST", "PUT") and not call.target.is_item
    return names_in(call.sent, call.target.collection, guess=False) if call.sent and to_collection else []


def _addresses(call: Call, names: list[Node]) -> Iterator[Address]:
    address, texts = call.target.address, [str(name.value) for name in names]
    for name in texts if address and address[-1] not in texts else ():
        yield (*address, name)
        # An item made under its owner, at /users/7/orders, is often read at /orders/{id}.
        if any(at == len(address) - 2 for _, at in call.target.parameters):
            yield (*address[:-3], address[-1], name)
