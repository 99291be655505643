"""Keeps the modules of separate builds apart when their results are merged."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from antigen_daemon.score.assembly.identity import rename_tests
from antigen_daemon.score.model import ADDRESS_KEY_PREFIX, Result, ResultOperation


def qualify_separate_builds(parts: Sequence[tuple[PurePath, Result]]) -> list[Result]:
    """Each part comes with the absolute path of its file.

    Two whole runs of a module with one name are of different builds, such as the roots of two repositories.
    Their modules are prefixed with the directories of their files.
    """
    modules = [_list_complete_modules(part) for _, part in parts]
    run_counts = Counter(module for each in modules for module in each)
    if all(count == 1 for count in run_counts.values()):
        return [part for _, part in parts]
    root = os.path.commonpath([path.parent for path, _ in parts])
    return [
        _prefix_modules(part, "/".join(path.parent.relative_to(root).parts) or path.stem)
        if any(run_counts[module] > 1 for module in own_modules)
        else part
        for (path, part), own_modules in zip(parts, modules, strict=True)
    ]


def _list_complete_modules(part: Result) -> set[str]:
    if part.narrowed or (part.shard and part.shard.count > 1):
        return set()
    return {test.module for test in part.tests if test.module is not None}


def _prefix_modules(part: Result, build_name: str) -> Result:
    def add_prefix(name: str | None) -> str:
        return f"{build_name}/{name}" if name else build_name

    def prefix_evidence(operation: ResultOperation) -> ResultOperation:
        if not (old := operation.evidence):
            return operation
        class_name, module, *rest = old.first_caller
        new = replace(
            old,
            first_caller=(class_name, add_prefix(module), *rest),
            keys=tuple(key if key.startswith(ADDRESS_KEY_PREFIX) else add_prefix(key) for key in old.keys),
            started_in=None if old.started_in is None else add_prefix(old.started_in),
        )
        return replace(operation, evidence=new)

    # A name that holds its module already must keep matching it.
    part = rename_tests(part, {test.name: add_prefix(test.name) for test in part.tests if "/" in test.name})
    return replace(
        part,
        tests=tuple(replace(test, module=add_prefix(test.module)) for test in part.tests),
        operations=tuple(map(prefix_evidence, part.operations)),
    )
