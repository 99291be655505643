"""Faults that keep a value's type, and give it a content that is not allowed."""

import re
from collections.abc import Callable, Iterator

from antigen_daemon.body.document import Kind, Node
from antigen_daemon.body.edits import encode
from antigen_daemon.body.neighbours import neighbours
from antigen_daemon.invariants.compare import Value
from antigen_daemon.java import checks
from antigen_daemon.java.demands import allowed_values, branches
from antigen_daemon.model.fault import Basis
from antigen_daemon.openapi.schema import Schema
from antigen_daemon.plan.changes.conformance import keyword_schema
from antigen_daemon.plan.changes.drafts import value_of
from antigen_daemon.plan.changes.per_field import Proposal, Rewrite, becomes_first
from antigen_daemon.plan.changes.places import blurred
from antigen_daemon.plan.reading.fields import Cohort
from antigen_daemon.plan.reading.history import Story

_ENUM_RULES = {"enum", "const"}
_STRING_RULES = {"type", "minLength", "pattern", "format", *_ENUM_RULES}
_NEAR_MISSES: dict[str, Callable[[str], str]] = {
    "date": lambda text: text.replace("-", "/", 2),
    "date-time": lambda text: text.replace("-", "/", 2),
    "uuid": lambda text: text[:-1],
    "email": lambda text: text.replace("@", "."),
    "uri": lambda text: text.replace(":", "/", 1).replace("///", "//", 1),
}


def empty_list(cohort: Cohort, story: Story) -> Iterator[Proposal]:
    field, least = cohort.field, cohort.view.min_items if cohort.view else None
    if cohort.kind is not Kind.ARRAY or (least and "minItems" in field.broken):
        return
    if least:
        basis = Basis.SPEC
    elif field in story.filled_lists:
        basis = Basis.REQUEST
    elif least is None and not field.seen_null and all(site.node.value != [] for site in field.sites):
        basis = Basis.OBSERVED
    else:
        return
    yield Proposal(basis, "empty {}", _unless_empty(b"[]"), checks.NOT_EMPTY_LIST)


def empty_string(cohort: Cohort, _: Story) -> Iterator[Proposal]:
    field = cohort.field
    if cohort.kind is not Kind.STRING or field.broken & _STRING_RULES:
        return
    if cohort.view and not cohort.silent:
        basis, allowed = Basis.SPEC, cohort.view.schema.accepts("")
    else:
        basis, allowed = Basis.OBSERVED, field.seen_null or any(site.node.value == "" for site in field.sites)
    if not allowed:
        yield Proposal(basis, 'set {} to ""', _unless_empty(b'""'), checks.NOT_EMPTY_STRING)


def invalid_enum(cohort: Cohort, _: Story) -> Iterator[Proposal]:
    view = cohort.view
    if not view or view.enum is None or cohort.field.broken & {"type", *_ENUM_RULES}:
        return
    listed = allowed_values(*_in_every_branch(cohort, view.schema)) or [v for v in view.enum if v is not None]

    scalars = {each for each in listed if not isinstance(each, dict | list)}

    def outsiders(node: Node) -> Iterator[bytes]:
        return (text for text in neighbours(node) if value_of(text) not in scalars)

    exact = blurred((Value.of(each), Value.of(each)) for each in listed)
    change = "set {} to a value outside its enum"
    yield Proposal(Basis.SPEC, change, becomes_first(outsiders), checks.among(listed), exact=exact)


def invalid_format(cohort: Cohort, _: Story) -> Iterator[Proposal]:
    view, broken = cohort.view, cohort.field.broken
    if not view or cohort.kind is not Kind.STRING or "type" in broken:
        return
    name = view.format if view.format in _NEAR_MISSES else None
    if name and "format" not in broken:
        rule = keyword_schema(view.schema.schemas, "format", name)
        rewrite = _missing(rule, lambda text: iter([_NEAR_MISSES[name](text)]))
        yield Proposal(Basis.SPEC, f"make {{}} a malformed {name}", rewrite, checks.of_format(name))
    if view.patterns and "pattern" not in broken:
        rewrite = _missing(keyword_schema(view.schema.schemas, "pattern", view.patterns[0]), _pattern_misses)
        check = checks.of_pattern(view.patterns[0])
        yield Proposal(Basis.SPEC, "make {} miss its pattern", rewrite, check, "pattern" if name else None)


def _missing(rule: Schema, misses: Callable[[str], Iterator[str]]) -> Rewrite:
    return becomes_first(lambda node: (encode(t) for t in misses(node.value) if t and not rule.accepts(t)))


def _pattern_misses(text: str) -> Iterator[str]:
    """Those of the same length first, so that only the pattern is broken."""
    for char in "x0!":
        yield from (text[:-1] + char, char + text[1:])
    yield from (text + "!", text[:-1], text[1:], text.swapcase())
    for char in "x0! ":
        yield from (re.sub(r"\w", char, text), char * len(text))


def _unless_empty(text: bytes) -> Rewrite:
    return lambda node: text if node.value else None


def _in_every_branch(cohort: Cohort, own: Schema) -> list[Schema]:
    """The tag of one branch of a union may rightly be that of another."""
    key = cohort.field.path[-1] if cohort.field.path else None
    holders = branches(cohort.holder.schema) if cohort.holder and isinstance(key, str) else ()
    return [own, *(holder.properties[str(key)] for holder in holders if key in holder.properties)]
