"""Turns what a fault type proposes for like values into one draft a field: a bug hits every element."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from antigen_daemon.body.document import Kind, Node, kind_of
from antigen_daemon.java import checks
from antigen_daemon.java.assertions import Place, satisfies
from antigen_daemon.java.checks import Check
from antigen_daemon.java.demands import allowed_kinds
from antigen_daemon.model.fault import BASIS_RANK, Basis, Edits
from antigen_daemon.plan.changes.conformance import REMOVED, Changes, forbidden
from antigen_daemon.plan.changes.drafts import Draft, evidence, evidence_after, value_of
from antigen_daemon.plan.changes.places import place_for
from antigen_daemon.plan.reading.calls import Call
from antigen_daemon.plan.reading.fields import Cohort, Field, Site
from antigen_daemon.plan.reading.history import Story

Rewrite = Callable[[Node], bytes | None]  # a value's new text, or None to leave it


@dataclass(frozen=True, slots=True)
class Proposal:
    basis: Basis
    change: str  # with {} for the field
    rewrite: Rewrite
    check: Check | None  # passes the real value and not the changed one
    variant: str | None = None
    exact: bool = False  # as Place has it
    # Takes the place of the check where the value may be absent or null, and for want of a check.
    otherwise: Callable[[Place], str] | None = None


Part = tuple[Proposal, Changes]
Propose = Callable[[Cohort, Story], Iterable[Proposal]]


def becomes(text: bytes) -> Rewrite:
    return lambda _: text


def becomes_first(texts: Callable[[Node], Iterable[bytes]]) -> Rewrite:
    """The first of a value's candidates, looked for once however often the value occurs."""
    found: dict[bytes, bytes | None] = {}

    def rewrite(node: Node) -> bytes | None:
        if (text := node.text) not in found:
            found[text] = next(iter(texts(node)), None)
        return found[text]

    return rewrite


def per_field(propose: Propose) -> Callable[[Call, Story], Iterator[Draft]]:
    def drafts(call: Call, story: Story) -> Iterator[Draft]:
        for field in call.body.faultable if call.body else ():
            variants: dict[str | None, list[Part]] = {}
            for cohort in field.cohorts:
                for proposal in propose(cohort, story):
                    if changes := _changes(cohort, proposal):
                        variants.setdefault(proposal.variant, []).append((proposal, changes))
            yield from (_draft(field, parts) for parts in variants.values())

    return drafts


def _changes(cohort: Cohort, proposal: Proposal) -> Changes:
    texts = [proposal.rewrite(site.node) for site in cohort.sites]
    found = [text for text in texts if text is not None]
    if len(found) == len(texts):
        changes = Changes(cohort.sites, found, cohort.spans)
    else:
        changes = Changes([s for s, text in zip(cohort.sites, texts, strict=True) if text is not None], found)
    return forbidden(changes, cohort.sites[0].schema) if proposal.basis is Basis.SPEC else changes


def _draft(field: Field, parts: list[Part]) -> Draft:
    proposal, changes = min(parts, key=lambda part: BASIS_RANK[part[0].basis])
    site, text = changes.sites[0], changes.texts[0]
    return Draft(
        field=field.name,
        variant=proposal.variant,
        basis=proposal.basis,
        change=proposal.change.replace("{}", field.name if field.path else "the list"),
        edits=changes.edits if len(parts) == 1 else Edits.of(e for _, each in parts for e in each.edits),
        before=evidence(site.node),
        after=None if text == REMOVED else evidence_after(text),
        suggestion=_suggestion(field, proposal, parts, site, text),
    )


def _suggestion(field: Field, proposal: Proposal, parts: list[Part], first: Site, text: bytes) -> str:
    # An assertion for a fault of the spec demands no more than the spec does.
    by_spec = proposal.basis is Basis.SPEC and text != REMOVED
    agreeing = [site for other, changes in parts if other.check == proposal.check for site in changes.sites]
    if proposal.otherwise:
        hit = [site for _, changes in parts for site in changes.sites]
        everywhere = len(hit) == len(field.sites) and not (text == REMOVED and field.lacking)
        place = place_for(field, hit, alike=everywhere, by_spec=by_spec)
        if proposal.check and place.certain and len(agreeing) == len(hit):
            return satisfies(place, proposal.check)
        return proposal.otherwise(place)
    if proposal.check is None:
        wrong = checks.among([value_of(text)])
        assert wrong is not None
        return satisfies(Place(first.node.path), wrong.negated())
    values = sum(len(cohort.sites) for cohort in field.cohorts if cohort.kind is not Kind.NULL)
    place = place_for(field, agreeing, alike=len(agreeing) == values, by_spec=by_spec)
    return satisfies(replace(place, exact=proposal.exact), _for_own_kind(proposal.check, first, text))


def _for_own_kind(check: Check, site: Site, text: bytes) -> Check:
    """Where a string or an object may stand, what is demanded of the string must let the object pass."""
    node, schema = site.node, site.schema
    others = ((allowed_kinds(schema) if schema else None) or frozenset()) - {node.kind}
    if not others or check.convert or kind_of(value_of(text)) is not node.kind:
        return check
    return Check(f"anyOf({checks.of_kind(others).matcher}, {check.matcher})")
