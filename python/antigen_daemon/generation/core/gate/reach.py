"""Each operation needs a 2xx, or an answer of the server that shows why it gives none."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from antigen_daemon.generation.core.contracts.evidence import Refusal
from antigen_daemon.generation.core.guard.creations import Creations
from antigen_daemon.model.exchange import Exchange, RealResult, Request, Response, header, is_success
from antigen_daemon.model.run import Run
from antigen_daemon.openapi.operation import Operation, is_json
from antigen_daemon.openapi.resources import Resources, items
from antigen_daemon.openapi.spec import Match
from antigen_daemon.project import Project

_CREDENTIAL = re.compile(r"authorization|cookie|key|token", re.IGNORECASE)


@dataclass
class Shortfall:
    missing: list[str] = field(default_factory=list)  # for the writer
    given_up: list[str] = field(default_factory=list)  # missing, and no reason to refuse the suite
    empty: list[str] = field(default_factory=list)  # lists that no operation evidently fills
    excused: dict[str, Exchange] = field(default_factory=dict)
    evidence: dict[str, Exchange] = field(default_factory=dict)  # by line of `missing`


class Reach:
    """Remembers answers from one attempt to the next, since a test that got a refusal is often dropped."""

    def __init__(self, project: Project, resources: Resources) -> None:
        self._project = project
        self._resources = resources
        self._succeeded: dict[str, int] = {}  # with the number of refusals before the first success
        self._refusals: dict[str, list[tuple[Exchange, bool]]] = {}
        self._working: set[tuple[str, str]] = set()
        self._blocked: dict[str, str] = {}

    def learn_blocked(self, refusals: Iterable[Refusal]) -> None:
        for each in refusals:
            if match := self._project.match(each.request.method, each.request.url):
                self._blocked[match.operation.name] = each.reason

    def learn(self, run: Run) -> None:
        creations = Creations(self._project, self._resources)
        for match, exchange, response in self._answers(run, passing_only=False):
            name = match.operation.name
            if is_success(response.status):
                self._succeeded.setdefault(name, len(self._refusals.get(name, ())))
                self._working |= _credentials(exchange.request)
            else:
                own = creations.includes(exchange.request.url, match)
                self._refusals.setdefault(name, []).append((exchange, own))
            creations.observe(exchange)

    def reached(self, run: Run) -> set[str]:
        return {name for name, has_items in self._successes(run).items() if has_items}

    def shortfall(self, run: Run, operations: Sequence[Operation]) -> Shortfall:
        successes = self._successes(run)
        found = Shortfall()
        for operation in operations:
            name = operation.name
            if successes.get(name):
                continue
            if name in successes and self._works(self._resources.find("POST", operation.path)):
                found.missing.append(f"{name}: its list was always empty; create an item first")
            elif name in successes:
                found.empty.append(name)
            elif (answer := self._why_not(operation)) and name in self._succeeded:
                found.missing.append(f"{name}: no passing test got a 2xx, though one request did")
                found.evidence[found.missing[-1]] = answer
            elif answer:
                found.excused[name] = answer
            else:
                statuses = sorted({e.response.status for e, _ in self._refusals.get(name, ()) if e.response})
                seen = f" (only {', '.join(map(str, statuses))})" if statuses else ""
                why = (
                    f". Antigen blocked a request, as {self._blocked[name]}" if name in self._blocked else ""
                )
                found.missing.append(f"{name}: no passing test got a 2xx{seen}{why}")
        return found

    def is_beyond_tests(self, operation: Operation) -> bool:
        """Whether the server has shown that it does not let them succeed."""
        return not self._works(operation) and self._why_not(operation) is not None

    def _why_not(self, operation: Operation) -> Exchange | None:
        """The last refusal or, of an operation that has worked, the first since then."""
        answers, since = self._refusals.get(operation.name, []), self._succeeded.get(operation.name)
        telling = reversed(answers) if since is None else answers[since:]
        return next((each for each, own in telling if not self._provoked(operation, each, own)), None)

    def _provoked(self, operation: Operation, exchange: Exchange, own: bool) -> bool:
        """An error that the test asked for says nothing about why there is no success."""
        status = exchange.response.status if exchange.response else None
        sent = _credentials(exchange.request)
        if status in (401, 403):
            signed_in = sent & self._working or (status == 403 and sent)
            return bool(self._working or self._project.config.auth) and not signed_in
        if status == 404:
            creators = (each for item in items(operation.path) for each in self._resources.creators(item))
            return not own and any(map(self._works, creators))
        return status in (400, 415, 422) and not _body_is_valid(operation, exchange.request)

    def is_locked_out(self, operations: Sequence[Operation]) -> bool:
        """Whether nothing works, or nothing that needs the credentials in the settings."""
        secured = [each for each in operations if each.secured and self._project.config.auth]
        return not any(map(self._works, secured or operations))

    def _works(self, operation: Operation | None) -> bool:
        return operation is not None and operation.name in self._succeeded

    def _successes(self, run: Run) -> dict[str, bool]:
        """By operation: whether a 2xx was more than an empty list."""
        found: dict[str, bool] = {}
        for match, _, response in self._answers(run, passing_only=True):
            if is_success(response.status) and not found.get(match.operation.name):
                found[match.operation.name] = not self._is_empty_list(match.operation, response.body)
        return found

    def _is_empty_list(self, operation: Operation, body: bytes) -> bool:
        try:
            document = json.loads(body) if operation.method == "GET" else None
        except (ValueError, RecursionError):
            return False
        if isinstance(document, dict) and not operation.path.endswith("}"):
            lists = [value for value in document.values() if isinstance(value, list)]
            return bool(lists and self._resources.find("POST", operation.path)) and not any(lists)
        return document == []

    def _answers(self, run: Run, passing_only: bool) -> Iterator[tuple[Match, Exchange, Response]]:
        for trial in run.trials:
            if trial.recording.result is RealResult.PASSED or not passing_only:
                for exchange in trial.recording.exchanges:
                    match = self._project.match(exchange.request.method, exchange.request.url)
                    if match and exchange.response:
                        yield match, exchange, exchange.response


def _credentials(request: Request) -> set[tuple[str, str]]:
    return {(name.lower(), value) for name, value in request.headers if _CREDENTIAL.search(name)}


def _body_is_valid(operation: Operation, request: Request) -> bool:
    declared = operation.request_body
    if not declared or not request.body:
        return not (declared and declared.required)
    content = declared.content(header(request.headers, "Content-Type"))
    if not (content and content.schema and is_json(content.media_type)):
        return content is not None
    try:
        return content.schema.accepts(json.loads(request.body))
    except (ValueError, RecursionError):
        return False
