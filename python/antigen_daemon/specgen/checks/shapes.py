"""A matcher for a whole body: what its schema says and, where that is silent, what was always seen."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from antigen_daemon.body.document import Kind, kind_of
from antigen_daemon.body.paths import Wild
from antigen_daemon.java import checks, demands
from antigen_daemon.java.layout import Code, flat, invoke
from antigen_daemon.java.literals import CollectedImports, string_literal
from antigen_daemon.openapi.schema import Schema
from antigen_daemon.openapi.view import View
from antigen_daemon.plan.changes.places import says_nullable
from antigen_daemon.plan.reading.fields import Field, Site
from antigen_daemon.specgen import words

# Gives a matcher a name, so that all who need the same one share it.
Share = Callable[[str, Code], Code]

_UNSEEN_DEPTH = 2
_MAX_BRANCHES = 12
_MAX_ENUM = 100
_INLINE_LENGTH = 80
_PLAIN = {Kind.STRING: "string", Kind.NUMBER: "number", Kind.BOOLEAN: "bool", Kind.ARRAY: "listOf"}
_ENVELOPES = ("data", "items", "results", "content")
_LATER = ("updated", "modified")
_SHORT_NAMES = CollectedImports()


@dataclass(frozen=True)
class Shaper:
    """Unless `strict`, a rule that a real answer broke is left out: it has a test of its own."""

    share: Share
    strict: bool = False
    ignored: frozenset[Field] = frozenset()
    only_seen: bool = False  # of a schema's alternatives

    def shape(self, schema: Schema | None, sites: Sequence[Site], name: str, unseen: int = 0) -> Code:
        if sites and all(site.field in self.ignored for site in sites):
            return "anything()"
        values = [site for site in sites if site.node.kind is not Kind.NULL]
        declared = demands.branches(schema) if schema and not schema.view().silent else ()
        if len(declared) > _MAX_BRANCHES or not (declared or values):
            declared = ()
            if not values:
                return "anything()"
        groups: dict[tuple[View | None, Kind], list[Site]] = defaultdict(list)
        for site in values:
            view = site.view if site.view and not site.view.silent else None
            if not view or site.node.kind in (demands.stated_kinds(view) or {site.node.kind}):
                groups[view, site.node.kind].append(site)
            elif not self.strict:
                groups[None, site.node.kind].append(site)
        seen = {view for view, _ in groups}
        for view in () if self.only_seen and not self.strict and seen - {None} else declared:
            for kind in () if len(declared) > 1 and view in seen else _kinds(view, view in seen):
                groups.setdefault((view, kind), [])
        options = [self._of_kind(*key, group, name, unseen) for key, group in groups.items()]
        options = list(dict.fromkeys(options))
        if not options:
            return "anything()"
        code = options[0] if len(options) == 1 else invoke("either", *options)
        seen_null = len(values) < len(sites) and not (self.strict and schema and not schema.nullable)
        return invoke("nullOr", code) if seen_null or (schema and says_nullable(schema.view())) else code

    def _of_kind(self, view: View | None, kind: Kind, sites: list[Site], name: str, unseen: int) -> Code:
        unseen = 0 if sites else unseen + 1
        if kind is Kind.OBJECT:
            return self._object(view, sites, name, unseen) if unseen <= _UNSEEN_DEPTH else "object()"
        broken = set() if self.strict else _broken(view, sites)
        if kind is Kind.ARRAY:
            return self._list(view, sites, name, unseen, broken)
        if view is None:
            filled = kind is Kind.STRING and all(site.node.value for site in sites)
            return invoke(_PLAIN[kind], *([checks.NOT_EMPTY_STRING.matcher] if filled else []))
        if kind is Kind.STRING:
            return self._string(view, broken)
        values = [] if broken & {"enum", "const"} else _enum(view, kind)
        among = checks.among(values)
        if kind is Kind.BOOLEAN:
            return among.matcher if among else "bool()"
        bounds = [each for keyword, each in demands.bound_checks(view, _SHORT_NAMES) if keyword not in broken]
        limits = [among] if among else bounds
        head = "integer" if "integer" in (view.types or ()) and "type" not in broken else "number"
        return invoke(
            head, *(c.matcher if c.convert == "toDouble()" else f"decimal({c.matcher})" for c in limits)
        )

    def _string(self, view: View, broken: set[str]) -> Code:
        if not broken & {"enum", "const"} and (among := checks.among(_enum(view, Kind.STRING))):
            return among.matcher
        limits: list[Code] = []
        least = None if "minLength" in broken else view.min_length
        most = None if "maxLength" in broken or (view.max_length or 0) >= 2**31 else view.max_length
        if most is not None:
            limits.append(f"length({int(least or 0)}, {int(most)})")
        elif least:
            limits.append(checks.NOT_EMPTY_STRING.matcher if least == 1 else f"length({int(least)})")
        patterns = () if "pattern" in broken else map(checks.of_pattern, view.patterns)
        limits += [each.matcher for each in patterns if each]
        form = None if "format" in broken else checks.of_format(view.format or "")
        if form and not limits:
            return self.share(f"{view.format} text", invoke("string", form.matcher))
        return invoke("string", *limits, *([form.matcher] if form else []))

    def _list(self, view: View | None, sites: list[Site], name: str, unseen: int, broken: set[str]) -> Code:
        elements = _children(sites)
        if view and view.prefix_items:
            each: Code = "anything()"
        else:
            each = self.shape(
                view.items if view else None, elements, words.singular(name), max(unseen - 1, 0)
            )
        sizes = (
            demands.value_checks(view, Kind.ARRAY) if view and not broken & {"minItems", "maxItems"} else []
        )
        filled = (
            sites and all(site.node.children for site in sites) and not (view and view.min_items is not None)
        )
        return invoke(
            "listOf",
            each,
            *(size.matcher for size in sizes),
            *([checks.NOT_EMPTY_LIST.matcher] if filled else []),
        )

    def _object(self, view: View | None, sites: list[Site], name: str, unseen: int) -> Code:
        members: dict[object, list[Site]] = defaultdict(list)
        for child in _children(sites):
            if child.field not in self.ignored:
                members[child.field.path[-1]].append(child)
        entries = members.pop(Wild.VALUES, [])
        declared = [key for key in view.properties if key not in view.hidden] if view else []
        required = (view.required or ()) if view else ()
        rules: list[Code] = []
        for key in dict.fromkeys([*declared, *sorted(required), *map(str, members)]):
            found = members.get(key, [])
            always = len(found) == len(sites)
            if key in required:
                present = always or self.strict
            else:
                present = (
                    bool(found) and always and not (view and view.required is not None and key in declared)
                )
            # The record in an envelope goes by the envelope's name.
            inner = name if key in _ENVELOPES else key
            shape = self.shape(view.member(key) if view else None, found, inner, unseen)
            if present or flat(shape) != "anything()":
                rules.append(invoke("field" if present else "optional", string_literal(key), shape))
        rules += _chronology(view, sites)
        additional = view.additional if view and not view.pattern_properties else None
        if entries and not rules:
            return invoke("mapOf", self.shape(additional, entries, words.singular(name), unseen))
        code = invoke("object", *rules)
        if view and view.name and rules:
            return self.share(view.name, code)
        is_whole = not sites or len(sites[0].field.path) == 0 or sites[0].field.path[-1] is Wild.ELEMENTS
        return code if len(code.flat) <= _INLINE_LENGTH * (1 if is_whole else 5) else self.share(name, code)


def _kinds(view: View, seen: bool) -> list[Kind]:
    stated = demands.stated_kinds(view)
    if stated is not None:
        return sorted(stated)
    return [Kind.OBJECT] if view.properties and not seen else []


def _enum(view: View, kind: Kind) -> list[object]:
    values = [each for each in view.enum or () if each is not None and kind_of(each) is kind]
    return values if len(values) <= _MAX_ENUM else []


def _children(sites: Sequence[Site]) -> list[Site]:
    nodes = {site.node for site in sites}
    fields = dict.fromkeys(child for site in sites for child in site.field.children.values())
    return [site for field in fields for site in field.sites if site.parent and site.parent.node in nodes]


def _broken(view: View | None, sites: Sequence[Site]) -> set[str]:
    found = (each for site in sites if view for each in view.schema.violations(site.node.value))
    return {each.keyword for each in found if not each.path}


def _chronology(view: View | None, sites: Sequence[Site]) -> Iterator[Code]:
    """Nothing is changed before it is made."""
    times = [
        key for key, each in (view.properties if view else {}).items() if each.view().format == "date-time"
    ]
    for made in (key for key in times if "created" in words.words(key)):
        for changed in (key for key in times if set(_LATER) & set(words.words(key))):
            pairs = [(site.node.value.get(made), site.node.value.get(changed)) for site in sites]
            if pairs and all(isinstance(a, str) and isinstance(b, str) and a <= b for a, b in pairs):
                yield invoke("inOrder", string_literal(made), string_literal(changed))
