"""Checks that created records are gone, deletes those that tests left, and lists what remains."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from urllib.parse import parse_qsl, urlencode, urlsplit

from antigen_daemon.generation.core.contracts.result import RemainingRecord
from antigen_daemon.generation.core.guard.created_records import CreatedRecord
from antigen_daemon.generation.core.guard.creation_evidence import SendRequest
from antigen_daemon.generation.core.guard.creations import steps_of
from antigen_daemon.generation.core.guard.exclusions import is_excluded
from antigen_daemon.generation.core.guard.identifiers import answered_fields, is_id
from antigen_daemon.model.exchange import Request, Response, is_success
from antigen_daemon.openapi.operation import Operation
from antigen_daemon.openapi.resources import made_by
from antigen_daemon.project import Project

_NOT_FOUND = (400, 404, 410, 422)
_UNVERIFIED = "its deletion could not be verified"


class _NoResponseError(Exception):
    """Ends a pass, so that an unresponsive server costs one timeout and not one for each record."""


class RecordCleaner:
    """For all the real runs of one generation. `wait` lets the server finish what it accepted with 202."""

    def __init__(self, project: Project, send: SendRequest, wait: Callable[[], None]) -> None:
        self._project = project
        self._send = send
        self._wait = wait
        self._remaining: dict[CreatedRecord, str] = {}  # with the reason
        self._leaked: set[CreatedRecord] = set()
        self._addressable: set[Operation] = set()
        self._deletable: set[Operation] = set()
        self._undeletable: set[Operation] = set()

    def clean_up(self, records: Sequence[CreatedRecord]) -> list[CreatedRecord]:
        """Returns the records that the tests left, although an operation deletes their kind."""
        self._addressable.update(each.operation for each in records if each.is_addressable)
        self._remaining |= dict.fromkeys(records, _UNVERIFIED)
        self._check_records(records)
        if any(each.is_asynchronous and each in self._remaining for each in records):
            self._wait()
            self._check_records(records)
        leaked, self._leaked = self._leaked, set()
        return [each for each in records if each in leaked]

    def list_remaining(self) -> list[RemainingRecord]:
        """Checks and tries to delete each remaining record once more."""
        self._check_records(list(self._remaining))
        return [
            RemainingRecord(each.operation.name, each.id or each.name, _get_path(each), reason)
            for each, reason in self._remaining.items()
        ]

    def is_undeletable(self, creator: Operation) -> bool:
        """Whether a record of `creator` outlasted the attempt to delete it, and none was ever deleted."""
        return creator in self._undeletable and creator not in self._deletable

    def _check_records(self, records: Sequence[CreatedRecord]) -> None:
        try:
            # Newest first, as a record may refer to older ones and prevent their deletion.
            for record in filter(self._remaining.__contains__, reversed(records)):
                self._set_reason(record, self._check_record(record))
        except _NoResponseError:
            return
        for record in records:
            if self._remaining.get(record) == _UNVERIFIED and self._is_parent_gone(record):
                self._set_reason(record, None)

    def _set_reason(self, record: CreatedRecord, reason: str | None) -> None:
        if reason:
            self._remaining[record] = reason
        else:
            del self._remaining[record]
            self._deletable.add(record.operation)
            self._undeletable.discard(record.operation)

    def _is_parent_gone(self, record: CreatedRecord) -> bool:
        return record.parent is not None and record.parent not in self._remaining

    def _check_record(self, record: CreatedRecord) -> str | None:
        """Returns why the record remains, or None if it is gone."""
        exists = self._check_existence(record)
        if not exists and record.deleted_urls:
            return None
        # An owned URL had no record before, so one that appears there later, as after a 202, is new.
        record.is_new |= steps_of(record.found_url) in map(steps_of, record.owned_urls)
        if not record.is_new:
            self._leaked.update(
                [record] if self._build_requests(record, "DELETE", record.linked_urls) else []
            )
            return "the response did not show that it was new, so it may have existed before"
        if exists is False:
            return self._interpret_not_found(record)
        if exists is None and record.parent and record.parent.deleted_urls:
            return _UNVERIFIED
        deletions = self._build_requests(record, "DELETE", record.owned_urls)
        if not deletions:
            self._undeletable.update([record.operation] if exists else [])
            return "no permitted operation deletes it" if exists or not record.parent else _UNVERIFIED
        if record.is_unchecked and not record.delete_attempted:
            return "no test deleted it, and it may have existed before"
        return self._delete_record(record, deletions, bool(exists))

    def _delete_record(self, record: CreatedRecord, deletions: Sequence[Request], exists: bool) -> str | None:
        statuses = []
        for request in deletions:
            url = request.url.partition("?")[0].rstrip("/")
            if url in record.deleted_urls:
                continue
            statuses.append(self._fetch(request).status)
            if is_success(statuses[-1]):
                record.deleted_urls.add(url)
                record.is_asynchronous |= statuses[-1] == 202
                self._leaked.add(record)
                if not self._check_existence(record):
                    return None
        if record.deleted_urls:
            return "it can still be read after a successful DELETE"
        refusal = next((status for status in statuses if status not in _NOT_FOUND), statuses[0])
        if not exists and refusal in (404, 410):
            return self._interpret_not_found(record)
        self._undeletable.add(record.operation)
        return f"DELETE returned {refusal}"

    def _interpret_not_found(self, record: CreatedRecord) -> str | None:
        """With no successful DELETE, a 404 may also mean a wrong URL, a late creation or a moved record."""
        is_pending = record.is_asynchronous or not record.exchange.response
        is_gone = record.operation in self._addressable and not is_pending and not record.is_updated
        return None if is_gone else _UNVERIFIED

    def _check_existence(self, record: CreatedRecord) -> bool | None:
        """Returns None if no GET can tell."""
        results: list[bool | None] = []
        for request in self._build_requests(record, "GET", [*record.owned_urls, *record.linked_urls]):
            response = self._fetch(request)
            if is_success(response.status) and _describes_record(response, record):
                self._addressable.add(record.operation)
                record.found_url = request.url
                return True
            results.append(False if is_success(response.status) or response.status in _NOT_FOUND else None)
        return False if results and None not in results else None

    def _build_requests(self, record: CreatedRecord, method: str, urls: Sequence[str]) -> list[Request]:
        """One for each URL that the spec has with `method`, with the credentials that the tests used."""
        model = record.last_request or record.exchange.request
        model_match = self._project.match(model.method, model.url)
        declared = {each.name for each in model_match.operation.parameters} if model_match else set()
        query = urlencode([pair for pair in parse_qsl(urlsplit(model.url).query) if pair[0] not in declared])
        requests = []
        for url in urls:
            if match := self._project.match(method, url):
                path = url.rstrip("/") + "/" * match.operation.path.endswith("/")
                requests.append(replace(model, method=method, url=path + f"?{query}" * bool(query), body=b""))
        return [each for each in requests if not is_excluded(each, self._project)]

    def _fetch(self, request: Request) -> Response:
        if (response := self._send(request)) is None:
            raise _NoResponseError
        return response


def _describes_record(response: Response, record: CreatedRecord) -> bool:
    """Some servers respond to an unknown id with 200 and an empty document."""
    if response.body.strip() in (b"null", b"{}", b"[]"):
        return False
    collection = made_by(steps_of(record.exchange.request.url))
    ids = [value for key, value in answered_fields(response.body, collection) if is_id(key, collection)]
    return not (record.id and ids) or record.id in ids


def _get_path(record: CreatedRecord) -> str:
    urls = filter(None, [record.found_url, *record.owned_urls, *record.linked_urls])
    return urlsplit(next(urls, "")).path
