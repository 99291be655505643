"""Request bodies, filled according to a recipe."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum

from antigen_daemon.openapi.operation import Operation
from antigen_daemon.openapi.schema import Schema
from antigen_daemon.openapi.view import View
from antigen_daemon.specgen import words
from antigen_daemon.specgen.requests.calls import Alphabet, Path, Ref, Side, Unique, Value, leaves, name_at
from antigen_daemon.specgen.requests.samples import scalars

_OPTIONAL_DEPTH = 3
_MAX_DEPTH = 10
_MAX_VALUES = 300
_MAX_ITEMS = 10


class Fullness(Enum):
    USUAL = "usual"  # what is required, and harmless text
    MINIMAL = "minimal"
    FULL = "full"
    EXAMPLE = "example"  # the fields of the spec's example


@dataclass(frozen=True)
class Recipe:
    """One way of calling an operation."""

    fullness: Fullness = Fullness.USUAL
    added: frozenset[Path] = frozenset()  # fields that the server asked for
    refused: tuple[Path, ...] = ()  # a field takes its next value each time it is listed
    after: Operation | None = None
    key_rank: int | None = None  # which likely field gives the last path parameter; None for the learned one
    made_up: bool = False  # what cannot be had gets an id that names nothing


# The value that another call supplies for the field of this name, if any.
Link = Callable[[str, View], Ref | None]


@dataclass
class Filler:
    recipe: Recipe
    link: Link
    changed: bool
    keeps_names: bool  # the record is addressed by its name, or by a slug made of it
    left_out: list[Path] = field(default_factory=list)
    _count: int = 0

    def fill(self, schema: Schema, path: Path = (), example: object = None) -> Value:
        self._count += 1
        views = schema.alternatives()
        refusals = self.recipe.refused.count(path)
        view = views[refusals % len(views)]
        name = name_at(path)
        if len(path) > _MAX_DEPTH or self._count > _MAX_VALUES:
            return None
        # Where every example of an object is a list of them, the spec has described only the items.
        if is_object(view) and view.examples and all(isinstance(each, list) for each in view.examples):
            return [self._object(view, (*path, 0), {})]
        if is_object(view) or (view.silent and not path):
            return self._object(view, path, example if isinstance(example, dict) else {})
        if is_array(view):
            return self._array(view, path, example[0] if isinstance(example, list) and example else None)
        # `labels: [7]` is a list of ids, though its name does not say so.
        holds_ids = path[-1:] == (0,) and "string" not in (view.types or ()) and not words.is_id(name)
        if not view.enum and (linked := self.link(f"{name} id" if holds_ids else name, view)):
            return linked
        found = scalars(view, name, [example], changed=self.changed)
        return found[refusals // len(views) % len(found)]

    def _object(self, view: View, path: Path, example: dict[str, object]) -> Value:
        if path and (linked := self._linked_object(view, path)):
            return linked
        example = example or next((each for each in view.examples if isinstance(each, dict)), {})
        members: dict[str, Value] = {}
        for key, schema in view.properties.items():
            if key in view.tags:
                members[key] = view.tags[key]
            elif self._wanted(view, key, (*path, key), example):
                members[key] = self.fill(schema, (*path, key), example.get(key))
            else:
                self.left_out.append((*path, key))
        asked = [str(each[-1]) for each in sorted(self.recipe.added, key=str) if each[:-1] == path]
        for key in (*sorted(view.required or ()), *asked):
            if key not in members:
                members[key] = self.fill(view.member(key) or view.schema.schemas.of({}), (*path, key))
        if not view.properties and self.recipe.fullness is Fullness.EXAMPLE:
            members |= {key: _as_value(each) for key, each in example.items() if _is_plain(key, each)}
        if not members and self._takes_anything(view, path):
            members["description"] = Unique(Alphabet.LETTERS, 8, "description")
        return members

    def _linked_object(self, view: View, path: Path) -> dict[str, Value]:
        """An object that stands for another record, as `{"id": 7, "name": "cat"}` does."""
        named = view.properties.get("id")
        linked = named and self.link(f"{view.name or name_at(path)} id", named.view())
        if not linked or linked.side is not Side.RECEIVED:
            return {}
        keys = ["id", *(key for key in view.properties if key in (view.required or ()))]
        return {key: Ref(linked.call, linked.side, (*linked.path[:-1], key)) for key in keys}

    def _array(self, view: View, path: Path, example: object) -> Value:
        if view.prefix_items:
            return [self.fill(each, (*path, n)) for n, each in enumerate(view.prefix_items)]
        refused = any(each[: len(path)] == path for each in self.recipe.refused[1:])
        sparing = self.recipe.fullness is Fullness.MINIMAL or len(path) > _OPTIONAL_DEPTH or refused
        count = min(view.min_items or (0 if sparing and path else 1), _MAX_ITEMS)
        items = view.items or view.schema.schemas.of({})
        return [] if view.max_items == 0 else [self.fill(items, (*path, n), example) for n in range(count)]

    def _wanted(self, holder: View, key: str, path: Path, example: dict[str, object]) -> bool:
        if any(each[: len(path)] == path for each in self.recipe.added) or key in (holder.required or ()):
            return True
        view, fullness = holder.properties[key].alternatives()[0], self.recipe.fullness
        if key in holder.hidden or path in self.recipe.refused or len(path) > _OPTIONAL_DEPTH:
            return False
        if self.keeps_names and words.last_word(key) in words.NAMING:
            return False
        if words.is_id(key):
            return fullness in (Fullness.FULL, Fullness.EXAMPLE) and self.link(key, view) is not None
        if fullness is Fullness.EXAMPLE:
            return key in example
        if fullness is Fullness.FULL:
            return words.DESTRUCTIVE.isdisjoint(words.words(key))
        if fullness is Fullness.MINIMAL:
            return False
        if len(holder.properties) == 1 and len(path) == 1:
            return True
        if holder.required is None and len(path) == 1 and is_object(view):
            return key == next(iter(holder.properties))  # an envelope
        return view.types == frozenset(["string"]) and not view.enum and _is_harmless(key, holder)

    def _takes_anything(self, view: View, path: Path) -> bool:
        """A record with nothing in it would leave nothing to read back."""
        is_open = view.additional is not None and view.additional.view().silent
        return is_open and len(path) <= 1 and self.recipe.fullness is Fullness.USUAL


def is_object(view: View) -> bool:
    return "object" in view.types if view.types else bool(view.properties)


def is_array(view: View) -> bool:
    return "array" in view.types if view.types else view.items is not None


def _is_harmless(key: str, holder: View) -> bool:
    said = words.words(key)
    if said in (("name",), ("title",), ("description",), ("full", "name")):
        return True
    # With no `required` list, the server probably needs more than the spec admits.
    usual = {*words.NAMING, *words.PROSE, *words.PASSWORD, "email"}
    return holder.required is None and len(said) <= 2 and words.last_word(key) in usual


def _is_plain(key: str, example: object) -> bool:
    return not words.is_id(key) and all("://" not in str(leaf) for _, leaf in leaves(example))


def _as_value(example: object) -> Value:
    if isinstance(example, dict):
        return {str(key): _as_value(each) for key, each in example.items()}
    if isinstance(example, list):
        return [_as_value(each) for each in example]
    return example if example is None or isinstance(example, int | float) else str(example)[:1000]
