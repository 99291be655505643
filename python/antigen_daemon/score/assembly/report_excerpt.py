"""Excerpts for reports, which are uploaded and committed: what the allow-list rejects is described."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from pydantic import JsonValue

from antigen_daemon.model.exchange import Failure
from antigen_daemon.model.fault import HIDDEN_NAME, WHOLE_RESPONSE, Basis, Fault, FaultType
from antigen_daemon.model.plan import Finding, PlannedFault
from antigen_daemon.model.run import Outcome, Run, Verdict
from antigen_daemon.model.text import encodable
from antigen_daemon.project import Project
from antigen_daemon.score.assembly.excerpt import (
    MAX_CODE,
    MAX_DEPTH,
    MAX_MESSAGE,
    Excerpts,
    create_excerpts,
    truncate_text,
)
from antigen_daemon.score.masking.allow_list import AllowList, describe_number, describe_string
from antigen_daemon.score.masking.hidden_names import (
    compute_fingerprint,
    hide_keys,
    hide_segments,
    parse_field,
)
from antigen_daemon.score.masking.masker import MASK
from antigen_daemon.score.masking.messages import MessageFilter
from antigen_daemon.score.masking.project import find_project_strings
from antigen_daemon.score.masking.sensitive import contains_token
from antigen_daemon.score.masking.source_index import SourceIndex
from antigen_daemon.score.masking.suggestions import SuggestionFilter
from antigen_daemon.score.model import Generation

# The changed value of these faults is computed from the real one and the spec, so it reveals as much.
_DERIVED_TYPES = {
    FaultType.WRONG_TYPE,
    FaultType.BOUNDARY_VALUE,
    FaultType.INVALID_ENUM,
    FaultType.INVALID_FORMAT,
    FaultType.WRONG_VALUE,
}
_SUBSTITUTES = ("", "text", 1)  # what a fault may put in place of any value
_CONTAINER_SUMMARY = re.compile(r"an? (list|object) of [\d,]{1,9}( fields)?")


def create_report_excerpts(run: Run, project: Project, sources: SourceIndex) -> Excerpts:
    excerpts_type = NameHidingExcerpts if project.config.reports.shows_values else ValueHidingExcerpts
    return excerpts_type(run, project, sources)


class NameHidingExcerpts(Excerpts):
    """Shows values, and hides names even so: fault ids and the baseline must not depend on a setting."""

    def __init__(self, run: Run, project: Project, sources: SourceIndex) -> None:
        base = create_excerpts(run, project)
        super().__init__(base.masker, base.public_operations)
        exchanges = (exchange for trial in run.trials for exchange in trial.recording.exchanges)
        self._allow_list = AllowList(sources, set(find_project_strings(project)), self.masker, exchanges)
        responses = [seen for trial in run.trials for seen in trial.plan.seen]
        operations = {seen.operation for seen in responses}
        fields = {field for seen in responses for field in seen.fields}
        self._segments = {segment for operation in operations for segment in operation.split("/")[1:]}
        self._keys = {step for field in fields for step in parse_field(field) if isinstance(step, str)}
        tokens = filter(contains_token, self._segments | self._keys)
        self.masker.add(token for token in tokens if not self._allow_list.is_declared(token))

    def get_id(self, fault: Fault) -> str:
        return self._hide_names(fault).id

    def get_hidden_verdicts(self, outcome: Outcome) -> dict[str, Verdict]:
        fault = outcome.planned.fault
        if (shown := self._hide_names(fault)) == fault:
            return {}
        # Under its own name as the key, an escape is never matched with a catch.
        return {compute_fingerprint(fault, shown) or outcome.verdict.value: outcome.verdict}

    def change(self, planned: PlannedFault) -> str:
        operation, change = planned.fault.operation, super().change(planned)
        return f"{change}, in {self.mask(operation)}" if HIDDEN_NAME in self.operation(operation) else change

    def _hide_names(self, fault: Fault) -> Fault:
        return Fault(
            self.operation(fault.operation), fault.status, self.name(fault.field), fault.type, fault.variant
        )

    def _operation(self, operation: str) -> str:
        if operation in self.public_operations:
            return operation
        return encodable(hide_segments(operation, self._allow_list.allows_segment))

    def _name(self, name: str) -> str:
        return encodable(hide_keys(name, self._allow_list.allows_name))


class ValueHidingExcerpts(NameHidingExcerpts):
    def __init__(self, run: Run, project: Project, sources: SourceIndex) -> None:
        super().__init__(run, project, sources)
        self._keys = set(filter(self._allow_list.allows_name, self._keys))
        names = self._keys | set(filter(self._allow_list.allows_segment, self._segments))
        self._messages = MessageFilter(self._allow_list, names, self._find_hidden_mutations(run))
        self._filter_message = lru_cache(maxsize=1 << 14)(self._messages.filter_message)

    def values(self, planned: PlannedFault) -> tuple[JsonValue, JsonValue]:
        field = planned.fault.field
        if planned.fault.type == FaultType.WRONG_CONTENT_TYPE:
            return self._filter_message(str(planned.before)), self._filter_message(str(planned.after))
        before = self._hide_evidence(planned, planned.before)
        if planned.fault.type not in _DERIVED_TYPES or isinstance(planned.after, list | dict | None | bool):
            after = self._hide_evidence(planned, planned.after)
        elif planned.after in _SUBSTITUTES or self._shows_mutation(planned):
            after = planned.after
        else:
            after = MASK if before == MASK else self._describe(planned.after)
            if after == before != MASK:
                after = f"{after} (changed)"
        return self.value(before, field), self.value(after, field)

    def change(self, planned: PlannedFault) -> str:
        field = planned.fault.field
        return self.mask(planned.change.replace(field, self.name(field)), field)

    def generation(self, generation: Generation) -> Generation:
        """The items under each problem are feedback to the generator, which quotes traffic in full."""
        lines = (line for line in generation.message.split("\n") if not line.startswith(("- ", " ")))
        return replace(generation, message="\n".join(self.text(line) for line in lines))

    def finding(self, finding: Finding) -> str:
        field = finding.field
        return self.text(finding.message.replace(field, self.name(field)), field)

    def failure(self, planned: PlannedFault, failure: Failure) -> str:
        message = self._mask_short_credential(planned, failure.message)
        visible = f"{planned.before};{planned.after}" if self._shows_mutation(planned) else ""
        filtered = self._filter_message(self._mask_head(message, planned.fault.field, MAX_MESSAGE), visible)
        return truncate_text(replace(failure, message=filtered).summary, MAX_MESSAGE)

    def suggestion(self, planned: PlannedFault) -> str:
        if planned.basis is Basis.INVARIANT:
            return super().suggestion(planned)  # It is written from the user's rule alone.

        def filter_value(text: str, is_string: bool, is_negated: bool) -> str:
            if planned.basis is Basis.SPEC and not is_negated:
                return text
            allows = self._allow_list.allows_string if is_string else self._allow_list.allows_number
            if self._shows_mutation(planned) if planned.basis is Basis.SPEC else allows(text):
                # A short PIN is recognized only by its field.
                return MASK if self.masker.is_secret_field(planned.fault.field) and text else text
            describe = describe_string if is_string else describe_number
            return MASK if self.masker.knows(text) else describe(text)

        suggestions = SuggestionFilter(self._allows_key, filter_value, self._filter_message)
        return truncate_text(self.masker.mask_name(suggestions.filter_code(planned.suggestion)), MAX_CODE)

    def _text(self, text: str, field: str = "", limit: int = MAX_MESSAGE) -> str:
        return truncate_text(self._messages.filter_reason(self._mask_head(text, field, limit)), limit)

    def _find_hidden_mutations(self, run: Run) -> Iterator[str]:
        for outcome in (outcome for trial in run.trials for outcome in trial.outcomes):
            planned = outcome.planned
            is_derived = planned.fault.type in _DERIVED_TYPES and isinstance(planned.before, str)
            if is_derived and planned.after not in _SUBSTITUTES and not self._shows_mutation(planned):
                yield str(planned.after)

    def _shows_mutation(self, planned: PlannedFault) -> bool:
        before = planned.before
        if planned.fault.type not in _DERIVED_TYPES or not isinstance(before, str | int | float):
            return False
        return self.value(self._hide_value(before), planned.fault.field) == before

    def _allows_key(self, key: str) -> bool:
        """The keys of a map are in no field path, so they are values."""
        allow_list = self._allow_list
        return key in self._keys or allow_list.is_declared(key) or allow_list.allows_string(key)

    def _hide_evidence(self, planned: PlannedFault, value: JsonValue) -> JsonValue:
        if planned.fault.field == WHOLE_RESPONSE and isinstance(value, dict):
            # A stale response is shown as the changed value under its field path.
            return {
                self.name(field): self._hide_value(child, MAX_DEPTH - 1) for field, child in value.items()
            }
        return self._hide_value(value)

    def _hide_value(self, value: JsonValue, depth: int = MAX_DEPTH) -> JsonValue:
        """Below `depth`, `value` drops the members of containers anyway."""
        if isinstance(value, list):
            return [self._hide_value(child, depth - 1) for child in value] if depth else value
        if isinstance(value, dict):
            return self._hide_members(value, depth) if depth else value
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, str):
            is_allowed = self._allow_list.allows_string(value) or bool(_CONTAINER_SUMMARY.fullmatch(value))
        else:
            is_allowed = self._allow_list.allows_number(str(value))
        return value if is_allowed else self._describe(value)

    def _hide_members(self, members: dict[str, JsonValue], depth: int) -> JsonValue:
        return {
            key if self._allows_key(key) else f"{HIDDEN_NAME} {position}": self._hide_value(child, depth - 1)
            for position, (key, child) in enumerate(members.items(), 1)
        }

    def _describe(self, value: str | int | float) -> str:
        if self.masker.knows(str(value)):
            return MASK
        return describe_string(value) if isinstance(value, str) else describe_number(str(value))
