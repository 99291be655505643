"""Splits each trial by the server that answered, and describes that server for `services`."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from antigen_daemon.model.context import LOOPBACK, RecordingContext, ServerAddress, parse_server_address
from antigen_daemon.model.plan import Seen
from antigen_daemon.model.run import Trial
from antigen_daemon.project import Project
from antigen_daemon.score.model import ADDRESS_KEY_PREFIX, ServiceEvidence
from antigen_daemon.score.rate import group

# A JVM, and an address that its tests called.
_JvmAddress = tuple[int, ServerAddress]


def split_by_server(
    trials: Sequence[Trial], project: Project
) -> Iterator[tuple[Trial, dict[str, ServiceEvidence]]]:
    """Yields a trial for each test and address, with the evidence on that server by operation."""
    urls = [project.config.base_url, *(project.spec.servers if project.spec else ())]
    describer = _ServerDescriber({parse_server_address(url) for url in urls if url}, trials)
    for trial in trials:
        addresses = [parse_server_address(each.request.url) for each in trial.recording.exchanges]
        seen_by_address = group(trial.plan.seen, lambda seen: addresses[seen.exchange])  # noqa: B023
        evidence: defaultdict[ServerAddress, dict[str, ServiceEvidence]] = defaultdict(dict)
        # A server that only redirects is an alias of its target, and gets no faults.
        answered = (seen for seen in trial.plan.seen if seen.status // 100 != 3)
        for operation, calls in group(answered, lambda seen: seen.operation).items():
            for address, server in describer.describe_servers(trial, calls, addresses).items():
                evidence[address][operation] = server
        if len(seen_by_address) <= 1:
            yield trial, next(iter(evidence.values()), {})
            continue
        outcomes = group(trial.outcomes, lambda each: addresses[each.planned.patches[0].exchange])  # noqa: B023
        for address, calls in seen_by_address.items():
            plan = replace(trial.plan, seen=tuple(calls))
            yield replace(trial, plan=plan, outcomes=tuple(outcomes.get(address, ()))), evidence[address]


class _ServerDescriber:
    def __init__(self, configured_addresses: set[ServerAddress], trials: Sequence[Trial]) -> None:
        self._configured_addresses = configured_addresses
        self._relaunched = _find_relaunched_addresses(trials)

    def describe_servers(
        self, trial: Trial, calls: Sequence[Seen], addresses: Sequence[ServerAddress]
    ) -> dict[ServerAddress, ServiceEvidence]:
        """`calls` are of one operation, and `addresses` has an entry for each exchange of `trial`."""
        servers: dict[ServerAddress, ServiceEvidence] = {}
        site_counts: Counter[tuple[str, ...]] = Counter()
        for index, address in enumerate(dict.fromkeys(addresses[seen.exchange] for seen in calls)):
            server = self._describe_server(trial, address, index)
            site_counts[server.sites] += 1
            if (count := site_counts[server.sites]) > 1:
                server = replace(server, sites=tuple(_hash(site, count) for site in server.sites))
            servers[address] = server
        # Servers that one test calls for the same operation are different services.
        sites = {site for server in servers.values() for site in server.sites}
        return {
            address: replace(
                server, concurrent_sites=tuple(sorted({*server.concurrent_sites, *sites} - {*server.sites}))
            )
            for address, server in servers.items()
        }

    def _describe_server(self, trial: Trial, address: ServerAddress, index: int) -> ServiceEvidence:
        recording, context = trial.recording, trial.recording.context
        setting_names = _find_setting_names(context, address)
        caller = (recording.class_name, context.test_module, recording.name, context.task)
        evidence = ServiceEvidence(
            first_caller=(*caller, *setting_names[:1], f"{index:04}"),
            configured=address in self._configured_addresses,
        )
        is_local = address.host == LOOPBACK or address.is_ephemeral
        started = next((s for s in context.started_servers if is_local and s.port == address.port), None)
        if started:
            # The system may assign the same free port to an unrelated server later.
            key = _hash(context.module, address, started.site if address.is_ephemeral else "")
            concurrent_sites = tuple(map(_hash, started.concurrent_sites))
            evidence = replace(evidence, sites=(_hash(started.site),), concurrent_sites=concurrent_sites)
            return replace(evidence, keys=(key,), started_in=context.module)
        setting_keys = (_hash(context.test_module, context.task, name) for name in setting_names)
        keys = (ADDRESS_KEY_PREFIX + _hash(address), *setting_keys)
        if not setting_names and (context.jvm, address) in self._relaunched:
            return replace(evidence, keys=keys, started_in=context.module, sites=(_hash("process"),))
        return replace(evidence, keys=tuple(sorted(keys)))


def _find_setting_names(context: RecordingContext, address: ServerAddress) -> list[str]:
    return sorted(
        name
        for name, value in context.address_settings
        if (address.host == LOOPBACK and value == str(address.port))
        or parse_server_address(value if "://" in value else f"//{value}") == address
    )


def _find_relaunched_addresses(trials: Sequence[Trial]) -> set[_JvmAddress]:
    """The free ports that may belong to a process or container which the tests start again and again.

    Two addresses that first serve the same operation with no launch in between are not such a restart.
    """
    first_launch_counts: dict[_JvmAddress, int] = {}
    operations: defaultdict[_JvmAddress, set[str]] = defaultdict(set)
    for trial in trials:
        context = trial.recording.context
        for seen in trial.plan.seen if context.launch_count else ():
            key = context.jvm, parse_server_address(trial.recording.exchanges[seen.exchange].request.url)
            first_launch_counts[key] = min(context.launch_count, first_launch_counts.get(key, 1 << 31))
            operations[key].add(seen.operation)
    address_counts = Counter(
        (key[0], count, operation)
        for key, count in first_launch_counts.items()
        for operation in operations[key]
    )
    return {
        key
        for key, count in first_launch_counts.items()
        if key[1].is_ephemeral and all(address_counts[key[0], count, each] == 1 for each in operations[key])
    }


def _hash(*values: object) -> str:
    """Results are published, and equality is all that `services` needs of a host name."""
    return hashlib.sha256(repr(values).encode(errors="backslashreplace")).hexdigest()[:12]
