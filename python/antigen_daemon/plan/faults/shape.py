"""Faults in whether a value is there, and of what type."""

import re
from collections.abc import Iterator

from antigen_daemon.body.document import Kind, Node
from antigen_daemon.java import checks
from antigen_daemon.java.assertions import has_key, never_null
from antigen_daemon.java.checks import Check
from antigen_daemon.java.demands import allowed_kinds, branches, stated_kinds
from antigen_daemon.model.fault import Basis
from antigen_daemon.plan.changes.conformance import REMOVED
from antigen_daemon.plan.changes.per_field import Proposal, becomes
from antigen_daemon.plan.changes.places import says_nullable, says_optional
from antigen_daemon.plan.reading.fields import NULL, Cohort
from antigen_daemon.plan.reading.history import Story

_JSON_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,30})(\.[0-9]{1,30})?")
_STAND_INS = {
    Kind.STRING: b'"text"',
    Kind.NUMBER: b"1",
    Kind.BOOLEAN: b"true",
    Kind.ARRAY: b"[]",
    Kind.OBJECT: b"{}",
}
_LIKELIEST = {Kind.STRING: Kind.NUMBER, Kind.ARRAY: Kind.OBJECT, Kind.OBJECT: Kind.ARRAY}


def null_field(cohort: Cohort, _: Story) -> Iterator[Proposal]:
    field, view = cohort.field, cohort.view
    if not field.path or cohort.kind is Kind.NULL or NULL in field.broken or says_nullable(view):
        return
    basis = Basis.SPEC if view and not view.nullable else Basis.OBSERVED
    if basis is Basis.SPEC or not field.seen_null:
        yield Proposal(basis, "set {} to null", becomes(b"null"), _type_check(cohort), otherwise=never_null)


def missing_field(cohort: Cohort, _: Story) -> Iterator[Proposal]:
    field, holder = cohort.field, cohort.holder
    if not (field.path and isinstance(field.path[-1], str)) or "required" in field.broken:
        return
    basis = Basis.SPEC if holder and field.path[-1] in (holder.required or ()) else Basis.OBSERVED
    if basis is Basis.SPEC or not (says_optional(cohort) or field.seen_null or holder in field.lacking):
        yield Proposal(basis, "remove {}", _remove, _type_check(cohort), otherwise=has_key)


def wrong_type(cohort: Cohort, _: Story) -> Iterator[Proposal]:
    field, view = cohort.field, cohort.view
    if not field.path or cohort.kind is Kind.NULL or "type" in field.broken:
        return
    typed = view is not None and stated_kinds(view) is not None
    if not typed and (field.seen_null or (view and len(branches(view.schema)) > 1)):
        return
    allowed = _kinds(cohort)
    # Where a branch states no type, the validator has the last word.
    others = (kind for kind in (_LIKELIEST.get(cohort.kind, Kind.STRING), *_STAND_INS) if kind not in allowed)
    if wrong := next(others, None):
        yield Proposal(
            Basis.SPEC if typed else Basis.OBSERVED,
            f"turn {{}} into {'an' if wrong in (Kind.ARRAY, Kind.OBJECT) else 'a'} {wrong}",
            lambda node: _as_kind(node, wrong),
            checks.of_kind(allowed),
        )


def _as_kind(node: Node, kind: Kind) -> bytes:
    if kind is Kind.STRING and not node.is_container:
        return b'"' + node.text + b'"'
    if kind is Kind.NUMBER and node.kind is Kind.STRING and _JSON_NUMBER.fullmatch(node.value):
        return str(node.value).encode()
    return _STAND_INS[kind]


def _kinds(cohort: Cohort) -> frozenset[Kind]:
    """Those that the spec allows or, where it does not say, those that were seen."""
    stated = cohort.view and allowed_kinds(cohort.view.schema)
    return stated or cohort.field.kinds - {Kind.NULL}


def _type_check(cohort: Cohort) -> Check | None:
    """One assertion then catches the null, the missing key and the wrong type."""
    return checks.of_kind(_kinds(cohort)) if cohort.kind in _kinds(cohort) else None


def _remove(node: Node) -> bytes | None:
    # Of a repeated key, the earlier value would take over.
    return None if node.parent and node.parent.repeats_keys else REMOVED
