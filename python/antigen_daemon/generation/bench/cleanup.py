"""Removes what real runs leave on the server, and reports what remains."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from antigen_daemon.config.model import GeneratorName
from antigen_daemon.generation.bench import http
from antigen_daemon.generation.core.contracts.evidence import Leak, RealRun
from antigen_daemon.generation.core.contracts.restrictions import UNDELETABLE
from antigen_daemon.generation.core.contracts.result import RemainingRecord
from antigen_daemon.generation.core.gate.quoting import Quoter
from antigen_daemon.generation.core.guard.cleanup import RecordCleaner
from antigen_daemon.generation.core.guard.confinement import BeyondTests, Confinement
from antigen_daemon.generation.core.jobs.job import Order
from antigen_daemon.generation.workspace import Workspace
from antigen_daemon.model.events import Emit, Message, Notice
from antigen_daemon.model.exchange import Recording
from antigen_daemon.openapi.operation import Operation
from antigen_daemon.report.views.text import console_text
from antigen_daemon.score.masking.masker import Masker
from antigen_daemon.score.naming import counted

ASYNCHRONOUS_WAIT_SECONDS = 2


class ServerDataGuard:
    """Gives each real run of a generation its request policy, and cleans up after the run."""

    def __init__(self, order: Order, masker: Masker, console: Quoter, workspace: Workspace) -> None:
        self._order = order
        self._masker = masker
        self._console = console
        self._workspace = workspace
        self._cleaner = RecordCleaner(order.project, http.send, lambda: time.sleep(ASYNCHRONOUS_WAIT_SECONDS))
        self._open_policies: list[Confinement] = []
        self._created_count = 0

    def get_restriction(self, operation: Operation) -> str | None:
        """Why tests may not call `operation`, if they may not."""
        scope = self._order.scope
        is_optional = operation in scope.prerequisites and operation is not scope.sign_up
        if is_optional and self._cleaner.is_undeletable(operation):
            return UNDELETABLE
        return scope.restrictions.get(operation)

    def create_policy(self, beyond_tests: BeyondTests) -> Confinement:
        order = self._order
        policy = Confinement(
            order.project,
            order.resources,
            order.scope.named,
            http.probe,
            beyond_tests,
            self.get_restriction,
            http.send,
        )
        self._open_policies.append(policy)
        return policy

    def clean_up(self, policy: Confinement, real: RealRun) -> RealRun:
        """Returns `real` with its leaks."""
        recordings = [trial.recording for trial in real.run.trials]
        return replace(real, leaks=tuple(self._close_policy(policy, recordings)))

    def report_remaining(self, emit: Emit) -> tuple[RemainingRecord, ...]:
        """Call this last, however generation ends."""
        for policy in list(self._open_policies):
            self._close_policy(policy, ())
        records = self._cleaner.list_remaining()
        remaining = tuple(map(self._console.quote_record, records))
        total = counted(self._created_count, "record")
        if remaining:
            title = f"Generation created {total}. These {len(remaining)} remain on the server:"
            self._workspace.append_remaining_records(map(Quoter(self._masker).quote_record, records))
            location = f"Their identifiers and paths are in {self._workspace.remaining_records}"
            emit(Notice(console_text([title, *_format_records(remaining), location])))
        elif self._created_count:
            emit(Message(f"Generation created {total}, and none remains on the server."))
        return remaining

    def _close_policy(self, policy: Confinement, recordings: Sequence[Recording]) -> list[Leak]:
        self._console.learn(recordings)
        tests = {(e.request, e.response): each for each in recordings for e in each.exchanges}
        records = policy.list_created_records([e for each in recordings for e in each.exchanges])
        leaked = self._cleaner.clean_up(records)
        self._open_policies.remove(policy)
        self._created_count += len(records)
        leaks = []
        # The spec generator drops a test that leaks. Claude may have no way to prove that a record is new.
        drops_tests = self._order.project.config.generator is GeneratorName.SPEC
        for record in (each for each in leaked if each.is_new or drops_tests):
            test = tests.get((record.exchange.request, record.exchange.response))
            if test and record.operation is not self._order.scope.sign_up:
                leaks.append(Leak(test.class_name, test.method, record.operation.name))
        return leaks


def _format_records(records: Sequence[RemainingRecord]) -> list[str]:
    groups: dict[tuple[str, str], list[str]] = defaultdict(list)
    for record in records:
        groups[record.operation, record.reason].append(record.identifier or record.path)
    return [
        f"- {operation}, {counted(len(names), 'record')} ({reason}): "
        + (", ".join(filter(None, dict.fromkeys(names))) or "no identifier in the response")
        for (operation, reason), names in groups.items()
    ]
