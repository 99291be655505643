"""Decides whether a successful POST created its record: an upsert may return an existing one."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from antigen_daemon.generation.core.guard.bodies import document_in
from antigen_daemon.generation.core.guard.creations import Creations, Origin, steps_of
from antigen_daemon.generation.core.guard.existing_records import ExistingRecords, list_records
from antigen_daemon.generation.core.guard.identifiers import Field, answered_fields, is_id, sent_fields
from antigen_daemon.generation.core.guard.vacancy import Vacancy
from antigen_daemon.model.exchange import Request, Response, header, is_success
from antigen_daemon.openapi.operation import Operation
from antigen_daemon.openapi.resources import Resources, made_by
from antigen_daemon.openapi.spec import Match
from antigen_daemon.score.masking.sensitive import contains_token
from antigen_daemon.specgen import words

# Sends one request without a body. Returns None if the server did not respond.
SendRequest = Callable[[Request], Response | None]

# A server may look a record up by one of these fields.
_NATURAL_KEYS = words.NAMING | {"email", "code"}
_NATURAL_KEY_SUFFIXES = ("name", "email", "slug", "key", "sku")
# Part of a UUID, a clock value, or the spec generator's consonants.
_RANDOM_PART = re.compile(r"[\da-f]{8}|\d{7}|[b-df-hj-np-tv-xz]{7}", re.IGNORECASE)
_COUNTING_DIGITS = re.compile(r"0?1234\d*|0{6,}")
_CREATION_TIME_FIELD = re.compile(r"(created|creation)(at|on|date|time|timestamp)?|datecreated")
_MAX_CREATION_AGE_SECONDS = 2
_TOTAL_FIELD = re.compile(r"total_?(count|elements|items|records|results)?|count", re.IGNORECASE)


@dataclass(frozen=True)
class _Listing:
    """One response of the GET at a POST's own path. It may be only the first page."""

    records: list[list[Field]]
    total: int | None


class CreationEvidence:
    def __init__(
        self,
        resources: Resources,
        creations: Creations,
        existing: ExistingRecords,
        vacancy: Vacancy,
        send: SendRequest,
        configured_values: Collection[str],
    ) -> None:
        """`configured_values` may look random, and yet name the user's own data."""
        self._resources = resources
        self._creations = creations
        self._existing = existing
        self._vacancy = vacancy
        self._send = send
        self._configured_values = configured_values
        self._listings: dict[Request, _Listing] = {}  # from before the request was sent
        self._unique_values: set[str] = set()  # with which the run has created a record

    def find_taken_keys(self, request: Request, operation: Operation) -> Iterator[str]:
        """Call this before a creation is sent. Yields each natural key that an existing record has."""
        if {status for status in operation.responses if status.startswith("2")} == {"201"}:
            return
        if not (listing := self._fetch_listing(request, operation)):
            return
        self._listings[request] = listing
        collection = made_by(steps_of(request.url))
        keys = {field for field in sent_fields(request, collection) if field[0] in _NATURAL_KEYS}
        for fields in listing.records:
            identifiers = [value for key, value in fields if is_id(key, collection)]
            if not any(map(self._creations.has_identifier, identifiers)):
                taken = (field for field in fields if field in keys)
                yield from (key for key, value in taken if value not in self._unique_values)

    def classify_origin(
        self, request: Request, response: Response, match: Match, absent_urls: Sequence[str]
    ) -> Origin:
        """Call this before the next request is sent. `absent_urls` had no record before `request`."""
        steps, before = steps_of(request.url), self._listings.pop(request, None)
        collection = made_by(steps)
        sent, received = sent_fields(request, collection), answered_fields(response.body, collection)
        ids = {field for field in received if is_id(field[0], collection)}
        was_listed = before is not None and any(ids.intersection(fields) for fields in before.records)
        if was_listed or any(self._existing.contains(steps, value) for _, value in ids):
            # A server may reuse the id of a deleted record, and some get-or-creates always return 201.
            is_own = any(self._creations.includes_path((*steps, value), "id") for _, value in ids)
            return Origin.UNKNOWN if response.status == 201 and not is_own else Origin.EXISTING
        if self._creations.is_existing_record(match.operation, response.status):
            return Origin.EXISTING
        unique_values = {value for _, value in sent if self._is_unique(value)}
        if (
            response.status == 201
            or self._creations.includes(request.url, match)
            or self._has_unique_key(sent, received, unique_values)
            or _has_recent_creation_time(response, received)
            or any(self._is_found(request, url) for url in absent_urls)
            or (before and self._has_grown(before, request, match.operation, ids or set(sent)))
        ):
            self._unique_values |= unique_values
            return Origin.CREATED
        return Origin.UNKNOWN

    def _has_unique_key(self, sent: list[Field], received: list[Field], unique_values: set[str]) -> bool:
        """One ordinary name is enough for an upsert to match, whatever else the request has."""
        keys = [(key, value) for key, value in sent if _is_natural_key(key)]
        if keys:
            returned = dict(received)
            return all(
                value in unique_values and value.lower() in returned.get(key, value).lower()
                for key, value in keys
            )
        return any(
            value in unique_values or (key.endswith("id") and self._creations.has_reference(key, value))
            for key, value in set(sent).intersection(received)
        )

    def _is_unique(self, value: str) -> bool:
        text = _COUNTING_DIGITS.sub(" ", value) if value.isdigit() else value
        is_random = _RANDOM_PART.search(text) or contains_token(text)
        return value in self._unique_values or bool(
            is_random and value not in self._configured_values and not self._vacancy.was_read(value)
        )

    def _is_found(self, request: Request, url: str) -> bool:
        response = self._send(replace(request, method="GET", url=url, body=b""))
        return response is not None and is_success(response.status)

    def _has_grown(
        self, before: _Listing, request: Request, operation: Operation, fields: set[Field]
    ) -> bool:
        """Absence from `before` alone shows nothing: the record may have been on another page."""
        if not (after := self._fetch_listing(request, operation)):
            return False
        if before.total is not None and after.total is not None and after.total > before.total:
            return True
        return len(after.records) > len(before.records) and any(map(fields.intersection, after.records))

    def _fetch_listing(self, request: Request, operation: Operation) -> _Listing | None:
        if not self._resources.find("GET", operation.path):
            return None
        response = self._send(replace(request, method="GET", body=b""))
        if response is None or not is_success(response.status):
            return None
        return _Listing(list_records(response.body, made_by(steps_of(request.url))), _get_total(response))


def _is_natural_key(key: str) -> bool:
    return key in _NATURAL_KEYS or key.endswith(_NATURAL_KEY_SUFFIXES)


def _has_recent_creation_time(response: Response, received: list[Field]) -> bool:
    """Both times come from the server's clock. One without a zone counts as UTC."""
    for value in (value for key, value in received if _CREATION_TIME_FIELD.fullmatch(key)):
        with suppress(ValueError, TypeError):
            created = datetime.fromisoformat(value)
            now = parsedate_to_datetime(header(response.headers, "Date") or "")
            age = now - created.replace(tzinfo=created.tzinfo or UTC)
            return abs(age.total_seconds()) <= _MAX_CREATION_AGE_SECONDS
    return False


def _get_total(response: Response) -> int | None:
    document = document_in(response.body)
    outer = document if isinstance(document, dict) else {}
    holders = [outer, *(each for each in outer.values() if isinstance(each, dict))]
    totals = [str(value) for each in holders for key, value in each.items() if _TOTAL_FIELD.fullmatch(key)]
    totals.append(header(response.headers, "X-Total-Count") or "")
    return max((int(total) for total in totals if total.isdecimal()), default=None)
