"""Where in an answer a value can be found."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from antigen_daemon.openapi.operation import Content, Operation
from antigen_daemon.openapi.resources import plain
from antigen_daemon.openapi.schema import Schema
from antigen_daemon.openapi.view import View
from antigen_daemon.specgen import words
from antigen_daemon.specgen.requests.bodies import is_array, is_object
from antigen_daemon.specgen.requests.calls import Alphabet, Path, Unique, leaves

# The scalars of a body, and for each whether it is a number.
Outline = Mapping[Path, bool]
# Stands in an outline for the header of that name.
LOCATION: Path = (-1,)

_DEPTH = 3
_TEXT_KEYS = ("id", "uuid", "slug", "key", "login", "username", "name", "code", "number")
_NUMBER_KEYS = ("id", "number", "index")


def outline_of(body: object) -> Outline:
    return {
        path: isinstance(value, int | float) or value == Unique(Alphabet.NUMBER)
        for path, value in leaves(body)
        if len(path) <= _DEPTH
        and not (value is None or isinstance(value, bool))
        and all(step == 0 for step in path if isinstance(step, int))
    }


def success_content(operation: Operation) -> Content | None:
    declared = (each.json for status, each in operation.responses.items() if status.startswith("2"))
    return next(filter(None, declared), None)


@lru_cache(maxsize=2**12)
def declared_outline(operation: Operation) -> Outline:
    content = success_content(operation)
    if content is None:
        return {LOCATION: False} if "201" in operation.responses else {}
    example = outline_of(content.examples[0]) if content.examples else {}
    declared = dict(_declared(content.schema, ()) if content.schema else ())
    # With no guess, the first rehearsal could not delete what it creates.
    return {path: each for path, each in {**example, **declared}.items() if path} or {("id",): False}


def _declared(schema: Schema, path: Path) -> Iterator[tuple[Path, bool]]:
    view = schema.alternatives()[0]
    if len(path) > _DEPTH:
        return
    if is_array(view):
        yield from _declared(view.items, (*path, 0)) if view.items else ()
    elif is_object(view):
        for key, member in view.properties.items():
            yield from _declared(member, (*path, key))
        if view.additional and view.additional.view().silent and len(path) == 1:
            yield (*path, "id"), False  # an envelope around a record that the spec leaves open
    elif view.types != frozenset(["boolean"]):
        yield path, is_numeric(view)


def is_numeric(view: View) -> bool:
    return bool(view.types and view.types <= {"integer", "number"})


def likely_paths(outline: Outline, name: str, view: View | None) -> list[Path]:
    """The fields that may hold the value of the parameter `name`, likeliest first."""
    said, numeric = words.words(name), bool(view and is_numeric(view))
    usual = _NUMBER_KEYS if numeric else _TEXT_KEYS
    own = [plain(name), *("".join(said[start:]) for start in range(1, len(said)))]
    own += ["id"] * words.is_id(name) + ["number"] * (name == "index")
    ranked: dict[Path, tuple[int, bool, int]] = {}
    for path, is_number in outline.items():
        keys = [plain(step) for step in path if isinstance(step, str)]
        if not keys or (len(keys) < len(path) and path[-1] == 0):
            continue
        if keys[-1] in own:
            ranked[path] = (len(keys), False, own.index(keys[-1]) - len(own))
        elif keys[-1] in usual:
            # {owner} is the name of the object called owner.
            depth = 0 if keys[-2:-1] == own[:1] else len(keys)
            ranked[path] = (depth, is_number != numeric, usual.index(keys[-1]))
    return sorted(ranked, key=ranked.__getitem__)
