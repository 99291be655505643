"""Decides which of the servers that answered one operation are the same service."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from antigen_daemon.model.exchange import is_success
from antigen_daemon.score.model import ResultOperation, ServiceEvidence
from antigen_daemon.score.naming import parents_of


@dataclass(eq=False)
class Service:
    """Accumulates the evidence on one service. A member is a part's index and the operation's name in it."""

    members: list[tuple[int, str]] = field(default_factory=list)
    evidence: list[ServiceEvidence] = field(default_factory=list)
    part_indexes: set[int] = field(default_factory=set)
    modules: set[str | None] = field(default_factory=set)
    sites: set[str] = field(default_factory=set)
    concurrent_sites: set[str] = field(default_factory=set)
    seen_fields: set[str] = field(default_factory=set)
    undeclared_fields: set[str] = field(default_factory=set)

    def add_operation(self, part_index: int, operation: ResultOperation, evidence: ServiceEvidence) -> None:
        self.members.append((part_index, operation.operation))
        self.evidence.append(evidence)
        self.part_indexes.add(part_index)
        self.modules.add(evidence.started_in)
        self.sites.update(evidence.sites)
        self.concurrent_sites.update(evidence.concurrent_sites)
        for response in operation.responses:
            if is_success(response.status):
                self.seen_fields.update(response.seen)
                self.undeclared_fields.update({*response.seen} - {*response.declared})

    def add_service(self, other: "Service") -> None:
        self.members += other.members
        self.evidence += other.evidence
        self.part_indexes |= other.part_indexes
        self.sites |= other.sites
        self.concurrent_sites |= other.concurrent_sites
        self.seen_fields |= other.seen_fields
        self.undeclared_fields |= other.undeclared_fields

    @property
    def first_caller(self) -> tuple[str, ...]:
        return min(each.first_caller for each in self.evidence)


def group_by_service(operations: Sequence[tuple[int, ResultOperation]]) -> list[Service]:
    """`operations` have one method and path, and each comes with the index of its part.

    The result starts with the service that keeps the plain name.
    """
    is_read = operations[0][1].operation.startswith("GET ")
    services: list[Service] = []
    restartable: list[Service] = []
    servers = _group_by_shared_key(operations)
    # Servers with known peers come first, so that one which fits several services is recognized as such.
    for server in sorted(servers, key=lambda each: (not each.concurrent_sites, each.first_caller)):
        if None in server.modules:
            services.append(server)
            continue
        candidates = [each for each in restartable if _may_be_restart(each, server, is_read)]
        if len(candidates) > 1:
            candidates = [each for each in candidates if each.sites & server.sites]
        if len(candidates) == 1:
            candidates[0].add_service(server)
        else:
            restartable.append(server)
    return sorted(
        [*services, *restartable],
        key=lambda service: (not any(each.configured for each in service.evidence), service.first_caller),
    )


def combine_evidence(copies: Sequence[ServiceEvidence]) -> ServiceEvidence | None:
    if not copies:
        return None
    modules = [each.started_in for each in copies if each.started_in is not None]
    return ServiceEvidence(
        first_caller=min(each.first_caller for each in copies),
        configured=any(each.configured for each in copies),
        keys=_sort_union(each.keys for each in copies),
        started_in=min(modules) if len(modules) == len(copies) else None,
        sites=_sort_union(each.sites for each in copies),
        concurrent_sites=_sort_union(each.concurrent_sites for each in copies),
    )


def _sort_union(collections: Iterable[Iterable[str]]) -> tuple[str, ...]:
    return tuple(sorted({item for collection in collections for item in collection}))


def _group_by_shared_key(operations: Sequence[tuple[int, ResultOperation]]) -> list[Service]:
    """The connected components of the graph in which a shared address or setting is an edge."""
    described = [(index, each, each.evidence) for index, each in operations if each.evidence]
    indexes_by_key: defaultdict[str, list[int]] = defaultdict(list)
    for index, (_, _, evidence) in enumerate(described):
        for key in evidence.keys:
            indexes_by_key[key].append(index)
    visited: set[int] = set()
    servers = []
    for start in range(len(described)):
        server, pending = Service(), [start]
        while pending:
            if (index := pending.pop()) not in visited:
                visited.add(index)
                server.add_operation(*described[index])
                pending += (each for key in described[index][2].keys for each in indexes_by_key.pop(key, ()))
        if server.members:
            servers.append(server)
    return servers


def _may_be_restart(service: Service, server: Service, is_read: bool) -> bool:
    return (
        service.modules == server.modules
        # A part that lists both has already told them apart.
        and service.part_indexes.isdisjoint(server.part_indexes)
        and service.sites.isdisjoint(server.concurrent_sites)
        and server.sites.isdisjoint(service.concurrent_sites)
        and not _have_different_shapes(service, server, is_read)
    )


def _have_different_shapes(one: Service, other: Service, is_read: bool) -> bool:
    """Each has a field that the other lacks, they share at most half, and the spec does not explain it."""
    if not one.undeclared_fields and not other.undeclared_fields:
        return False
    # The fields inside a null or an empty list are unknown. Those of a POST may follow a GraphQL query.
    parents = _find_parents(one.seen_fields) & _find_parents(other.seen_fields) if is_read else {""}
    first, second = ({f for f in each.seen_fields if parents_of(f)[0] in parents} for each in (one, other))
    # A list's elements are one more path to the same fields.
    first, second = ({name for name in names if not name.endswith("[*]")} for names in (first, second))
    return bool(first - second and second - first) and 2 * len(first & second) <= len(first | second)


def _find_parents(fields: Iterable[str]) -> set[str]:
    return {parent for name in fields for parent in parents_of(name)}
