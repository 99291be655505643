"""How test classes must be named and tagged for the build to run them."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from antigen_daemon.generation.core.toolchain.selection import Selection, is_run
from antigen_daemon.java.naming import Naming

_USUAL = (Naming(), Naming(suffix="IT"), Naming(suffix="Checks"))
_CLASS_GLOB = re.compile(r"([A-Z]\w*)?\*([\w*]*)")


def naming_for(selections: Sequence[Selection], package: str) -> Naming | None:
    """The plainest one that works, if any does."""
    names = [_USUAL[0], *_demanded(selections), *_USUAL[1:]]
    mentioned = [each.tags() for each in selections]
    tag_sets = [(), *((tag,) for tags in mentioned for tag in tags), *map(tuple, mentioned)]
    for tags, name in product(tag_sets, names):
        if is_run(selections, f"{package}.{name.class_for('Orders')}", "reads", tags):
            return Naming(name.prefix, name.suffix, tags)
    return None


def _demanded(selections: Sequence[Selection]) -> Iterator[Naming]:
    for pattern in (pattern for each in selections for pattern in (*each.includes, *each.include_tests)):
        for found in filter(None, map(_CLASS_GLOB.fullmatch, re.split(r"[./]", pattern))):
            prefix, suffix = found[1] or "", found[2].replace("*", "")
            if prefix or suffix:
                yield Naming(prefix, suffix)


def why_overlooked(selections: Sequence[Selection], package: str) -> str:
    """No reason to stop: a profile, a property or a suite class may run what these filters do not."""
    first = f"As it is set up now, the build runs no test in the package {package}. Its filters are:"
    return "\n  ".join([first, *map(str, selections)])


def instruction(naming: Naming) -> str:
    tags = " and ".join(f'`@Tag("{tag}")`' for tag in naming.tags)
    return f"Name test classes like `{naming.class_for('Orders')}`{tags and f', and mark each with {tags}'}."
