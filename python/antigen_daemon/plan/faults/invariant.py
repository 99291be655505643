"""For each invariant that applied to a response: a fault if it held, an API finding if it did not."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from antigen_daemon.body.document import Kind
from antigen_daemon.body.paths import FieldPath, format_path
from antigen_daemon.invariants.breaking import break_rule
from antigen_daemon.invariants.compare import Value
from antigen_daemon.invariants.evaluate import Evaluation, Slot, paths_of
from antigen_daemon.java.assertions import Place
from antigen_daemon.java.rules import rule_assertion
from antigen_daemon.model.fault import Basis
from antigen_daemon.model.plan import Finding
from antigen_daemon.plan.changes.drafts import Draft, evidence, evidence_after
from antigen_daemon.plan.changes.places import blurred, place_of
from antigen_daemon.plan.changes.samples import SpecAdvice
from antigen_daemon.plan.reading.calls import Call
from antigen_daemon.plan.reading.fields import Body


def evaluations(call: Call) -> Iterator[Evaluation]:
    """A rule on a field of which nothing is known is more likely misspelt than broken: it is passed over."""
    if call.body:
        for rule in call.rules:
            evaluation = Evaluation(rule, call.body.root)
            if evaluation.truths and all(
                _known(path, evaluation, call, call.body) for path in paths_of(rule)
            ):
                yield evaluation


def invariant_finding(call: Call, broken: Evaluation) -> Finding:
    field, name = format_path(broken.path), broken.rule.name
    return Finding(call.operation, call.status, field, f"{field} breaks the invariant {name}", name)


def invariant_draft(call: Call, held: Evaluation) -> Draft | None:
    body = call.body
    broken = break_rule(held, SpecAdvice(body, held.path)) if body else None
    if not (body and broken):
        return None
    slot, text = next(iter(broken.values.items()))
    field = format_path(held.path)
    return Draft(
        field=field,
        basis=Basis.INVARIANT,
        change=f"change {field} so that it breaks {held.rule.name}",
        edits=broken.edits,
        before=evidence(slot.node),
        after=evidence_after(text),
        suggestion=_suggestion(body, held, broken.values),
    )


def _known(path: FieldPath, evaluation: Evaluation, call: Call, body: Body) -> bool:
    if path in call.known_fields:
        return True
    for slot in evaluation.slots(path):
        depth, last = max((depth, node) for depth, node in enumerate(slot.trail) if node)
        view = body.sites[last].view
        if depth == len(path) or last.kind is Kind.NULL or (view and path[depth] in view.properties):
            return True
    return False


def _suggestion(body: Body, held: Evaluation, changes: Mapping[Slot, bytes]) -> str:
    then = held.rule.then
    changed = {slot: Value.read(text) for slot, text in changes.items()}
    measured = held.truths if then.operand is not None else ()
    values = [*((slot, Value.at(slot.node)) for slot in measured), *changed.items()]
    exact = blurred(
        (value, operand) for slot, value in values for operand in held.operands(then, slot).deciding(value)
    )

    def sample(path: FieldPath) -> Value:
        real = map(Value.at, {s.node.text: s.node for s in held.slots(path) if s.node}.values())
        found = [
            each
            for each in (*real, *(changed.values() if path == held.path else ()))
            if each.plain is not None
        ]
        first = next(iter(found), Value(None))
        # Where only some values are numbers or dates, none can be converted to one.
        return first if all(first.same_scale(each) for each in found) else Value(first.plain)

    field = body.fields.get(held.path)
    place = place_of(field) if field else Place(held.path, optional=True, loose=len(held.path) > 1)
    return rule_assertion(held.rule, replace(place, exact=exact), sample)
