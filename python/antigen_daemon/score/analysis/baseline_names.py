"""Gives a stored baseline the names of the current result, where that hides a path segment or a map key."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cache

from antigen_daemon.model.fault import HIDDEN_NAME
from antigen_daemon.model.run import Verdict
from antigen_daemon.score.analysis.baseline import Baseline, BaselineFault, BaselineOperation
from antigen_daemon.score.masking.hidden_names import (
    compute_id,
    has_hidden_name,
    hide_keys,
    hide_segments,
    parse_field,
)
from antigen_daemon.score.masking.sensitive import has_sensitive_shape
from antigen_daemon.score.model import Result, ResultResponse
from antigen_daemon.score.naming import qualify_operation, split_service
from antigen_daemon.score.rate import group

Split = Callable[[str], Sequence[Hashable]]


def align_baseline_names(baseline: Baseline, result: Result) -> Baseline:
    """Entries that now share a name are combined as `combine_hidden_faults` combines faults."""
    if any(map(has_hidden_name, baseline.faults)):
        return baseline  # It was recorded with hidden names.
    current = {operation.operation: operation.responses for operation in result.operations}
    declared = {operation.operation for operation in baseline.operations if operation.in_spec}
    operation_names = _NameMatcher(current, lambda operation: operation.split("/"))

    @cache
    def rename_operation(name: str) -> str:
        plain_name, service = split_service(name)
        if plain_name in declared:
            return name
        new_name = operation_names.find_name(plain_name) or hide_segments(plain_name, _is_harmless)
        return qualify_operation(new_name, service)

    @cache
    def get_field_names(operation: str) -> _NameMatcher:
        responses = current.get(operation, ())
        return _NameMatcher(
            (name for each in responses for name in (*each.seen, *each.declared)), parse_field
        )

    def rename_field(operation: str, name: str) -> str:
        return get_field_names(operation).find_name(name) or hide_keys(name, _is_harmless)

    def rename_fault(fault: BaselineFault) -> BaselineFault:
        operation = rename_operation(fault.operation)
        renamed = replace(fault, operation=operation, field=rename_field(operation, fault.field))
        return fault if renamed == fault else replace(renamed, id=compute_id(renamed))

    def combine_operations(name: str, copies: list[BaselineOperation]) -> BaselineOperation:
        by_status = group((each for copy in copies for each in copy.responses), lambda each: each.status)
        responses = tuple(
            ResultResponse(
                status,
                tuple(rename_field(name, field) for response in same for field in response.seen),
                tuple(field for response in same for field in response.declared),
            )
            for status, same in by_status.items()
        )
        tests = tuple(sorted({test for copy in copies for test in copy.tests}))
        return BaselineOperation(name, copies[0].in_spec, tests, responses, copies[0].service)

    faults = group(map(rename_fault, baseline.faults), lambda fault: fault.id)
    operations = group(baseline.operations, lambda operation: rename_operation(operation.operation))
    return replace(
        baseline,
        faults=tuple(map(_combine_faults, faults.values())),
        operations=tuple(combine_operations(name, copies) for name, copies in operations.items()),
    )


class _NameMatcher:
    def __init__(self, names: Iterable[str], split: Split) -> None:
        self._split = split
        self._names = set(names)
        self._hidden_names = {tuple(split(name)): name for name in self._names if HIDDEN_NAME in name}
        masks = {tuple(part == HIDDEN_NAME for part in parts) for parts in self._hidden_names}
        self._masks = sorted(masks, key=lambda mask: (sum(mask), mask))

    def find_name(self, name: str) -> str | None:
        """`name` itself, or else the name that equals it in the most parts and hides the others."""
        if name in self._names:
            return name
        parts = self._split(name)
        for mask in (mask for mask in self._masks if len(mask) == len(parts)):
            hidden = tuple(HIDDEN_NAME if is_hidden else p for p, is_hidden in zip(parts, mask, strict=True))
            if hidden in self._hidden_names:
                return self._hidden_names[hidden]
        return None


def _is_harmless(name: str) -> bool:
    """A regression's title must not repeat a token that an entry without a match contains."""
    return not has_sensitive_shape(name)


def _combine_faults(copies: list[BaselineFault]) -> BaselineFault:
    if escaped := next((copy for copy in copies if copy.verdict is Verdict.ESCAPED), None):
        return escaped
    return replace(copies[0], caught_by=tuple(sorted({test for copy in copies for test in copy.caught_by})))
