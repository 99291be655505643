"""Where a suggested assertion should look, and what it must let pass there so as not to be brittle."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

from antigen_daemon.body.document import Kind
from antigen_daemon.body.measures import Number, decimal_text
from antigen_daemon.body.paths import Wild
from antigen_daemon.invariants.compare import Value
from antigen_daemon.java.assertions import Place
from antigen_daemon.java.demands import branches, stated_kinds, tag_filter, tag_of
from antigen_daemon.openapi.view import View
from antigen_daemon.plan.reading.fields import Cohort, Field, Site

_FLOAT_DIGITS, _DOUBLE_DIGITS = 6, 15


def says_nullable(view: View | None) -> bool:
    """In so many words: a schema with no `type` lets null pass, but does not speak of it."""
    if view is None or not view.nullable:
        return False
    return stated_kinds(view) is not None or any(part.keys() & {"anyOf", "oneOf"} for part in view.parts)


def says_optional(cohort: Cohort) -> bool:
    holder, key = cohort.holder, cohort.field.path[-1]
    return bool(
        holder and holder.required is not None and key in holder.properties and key not in holder.required
    )


def place_of(field: Field, *, by_spec: bool = False) -> Place:
    """Every value of the field. Keys that were seen are taken to be there; `by_spec`, only required ones."""
    loose = any(_optional(each, by_spec) or _nullable(each) for each in list(field.lineage())[1:])
    return Place(field.path, optional=_optional(field, by_spec), nullable=_nullable(field), loose=loose)


def place_for(field: Field, targets: Sequence[Site], *, alike: bool, by_spec: bool) -> Place:
    """As general as it can be. `alike` says that one check suits every value of the field."""
    first = targets[0]
    if is_walkable(field):
        general, branch = place_of(field, by_spec=by_spec), _branch(first)
        if (
            branch
            and not (alike and _in_every_branch(branch, field))
            and (tagged := _tagged(general, branch, targets))
        ):
            return tagged
        if alike:
            return general
    return Place(first.node.path, nullable=says_nullable(first.view))


def _tagged(general: Place, branch: Site, targets: Sequence[Site]) -> Place | None:
    """Only in the elements that are tagged as belonging to the same branch of a union."""
    first, depth = targets[0], len(branch.field.path)
    tag, field = tag_of(branch.view) if branch.view else None, first.field
    if tag is None or field.path[depth:] == (tag[0],):
        return None
    tagged = {site for site in field.sites if _tag_value(site, depth, tag[0]) == tag[1]}
    values = {site for site in tagged if site.node.kind is not Kind.NULL}
    if first not in tagged or not values.issubset(targets) or any(s.view is not first.view for s in values):
        return None
    holder = first.parent.view if first.parent else None
    optional = holder in field.lacking or any(says_optional(c) for c in field.cohorts if c.holder is holder)
    return replace(general, optional=optional, where={depth - 1: tag_filter(*tag)})


def is_walkable(field: Field) -> bool:
    """Whether GPath can follow the path through every element without meeting something else."""
    return all(
        len(each.parent.kinds - {Kind.NULL}) == 1
        and (each.path[-1] is not Wild.VALUES or len(each.parent.children) == 1)
        for each in field.lineage()
        if each.parent
    )


def blurred(pairs: Iterable[tuple[Value, Value]]) -> bool:
    """Whether RestAssured's floats, or a double, would misjudge one of these comparisons."""
    return any(
        abs(one.measure.amount - other.measure.amount)
        <= abs(other.measure.amount) * Fraction(1, 10**_FLOAT_DIGITS)
        and (_too_fine(one, one.measure) or _too_fine(other, other.measure))
        for one, other in pairs
        if isinstance(one.measure, Number) and isinstance(other.measure, Number)
    )


def _too_fine(value: Value, number: Number) -> bool:
    digits = len(decimal_text(abs(number.amount)).replace(".", "").strip("0"))
    return digits > (_FLOAT_DIGITS if isinstance(value.plain, float) else _DOUBLE_DIGITS)


def _optional(field: Field, by_spec: bool) -> bool:
    if not (field.path and isinstance(field.path[-1], str)):
        return False
    if field.lacking or any(map(says_optional, field.cohorts)):
        return True
    holders = (view for cohort in field.cohorts if cohort.holder for view in branches(cohort.holder.schema))
    return by_spec and any(field.path[-1] not in (view.required or ()) for view in holders)


def _nullable(field: Field) -> bool:
    return bool(field.path) and (field.seen_null or any(says_nullable(each.view) for each in field.cohorts))


def _branch(site: Site) -> Site | None:
    """The nearest element around the value whose schema is a union."""
    around = site.parent
    while around and around.parent:
        if isinstance(around.field.path[-1], Wild) and around.schema and len(branches(around.schema)) > 1:
            return around
        around = around.parent
    return None


def _in_every_branch(branch: Site, field: Field) -> bool:
    """Whether all branches give the key that leads to the field the same schema."""
    key = str(field.path[len(branch.field.path)])
    members = [view.properties.get(key) for view in branches(branch.schema)] if branch.schema else []
    return all(each and members[0] and each.node == members[0].node for each in members)


def _tag_value(site: Site, depth: int, key: str) -> object:
    while site.parent and len(site.field.path) > depth:
        site = site.parent
    return site.node.value.get(key) if site.node.kind is Kind.OBJECT else None
