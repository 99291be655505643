"""Whether the spec forbids a change. Only the changed value is validated, and any union around it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress
from typing import Any

from antigen_daemon.body.document import Kind
from antigen_daemon.body.edits import removal
from antigen_daemon.body.paths import FieldPath, Wild
from antigen_daemon.java.demands import MAX_BRANCHES, branches
from antigen_daemon.model.fault import Edits
from antigen_daemon.openapi.schema import Schema, Schemas
from antigen_daemon.plan.changes.drafts import value_of
from antigen_daemon.plan.reading.fields import Site, Spans, spans_of

REMOVED = b""  # the new text of a value whose key is taken out
_LARGE = 4096  # bytes
# Keywords of an object or a list that `View.member` and `View.element` may not wholly pass on.
_TYING = (
    *("if", "not", "const", "enum", "dependentSchemas", "uniqueItems", "contains", "prefixItems"),
    *("patternProperties", "additionalProperties", "unevaluatedProperties", "unevaluatedItems"),
)


@dataclass(frozen=True, slots=True)
class Changes:
    """New texts for values of one field, in the body's order."""

    sites: Sequence[Site]
    texts: Sequence[bytes]
    spans: Spans | None = None  # of the sites, where they are at hand

    def __len__(self) -> int:
        return len(self.sites)

    @property
    def edits(self) -> Edits:
        if REMOVED in self.texts[:1]:
            return removal([site.node for site in self.sites])
        return Edits(*(self.spans or spans_of(self.sites)), tuple(self.texts))

    def where(self, keep: Sequence[bool]) -> "Changes":
        return Changes(list(compress(self.sites, keep)), list(compress(self.texts, keep)))

    def values(self) -> dict[bytes, Any]:
        """By text. One call reads them all."""
        texts = list(set(self.texts) - {REMOVED})
        read: Any = value_of(b"[" + b",".join(texts) + b"]")
        return dict(zip(texts, read, strict=True))


def forbidden(changes: Changes, schema: Schema | None) -> Changes:
    """Those that break their schema, and do not just make a value fit another branch of a union."""
    values = changes.values()
    if valid := {text for text, value in values.items() if schema is None or schema.accepts(value)}:
        changes = changes.where([text not in valid for text in changes.texts])
    unions = _unions(changes)
    if not unions or not _may_refit(unions, changes.sites[0]):
        return changes
    with _applied(changes, values):
        refitted = set(filter(_fits, unions))
    return changes.where([site.union not in refitted for site in changes.sites])


def permitted(changes: Changes) -> Changes:
    """Of changes that their own schemas allow, those that also leave any union around them whole."""
    whole = list(filter(_fits, {site.union for site in changes.sites if site.union and _is_tied(site)}))
    with _applied(changes, changes.values()):
        spoilt = {union for union in whole if not _fits(union)}
    return changes.where([site.union not in spoilt for site in changes.sites])


def allows(site: Site, text: bytes) -> bool:
    return site.schema is None or site.schema.accepts(value_of(text))


@lru_cache(maxsize=2**12)
def keyword_schema(schemas: Schemas, keyword: str, value: str) -> Schema:
    """A schema of one keyword, to tell which rule a value breaks."""
    return schemas.of({keyword: value})


def _unions(changes: Changes) -> set[Site]:
    return {site.union for site in changes.sites if site.union}


def _is_tied(site: Site) -> bool:
    """Whether its branch of the union may ask more of a value than the value's own schema does."""
    union = site.union
    while site is not union and site.parent:
        key, site = site.node.key, site.parent
        for part in site.view.parts if site.view else ():
            tag = part["discriminator"]["propertyName"] if "discriminator" in part else None
            if key == tag or any(part.get(keyword) for keyword in _TYING):
                return True
    return False


def _may_refit(unions: set[Site], changed: Site) -> bool:
    """Spares a large value a validation for each of its fields."""
    union = next(iter(unions))
    if len(union.field.sites) > 1 or union.node.end - union.node.start <= _LARGE:
        return True
    key, keys = _first_key(changed.field.path[len(union.field.path) :], union), _deciding_keys(union)
    # To change a whole member takes away what was wrong anywhere within it, and nothing elsewhere.
    return key is None or keys is None or key in keys


def _first_key(path: FieldPath, union: Site) -> str | None:
    """Of the union's object, or of the objects in its list."""
    steps = path[1:] if union.node.kind is Kind.ARRAY else path
    return str(steps[0]) if steps and not isinstance(steps[0], Wild) else None


@lru_cache(maxsize=1)
def _deciding_keys(union: Site) -> frozenset[str] | None:
    """The keys that alone keep a value out of another branch. None if a change of any key might do."""
    if union.schema is None or union.view is None:
        return None
    views = branches(union.schema)
    parts = [part for view in views for part in view.parts]
    if len(views) >= MAX_BRANCHES or any("if" in part for part in parts):
        return None
    keys = {part["discriminator"]["propertyName"] for part in parts if "discriminator" in part}
    for rival in (view for view in views if set(map(id, view.parts)) != set(map(id, union.view.parts))):
        violations = union.schema.schemas.of(*rival.parts).violations(union.node.value)
        against = {key for each in violations if (key := _first_key(each.path, union)) is not None}
        if not against and not any(each.keyword == "type" and not each.path for each in violations):
            return None
        keys |= against if len(against) == 1 else set()
    return frozenset(keys)


def _fits(union: Site) -> bool:
    return union.schema is not None and union.schema.accepts(union.node.value)


@contextmanager
def _applied(changes: Changes, values: dict[bytes, Any]) -> Iterator[None]:
    """In place, since a copy for each fault would cost as much as the body."""
    nodes: list[Any] = [site.node for site in changes.sites]
    try:
        for node, text in zip(nodes, changes.texts, strict=True):
            if text == REMOVED:
                del node.parent.value[node.key]
            else:
                node.parent.value[node.key] = values[text]
        yield
    finally:
        for node in nodes:
            node.parent.value[node.key] = node.value
