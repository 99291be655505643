"""A body walked together with its schema. The values that one path names, in every element, are one field."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from antigen_daemon.body.document import Kind, LimitError, Node
from antigen_daemon.body.paths import FieldPath, Step, Wild, format_path
from antigen_daemon.java.demands import branches, stated_kinds
from antigen_daemon.openapi.schema import Schema
from antigen_daemon.openapi.view import View
from antigen_daemon.plan.reading.ids import is_id, is_keyed_by_id

MAX_FIELDS = 20_000
# A document, such as an API's own spec, would otherwise outweigh all the records in a score.
MAX_SILENT_FIELDS = 500
ALWAYS_FAULTED_DEPTH = 3
_DEEPEST_COLLECTION = 3

# In `Field.broken`, beside the keywords of a schema.
NULL = "null"  # the rule that a null breaks, whichever keyword says so
FORBIDDEN = "additionalProperties"  # the rule that a key breaks by being there at all


@dataclass(eq=False, slots=True)
class Site:
    """One value, and what the spec says of it."""

    node: Node
    field: "Field"
    schema: Schema | None
    view: View | None
    parent: "Site | None"
    # The outermost value around this one that a change might move to another branch of its schema.
    union: "Site | None"


Spans = tuple[tuple[int, ...], tuple[int, ...]]  # the starts of values, and their ends


def spans_of(sites: Sequence[Site]) -> Spans:
    return tuple([site.node.start for site in sites]), tuple([site.node.end for site in sites])


@dataclass(frozen=True, eq=False)
class Cohort:
    """The values of one field that are of one kind and under the same rules."""

    field: "Field"
    kind: Kind
    view: View | None
    holder: View | None
    sites: list[Site]

    @property
    def silent(self) -> bool:
        return self.view is None or self.view.silent

    @cached_property
    def spans(self) -> Spans:
        """Shared by the edits of all faults that hit every value."""
        return spans_of(self.sites)


class Field:
    def __init__(self, path: FieldPath, parent: "Field | None") -> None:
        self.path = path
        self.parent = parent
        self.sites: list[Site] = []
        self.children: dict[Step, Field] = {}
        self.broken: set[str] = set()  # the spec's rules that the real response breaks here
        self.seen_null = False  # in any like response of this test

    @cached_property
    def name(self) -> str:
        return format_path(self.path)

    @cached_property
    def kinds(self) -> frozenset[Kind]:
        return frozenset(cohort.kind for cohort in self.cohorts)

    @cached_property
    def cohorts(self) -> list[Cohort]:
        groups: defaultdict[tuple[Kind, View | None, View | None], list[Site]] = defaultdict(list)
        for site in self.sites:
            groups[site.node.kind, site.view, site.parent.view if site.parent else None].append(site)
        return [Cohort(self, *key, sites) for key, sites in groups.items()]

    @cached_property
    def lacking(self) -> frozenset[View | None]:
        """The views of the objects that could have this key, and do not all have it."""
        if not (self.parent and isinstance(self.path[-1], str)):
            return frozenset()
        missing: Counter[View | None] = Counter()
        for cohort in self.parent.cohorts:
            missing[cohort.view] += len(cohort.sites) if cohort.kind is Kind.OBJECT else 0
        for cohort in self.cohorts:
            missing[cohort.holder] -= len(cohort.sites)
        return frozenset(+missing)

    def lineage(self) -> Iterator["Field"]:
        field: Field | None = self
        while field:
            yield field
            field = field.parent


class Body:
    """Raises LimitError for a body with too many fields."""

    def __init__(self, root: Node, schema: Schema | None) -> None:
        self.root = root
        self.schema = schema
        self.fields: dict[FieldPath, Field] = {(): Field((), None)}
        self._views: dict[tuple[Schema, Kind], View] = {}
        self._visit(root, self.fields[()], schema, None, None)

    @cached_property
    def sites(self) -> dict[Node, Site]:
        return {site.node: site for field in self.fields.values() for site in field.sites}

    @property
    def outer_elements(self) -> list[Field]:
        """Those of the lists that may be a collection: the body itself, or one near its top."""
        near = (each for path, each in self.fields.items() if 0 < len(path) <= _DEEPEST_COLLECTION)
        return [
            each for each in near if each.path[-1] is Wild.ELEMENTS and Wild.ELEMENTS not in each.path[:-1]
        ]

    @cached_property
    def too_deep(self) -> frozenset[Field]:
        """Where the spec is silent on very many fields, those of the levels that pass the limit."""
        if len(self.fields) <= MAX_SILENT_FIELDS:
            return frozenset()
        silent = [each for each in self.fields.values() if all(cohort.silent for cohort in each.cohorts)]
        depths = sorted(len(each.path) for each in silent)
        if len(depths) <= MAX_SILENT_FIELDS:
            return frozenset()
        deepest = max(depths[MAX_SILENT_FIELDS] - 1, ALWAYS_FAULTED_DEPTH)
        return frozenset(each for each in silent if len(each.path) > deepest)

    @cached_property
    def faultable(self) -> list[Field]:
        """Ask once findings are marked: a key that should not be there has no right value, nor any within."""
        shallow = (field for field in self.fields.values() if field not in self.too_deep)
        return [field for field in shallow if not any(FORBIDDEN in each.broken for each in field.lineage())]

    def _visit(
        self, node: Node, field: Field, schema: Schema | None, parent: Site | None, union: Site | None
    ) -> None:
        view = (self._views.get((schema, node.kind)) or self._view(schema, node)) if schema else None
        site = Site(node, field, schema, view, parent, union)
        field.sites.append(site)
        if not node.children:
            return
        if union is None and schema and _contested(schema, node.kind):
            union = site
        if node.kind is Kind.ARRAY:
            elements = self._field(field, Wild.ELEMENTS)
            for index, element in enumerate(node.children):
                self._visit(element, elements, view.element(index) if view else None, site, union)
            return
        members = node.members()
        entries = _map_keys(members, view)
        for key, member in members.items():
            step = Wild.VALUES if key in entries else key
            child = field.children.get(step) or self._field(field, step)
            self._visit(member, child, view.member(key) if view else None, site, union)

    def _view(self, schema: Schema, node: Node) -> View:
        view = schema.view(node.value)
        if not _has_choice(schema):
            self._views[schema, node.kind] = view
        return view

    def _field(self, parent: Field, step: Step) -> Field:
        if step not in parent.children:
            if len(self.fields) > MAX_FIELDS:
                raise LimitError(f"the body has more than {MAX_FIELDS:,} fields")
            path = (*parent.path, step)
            parent.children[step] = self.fields[path] = Field(path, parent)
        return parent.children[step]


def _map_keys(members: dict[str, Node], view: View | None) -> set[str]:
    """The keys that are data rather than names of fields."""
    if view:
        if members.keys() <= view.properties.keys():
            return set()
        members = {
            k: v for k, v in members.items() if k not in view.properties and k not in (view.required or ())
        }
        described = {key for key in members if (schema := view.member(key)) and not schema.view().silent}
        if described or not members:
            return described
    return set(members) if is_keyed_by_id(members) else set(filter(_is_id_key, members))


_is_id_key = lru_cache(maxsize=2**12)(is_id)


@lru_cache(maxsize=2**16)
def _has_choice(schema: Schema) -> bool:
    return len(branches(schema)) > 1 or _conditional(schema)


@lru_cache(maxsize=2**16)
def _contested(schema: Schema, kind: Kind) -> bool:
    rivals = [view for view in branches(schema) if kind in (stated_kinds(view) or {kind})]
    return len(rivals) > 1 or _conditional(schema)


def _conditional(schema: Schema) -> bool:
    return any(part.keys() & {"if", "discriminator"} for view in branches(schema) for part in view.parts)
