"""Which operations get tests."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from antigen_daemon.config.glob import any_glob_matches, matches_operation
from antigen_daemon.config.model import Config
from antigen_daemon.errors import AntigenError
from antigen_daemon.generation.core.contracts.restrictions import (
    EXCLUDED,
    UNCLASSIFIED,
    UNDELETABLE,
    UNLISTED,
)
from antigen_daemon.generation.core.jobs.prerequisites import find_prerequisites, is_deletable
from antigen_daemon.model.spelling import did_you_mean
from antigen_daemon.openapi.effects import Effect, EffectClassifier, is_sign_up
from antigen_daemon.openapi.operation import Operation
from antigen_daemon.openapi.resources import Resources, shape
from antigen_daemon.openapi.spec import Spec
from antigen_daemon.specgen.requests.relations import Relations
from antigen_daemon.specgen.requests.signin import configured_login, find_sign_up


@dataclass(frozen=True)
class Scope:
    operations: tuple[Operation, ...]
    usable: tuple[Operation, ...]  # all that a generator is shown, in scope or not
    withheld: tuple[Operation, ...]  # asked for, but they may change what no test created
    named: frozenset[str]  # those that the user named exactly, which may change anything
    prerequisites: tuple[Operation, ...]  # the writes outside `operations` that tests may send
    undeletable: tuple[Operation, ...]  # would be prerequisites, but their records cannot be deleted
    restrictions: Mapping[Operation, str]  # for each operation that tests may not call, the reason
    sign_up: Operation | None  # registers the suite's own user


def select(spec: Spec, resources: Resources, config: Config) -> Scope:
    patterns = [_tidy(glob) for glob in config.operations]
    exact = {(pattern.partition(" ")[0], shape(pattern.partition(" ")[2])) for pattern in patterns}
    named = frozenset(each.name for each in spec.operations if (each.method, shape(each.path)) in exact)
    chosen = {each for pattern in patterns for each in _matching(spec, resources, pattern)}
    excluded = {each for each in spec.operations if _is_excluded(each, config)}
    asked = [each for each in spec.operations if (each in chosen or not patterns) and each not in excluded]
    effects = EffectClassifier(resources)
    sign_up, login = _find_sign_in(spec, resources, effects, config)
    unclassified = {
        each
        for each in spec.operations
        if each.name not in named and each is not login and effects.classify(each) is Effect.UNKNOWN
    }
    operations = [each for each in asked if each not in unclassified]
    withheld = [each for each in asked if each in unclassified]
    if not operations:
        empty = (
            "`excludeOperations` leaves no operation in scope." if excluded else "The spec has no operations."
        )
        raise AntigenError(why_withheld(withheld) if withheld else empty)

    blocked = dict.fromkeys(unclassified, UNCLASSIFIED) | dict.fromkeys(excluded, EXCLUDED)
    roots = [*operations, *filter(None, [sign_up, login])]
    other_writes = {each for each in spec.operations if effects.classify(each) is not Effect.READ}
    other_writes -= {*roots, *blocked}
    undeletable = {
        each
        for each in other_writes
        if effects.classify(each) is Effect.CREATE and not is_deletable(each, resources, effects, blocked)
    }

    def find_needed(forbidden: Collection[Operation]) -> set[Operation]:
        relations = Relations(spec, named, lambda each: each not in forbidden)
        return find_prerequisites(roots, relations) if other_writes else set()

    logins = {each for each in other_writes if effects.classify(each) is Effect.SIGN_IN}
    needed = other_writes & (find_needed({*blocked, *undeletable}) | logins)
    unused = undeletable & find_needed(blocked)
    restrictions = dict.fromkeys(other_writes - needed, UNLISTED) | dict.fromkeys(undeletable, UNDELETABLE)
    needed |= set(roots) - set(operations)
    return Scope(
        operations=tuple(operations),
        # The fingerprints in stored headers cover this list, so restrictions do not shorten it.
        usable=tuple(
            each
            for each in spec.operations
            if each not in excluded
            and (each.name in named or each is login or not resources.changes_what_tests_cannot_create(each))
        ),
        withheld=tuple(withheld),
        named=named,
        prerequisites=tuple(each for each in spec.operations if each in needed),
        undeletable=tuple(each for each in spec.operations if each in unused),
        restrictions=restrictions | blocked,
        sign_up=sign_up,
    )


def why_withheld(withheld: Sequence[Operation]) -> str:
    return (
        "Out of scope, as they may change what a test did not create (name one exactly in `operations` to "
        f"include it): {', '.join(each.name for each in withheld)}"
    )


def describe_scope(scope: Scope, spec: Spec, config: Config) -> Iterator[str]:
    """The notices of preflight and of the dry run."""
    if scope.withheld:
        yield why_withheld(scope.withheld)
    if scope.prerequisites:
        yield (
            "Prerequisites, which set-up and clean-up may call although they are outside `operations` "
            f"(forbid one with `excludeOperations`): {', '.join(each.name for each in scope.prerequisites)}"
        )
    if scope.undeletable:
        yield (
            "Not used for set-up, as their records cannot be deleted (add one to `operations` to allow it): "
            + ", ".join(each.name for each in scope.undeletable)
        )
    for glob in config.exclude_operations:
        if not any(matches_operation(glob, each.method, each.path) for each in spec.operations):
            hint = did_you_mean(glob, [each.name for each in spec.operations])
            yield f'excludeOperations: "{glob}" matches no operation of the spec.{hint}'


def _is_excluded(operation: Operation, config: Config) -> bool:
    return any(
        matches_operation(glob, operation.method, operation.path) for glob in config.exclude_operations
    )


def _find_sign_in(
    spec: Spec, resources: Resources, effects: EffectClassifier, config: Config
) -> tuple[Operation | None, Operation | None]:
    """The operations with which the suite registers its own user, and logs in."""
    if config.auth:
        login = configured_login(config.auth.login, spec).operation if config.auth.login else None
        if login and _is_excluded(login, config):
            raise AntigenError(f"`excludeOperations` matches {login.name}, which auth.login sends.")
        return None, login
    found = find_sign_up(spec, resources)
    registrations = [found.register] if found else [each for each in spec.operations if is_sign_up(each)]
    permitted = (each for each in registrations if not _is_excluded(each, config))
    sign_up = next((each for each in permitted if effects.classify(each) is Effect.CREATE), None)
    return sign_up, None


def _tidy(glob: str) -> str:
    method, _, path = " ".join(glob.split()).partition(" ")
    return f"{method.upper()} {path}" if path else method


def _matching(spec: Spec, resources: Resources, pattern: str) -> list[Operation]:
    found = [each for each in spec.operations if any_glob_matches([pattern], each.name, each.path)]
    method, _, path = pattern.partition(" ")
    if same := resources.find(method, path):
        found.append(same)
    if not found:
        hint = did_you_mean(pattern, [each.name for each in spec.operations])
        raise AntigenError(f'"{pattern}" matches no operation of the spec.{hint}')
    return found
