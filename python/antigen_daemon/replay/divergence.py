"""Whether a replay's requests are still the recorded ones."""

import json
from collections import Counter
from collections.abc import Iterator
from urllib.parse import parse_qsl, urlsplit

import regex

from antigen_daemon.model.exchange import Recording, Request, header
from antigen_daemon.replay.report import Deviation, ReplayReport

Part = tuple[str | int, ...]
# The parts of each exchange's request that differ even in a passing control, such as a nonce.
Volatile = frozenset[tuple[int, Part]]

_DERIVED_HEADERS = {"host", "content-length"}
_BOUNDARY = regex.compile(r'boundary="?([^";]+)')


def volatile_parts(recording: Recording, control: ReplayReport) -> Volatile:
    return frozenset(part for deviation in control.deviations for part in _changes(recording, deviation))


def first_divergence(recording: Recording, volatile: Volatile, report: ReplayReport) -> Deviation | None:
    for deviation in report.deviations:
        if deviation.exchange is None or _changes(recording, deviation) - volatile:
            return deviation
        # What is volatile in another test's requests is not known, so any change may be the fault's.
        if deviation.follower and deviation.after_delivery:
            return deviation
    return None


def describe(deviation: Deviation) -> str:
    what = "an unrecorded" if deviation.exchange is None else "a changed"
    request = deviation.request
    return f"{deviation.follower or 'it'} sent {what} request, {request.method} {urlsplit(request.url).path}"


def _changes(recording: Recording, deviation: Deviation) -> set[tuple[int, Part]]:
    if deviation.exchange is None or deviation.follower:
        return set()
    recorded = Counter(_parts(recording.exchanges[deviation.exchange].request))
    sent = Counter(_parts(deviation.request))
    return {(deviation.exchange, part) for part, _ in (recorded - sent) + (sent - recorded)}


def _parts(request: Request) -> Iterator[tuple[Part, str | bytes]]:
    url = urlsplit(request.url)
    yield from ((("path", index), segment) for index, segment in enumerate(url.path.split("/")))
    yield from ((("query", name), value) for name, value in parse_qsl(url.query, keep_blank_values=True))
    content_type = header(request.headers, "content-type") or ""
    boundary = match[1] if (match := _BOUNDARY.search(content_type)) else ""
    for name, value in request.headers:
        if name.lower() not in _DERIVED_HEADERS:
            yield ("header", name.lower()), value.replace(boundary, "")
    if boundary:
        yield from (
            (("body", index), part) for index, part in enumerate(request.body.split(boundary.encode()))
        )
    elif request.is_form:
        fields = parse_qsl(request.body.decode("latin-1"), keep_blank_values=True, encoding="latin-1")
        yield from ((("body", name), value) for name, value in fields)
    else:
        try:
            yield from list(_leaves(json.loads(request.body), ("body",)))
        except (ValueError, RecursionError):
            yield ("body",), request.body


def _leaves(value: object, path: Part) -> Iterator[tuple[Part, str]]:
    if isinstance(value, dict | list) and value:
        for key, child in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(child, (*path, key))
    else:
        yield path, repr(value)
