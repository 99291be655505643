"""Lets a candidate reach only the API, and change only what it created."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from urllib.parse import quote, urlsplit

from antigen_daemon.generation.core.contracts.evidence import Refusal
from antigen_daemon.generation.core.contracts.restrictions import EXCLUDED, UNCLASSIFIED
from antigen_daemon.generation.core.guard.address import base_url_of, may_reach
from antigen_daemon.generation.core.guard.created_records import CreatedRecord, RecordTracker
from antigen_daemon.generation.core.guard.creation_evidence import CreationEvidence, SendRequest
from antigen_daemon.generation.core.guard.creations import Creations, Origin, steps_of
from antigen_daemon.generation.core.guard.disguises import batched, with_real_method
from antigen_daemon.generation.core.guard.exclusions import is_excluded
from antigen_daemon.generation.core.guard.existing_records import ExistingRecords
from antigen_daemon.generation.core.guard.identifiers import identifies, is_id, sent_fields
from antigen_daemon.generation.core.guard.references import Evidence, Reference, ReferenceFinder
from antigen_daemon.generation.core.guard.vacancy import Probe, Vacancy
from antigen_daemon.model.exchange import Exchange, Request, Response, is_success
from antigen_daemon.openapi.effects import (
    Effect,
    EffectClassifier,
    classify_undeclared_post,
    is_new_name_field,
    is_rename,
)
from antigen_daemon.openapi.operation import Operation
from antigen_daemon.openapi.resources import Resources, is_command, items, parts, plain
from antigen_daemon.openapi.routes import PARAMETER
from antigen_daemon.openapi.spec import Match
from antigen_daemon.project import Project
from antigen_daemon.specgen import words

_READING = ("GET", "HEAD", "OPTIONS")
# As in POST /users/createWithList, which writes to the collection above it.
_STORING = re.compile(r"create|add|save|upsert|batch|bulk", re.IGNORECASE)
_NO_ONES_ID = "1987654321"
_NOT_CREATED = "it changes something that this run did not create"
_NOT_KNOWN_TO_BE_NEW = (
    "the response to the POST did not show that this record was new, so it may have existed before; "
    "create it with a random value, such as a UUID, in each of its names"
)

# Whether earlier runs have shown that tests cannot get this operation to succeed.
BeyondTests = Callable[[Operation], bool]


class Confinement:
    """For one real run."""

    def __init__(
        self,
        project: Project,
        resources: Resources,
        named: Collection[str],
        probe: Probe,
        beyond_tests: BeyondTests = lambda _: False,
        get_restriction: Callable[[Operation], str | None] = lambda _: None,
        send: SendRequest = lambda _: None,
    ) -> None:
        self.refusals: list[Refusal] = []
        self._project = project
        self._resources = resources
        self._named = named
        self._beyond_tests = beyond_tests
        self._base_url = base_url_of(project)
        self._creations = Creations(project, resources)
        self._get_restriction = get_restriction
        self._effects = EffectClassifier(resources)
        self._tracker = RecordTracker(project, self._effects, self._creations)
        # An excluded GET is treated like one that the credentials do not allow.
        self._vacancy = Vacancy(resources, lambda read: 403 if is_excluded(read, project) else probe(read))
        self._existing = ExistingRecords(resources, self._creations)
        self._references = ReferenceFinder(resources, self._effects)
        self._evidence = CreationEvidence(
            resources,
            self._creations,
            self._existing,
            self._vacancy,
            lambda read: None if is_excluded(read, project) else send(read),
            set(project.environment.values()),
        )
        self._unanswered: Counter[Request] = Counter()
        self._observed_writes: set[tuple[Request, Response | None]] = set()
        # What was not there when a request was let through, and is ours if that request succeeds.
        self._claims: dict[Request, list[str]] = {}

    def authorize(self, request: Request, answered: Sequence[Exchange]) -> str | None:
        for exchange in answered:
            self._observe(exchange)
        claims: list[str] = []
        for index, each in enumerate((with_real_method(request), *batched(request))):
            if reason := self._refusal(each, claims) or (index and self._check_batch_part(each)):
                self.refusals.append(Refusal(each, reason))
                return f"Antigen blocked this request: {reason}"
        self._claims[request] = claims
        if request.method not in _READING:
            self._unanswered[request] += 1
        return None

    def list_created_records(self, recorded: Sequence[Exchange]) -> list[CreatedRecord]:
        """Call this once, after the run. `recorded` supplies the responses that no later request reported."""
        for exchange in recorded:
            is_new = (exchange.request, exchange.response) not in self._observed_writes
            if self._unanswered[exchange.request] > 0 and is_new:
                self._observe(exchange)
        for request in list(self._unanswered.elements()):
            self._observe(Exchange(request, None))
        return self._tracker.records

    def _observe(self, exchange: Exchange) -> None:
        request, response = exchange.request, exchange.response
        claims = self._claims.pop(request, ())
        match = self._project.match(request.method, request.url)
        origin = Origin.CREATED
        if match and response and is_success(response.status) and with_real_method(request).method == "POST":
            origin = self._evidence.classify_origin(request, response, match, claims)
        if origin is Origin.CREATED:
            self._creations.observe(exchange)
        if request.method not in _READING:
            self._unanswered[request] -= 1
            self._observed_writes.add((request, response))
        for url in claims if not response or is_success(response.status) else ():
            self._creations.add(url)
        self._tracker.record_exchange(replace(exchange, request=with_real_method(request)), claims, origin)
        is_read = request.method == "GET" or (match and self._resources.only_searches(match.operation))
        if is_read and response and is_success(response.status):
            self._vacancy.read.append(response.body)
            # What is below a created record is not an existing record.
            if match and not self._creations.includes(request.url, match):
                self._existing.record_read(request.url, match, response.body)

    def _refusal(self, request: Request, claims: list[str]) -> str | None:
        if not may_reach(request.url, self._base_url):
            return f"generated tests may reach only {self._base_url or 'this machine, as baseUrl is not set'}"
        if is_excluded(request, self._project):
            return EXCLUDED
        match = self._project.match(request.method, request.url)
        if request.method in _READING and not (match and is_command(match.operation.path)):
            return None
        if ".." in steps_of(request.url):
            return _NOT_CREATED
        if self._is_configured_login(request):
            return None
        if not match:
            path = urlsplit(request.url).path
            harmless = request.method == "POST" and classify_undeclared_post(path) is not Effect.UNKNOWN
            if harmless or self._creations.includes(request.url, None):
                return None
            return f"{_NOT_CREATED}, and the spec has no such operation"
        # A named operation is checked too, since the checks find what it creates.
        reason = self._check_write(request, match, claims)
        if match.operation.name not in self._named:
            return reason or self._get_restriction(match.operation)
        if reason:
            self._tracker.unchecked_requests.add(request)
        return None

    def _is_configured_login(self, request: Request) -> bool:
        auth = self._project.config.auth
        if not (auth and auth.login and request.method == auth.login.method):
            return False
        return steps_of(request.url) == steps_of(f"{self._base_url or ''}{auth.login.path}")

    def _check_batch_part(self, part: Request) -> str | None:
        match = self._project.match(part.method, part.url)
        creates = match and self._effects.classify(match.operation) is Effect.CREATE
        if creates and not self._creations.includes(part.url, match):
            return "a record that a batch creates cannot be tracked; create it with a request of its own"
        return None

    def _check_write(self, request: Request, match: Match, claims: list[str]) -> str | None:
        effect = self._effects.classify(match.operation)
        is_own = self._creations.includes(request.url, match)
        if effect is Effect.BATCH and not batched(request):
            return UNCLASSIFIED
        if effect is Effect.UNKNOWN and request.method == "POST" and not is_own:
            return UNCLASSIFIED
        if not (is_own or self._spares_others(request, match, claims)):
            steps, unverified = steps_of(request.url), self._tracker.unverified_records
            is_unverified = any(steps[:end] in unverified for end in range(1, len(steps) + 1))
            return _NOT_KNOWN_TO_BE_NEW if is_unverified else _NOT_CREATED
        if is_own and effect is Effect.CREATE and match.operation.path.rstrip("/").endswith("}"):
            status = self._vacancy.status(request, match.operation.path, request.url)
            claims += [request.url] if self._vacancy.is_absent(status, request.url) else []
        taken = [*self._taken_by_body(request, match, claims), *self._check_new_names(request, match, claims)]
        if effect is Effect.CREATE and request.method == "POST" and not is_own:
            taken += self._evidence.find_taken_keys(request, match.operation)
        if taken:
            key = taken[0]
            return f"its body names a record that this run did not create ({key}); use a fresh value, or none"
        if other := next(self._others_referred_to(request, match.operation), None):
            return (
                f"it refers to a record that this run did not create ({other}); create one, and use that. "
                "If the server refuses to create one, the next run may use one that exists"
            )
        return None

    def _others_referred_to(self, request: Request, operation: Operation) -> Iterator[str]:
        if self._resources.only_searches(operation) or operation in self._resources.signing_in:
            return
        root = _above(request.url, len(parts(operation.path)))
        for each in self._references.find_references(request, operation):
            if self._is_existing_reference(each, request, _below(root, *each.collection)):
                yield each.key

    def _is_existing_reference(self, reference: Reference, request: Request, collection: str) -> bool:
        creations, key, value = self._creations, reference.key, reference.value
        was_seen = self._existing.contains(steps_of(collection), value)
        if reference.evidence is Evidence.VALUE and not was_seen:
            return False
        url = _below(collection, value)
        if creations.includes(url, self._project.match("GET", url)) or creations.came_with(key, value):
            return False
        # Where the kind is unknown, the same number may identify records of several kinds.
        is_own_value = creations.has_identifier(value)
        if self._beyond_tests(reference.creator) or (
            is_own_value and reference.evidence is not Evidence.KIND
        ):
            return False
        item = reference.item or f"{reference.creator.path}/{{id}}"
        status = self._vacancy.status(request, item, url)
        if not self._vacancy.is_hidden(status):
            return self._exists(status, request, item, collection) or (was_seen and _found(status))
        # With no GET to ask, an id of this kind must be the run's own or made up, as in a path.
        is_plain_id = words.is_id(key) and value.strip("0") and not self._vacancy.looks_made_up(value)
        return was_seen or bool(reference.evidence is Evidence.KIND and is_plain_id and not is_own_value)

    def _exists(self, status: int | None, request: Request, item: str, collection: str) -> bool:
        """Some servers answer 200 to any id."""
        nobodys = _below(collection, _NO_ONES_ID)
        return _found(status) and not _found(self._vacancy.status(request, item, nobodys))

    def _spares_others(self, request: Request, match: Match, claims: list[str]) -> bool:
        """Tests may aim at what does not exist, to see a 404 or to create it with PUT."""
        operation = match.operation
        targets = items(operation.path)
        if request.method == "POST" and not self._resources.changes_what_tests_cannot_create(operation):
            # A POST changes what it is posted to, as a withdrawal does an account.
            targets = [item for item in targets if self._resources.creators(item)]
            if not targets:
                return True
        if not targets:
            return False
        # /stocks/{symbol}/price is absent only if the stock is; the rest of the path may have no GET.
        url = _above(request.url, len(parts(operation.path)) - len(parts(targets[-1])))
        absent = self._vacancy.is_absent(self._vacancy.status(request, targets[-1], url), url)
        if absent and (request.method == "PUT" or operation in self._resources.creators(targets[-1])):
            claims.append(request.url)
        return absent

    def _check_new_names(self, request: Request, match: Match, claims: list[str]) -> Iterator[str]:
        """Claims the name under which a write stores a record. Yields each field whose name is taken."""
        operation = match.operation
        for item, collection_url in self._find_name_targets(request, operation):
            collection, parameter = ["", *parts(item)][-2], PARAMETER.findall(item)[-1]
            for key, value in dict.fromkeys(sent_fields(request, collection)):
                renames = is_rename(operation) and (is_new_name_field(key) or key in ("to", "name"))
                url = _below(collection_url, value)
                is_name = renames or (identifies((key, value), collection, parameter) and not value.isdigit())
                if not (value and is_name) or steps_of(url) == steps_of(request.url):
                    continue
                if self._creations.includes(url, self._project.match("GET", url)):
                    claims += [url] if renames else []
                    continue
                status = self._vacancy.status(request, item, url)
                if self._vacancy.is_absent(status, url) or (
                    renames and self._vacancy.is_unused_name(status, value)
                ):
                    claims.append(url)
                    continue
                overwrites = operation.method == "POST" or key == plain(parameter)
                if renames or (overwrites and self._exists(status, request, item, collection_url)):
                    yield key

    def _find_name_targets(self, request: Request, operation: Operation) -> Iterator[tuple[str, str]]:
        """The item path and the collection URL of a record that is renamed, or created at another path."""
        steps = parts(operation.path)
        updates_item = operation.method in ("PUT", "PATCH") and "{" in "".join(steps[-1:])
        if is_rename(operation) or updates_item:
            item = items(operation.path)[-1]
            yield item, _above(request.url, len(steps) - len(parts(item)) + 1)
        elif operation.method == "POST" and not self._resources.item_in(steps):
            for reader in self._effects.find_item_operations(operation, "GET"):
                if len(items(reader.path)) == 1 and "{" not in steps[-1]:
                    yield reader.path, _below(_above(request.url, len(steps)), *parts(reader.path)[:-1])

    def _taken_by_body(self, request: Request, match: Match, claims: list[str]) -> Iterator[str]:
        """Many servers save a record under the id in its body, over whichever had that id."""
        item, above = self._stored_in(match.operation)
        if not item:
            return
        creating = not match.operation.path.rstrip("/").endswith("}")
        collection, parameter = ["", *parts(item)][-2], PARAMETER.findall(item)[-1]
        holder, vacancy = _above(request.url, above), self._vacancy
        for key, value in dict.fromkeys(sent_fields(request, collection)):
            url, by_id = _below(holder, value), is_id(key, collection)
            named = by_id or (creating and identifies((key, value), collection, parameter))
            own = steps_of(url) == steps_of(request.url) or self._creations.includes(
                url, self._project.match("GET", url)
            )
            # An id of 0 asks the server to choose one.
            if not named or own or not value.strip("0. "):
                continue
            status = vacancy.status(request, item, url)
            if vacancy.is_absent(status, url):
                claims += [url] if creating and not value.isdigit() else []
                continue
            seen = self._exists(status, request, item, holder)
            if seen or (by_id and value.isdigit() and not vacancy.looks_made_up(value)):
                yield key

    def _stored_in(self, operation: Operation) -> tuple[str | None, int]:
        """The path of the record that a write saves, and how many steps up its collection is."""
        steps = parts(operation.path)
        if operation.method == "POST" and (item := self._resources.item_in(steps)):
            return item, 0
        saves = steps and operation.method != "DELETE" and ("{" in steps[-1] or _STORING.match(steps[-1]))
        return self._resources.item_in(steps[:-1]) if saves else None, 1


def _found(status: int | None) -> bool:
    return status is not None and is_success(status)


def _below(url: str, *steps: str) -> str:
    start, mark, query = url.partition("?")
    return "/".join([start, *(quote(step, safe="") for step in steps)]) + mark + query


def _above(url: str, steps: int) -> str:
    split = urlsplit(url)
    return split._replace(path=split.path.rstrip("/").rsplit("/", steps)[0]).geturl()
