"""Rewrites the schemas of any OpenAPI version as JSON Schema 2020-12.

Only keywords that are understood and well formed are kept, so a slip in a document costs that keyword alone.
Every reference comes out as `#/components/schemas/NAME`, a key of `Normaliser.definitions`.
"""

import posixpath
import re
from typing import Any

from antigen_daemon.openapi.keywords import (
    ANNOTATIONS,
    INCOMPLETE,
    REFERENCE_PREFIX,
    Node,
    plain_keywords,
    unreadable,
)
from antigen_daemon.openapi.references import Part, References, Target

_ONE_SCHEMA = ("items", "unevaluatedItems", "contains", "propertyNames", "not", "if", "then", "else")
_SCHEMA_OR_BOOLEAN = ("additionalProperties", "unevaluatedProperties")
_SCHEMA_LISTS = ("allOf", "anyOf", "oneOf", "prefixItems")
_SCHEMA_MAPS = ("properties", "patternProperties", "dependentSchemas")
_NULLABLE = ("nullable", "x-nullable", "x-isnullable")


class Normaliser:
    def __init__(self, references: References, root: Part, ref_siblings_count: bool) -> None:
        self._references = references
        self._ref_siblings_count = ref_siblings_count
        self._names: dict[tuple[str, tuple[str, ...]], str] = {}
        self._pending: list[tuple[str, Part]] = []
        self._current = ""
        self.definitions: dict[str, Node] = {}
        self._home = ("definitions",) if "swagger" in root else ("components", "schemas")
        named = root["definitions"] if "swagger" in root else root["components"]["schemas"]
        self._components = dict(named.entries())
        self._heirs: dict[str, list[str]] = {}
        for name, schema in self._components.items():
            for member in schema["allOf"].elements():
                self._heirs.setdefault(member["$ref"].text.rpartition("/")[2], []).append(name)

    def normalise(self, part: Part) -> Node:
        """Also adds everything that the schema refers to, to `definitions`."""
        self._current = ""
        node = self._schema(part)
        while self._pending:
            self._current, target = self._pending.pop()
            self.definitions[self._current] = self._schema(target)
        return node

    def _schema(self, part: Part) -> Node:
        raw = part.value
        if not isinstance(raw, dict):
            return {"not": {}} if raw is False else {}
        node = plain_keywords(raw)
        for keyword in unreadable(raw, node):
            place = f"{self._current}: " if self._current else ""
            self._references.report(part.file, f'{place}"{keyword}: {raw[keyword]!s:.40}" is not understood')
        if reference := self._reference_of(part):
            node["$ref"] = reference
        elif part["$ref"].text or part["$dynamicRef"].text:
            node[INCOMPLETE] = "Refers to a schema that could not be read."
        if isinstance(raw.get("$ref"), str) and not self._ref_siblings_count:
            node = {key: value for key, value in node.items() if key == "$ref" or key in ANNOTATIONS}
        else:
            node |= self._subschemas(part)
        nullable = _says_nullable(part) or any(map(_says_only_nullable, part["allOf"].elements()))
        return _or_null(node) if nullable else node

    def _reference_of(self, part: Part) -> str | None:
        if "$recursiveRef" in part and self._current:
            return REFERENCE_PREFIX + self._current
        reference = part["$ref"].text or part["$dynamicRef"].text
        target = self._references.find(reference, part.file) if reference else None
        return self._refer(target) if target else None

    def _refer(self, target: Target) -> str:
        key = (target.part.file, target.pointer)
        if key not in self._names:
            own = key[0] == "" and target.pointer[:-1] == self._home
            stem = target.pointer[-1] if target.pointer else posixpath.basename(key[0]).partition(".")[0]
            name = base = re.sub(r"[^\w.-]", "_", stem, flags=re.ASCII) or "Schema"
            count = 1
            while name in self.definitions or (name in self._components and not (own and name == stem)):
                count += 1
                name = f"{base}{count}"
            self._names[key] = name
            self.definitions[name] = {}
            self._pending.append((name, target.part))
        return REFERENCE_PREFIX + self._names[key]

    def _subschemas(self, part: Part) -> Node:
        node: Node = {}
        for key, value in part.value.items():
            child = Part(value, part.file)
            if key in _SCHEMA_OR_BOOLEAN and isinstance(value, bool):
                node[key] = value
            elif key in _ONE_SCHEMA + _SCHEMA_OR_BOOLEAN and isinstance(value, dict | bool):
                node[key] = self._schema(child)
            elif key in _SCHEMA_LISTS and isinstance(value, list) and value:
                node[key] = [self._member(key, member) for member in child.elements()]
            elif key == "items" and isinstance(value, list) and value:
                node["prefixItems"] = [self._schema(member) for member in child.elements()]
                if "additionalItems" in part:
                    node["items"] = self._schema(part["additionalItems"])
            elif key in _SCHEMA_MAPS and isinstance(value, dict):
                node[key] = {name: self._schema(member) for name, member in child.entries()}
        for key in ("dependencies", "dependentRequired"):
            for name, member in part[key].entries():
                needs = Part({"required": member.value}) if isinstance(member.value, list) else member
                node.setdefault("dependentSchemas", {}).setdefault(name, self._schema(needs))
        # A negation that could not be read must not turn into "nothing is valid".
        if node.get("not") == {} and part["not"].value not in ({}, True):
            del node["not"]
        if discriminator := self._discriminator(part):
            node["discriminator"] = discriminator
        return node

    def _member(self, keyword: str, member: Part) -> Node:
        if keyword in ("anyOf", "oneOf") and _says_only_nullable(member):
            return {"type": "null"}
        return self._schema(member)

    def _discriminator(self, part: Part) -> Node | None:
        """With every implied mapping written out."""
        field = part["discriminator"].text or part["discriminator"]["propertyName"].text
        if not field:
            return None
        mapping: dict[str, str] = {}
        for value, target in part["discriminator"]["mapping"].entries():
            if reference := self._component(target.text) or self._reference_of(
                Part({"$ref": target.text}, part.file)
            ):
                mapping[value] = reference
        branches = [*part["oneOf"].elements(), *part["anyOf"].elements()]
        implied = [(each["$ref"].text.rpartition("/")[2], self._reference_of(each)) for each in branches]
        if not branches and self._components.get(self._current) == part:
            for heir in self._descendants(self._current):
                value = self._components[heir]["x-discriminator-value"].text or heir
                implied.append((value, self._component(heir)))
        for value, reference in implied:
            if reference and reference not in mapping.values():
                mapping.setdefault(value, reference)
        return {"propertyName": field, "mapping": mapping}

    def _component(self, name: str) -> str | None:
        schema = self._components.get(name)
        return self._refer(Target(schema, (*self._home, name))) if schema is not None else None

    def _descendants(self, name: str) -> list[str]:
        found = [name]
        for parent in found:
            found += [heir for heir in self._heirs.get(parent, ()) if heir not in found]
        return found[1:]


def _says_nullable(part: Part) -> bool:
    return any(key in part and part[key].flag for key in _NULLABLE)


def _says_only_nullable(part: Part) -> bool:
    """`{nullable: true}` in `allOf` or `anyOf` is how 3.0 tools make a `$ref` beside it nullable."""
    return _says_nullable(part) and all(key in ANNOTATIONS or key in _NULLABLE for key in part.value)


def _or_null(node: Node) -> Node:
    if node.keys() & {"$ref", "allOf", "anyOf", "oneOf", "not", "const", "if"}:
        notes = {key: value for key, value in node.items() if key in ANNOTATIONS}
        rest = {key: value for key, value in node.items() if key not in ANNOTATIONS}
        return {**notes, "anyOf": [rest, {"type": "null"}]}
    if "type" in node:
        types: list[Any] = node["type"] if isinstance(node["type"], list) else [node["type"]]
        node["type"] = list(dict.fromkeys([*types, "null"]))
    if "enum" in node and None not in node["enum"]:
        node["enum"] = [*node["enum"], None]
    return node if node.keys() & {"type", "enum"} else {**node, "anyOf": [{}, {"type": "null"}]}
