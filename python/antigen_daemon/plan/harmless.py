"""Changes that no client should mind. A test that fails on one is brittle."""

from collections.abc import Iterator

from antigen_daemon.body import edits
from antigen_daemon.body.document import Kind
from antigen_daemon.body.paths import Wild
from antigen_daemon.invariants.evaluate import paths_of
from antigen_daemon.model.fault import Edits, Patch
from antigen_daemon.plan.changes.drafts import value_of
from antigen_daemon.plan.reading.calls import Call
from antigen_daemon.plan.reading.fields import Body, Site

EXTRA_FIELD = "an unknown extra field"
KEY_ORDER = "another key order"

_EXTRA_KEY = "added_in_a_later_version"
_KEY_RULES = {"maxProperties", "propertyNames", "patternProperties", "enum", "const"}


def harmless_changes(call: Call) -> Iterator[tuple[str, Edits]]:
    body = call.body
    if body is None:
        return
    # The keys of a map are data: a new one is a new entry, and their order may be a ranking.
    records = [
        site
        for field in body.fields.values()
        if Kind.OBJECT in field.kinds and Wild.VALUES not in field.children
        for site in field.sites
        if site.node.kind is Kind.OBJECT and site.node.children
    ]
    compared = {path for rule in call.rules for path in paths_of(rule)}
    rigid = {field for field in body.fields.values() if any(f.path in compared for f in field.lineage())}
    kinds = {(s.field, s.view): s for s in records if s.field not in rigid}
    extensible = {key for key, site in kinds.items() if _is_extensible(site)}
    added = Edits.of(
        edits.add_member(s.node, _EXTRA_KEY, b'"text"')
        for s in records
        if (s.field, s.view) in extensible and _EXTRA_KEY not in s.node.value
    )
    if added and _stays_valid(body, added):
        yield EXTRA_FIELD, added
    if reordered := {s.node for s in records if len(s.node.children) > 1 and not s.node.repeats_keys}:
        yield KEY_ORDER, Edits.of([edits.replace(body.root, edits.reverse_keys(body.root, reordered))])


def _is_extensible(site: Site) -> bool:
    """An inner object with no declared properties may be the test's own data, to come back as sent."""
    view = site.view
    outermost = site.field.path in ((), (Wild.ELEMENTS,))
    if view is None:
        return outermost
    if view.closed or (view.additional and not view.additional.view().silent):
        return False
    return (outermost or bool(view.properties)) and not any(part.keys() & _KEY_RULES for part in view.parts)


def _stays_valid(body: Body, added: Edits) -> bool:
    if body.schema is None or not body.schema.accepts(body.root.value):
        return True
    changed = Patch(0, added).apply(body.root.source)
    return body.schema.accepts(value_of(changed[body.root.start :]))
