"""Quotes traffic for its reader: a generator gets the values, and the console only what a report may show."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from urllib.parse import unquote, urlsplit

from antigen_daemon.generation.core.contracts.result import RemainingRecord
from antigen_daemon.generation.core.guard.address import base_url_of
from antigen_daemon.model.exchange import Exchange, Recording
from antigen_daemon.model.fault import HIDDEN_NAME, WHOLE_RESPONSE
from antigen_daemon.project import Project
from antigen_daemon.score.assembly.excerpt import Excerpts, truncate_text
from antigen_daemon.score.masking.allow_list import AllowList, describe_number, describe_string
from antigen_daemon.score.masking.hidden_names import hide_keys, hide_segments
from antigen_daemon.score.masking.masker import MASK, Masker
from antigen_daemon.score.masking.messages import MessageFilter
from antigen_daemon.score.masking.project import find_project_strings
from antigen_daemon.score.masking.source_index import SourceIndex

MAX_TEXT = 600


def brief(text: str | bytes, masker: Masker, limit: int = MAX_TEXT) -> str:
    masked = Excerpts(masker).text(
        text.decode(errors="replace") if isinstance(text, bytes) else text, "", limit
    )
    return "\n".join(filter(None, map(str.rstrip, masked.splitlines())))


class Quoter:
    """Masks credentials and keeps all other values: for a generator, and under `reports.values`."""

    def __init__(self, masker: Masker) -> None:
        self._masker = masker

    def learn(self, recordings: Iterable[Recording]) -> None:
        self._masker.learn(recordings)

    def quote_text(self, text: str | bytes, limit: int = MAX_TEXT) -> str:
        """For a URL, a body, or a test's message."""
        return brief(text, self._masker, limit)

    def quote_reason(self, text: str, limit: int = MAX_TEXT) -> str:
        """For Antigen's own text, in which only quotations and the lines after the first hold traffic."""
        return brief(text, self._masker, limit)

    def quote_field(self, field: str) -> str:
        return self._masker.mask_name(field)

    def quote_operation(self, operation: str) -> str:
        return self._masker.mask_name(operation)

    def quote_record(self, record: RemainingRecord) -> RemainingRecord:
        mask = self._masker.mask
        return replace(record, identifier=mask(record.identifier), path=mask(record.path))


class ValueHidingQuoter(Quoter):
    def __init__(self, masker: Masker, project: Project, get_sources: Callable[[], SourceIndex]) -> None:
        super().__init__(masker)
        self._project = project
        self._get_sources = get_sources
        self._exchanges: set[Exchange] = set()
        self._filters: tuple[AllowList, MessageFilter] | None = None

    def learn(self, recordings: Iterable[Recording]) -> None:
        recordings = list(recordings)
        super().learn(recordings)
        self._exchanges.update(exchange for each in recordings for exchange in each.exchanges)
        self._filters = None

    def quote_text(self, text: str | bytes, limit: int = MAX_TEXT) -> str:
        return truncate_text(self._get_filters()[1].filter_message(super().quote_text(text, limit)), limit)

    def quote_reason(self, text: str, limit: int = MAX_TEXT) -> str:
        return truncate_text(self._get_filters()[1].filter_reason(super().quote_reason(text, limit)), limit)

    def quote_field(self, field: str) -> str:
        return field if field == WHOLE_RESPONSE else hide_keys(field, self._get_filters()[0].allows_name)

    def quote_operation(self, operation: str) -> str:
        spec = self._project.spec
        is_declared = spec and spec.operation(operation)
        return operation if is_declared else hide_segments(operation, self._get_filters()[0].allows_segment)

    def quote_record(self, record: RemainingRecord) -> RemainingRecord:
        record = super().quote_record(record)
        identifier, base_steps = record.identifier, urlsplit(base_url_of(self._project) or "").path.split("/")
        if not self._allows_value(identifier):
            identifier = describe_number(identifier) if identifier.isdigit() else describe_string(identifier)
        steps = (
            step if step in base_steps or self._allows_value(unquote(step)) else HIDDEN_NAME
            for step in record.path.split("/")
        )
        return replace(record, identifier=identifier, path="/".join(steps))

    def _allows_value(self, value: str) -> bool:
        allow_list = self._get_filters()[0]
        return value == MASK or (allow_list.allows_number if value.isdigit() else allow_list.allows_string)(
            value
        )

    def _get_filters(self) -> tuple[AllowList, MessageFilter]:
        if not self._filters:
            declared = set(find_project_strings(self._project))
            allow_list = AllowList(self._get_sources(), declared, self._masker, self._exchanges)
            operations = self._project.spec.operations if self._project.spec else ()
            segments = {step for each in operations for step in each.path.split("/") if "{" not in step}
            self._filters = allow_list, MessageFilter(allow_list, segments, ())
        return self._filters


def create_console_quoter(masker: Masker, project: Project, get_sources: Callable[[], SourceIndex]) -> Quoter:
    shows_values = project.config.reports.shows_values
    return Quoter(masker) if shows_values else ValueHidingQuoter(masker, project, get_sources)
