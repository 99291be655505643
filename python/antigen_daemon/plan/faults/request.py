"""`wrong_value`: a field that repeats what the test sent gets another valid value."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import chain

from antigen_daemon.body import edits
from antigen_daemon.body.document import Kind, Node
from antigen_daemon.body.neighbours import neighbours
from antigen_daemon.invariants.compare import Value, compare, same
from antigen_daemon.invariants.evaluate import path_of, quantifier_of
from antigen_daemon.invariants.model import Condition, FieldReference, Quantifier
from antigen_daemon.java import checks
from antigen_daemon.java.assertions import Place, somewhere
from antigen_daemon.java.checks import Check
from antigen_daemon.model.fault import Basis
from antigen_daemon.plan.changes.conformance import Changes, allows, permitted
from antigen_daemon.plan.changes.drafts import Draft, evidence, evidence_after
from antigen_daemon.plan.changes.places import blurred, is_walkable, place_of
from antigen_daemon.plan.reading.calls import Call
from antigen_daemon.plan.reading.echoes import repeats
from antigen_daemon.plan.reading.fields import Field, Site
from antigen_daemon.plan.reading.history import Story

# The test's own variable cannot be known here, and a made-up value differs from run to run.
_AS_SENT = " /* as this test sent it */"


def wrong_value(call: Call, story: Story) -> Iterator[Draft]:
    if not (call.body and story.echoes):
        return
    echoes = {call.body.sites[node].field: node for node in reversed(story.echoes)}
    for field in call.body.faultable:
        if field not in echoes:
            continue
        echo = echoes[field]
        changes = _other_values(call, field, Value.at(echo))
        texts, own = dict(zip(changes.sites, changes.texts, strict=True)), call.body.sites[echo]
        if own in texts:
            alone = not any(repeats(site.node, Value.at(echo)) for site in field.sites if site not in texts)
            yield Draft(
                field=field.name,
                basis=Basis.REQUEST,
                change=f"set {field.name} to another value than the test sent",
                edits=changes.edits,
                before=evidence(echo),
                after=evidence_after(texts[own]),
                suggestion=is_there(own, anywhere=alone) + _AS_SENT,
            )


def _other_values(call: Call, field: Field, sent: Value) -> Changes:
    """Valid by the spec, and by the invariants too if they leave a choice."""
    conditions = [
        rule.then
        for rule in call.rules
        if path_of(rule.then.field) == field.path
        and quantifier_of(rule.then) is Quantifier.ALL
        and not (rule.when or isinstance(rule.then.operand, FieldReference))
    ]
    found: dict[object, bytes | None] = {}
    changes: dict[Site, bytes] = {}
    for site in field.sites:
        key = (site.view, site.node.text)
        if key not in found and not site.node.is_container:
            found[key] = _other_value(site, conditions, sent)
        if text := found.get(key):
            changes[site] = text
    return permitted(Changes(list(changes), list(changes.values())))


def _other_value(site: Site, conditions: list[Condition], sent: Value) -> bytes | None:
    operands = [
        [Value.of(v) for v in (c.operand if isinstance(c.operand, tuple) else [c.operand])]
        for c in conditions
    ]
    listed = [
        *((site.view and site.view.enum) or ()),
        *(v for c in conditions if isinstance(c.operand, tuple) for v in c.operand),
    ]
    real, fallback = Value.at(site.node), None
    for text in chain(
        (edits.encode(v) for v in listed if type(v) is type(real.plain)), neighbours(site.node)
    ):
        value = Value.read(text)
        if same(value, real) or same(value, sent) or not allows(site, text):
            continue
        if all(
            compare(c.operator, value, each) is not False
            for c, each in zip(conditions, operands, strict=True)
        ):
            return text
        fallback = fallback or text
    return fallback


def is_there(site: Site, *, anywhere: bool) -> str:
    """`anywhere` says that the fault leaves the value in no element, so its position need not be named."""
    value = Value.at(site.node)
    general = anywhere and is_walkable(site.field)
    place = place_of(site.field) if general else Place(site.node.path)
    return somewhere(replace(place, exact=blurred([(value, value)])), equal_to(site.node))


def equal_to(node: Node) -> Check:
    if node.kind is Kind.NULL:
        return Check("nullValue()")
    plain = Decimal(node.text.decode()) if node.kind is Kind.NUMBER else node.value
    check = checks.among([plain], whole=type(node.value) is int)
    assert check is not None
    return check
