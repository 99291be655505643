"""What a schema says of one value, with references followed and `allOf` merged."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from antigen_daemon.openapi.keywords import ANNOTATIONS, Node, referred_name, subtypes
from antigen_daemon.openapi.patterns import portable

if TYPE_CHECKING:
    from antigen_daemon.openapi.schema import Schema

_STRUCTURE = ANNOTATIONS | {"$ref", "allOf", "discriminator"}


@dataclass(frozen=True, slots=True)
class Bound:
    value: int | float
    exclusive: bool = False


@dataclass(frozen=True, eq=False)
class View:
    """Of a union, one branch. Another may allow what it forbids: `Schema.accepts` has the last word."""

    schema: "Schema"
    parts: tuple[Node, ...]
    undecided: bool = False  # a union is still open: see Schema.alternatives

    def _all(self, keyword: str) -> list[Any]:
        return [part[keyword] for part in self.parts if keyword in part]

    def _first(self, keyword: str) -> Any:
        return next(iter(self._all(keyword)), None)

    def _merged(self, nodes: list[Any]) -> "Schema | None":
        schemas = [node for node in nodes if isinstance(node, dict)]
        return self.schema.schemas.of(*schemas) if schemas else None

    @cached_property
    def silent(self) -> bool:
        """The schema is `{}`, or holds only descriptions."""
        return all(part.keys() <= _STRUCTURE for part in self.parts)

    @cached_property
    def name(self) -> str | None:
        """The component that this is, such as `Order`; within a union, the branch."""
        names = [name for part in self.parts if (name := referred_name(part))]
        definitions = self.schema.schemas.definitions
        tagged = [name for name in names if any(name in subtypes(part).values() for part in self.parts)]
        concrete = [name for name in names if not definitions[name].keys() & {"oneOf", "anyOf"}]
        extended = "properties" in self.parts[0] or len(self.parts[0].get("allOf", ())) > 1
        return None if extended else next(iter(tagged + concrete + names), None)

    @cached_property
    def types(self) -> frozenset[str] | None:
        """The JSON types allowed, null aside; None if none is stated."""
        stated = [{each} if isinstance(each, str) else set(each) for each in self._all("type")]
        if not stated:
            return None
        common = set.intersection(*(each | {"integer"} if "number" in each else each for each in stated))
        return frozenset(common - {"null"} - ({"integer"} if "number" in common else set()))

    @property
    def nullable(self) -> bool:
        """By any branch."""
        return self.schema.nullable

    @cached_property
    def enum(self) -> tuple[Any, ...] | None:
        """From `enum` and `const`."""
        lists = self._all("enum") + [[value] for value in self._all("const")]
        others = [each for each in lists[1:] if each != lists[0]]
        return tuple(value for value in lists[0] if all(value in each for each in others)) if lists else None

    @cached_property
    def properties(self) -> Mapping[str, "Schema"]:
        """In the spec's order. Includes those that do not travel in this direction: see `hidden`."""
        nodes: dict[str, list[Node]] = {}
        for declared in self._all("properties"):
            for key, node in declared.items():
                nodes.setdefault(key, []).append(node)
        return {key: self.schema.schemas.of(*each) for key, each in nodes.items()}

    @cached_property
    def hidden(self) -> frozenset[str]:
        """The `writeOnly` properties of a response, or the `readOnly` ones of a request."""
        mark = self.schema.schemas.direction
        return frozenset(key for key, schema in self.properties.items() if schema.view()._all(mark))

    @cached_property
    def required(self) -> frozenset[str] | None:
        """None if there is no `required` list, which leaves the spec silent about presence."""
        lists = self._all("required")
        return frozenset(key for each in lists for key in each) - self.hidden if lists else None

    @cached_property
    def closed(self) -> bool:
        """Undeclared keys are forbidden."""
        return False in self._all("additionalProperties") + self._all("unevaluatedProperties")

    @cached_property
    def additional(self) -> "Schema | None":
        """The schema of a map's values."""
        return self._merged(self._all("additionalProperties"))

    @cached_property
    def pattern_properties(self) -> Mapping[str, "Schema"]:
        return {
            pattern: self.schema.schemas.of(node)
            for declared in self._all("patternProperties")
            for written, node in declared.items()
            if (pattern := portable(written)) is not None
        }

    @cached_property
    def _key_tests(self) -> list[tuple["Schema", "Schema"]]:
        of = self.schema.schemas.of
        return [(of({"pattern": pattern}), schema) for pattern, schema in self.pattern_properties.items()]

    def member(self, key: str) -> "Schema | None":
        """The schema of one key's value; None where the spec is silent."""
        if key in self.properties:
            return self.properties[key]
        return next((schema for test, schema in self._key_tests if test.accepts(key)), self.additional)

    @cached_property
    def items(self) -> "Schema | None":
        return self._merged(self._all("items"))

    @cached_property
    def prefix_items(self) -> tuple["Schema", ...]:
        return tuple(self.schema.schemas.of(node) for node in self._first("prefixItems") or ())

    def element(self, index: int) -> "Schema | None":
        return self.prefix_items[index] if index < len(self.prefix_items) else self.items

    @cached_property
    def tags(self) -> Mapping[str, str]:
        """The value that each discriminator must have for this branch: {"petType": "cat"}."""
        names = [name for part in self.parts if (name := referred_name(part))]
        return {
            part["discriminator"]["propertyName"]: value
            for part in self.parts
            for name in reversed(names)
            for value, subtype in reversed(subtypes(part).items())
            if subtype == name and (self.schema.schemas.definitions[name] is not part or len(names) == 1)
        }

    @cached_property
    def minimum(self) -> Bound | None:
        return max(
            self._bounds("minimum", "exclusiveMinimum"), key=lambda b: (b.value, b.exclusive), default=None
        )

    @cached_property
    def maximum(self) -> Bound | None:
        return min(
            self._bounds("maximum", "exclusiveMaximum"),
            key=lambda b: (b.value, not b.exclusive),
            default=None,
        )

    def _bounds(self, inclusive: str, exclusive: str) -> list[Bound]:
        return [Bound(each) for each in self._all(inclusive)] + [Bound(e, True) for e in self._all(exclusive)]

    @property
    def multiple_of(self) -> int | float | None:
        return max(self._all("multipleOf"), default=None)

    @property
    def min_length(self) -> int | None:
        return max(self._all("minLength"), default=None)

    @property
    def max_length(self) -> int | None:
        return min(self._all("maxLength"), default=None)

    @property
    def min_items(self) -> int | None:
        return max(self._all("minItems"), default=None)

    @property
    def max_items(self) -> int | None:
        return min(self._all("maxItems"), default=None)

    @cached_property
    def patterns(self) -> tuple[str, ...]:
        """Only those that compile."""
        return tuple(dict.fromkeys(filter(None, map(portable, self._all("pattern")))))

    @property
    def format(self) -> str | None:
        return next(iter(self._all("format")), None)

    @property
    def description(self) -> str:
        return self._first("description") or ""

    @property
    def default(self) -> Any:
        return self._first("default")

    @property
    def examples(self) -> tuple[Any, ...]:
        """As written: they may not fit the schema."""
        return tuple(example for each in self._all("examples") for example in each)
