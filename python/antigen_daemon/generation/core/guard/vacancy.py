"""Whether a record that a request aims at is someone's, as far as a GET can show."""

from collections.abc import Callable
from dataclasses import replace

from antigen_daemon.generation.core.guard.creations import steps_of
from antigen_daemon.model.exchange import Request, header
from antigen_daemon.openapi.operation import Location
from antigen_daemon.openapi.resources import Resources

# Sends a GET, and gives its status; None if there was no answer.
Probe = Callable[[Request], int | None]

# With 400 and 422, the id is not even well formed.
_NOT_THERE = (400, 404, 410, 422)
_HIDDEN = (401, 403)
_MADE_UP_LENGTH = 6
_RANDOM_NAME_LENGTH = 12


class Vacancy:
    def __init__(self, resources: Resources, probe: Probe) -> None:
        self.read: list[bytes] = []  # the bodies in which the run has seen what was there before
        self._resources = resources
        self._probe = probe

    def status(self, request: Request, item: str, url: str) -> int | None:
        """Asks with the request's own credentials. 401 also stands for a spec that offers no way to ask."""
        reader = self._resources.find("GET", item)
        if not reader or any(
            each.location is Location.QUERY
            or (each.location is Location.HEADER and header(request.headers, each.name) is None)
            for each in reader.parameters
            if each.required
        ):
            return _HIDDEN[0]
        path, mark, query = url.partition("?")
        slash = "/" * reader.path.endswith("/")
        return self._probe(replace(request, method="GET", url=path + slash + mark + query, body=b""))

    def is_absent(self, status: int | None, url: str) -> bool:
        """A server that hides a record from a GET may still let a write through."""
        return status in _NOT_THERE or (status in _HIDDEN and self.looks_made_up(steps_of(url)[-1]))

    def is_hidden(self, status: int | None) -> bool:
        return status in _HIDDEN

    def is_unused_name(self, status: int | None, name: str) -> bool:
        """For a name that no GET can look up: it is long, and no response has contained it."""
        is_long = len(name) >= _RANDOM_NAME_LENGTH
        return status in _HIDDEN and is_long and not self.was_read(name)

    def looks_made_up(self, value: str) -> bool:
        unusual = len(value) >= _MADE_UP_LENGTH and any(map(str.isdigit, value))
        return unusual and not self.was_read(value)

    def was_read(self, value: str) -> bool:
        return any(value.encode() in body for body in self.read)
