"""What a write to the test's own data came to every time: its state, its flags, its signs."""

import re
from collections.abc import Collection, Iterator, Sequence

from antigen_daemon.body.document import Kind
from antigen_daemon.body.paths import FieldPath
from antigen_daemon.java import checks
from antigen_daemon.plan.changes.places import says_nullable
from antigen_daemon.plan.reading.fields import Body, Site
from antigen_daemon.specgen import words

_DEPTH = 2
_MOST = 12
_AMOUNT = re.compile(r"\d+\.\d+")


def outcomes(bodies: Sequence[Body], known: Collection[FieldPath]) -> list[tuple[FieldPath, str]]:
    """Each field with its matcher."""
    return list(_outcomes(bodies, known))[:_MOST]


def emptied(bodies: Sequence[Body]) -> list[tuple[FieldPath, str]]:
    """The lists, alone or in an envelope, that never had an item."""
    tops = [path for path in bodies[0].fields if len(path) <= 1 and all(isinstance(s, str) for s in path)]
    values = {
        path: [body.fields[path].sites[0].node.value for body in bodies if path in body.fields]
        for path in tops
    }
    return [(path, "empty()") for path in tops if values[path] == [[]] * len(bodies)]


def _outcomes(bodies: Sequence[Body], known: Collection[FieldPath]) -> Iterator[tuple[FieldPath, str]]:
    for path in bodies[0].fields:
        plain = 0 < len(path) <= _DEPTH and all(isinstance(step, str) for step in path)
        if not plain or path in known or not all(path in body.fields for body in bodies):
            continue
        if matcher := _steady([body.fields[path].sites[0] for body in bodies], str(path[-1])):
            yield path, matcher


def _steady(sites: list[Site], name: str) -> str | None:
    view, values = sites[0].view, [site.node.value for site in sites]
    kinds = {site.node.kind for site in sites}
    is_choice = kinds == {Kind.BOOLEAN} or (kinds == {Kind.STRING} and view and len(view.enum or ()) > 1)
    if is_choice and len(set(values)) == 1 and (among := checks.among(values[:1])):
        return among.matcher
    is_amount = all(_AMOUNT.fullmatch(str(value)) and float(value) > 0 for value in values)
    if is_amount and not words.is_id(name) and words.last_word(name) not in ("version", "time"):
        return "positive()"
    return "notNullValue()" if says_nullable(view) and Kind.NULL not in kinds else None
