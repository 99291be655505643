"""Splits a large scope by resource, so that a change to the spec leaves the other batches as they were."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import dropwhile, groupby

from antigen_daemon.generation.core.contracts.generator import Batch
from antigen_daemon.generation.core.jobs.scope import Scope
from antigen_daemon.java.naming import KEYWORDS
from antigen_daemon.openapi.operation import Operation
from antigen_daemon.openapi.resources import Resources, items, plain, shape
from antigen_daemon.openapi.slice import slice_spec
from antigen_daemon.openapi.spec import Spec

WHOLE = "all"
MAX_OPERATIONS = 25
# About 30,000 tokens.
MAX_SPEC_CHARACTERS = 120_000
# Smaller groups are not worth a conversation of their own.
MIN_OPERATIONS = 3
_MOUNT = re.compile(r"api|rest|v\d+(\.\d+)*")

Group = tuple[tuple[str, ...], list[Operation]]


def one_batch(operations: Sequence[Operation], scope: Scope, package: str) -> Batch:
    others = tuple(each.name for each in scope.usable if each not in operations)
    return Batch(WHOLE, package, tuple(each.name for each in operations), others)


def split(
    spec: Spec, resources: Resources, operations: Sequence[Operation], scope: Scope, package: str
) -> list[Batch]:
    if _fits(spec, scope.usable):
        return [one_batch(operations, scope, package)]
    groups = list(_groups(spec, list(operations), 0, ()))
    batches: list[Batch] = []
    for words, members in groups:
        name = WHOLE if len(groups) == 1 else _unique_name(words, {batch.name for batch in batches})
        needed = _prerequisites(resources, members)
        batches.append(
            Batch(
                name,
                package if name == WHOLE else f"{package}.{name}",
                tuple(each.name for each in members),
                tuple(each.name for each in scope.usable if each in needed),
            )
        )
    return batches


def _fits(spec: Spec, operations: Sequence[Operation]) -> bool:
    few = len(operations) <= MAX_OPERATIONS
    return few and len(json.dumps(slice_spec(spec, operations))) <= MAX_SPEC_CHARACTERS


def _literals(operation: Operation) -> tuple[str, ...]:
    steps = dropwhile(_MOUNT.fullmatch, shape(operation.path))
    return tuple(step for step in steps if "{" not in step)


def _groups(spec: Spec, operations: list[Operation], depth: int, words: tuple[str, ...]) -> Iterator[Group]:
    if _fits(spec, operations):
        yield words, operations
        return
    branches: dict[tuple[str, ...], list[Operation]] = defaultdict(list)
    for operation in operations:
        branches[_literals(operation)[depth : depth + 1]].append(operation)
    rest: list[Operation] = []
    for step, members in sorted(branches.items()):
        if step and len(members) >= MIN_OPERATIONS:
            yield from _groups(spec, members, depth + 1, words + step)
        else:
            rest += members
    chunk: list[Operation] = []
    for _, same_path in groupby(rest, lambda each: each.path):
        members = list(same_path)
        if chunk and not _fits(spec, chunk + members):
            yield words, chunk
            chunk = []
        chunk += members
    if chunk:
        yield words, chunk


def _unique_name(words: Iterable[str], taken: set[str]) -> str:
    name = "_".join(filter(None, map(plain, words))) or "misc"
    if name in KEYWORDS or name[0].isdigit():
        name = f"api_{name}"
    names = (name, *(f"{name}{number}" for number in range(2, len(taken) + 3)))
    return next(each for each in names if each not in taken and each != WHOLE)


def _prerequisites(resources: Resources, members: Sequence[Operation]) -> set[Operation]:
    """How to sign in, to create what the members' paths and bodies refer to, and to delete it again."""
    needed = set(members)
    pending = [*members, *resources.signing_in]
    needed.update(pending)
    while pending:
        operation = pending.pop()
        found: list[Operation | None] = []
        for item in items(operation.path):
            if creators := resources.creators(item):
                found += [creators[0], resources.find("DELETE", item)]
        for field in _references(operation):
            found += resources.creators_of(field)[:1]
        new = {each for each in found if each} - needed
        needed |= new
        pending += new
    return needed - set(members)


def _references(operation: Operation) -> list[str]:
    content = operation.request_body.json if operation.request_body else None
    required = content.schema.view().required if content and content.schema else None
    names = [*(required or ()), *(each.name for each in operation.parameters if each.required)]
    return [name for name in names if re.search(r"[_-]id$|[a-z]I[dD]$", name)]
