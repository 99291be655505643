"""Translates a result into the names that a baseline uses.

Whether a name is qualified by its module or service depends on which other tests ran, and so may differ
between the baseline's run and this one.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from antigen_daemon.score.assembly.identity import (
    get_plain_operation,
    get_plain_test_name,
    rename_operations,
    rename_tests,
)
from antigen_daemon.score.assembly.merge import combine_parts
from antigen_daemon.score.assembly.reach import find_callers
from antigen_daemon.score.model import Result, ResultFault
from antigen_daemon.score.naming import method_of, qualify_test
from antigen_daemon.score.rate import group

# The callers of each service, by the service's name.
CallersByService = Mapping[str, Collection[str]]


class Alignment(NamedTuple):
    result: Result
    original_faults: dict[str, list[ResultFault]]  # by their ids in `result`


def align_names(result: Result, known_operations: Mapping[str, CallersByService]) -> Alignment:
    """`known_operations` are the baseline's, by plain name."""
    known_tests = {test for each in known_operations.values() for tests in each.values() for test in tests}
    aligned = rename_tests(result, _match_tests(result, known_tests))
    callers = find_callers(aligned)
    new_services: dict[str, str] = {}
    reached = (each for each in aligned.operations if each.responses)
    for name, operations in group(
        reached, lambda each: get_plain_operation(each.operation, each.service)
    ).items():
        current = [(each.service, callers.get(each.operation, set())) for each in operations]
        matches = _match_services(current, known_operations.get(name, {}))
        new_services |= {each.operation: matches[each.service] for each in operations}
    aligned = rename_operations(aligned, new_services)
    original_faults: dict[str, list[ResultFault]] = {}
    for renamed, original in zip(aligned.faults, result.faults, strict=True):
        original_faults.setdefault(renamed.id, []).append(original)
    return Alignment(
        aligned if aligned is result else combine_parts([aligned], result.shard), original_faults
    )


def _match_tests(result: Result, known_tests: Collection[str]) -> dict[str, str]:
    names = {}
    for test in result.tests:
        plain_name = get_plain_test_name(test)
        candidates = (qualify_test(plain_name, test.module or ""), plain_name)
        names[test.name] = next((name for name in candidates if method_of(name) in known_tests), test.name)
    return names


def _match_services(current: Sequence[tuple[str, set[str]]], known: CallersByService) -> dict[str, str]:
    """Each service becomes the known one with which it shares most callers. Several may become the same."""
    matches: dict[str, str] = {}
    for service, callers in current:
        scores = {
            name: (len(callers.intersection(tests)), name == service, name not in matches.values())
            for name, tests in known.items()
        }
        if scores and max(scores.values())[0]:
            matches[service] = max(scores, key=scores.__getitem__)
    # The callers of the rest are new or renamed.
    for service, _ in current:
        if service not in matches:
            unmatched = [name for name in known if name not in matches.values()]
            new_name = f"{service} (new)" if service in known else service
            matches[service] = service if service in unmatched else next(iter(unmatched), new_name)
    return matches
