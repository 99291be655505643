"""Finds the writes outside the scope that set-up and clean-up need."""

from collections.abc import Collection, Iterator, Sequence

from antigen_daemon.openapi.effects import Effect, EffectClassifier
from antigen_daemon.openapi.operation import Operation
from antigen_daemon.openapi.resources import Resources, items
from antigen_daemon.openapi.schema import Schema
from antigen_daemon.specgen.requests.relations import Relations

_MAX_FIELD_DEPTH = 3


def is_deletable(
    creator: Operation, resources: Resources, effects: EffectClassifier, blocked: Collection[Operation]
) -> bool:
    """Whether an operation that is not `blocked` deletes the created record, or a record that contains it."""
    if any(each not in blocked for each in effects.find_item_operations(creator, "DELETE")):
        return True
    return any(
        deleter not in blocked
        for item in items(creator.path)
        for parent_creator in resources.creators(item)[:1]
        for deleter in effects.find_item_operations(parent_creator, "DELETE")
    )


def find_prerequisites(roots: Sequence[Operation], relations: Relations) -> set[Operation]:
    """Everything that `roots` depend on, directly or not. `relations` offers only permitted operations."""
    in_scope = set(roots)
    found, pending = set(roots), list(roots)
    while pending:
        new = set(_find_dependencies(pending.pop(), relations, in_scope)) - found
        found |= new
        pending += new
    return found - in_scope


def _find_dependencies(
    operation: Operation, relations: Relations, in_scope: Collection[Operation]
) -> Iterator[Operation]:
    alternatives = [relations.makers(item) for item in items(operation.path)]
    alternatives += [relations.makers_of_field(name, operation) for name in _list_field_names(operation)]
    likely, others = relations.preparations(operation)
    for creators in (*alternatives, likely):
        if not any(each in in_scope for each in creators):
            yield from creators
    # An action such as a deposit may be a precondition. A record that nothing refers to is none.
    for action in others:
        is_update = relations.effects.classify(action) is Effect.UPDATE
        if is_update and action.responses.keys().isdisjoint({"201", "202"}):
            yield action
    yield from relations.on_what_it_makes(operation, "DELETE")


def _list_field_names(operation: Operation) -> set[str]:
    names = {
        each.name for each in operation.parameters if each.required and "{" + each.name not in operation.path
    }
    for content in operation.request_body.contents if operation.request_body else ():
        names.update(_walk_fields(content.schema, "", 0))
    return names


def _walk_fields(schema: Schema | None, name: str, depth: int) -> Iterator[str]:
    """An embedded record and a list of numbers are references too, so they get the suffix `id`."""
    for view in schema.alternatives() if schema and depth <= _MAX_FIELD_DEPTH else ():
        if depth and "id" in view.properties:
            yield f"{view.name or name} id"
        if view.items and "integer" in (view.items.view().types or ()):
            yield f"{name} id"
        yield from _walk_fields(view.items, name, depth + 1)
        for key, member in view.properties.items():
            yield key
            yield from _walk_fields(member, key, depth + 1)
