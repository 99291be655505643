"""The operation of a request: as the spec spells it, else as the invariants do, else with `{id}` for ids."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlsplit

from antigen_daemon.model.exchange import Request
from antigen_daemon.openapi.operation import Operation
from antigen_daemon.openapi.routes import MOUNT, PARAMETER, segments
from antigen_daemon.plan.reading.ids import is_id_segment
from antigen_daemon.project import Project

ANY_ID = "{id}"

_BARE_VERSION = re.compile(r"\d(\.\d+)*")
_SUFFIXED = re.compile(r"(.+)(\.(?:json|xml|csv|pdf)|:[a-z][A-Za-z]+)")  # 7.json, 7:cancel
_ODATA_KEY = re.compile(r"(?<=\w\()[^()]+(?=\)$)")  # Products(7)


@dataclass(frozen=True)
class Target:
    name: str
    declared: Operation | None
    address: tuple[str, ...]  # the URL's segments, decoded

    @cached_property
    def parameters(self) -> list[tuple[str, int]]:
        """The name of each segment that is a parameter, and its position in the address."""
        template = segments(self.name.partition(" ")[2].partition("?")[0])
        start = len(self.address) - len(template)
        matches = enumerate(map(PARAMETER.fullmatch, template), start)
        return [(match[1], position) for position, match in matches if match and position >= 0]

    @property
    def is_item(self) -> bool:
        """Whether the URL ends in an id."""
        return any(at == len(self.address) - 1 for _, at in self.parameters)

    @property
    def collection(self) -> str:
        """`orders`, of /orders and of /orders/7."""
        return "".join((self.address[:-1] if self.is_item else self.address)[-1:])


def identify(request: Request, project: Project) -> Target:
    """Where only the URL's look names the operation, `with_known_ids` may yet improve on it."""
    method, address = request.method.upper(), tuple(segments(urlsplit(request.url).path))
    if match := project.match(method, request.url):
        return Target(match.operation.name, match.operation, address)
    return Target(project.rule_operation(method, request.url) or _guess(method, address, ()), None, address)


def with_known_ids(target: Target, project: Project, ids: Collection[str]) -> Target:
    """A segment by which this test identified something is an id, whatever it looks like."""
    if target.declared or any(rule.operation == target.name for rule in project.rules):
        return target
    return Target(_guess(target.name.partition(" ")[0], target.address, ids), None, target.address)


def _guess(method: str, address: tuple[str, ...], ids: Collection[str]) -> str:
    parts: list[str] = []
    for segment in address:
        parts.append(_generalised(segment.partition(";")[0], parts[-1] if parts else "", ids))
    return f"{method} /{'/'.join(parts)}"


def _generalised(segment: str, previous: str, ids: Collection[str]) -> str:
    if previous in ("", "api") and _BARE_VERSION.fullmatch(segment):
        return segment
    suffixed = _SUFFIXED.fullmatch(segment)
    stem, suffix = suffixed.groups() if suffixed else (segment, "")
    after_collection = previous not in ("", ANY_ID) and not MOUNT.fullmatch(previous)
    if (after_collection and stem in ids) or is_id_segment(stem):
        return ANY_ID + suffix
    return _ODATA_KEY.sub(ANY_ID, segment)
