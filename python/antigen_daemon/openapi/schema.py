"""A schema of the spec: checking a value against it, and seeing what it says of that value."""

from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from functools import cached_property
from typing import Any

from antigen_daemon.openapi.keywords import REFERENCE_PREFIX, Node, not_null, referred_name, subtypes
from antigen_daemon.openapi.lowering import Direction, Lowering, Purpose
from antigen_daemon.openapi.validation import Validator, Violation, distance
from antigen_daemon.openapi.values import deeper_than
from antigen_daemon.openapi.view import View

_DEEP = 10  # levels of nesting


class _Unknown(Enum):
    INSTANCE = 0


class Schemas:
    """The schemas of one spec in one direction. Equal schemas are one object, so each is compiled once."""

    def __init__(self, definitions: Mapping[str, Node], direction: Direction) -> None:
        self.definitions = definitions
        self.direction = direction
        self.lowerings = {purpose: Lowering(definitions, direction, purpose) for purpose in Purpose}
        self._known: dict[object, Schema] = {}

    def of(self, *nodes: Node) -> "Schema":
        """The schema that demands all of these."""
        key = tuple(node["$ref"] if node.keys() == {"$ref"} else id(node) if node else 0 for node in nodes)
        if key not in self._known:
            self._known[key] = Schema(nodes[0] if len(nodes) == 1 else {"allOf": list(nodes)}, self)
        return self._known[key]


class Schema:
    """Instances are what `json.loads` gives; Decimal is a number too."""

    def __init__(self, node: Node, schemas: Schemas) -> None:
        self.node = node
        self.schemas = schemas
        self._views: dict[tuple[int, ...], View] = {}
        self._validators: dict[Purpose, Validator] = {}

    def accepts(self, instance: Any) -> bool:
        purpose = Purpose.ANY_VALUE if isinstance(instance, dict | list | tuple) else Purpose.SCALARS
        return self._validator(purpose).accepts(instance)

    def violations(self, instance: Any) -> list[Violation]:
        """Within a union, those of the nearest branch."""
        if self.accepts(instance):
            return []
        if not isinstance(instance, dict | list | tuple):
            return self._validator(Purpose.SCALARS).violations(instance)
        purpose = Purpose.DEEP_VALUES if deeper_than(_DEEP, instance) else Purpose.ANY_VALUE
        return self._validator(purpose).violations(instance)

    def standalone(self) -> Node:
        """Exactly what `accepts` checks, as a JSON Schema 2020-12 that needs no other document."""
        return self.schemas.lowerings[Purpose.ANY_VALUE].standalone(self.node)

    @cached_property
    def nullable(self) -> bool:
        return self.accepts(None)

    def view(self, instance: Any = _Unknown.INSTANCE) -> View:
        """References followed and `allOf` merged. Of each union, the branch that the instance belongs to.

        With no instance, "X or null" is seen as X, and other unions are left to `alternatives`.
        """
        if self._plain is not None:
            return self._plain
        return self._blind if instance is _Unknown.INSTANCE else self._view(self._gather(instance, ()))

    def alternatives(self, limit: int = 32) -> tuple[View, ...]:
        """A view for each way through the unions and subtypes, other than null; for writing instances."""
        found: list[View] = []
        pending: list[tuple[Node, ...]] = [()]
        for _ in range(limit * 8):
            if not pending or len(found) == limit:
                break
            chosen = pending.pop()
            parts = self._gather(_Unknown.INSTANCE, chosen)
            if options := next(self._open_choices(parts), None):
                pending += [(*chosen, option) for option in reversed(options)]
            else:
                found.append(self._view(parts))
        return tuple(found) or (self.view(),)

    def _validator(self, purpose: Purpose) -> Validator:
        if purpose not in self._validators:
            self._validators[purpose] = Validator(self.schemas.lowerings[purpose].standalone(self.node))
        return self._validators[purpose]

    @cached_property
    def _blind(self) -> View:
        return self._view(self._gather(_Unknown.INSTANCE, ()))

    @cached_property
    def _plain(self) -> View | None:
        """The one view of a schema that offers no choice."""
        choice = any(part.keys() & {"anyOf", "oneOf", "discriminator", "if"} for part in self._blind.parts)
        return None if choice else self._blind

    def _view(self, parts: list[Node]) -> View:
        key = tuple(map(id, parts))
        if key not in self._views:
            self._views[key] = View(self, tuple(parts), undecided=any(self._open_choices(parts)))
        return self._views[key]

    def _gather(self, instance: Any, chosen: Sequence[Node]) -> list[Node]:
        """Every schema that applies to the value itself, outermost first."""
        parts: dict[int, Node] = {}
        pending = [*reversed(chosen), self.node]
        while pending:
            node = pending.pop()
            if id(node) in parts:
                continue
            parts[id(node)] = node
            members = [self.schemas.definitions[name]] if (name := referred_name(node)) else []
            pending += reversed([*members, *node.get("allOf", ()), *self._choose(node, instance, parts)])
        return list(parts.values())

    def _choose(self, node: Node, instance: Any, parts: Mapping[int, Node]) -> Iterator[Node]:
        unions = [branches for branches in _unions(node) if not self._taken(branches, parts)]
        if instance is _Unknown.INSTANCE:
            yield from (values[0] for branches in unions if len(values := not_null(branches)) == 1)
            return
        if "if" in node and (outcome := "then" if self.schemas.of(node["if"]).accepts(instance) else "else"):
            yield from [node[outcome]] if outcome in node else []
        if "discriminator" in node and isinstance(instance, dict):
            tag = instance.get(node["discriminator"]["propertyName"])
            if isinstance(tag, str) and (subtype := subtypes(node).get(tag)):
                yield self._reference(subtype)
                return
        yield from (self._nearest(branches, instance) for branches in unions)

    def _nearest(self, branches: list[Node], instance: Any) -> Node:
        if instance is not None and len(values := not_null(branches)) == 1:
            return values[0]
        schemas = [self.schemas.of(branch) for branch in branches]
        if isinstance(instance, dict | list):
            kind = "object" if isinstance(instance, dict) else "array"
            schemas = [each for each in schemas if each._may_be(kind)] or schemas
            if len(schemas) == 1:
                return schemas[0].node
        fitting = [schema for schema in schemas if schema.accepts(instance)]
        if not fitting:
            return min(schemas, key=lambda schema: distance(schema.violations(instance))).node
        if len(fitting) > 1 and isinstance(instance, dict):
            return max(fitting, key=lambda each: len(each.view().properties.keys() & instance.keys())).node
        return fitting[0].node

    def _may_be(self, kind: str) -> bool:
        return self._blind.types is None or kind in self._blind.types

    def _open_choices(self, parts: list[Node]) -> Iterator[list[Node]]:
        present = {id(part): part for part in parts}
        for part in parts:
            by_tag = [self._reference(name) for name in dict.fromkeys(subtypes(part).values())]
            if by_tag and self._taken(by_tag, {k: v for k, v in present.items() if v is not part}):
                continue
            for branches in _unions(part) or ([by_tag] if by_tag else []):
                if not self._taken(branches, present) and (values := not_null(branches)):
                    yield values

    def _taken(self, branches: list[Node], parts: Mapping[int, Node]) -> bool:
        definitions = self.schemas.definitions
        return any(
            id(self.schemas.of(branch).node) in parts
            or id(branch) in parts
            or ((name := referred_name(branch)) is not None and id(definitions[name]) in parts)
            for branch in branches
        )

    def _reference(self, name: str) -> Node:
        return self.schemas.of({"$ref": REFERENCE_PREFIX + name}).node

    def __repr__(self) -> str:
        return f"Schema({self.node!r})"


def _unions(node: Node) -> list[list[Node]]:
    return [node[keyword] for keyword in ("oneOf", "anyOf") if keyword in node]
