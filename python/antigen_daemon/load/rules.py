"""Reads rule files, and ties each rule to its operation."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from antigen_daemon.errors import AntigenError
from antigen_daemon.invariants.model import Rule, Selector
from antigen_daemon.invariants.syntax import Endpoints, RuleFile, RuleSyntax
from antigen_daemon.load.document import YAML_SUFFIXES, Document, Files, Steps
from antigen_daemon.load.messages import problems, validate
from antigen_daemon.model.spelling import nearest
from antigen_daemon.openapi.routes import PARAMETER
from antigen_daemon.openapi.spec import Spec
from antigen_daemon.project import Project


def yaml_files(folder: Path) -> list[Path]:
    """At any depth. Hidden files are editors' and archivers' leftovers."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in YAML_SUFFIXES
        and not path.is_dir()
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )


def is_class_file(path: Path) -> bool:
    return path.stem.endswith(".antigen")


def read_rules(files: Files, paths: Iterable[Path]) -> list[Rule]:
    """Reports the problems of all files at once."""
    rules: list[Rule] = []
    errors: list[str] = []
    for path in paths:
        try:
            document = files.settings(path)
            file = validate(RuleFile, document)
            only = tuple(each.selector() for each in file.include_only + file.tests)
            rules += rules_in(file.invariants, document, ["invariants"], only)
        except AntigenError as error:
            errors += str(error).splitlines()
    if errors:
        raise problems(errors)
    return rules


def rules_in(
    endpoints: Endpoints,
    document: Document,
    steps: Steps,
    only: tuple[Selector, ...] = (),
    confined: bool = False,
) -> Iterator[Rule]:
    """A rule's own `include_only` replaces `only`, unless the rules are confined to a class."""
    for path, methods in endpoints.items():
        template = re.sub(r"(?<=/):(\w+)", r"{\1}", "/" + path.removeprefix("/"))
        for method, written in methods.items():
            for index, rule in enumerate(written.invariants):
                at = [*steps, path, method, "invariants", index]
                _refuse_blank_operands(rule, document, at)
                own = tuple(each.selector() for each in rule.include_only)
                if confined:
                    own = tuple(replace(each, class_name=only[0].class_name) for each in own)
                yield Rule(
                    name=rule.name,
                    operation=f"{method.upper()} {template}",
                    then=rule.then.condition(rule.quantifier) if rule.then else rule.condition(),
                    when=rule.when.condition() if rule.when else None,
                    include_only=own or only,
                    source=document.where(at),
                )


def _refuse_blank_operands(rule: RuleSyntax, document: Document, at: Steps) -> None:
    """`equals: #fff` is a comment, not a colour, and must not pass for `equals: null`."""
    for steps, check in (([], rule), (["if"], rule.when), (["then"], rule.then)):
        for operator in check.operators if check else ():
            if document.is_blank(place := [*at, *steps, operator.value]):
                raise AntigenError(
                    f"{document.where(place)}: {operator}: no value. Write null, or put the text in quotes."
                )


def bind(rules: Sequence[Rule], project: Project) -> tuple[list[Rule], list[str]]:
    """The rules under the spec's spelling of their operations, and a notice for each unknown one."""
    spellings: dict[str, str] = {}
    notices, bound = [], []
    for rule in rules:
        shape = PARAMETER.sub("{}", rule.operation).rstrip("/")
        method, _, path = rule.operation.partition(" ")
        match = project.match(method, path)
        # /stocks/AAPL is an address of /stocks/{symbol}, but a rule on it must not bind every stock.
        if match and all(PARAMETER.fullmatch(value) for value in match.path_parameters.values()):
            bound.append(replace(rule, operation=match.operation.name))
            continue
        if shape not in spellings and project.spec:
            found = match.operation.name if match else _nearest_operation(rule, project.spec)
            hint = f' Did you mean "{found}"?' if found else ""
            notices.append(f"{rule.source}: {rule.operation} is not in the spec.{hint}")
        bound.append(replace(rule, operation=spellings.setdefault(shape, rule.operation)))
    return bound, notices


def _nearest_operation(rule: Rule, spec: Spec) -> str | None:
    """Compares paths alone, and without parameter names or the base path: those may differ anyway."""
    method, _, path = PARAMETER.sub("{}", rule.operation).partition(" ")
    operations = sorted(spec.operations, key=lambda each: each.method == method)
    names = {
        base + PARAMETER.sub("{}", each.path): each.name
        for each in operations
        for base in ("", *spec.base_paths[:3])
    }
    found = nearest(path, names)
    return found and names[found]


def distinct(rules: Iterable[Rule]) -> list[Rule]:
    """A fault is known by its operation and its rule's name, so one name cannot stand for two rules."""
    first: dict[tuple[str, str], Rule] = {}
    for rule in rules:
        other = first.setdefault((rule.operation, rule.name), rule)
        if (other.when, other.then) != (rule.when, rule.then):
            raise AntigenError(
                f'{rule.source}: {rule.operation} has another rule named "{rule.name}", at {other.source}.'
            )
        if other is not rule:
            both = other.include_only and rule.include_only and other.include_only + rule.include_only
            first[rule.operation, rule.name] = replace(other, include_only=both)
    return list(first.values())
