"""What is valid in a project, but probably not what was meant."""

from collections.abc import Iterator

from antigen_daemon.body.paths import FieldPath, Wild, format_path
from antigen_daemon.config.glob import any_glob_matches
from antigen_daemon.invariants.evaluate import paths_of
from antigen_daemon.invariants.model import Rule
from antigen_daemon.model.fault import INVARIANT_PREFIX, FaultType
from antigen_daemon.model.spelling import did_you_mean, nearest
from antigen_daemon.openapi.schema import Schema
from antigen_daemon.plan.exclusions import names_operation
from antigen_daemon.project import Project


def review(project: Project) -> Iterator[str]:
    types = [*FaultType, *(INVARIANT_PREFIX + rule.name for rule in project.rules)]
    for each in project.config.simulation.ignore:
        if not any_glob_matches([each.type], *types):
            yield f'simulation.ignore: "{each.type}" matches no fault type.{did_you_mean(each.type, types)}'
    if project.spec is None:
        return
    names = [operation.name for operation in project.spec.operations]
    for each in project.config.simulation.ignore:
        if not any(names_operation(each.operation, name) for name in names):
            hint = did_you_mean(each.operation, names)
            yield f'simulation.ignore: "{each.operation}" matches no operation of the spec.{hint}'
    for rule in project.rules:
        if operation := project.spec.operation(rule.operation):
            successes = [each.json for status, each in operation.responses.items() if status.startswith("2")]
            yield from _undeclared(rule, [each.schema for each in successes if each and each.schema])


def _undeclared(rule: Rule, schemas: list[Schema]) -> Iterator[str]:
    for path in dict.fromkeys(paths_of(rule)):
        if (hint := _check_path(path, schemas)) is not None:
            yield f'{rule.source}: the spec has no field "{format_path(path)}" in {rule.operation}.{hint}'


def _check_path(path: FieldPath, schemas: list[Schema]) -> str | None:
    """None if the spec declares the field or is silent; else a sentence of advice, which may be empty."""
    for depth, step in enumerate(path):
        views = [view for schema in schemas for view in schema.alternatives()]
        shaped = [view for view in views if view.properties or (view.types and "object" not in view.types)]
        if not views or len(shaped) < len(views) or step is Wild.VALUES:
            return None
        children = [view.member(step) if isinstance(step, str) else view.element(0) for view in views]
        schemas = [child for child in children if child]
        if schemas or (not isinstance(step, str) and any("array" in (each.types or ()) for each in views)):
            continue
        before, after = path[:depth], path[depth + 1 :]
        if not isinstance(step, str):
            return f' Did you mean "{format_path((*before, *after))}"?'
        if any(view.items for view in views):
            return f' Did you mean "{format_path((*before, Wild.ELEMENTS, step, *after))}"?'
        key = nearest(step, [key for view in views for key in view.properties])
        return f' Did you mean "{format_path((*before, key, *after))}"?' if key else ""
    return None
