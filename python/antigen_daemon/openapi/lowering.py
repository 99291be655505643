"""From a normalised schema to the plain JSON Schema that values are checked against.

Two departures from JSON Schema follow what authors mean. `oneOf` is read as `anyOf`, since real branches
overlap, and a discriminator's value binds an object to the schema that it names.
"""

from collections.abc import Iterator, Mapping
from enum import Enum, StrEnum, auto
from typing import Any

from antigen_daemon.openapi.keywords import (
    ANNOTATIONS,
    INCOMPLETE,
    Node,
    not_null,
    reachable,
    referred_name,
    subschemas,
    subtypes,
)
from antigen_daemon.openapi.patterns import for_validator, portable
from antigen_daemon.openapi.validation import CHECKED_FORMATS, OPAQUE_UNION

_SAME_VALUE = frozenset({"allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas"})
_MAPS = ("properties", "patternProperties", "dependentSchemas")
_LISTS = ("allOf", "anyOf", "oneOf", "prefixItems")
_OF_CONTAINERS = frozenset(
    {
        *_MAPS,
        "additionalProperties",
        "unevaluatedProperties",
        "propertyNames",
        "items",
        "unevaluatedItems",
        "prefixItems",
        "contains",
    }
)
_LONGEST_CYCLE = 3
_NONE: frozenset[str] = frozenset()

_Needs = dict[str, tuple[str, frozenset[str]]]  # by key in $defs: a name, and the cycle that is cut in it


class Direction(StrEnum):
    """Each is named by the mark of the properties that do not travel that way."""

    REQUEST = "readOnly"
    RESPONSE = "writeOnly"


class Purpose(Enum):
    ANY_VALUE = auto()
    SCALARS = auto()  # without properties and items, which may lead to every other schema of the spec
    DEEP_VALUES = auto()  # unions do not say why each branch failed, which takes time exponential in depth


class Lowering:
    def __init__(self, definitions: Mapping[str, Node], direction: Direction, purpose: Purpose) -> None:
        self._definitions = definitions
        self._direction = direction
        self._purpose = purpose
        self._skipped = ANNOTATIONS | {"$ref", "discriminator"}
        self._skipped |= _OF_CONTAINERS if purpose is Purpose.SCALARS else _NONE
        self._lowered: dict[str, tuple[Node, _Needs]] = {}
        self._closures: dict[str, frozenset[str]] = {}

    def standalone(self, node: Node) -> Node:
        """JSON Schema 2020-12 that needs no other document."""
        pending: _Needs = {}
        root, definitions = self._lower(node, _NONE, _NONE, pending), {}
        while pending:
            key, (name, entered) = pending.popitem()
            if key in definitions:
                continue
            if key not in self._lowered:
                needs: _Needs = {}
                self._lowered[key] = (
                    self._lower(self._definitions[name], entered | {name}, _NONE, needs),
                    needs,
                )
            definitions[key], needs = self._lowered[key]
            pending |= needs
        return {**root, "$defs": definitions} if definitions else root

    def _lower(self, node: Node, entered: frozenset[str], hidden: frozenset[str], needs: _Needs) -> Node:
        """`entered` names the definitions that already apply to this same value."""
        hidden |= self._hidden(node)
        out: Node = {}
        for key, value in node.items():
            if key in self._skipped or not _checkable(key, value):
                continue
            same = key in _SAME_VALUE
            context = (
                entered if same else _NONE,
                hidden if same and key not in ("not", "if") else _NONE,
                needs,
            )
            if key in _MAPS:
                out[key] = {name: self._lower(member, *context) for name, member in value.items()}
            elif key in _LISTS:
                out[key] = [self._lower(member, *context) for member in value]
            elif isinstance(value, dict) and key != "const":
                out[key] = self._lower(value, *context)
            else:
                out[key] = [name for name in value if name not in hidden] if key == "required" else value
        _respell_patterns(out)
        _loosen(out, node, self._definitions)
        if name := referred_name(node):
            out |= self._refer(name, entered, needs)
        unions = [self._union(out.pop(key)) for key in ("anyOf", "oneOf") if key in out]
        also = [*out.get("allOf", ()), *unions, *self._dispatch(node, entered, needs)]
        return {**out, "allOf": also} if also else out

    def _union(self, branches: list[Node]) -> Node:
        if self._purpose is Purpose.DEEP_VALUES and len(not_null(branches)) > 1:
            return {"not": {"not": {"anyOf": branches}, "$comment": OPAQUE_UNION}}
        return {"anyOf": branches}

    def _dispatch(self, node: Node, entered: frozenset[str], needs: _Needs) -> Iterator[Node]:
        names = subtypes(node)
        # A subtype that includes its parent has made the choice already.
        chosen = any(self._definitions[name] is not node for name in entered.intersection(names.values()))
        if chosen or self._purpose is Purpose.SCALARS:
            return
        for value, name in names.items():
            field = node["discriminator"]["propertyName"]
            tagged = {"type": "object", "required": [field], "properties": {field: {"const": value}}}
            yield {"if": tagged, "then": self._refer(name, entered, needs)}

    def _refer(self, name: str, entered: frozenset[str], needs: _Needs) -> Node:
        """A definition is copied for each set of entered ones that it leads back to, and the cycle is cut."""
        cycle = entered & self._closure(name) if entered else entered
        if name in entered or len(cycle) > _LONGEST_CYCLE:
            return {}
        key = "+".join([name, *sorted(cycle)])
        needs[key] = (name, cycle)
        return {"$ref": f"#/$defs/{key}"}

    def _closure(self, name: str) -> frozenset[str]:
        """The definitions that `name` may apply to the same value."""
        if name not in self._closures:
            found, pending = set(), [self._definitions[name]]
            while pending:
                node = pending.pop()
                for key in node.keys() & _SAME_VALUE:
                    pending += (
                        node[key].values() if key in _MAPS else node[key] if key in _LISTS else [node[key]]
                    )
                for other in (referred_name(node), *subtypes(node).values()):
                    if other and other not in found:
                        found.add(other)
                        pending.append(self._definitions[other])
            self._closures[name] = frozenset(found)
        return self._closures[name]

    def _hidden(self, node: Node) -> frozenset[str]:
        """The properties that do not travel in this direction, and so cannot be required."""
        if self._purpose is Purpose.SCALARS or not node.keys() & {"required", "allOf", "anyOf", "oneOf"}:
            return _NONE
        return frozenset(
            name
            for part in self._parts(node)
            for name, schema in part.get("properties", {}).items()
            if any(self._direction in each for each in self._parts(schema))
        )

    def _parts(self, node: Node) -> Iterator[Node]:
        seen, pending = set(), [node]
        while pending:
            yield (part := pending.pop())
            pending += part.get("allOf", ())
            if len(values := not_null(part.get("anyOf", []))) == 1:
                pending += values
            if (name := referred_name(part)) and name not in seen:
                seen.add(name)
                pending.append(self._definitions[name])


def _respell_patterns(out: Node) -> None:
    if "pattern" in out:
        out["pattern"] = for_validator(out["pattern"])
    if "patternProperties" in out:
        out["patternProperties"] = {for_validator(key): v for key, v in out["patternProperties"].items()}


def _loosen(out: Node, node: Node, definitions: Mapping[str, Node]) -> None:
    """A keyword that cannot be checked is dropped, and that must not make the schema stricter."""
    if "patternProperties" in node and "patternProperties" not in out:
        out.pop("additionalProperties", None)
    for key in node.keys() & {"not", "if"}:
        if not all(map(_wholly_checkable, [node[key], *reachable([node[key]], definitions).values()])):
            del out[key]
    if INCOMPLETE in node or any(key in node and key not in out for key in ("patternProperties", "if")):
        # What was lost may have declared any member, also for a schema around this one.
        out |= {"unevaluatedProperties": True, "unevaluatedItems": True}


def _wholly_checkable(node: Node) -> bool:
    return all(_checkable(*each) for each in node.items()) and all(map(_wholly_checkable, subschemas(node)))


def _checkable(keyword: str, value: Any) -> bool:
    if keyword == "format":
        return value in CHECKED_FORMATS
    if keyword == "pattern":
        return portable(value) is not None
    if keyword == "patternProperties":
        return None not in map(portable, value)
    return keyword != INCOMPLETE
