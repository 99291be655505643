"""What the spec and the rules say there is to reach, whatever the tests did."""

from collections import deque
from collections.abc import Callable, Collection, Iterator
from itertools import islice

from antigen_daemon.body.paths import FieldPath, Step, Wild, format_path, parse_path
from antigen_daemon.invariants.model import FieldReference, Rule
from antigen_daemon.openapi.schema import Schema
from antigen_daemon.plan.exclusions import excluded_operation
from antigen_daemon.project import Project
from antigen_daemon.score.model import Result, ResultInvariant, ResultOperation
from antigen_daemon.score.naming import parents_of

# Schemas that refer to each other declare fields without end. Past this, only those seen are listed.
MAX_DECLARED = 500


def declared_result(project: Project) -> Result:
    def excluded(operation: str) -> bool:
        return bool(excluded_operation(project.config.simulation, operation))

    operations = [
        ResultOperation(each.name, True, excluded(each.name), tuple(each.responses))
        for each in (project.spec.operations if project.spec else ())
    ]
    operations += [
        ResultOperation(r.operation, excluded=True) for r in project.rules if excluded(r.operation)
    ]
    invariants = [ResultInvariant(rule.operation, rule.name, _fields_of(rule)) for rule in project.rules]
    return Result(operations=tuple(operations), invariants=tuple(invariants))


def declared_fields(project: Project, operation: str, status: int, seen: Collection[str]) -> tuple[str, ...]:
    declared = project.spec.operation(operation) if project.spec else None
    schema = declared.response_schema(status) if declared else None
    if not schema:
        return ()
    first = islice(_fields(schema, lambda name, recursive: not recursive), MAX_DECLARED)
    on_the_way = {parent for name in seen for parent in parents_of(name)}
    shown = _fields(schema, lambda name, recursive: name in on_the_way)
    return (*first, *(name for name in shown if name in seen))


def _fields(root: Schema, enter: Callable[[str, bool], bool]) -> Iterator[str]:
    """Outermost first, each once."""
    pending: deque[tuple[FieldPath, Schema, frozenset[int]]] = deque([((), root, frozenset())])
    while pending:
        path, schema, above = pending.popleft()
        for step, children in _children(schema).items():
            name = format_path((*path, step))
            yield name
            pending += [
                ((*path, step), child, above | {id(schema)})
                for child in children
                if enter(name, child is schema or id(child) in above)
            ]


def _children(schema: Schema) -> dict[Step, dict[Schema, None]]:
    children: dict[Step, dict[Schema, None]] = {}
    for view in schema.alternatives():
        named = [(key, child) for key, child in view.properties.items() if key not in view.hidden]
        steps: list[tuple[Step, Schema | None]] = [
            (Wild.ELEMENTS, view.items),
            (Wild.VALUES, view.additional),
        ]
        for step, child in (*named, *steps):
            if child:
                children.setdefault(step, {})[child] = None
    return children


def _fields_of(rule: Rule) -> tuple[str, ...]:
    conditions = [rule.then, *filter(None, [rule.when])]
    written = [condition.field for condition in conditions]
    written += [each.operand.field for each in conditions if isinstance(each.operand, FieldReference)]
    return tuple(dict.fromkeys(format_path(parse_path(field)) for field in written))
