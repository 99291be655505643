"""Whether a set of results is the whole run, each part once."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from antigen_daemon.errors import AntigenError
from antigen_daemon.score.assembly.identity import get_plain_operation, get_plain_test_name
from antigen_daemon.score.assembly.reach import calls_made
from antigen_daemon.score.model import Result
from antigen_daemon.score.naming import qualify_test


def check_parts(parts: Sequence[tuple[str, Result]]) -> None:
    """Each part comes with its file. Each of several modules may bring its own set of shards."""
    for file, part in parts:
        if part.generation:
            raise AntigenError(f"{file} scores a generated candidate, and is no part of a test run.")
    _check_repeats(parts)
    _check_shards(parts)


def _check_repeats(parts: Sequence[tuple[str, Result]]) -> None:
    """The catches of an older run, or of an earlier merge, would hide today's escapes."""
    by_module = all(test.module is not None for _, part in parts for test in part.tests)
    calls = [(file, part.shard, _list_calls(part, by_module)) for file, part in parts]
    for (file, shard, one), (other_file, other_shard, other) in combinations(calls, 2):
        shared = one & other
        # Two builds may each have a test of the same name, though hardly all their tests.
        if shared and (
            shared in (one, other) or (shard and shard.count) != (other_shard and other_shard.count)
        ):
            what = (
                f"Shard {shard.index}/{shard.count}"
                if shard and shard == other_shard
                else f"The test {min(shared)[0]!r}"
            )
            raise AntigenError(
                f"{what} is repeated: it is in {file} and in {other_file}. "
                "Leave out any result of an earlier run or merge."
            )


def _list_calls(part: Result, by_module: bool) -> set[tuple[str, str]]:
    """Under names that do not depend on what else `part` holds."""
    tests = {
        test.name: qualify_test(get_plain_test_name(test), (by_module and test.module) or "")
        for test in part.tests
    }
    operations = {
        each.operation: get_plain_operation(each.operation, each.service) for each in part.operations
    }
    return {(tests.get(test, test), operations.get(name, name)) for test, name in calls_made(part)}


def _check_shards(parts: Sequence[tuple[str, Result]]) -> None:
    copies = Counter((part.shard.count, part.shard.index) for _, part in parts if part.shard)
    for count in sorted({count for count, _ in copies}):
        given = {f"{index}/{count}": copies[count, index] for index in range(1, count + 1)}
        if missing := [shard for shard, times in given.items() if not times]:
            subject = f"Shard {missing[0]} is" if len(missing) == 1 else f"Shards {', '.join(missing)} are"
            raise AntigenError(f"{subject} missing. Pass the antigen_result.json of every shard.")
        most, least = max(given, key=given.__getitem__), min(given, key=given.__getitem__)
        if given[most] != given[least]:
            raise AntigenError(
                f"Shard {most} is repeated, or a module's shard {least} is missing: "
                f"there are {given[most]} of the one and {given[least]} of the other."
            )
