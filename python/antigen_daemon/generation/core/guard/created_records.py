"""Tracks each record that one real run creates, with the URLs at which it may be found."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from urllib.parse import quote, urljoin, urlsplit

from antigen_daemon.generation.core.guard.address import may_reach
from antigen_daemon.generation.core.guard.bodies import document_in
from antigen_daemon.generation.core.guard.creations import Creations, Origin, Steps, steps_of
from antigen_daemon.generation.core.guard.identifiers import (
    answered_fields,
    identifies,
    is_id,
    sent_fields,
)
from antigen_daemon.model.exchange import Exchange, Request, Response, header, is_success
from antigen_daemon.openapi.effects import Effect, EffectClassifier
from antigen_daemon.openapi.operation import Operation
from antigen_daemon.openapi.resources import made_by, parts, shape
from antigen_daemon.openapi.routes import PARAMETER
from antigen_daemon.project import Project
from antigen_daemon.specgen.requests.calls import leaves
from antigen_daemon.specgen.requests.outline import likely_paths, outline_of

_SELF_LINK_FIELDS = ("url", "self", "href")


@dataclass(eq=False)
class CreatedRecord:
    operation: Operation
    exchange: Exchange  # the creation; it has no response if the run ended first
    parent: "CreatedRecord | None" = None
    id: str = ""  # as the response gave it
    name: str = ""
    is_new: bool = False  # False if an upsert may have returned an existing record
    is_unchecked: bool = False  # only an exact name in `operations` allowed its creation
    owned_urls: list[str] = field(default_factory=list)  # the request policy allows writes to these
    linked_urls: list[str] = field(default_factory=list)  # named by the response, and only ever read
    found_url: str = ""  # at which a GET has returned it
    deleted_urls: set[str] = field(default_factory=set)
    is_updated: bool = False
    delete_attempted: bool = False
    is_addressable: bool = False  # one of the URLs is known to be its own
    is_asynchronous: bool = False
    last_request: Request | None = None  # the last successful one for it, whose credentials still work


class RecordTracker:
    def __init__(self, project: Project, effects: EffectClassifier, creations: Creations) -> None:
        self.records: list[CreatedRecord] = []
        self.unchecked_requests: set[Request] = set()  # these may have overwritten an existing record
        self.unverified_records: dict[Steps, CreatedRecord] = {}  # not known to be new, by path
        self._project = project
        self._effects = effects
        self._creations = creations
        self._records_by_path: dict[Steps, CreatedRecord] = {}

    def record_exchange(self, exchange: Exchange, claimed_urls: Sequence[str], origin: Origin) -> None:
        """`claimed_urls` had no record before the request. Call this after `Creations.observe`."""
        request, response = exchange.request, exchange.response
        match = self._project.match(request.method, request.url)
        steps = steps_of(request.url)
        target = self._records_by_path.get(steps)
        if target and request.method == "DELETE":
            target.delete_attempted = True
        if not match or (response and not is_success(response.status)):
            return
        claimed_urls = [url.partition("?")[0] for url in claimed_urls]
        if response and request.method == "DELETE" and steps in self.unverified_records:
            self.unverified_records.pop(steps).deleted_urls.add(request.url)
        was_absent = any(steps_of(url) == steps for url in claimed_urls)
        is_candidate = (not target or target.deleted_urls) and (was_absent or origin is not Origin.EXISTING)
        if is_candidate and self._is_creation(match.operation, exchange, claimed_urls):
            self._add_record(match.operation, exchange, claimed_urls, origin)
        elif response and target and request.method == "DELETE":
            target.deleted_urls.update(url for url in target.owned_urls if steps_of(url) == steps)
            target.is_asynchronous |= response.status == 202
            target.is_addressable = True
        elif response and (record := target or self._records_by_path.get(steps[:-1])):
            record.is_addressable = True
            record.is_updated |= request.method not in ("GET", "HEAD", "DELETE")
            record.last_request = request
            # A rename or an update may give the record another identifier.
            new_urls = self._derive_urls(record, response.body) if request.method != "GET" else []
            self._add_urls(record, [*claimed_urls, *(new_urls if target else [])])

    def _is_creation(self, operation: Operation, exchange: Exchange, claimed_urls: Sequence[str]) -> bool:
        effect, response = self._effects.classify(operation), exchange.response
        if effect in (Effect.READ, Effect.SIGN_IN) or operation.method not in ("POST", "PUT"):
            return False
        if response and response.status == 201:
            return True
        if effect is not Effect.CREATE:
            return False
        return bool(claimed_urls) or "{" not in parts(operation.path)[-1]

    def _add_record(
        self, operation: Operation, exchange: Exchange, claimed_urls: Sequence[str], origin: Origin
    ) -> None:
        request, response = exchange.request, exchange.response or Response(0)
        steps = steps_of(request.url)
        ancestors = (self._records_by_path.get(steps[:end]) for end in range(len(steps) - 1, 0, -1))
        record = CreatedRecord(operation, exchange, next(filter(None, ancestors), None))
        collection = made_by(steps)
        fields = [*answered_fields(response.body, collection), *sent_fields(request, collection)]
        record.id = next((value for key, value in fields if is_id(key, collection)), "")
        record.name = next((each[1] for each in fields if identifies(each, collection, "id")), "")
        record.is_new = origin is Origin.CREATED
        record.is_asynchronous = response.status == 202
        links = [url for url in _get_links(request, response) if may_reach(url, request.url)]
        if "{" in parts(operation.path)[-1]:
            urls = [request.url.partition("?")[0]]
            record.name, record.is_new, record.is_addressable = steps[-1], True, True
        else:
            derived = (self._derive_urls(record, body) for body in (response.body, request.body))
            urls = [url for group in derived for url in group if self._is_item_url(record, url)]
            urls += claimed_urls
        record.is_unchecked = request in self.unchecked_requests
        self._add_urls(record, [*(url for url in links if self._is_item_url(record, url)), *urls])
        record.linked_urls = [url for url in links if record.id and url not in record.owned_urls]
        if not record.is_new:
            record.linked_urls += [url for url in urls if url not in record.owned_urls]
            self.unverified_records |= dict.fromkeys(map(steps_of, record.linked_urls), record)
        self.records.append(record)

    def _add_urls(self, record: CreatedRecord, urls: Sequence[str]) -> None:
        for url in urls:
            if url not in record.owned_urls and self._is_owned(url):
                record.owned_urls.append(url)
                self._records_by_path[steps_of(url)] = record

    def _is_item_url(self, record: CreatedRecord, url: str) -> bool:
        """A Location may also name an existing record that the request linked or updated."""
        sent_ids = [
            value
            for key, value in sent_fields(record.exchange.request, "")
            if record.parent and key.endswith("id")
        ]
        for method in ("GET", "DELETE"):
            match = self._project.match(method, url)
            if match and match.operation in self._effects.find_item_operations(record.operation, method):
                collection = steps_of(record.exchange.request.url)
                return steps_of(url)[:-1] == collection or steps_of(url)[-1] not in sent_ids
        return False

    def _is_owned(self, url: str) -> bool:
        matches = [self._project.match(method, url) for method in ("DELETE", "GET")]
        return any(self._creations.includes(url, match) for match in matches)

    def _derive_urls(self, record: CreatedRecord, body: bytes) -> list[str]:
        """Fills the path of each operation on the record with the identifiers in `body`."""
        creator, url = record.operation, urlsplit(record.exchange.request.url)
        root, *sent_steps = url.path.rstrip("/").rsplit("/", len(parts(creator.path)))
        document = document_in(body)
        documents = document if isinstance(document, list) else [document]
        urls = []
        for method, each in product(("GET", "DELETE"), documents):
            for operation in self._effects.find_item_operations(creator, method):
                choices = [
                    sent_steps[index : index + 1]
                    if shape(operation.path)[: index + 1] == shape(creator.path)[: index + 1]
                    else _fill_segment(operation, step, each)
                    for index, step in enumerate(parts(operation.path))
                ]
                urls += [
                    f"{url.scheme}://{url.netloc}{root}/{'/'.join(steps)}" for steps in product(*choices)
                ]
        return urls


def _fill_segment(operation: Operation, segment: str, document: object) -> list[str]:
    """The values that `document` offers for one path segment, likeliest first."""
    name = PARAMETER.fullmatch(segment)
    if not name:
        return [] if "{" in segment else [quote(segment, safe="")]
    document = document if isinstance(document, dict) else {"id": document}
    parameter = next((each for each in operation.parameters if each.name == name[1]), None)
    view = parameter.schema.alternatives()[0] if parameter else None
    paths = likely_paths(outline_of(document), name[1], view)
    values = dict(leaves(document))
    # Deeper fields belong to other records, such as the owner.
    return [quote(str(values[path]), safe="") for path in paths if path[:-1] == paths[0][:-1]]


def _get_links(request: Request, response: Response) -> Iterator[str]:
    document = document_in(response.body)
    links = [document.get(name) for name in _SELF_LINK_FIELDS] if isinstance(document, dict) else []
    for link in [header(response.headers, "Location") if response.status == 201 else None, *links]:
        try:
            url = urljoin(request.url, link).partition("?")[0] if isinstance(link, str) else ""
        except ValueError:
            continue
        # A link to the collection or to a parent is not the record's own URL.
        if url and steps_of(url) != steps_of(request.url)[: len(steps_of(url))]:
            yield url
