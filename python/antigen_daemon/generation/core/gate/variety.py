"""Faults that no test can catch, because the real server sometimes gives that test the same answer."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from antigen_daemon.body.document import Kind
from antigen_daemon.body.paths import parse_path
from antigen_daemon.model.exchange import Recording
from antigen_daemon.model.fault import Basis, FaultType
from antigen_daemon.model.run import Run
from antigen_daemon.plan.reading.calls import Call, read_calls
from antigen_daemon.plan.reading.fields import Body
from antigen_daemon.project import Project
from antigen_daemon.score.model import ResultFault
from antigen_daemon.score.naming import method_of
from antigen_daemon.specgen.requests.calls import leaves

_EMPTY: dict[str, object] = {FaultType.EMPTY_LIST: [], FaultType.EMPTY_STRING: ""}

# What a test asked up to an answer. Values are left out, since each run has its own.
_Asked = tuple[tuple[str, frozenset[object]], ...]


class Variety:
    """One run's answer stands in for a silent spec only until another run's contradicts it."""

    def __init__(self, project: Project) -> None:
        self._project = project
        # By the method alone, since a rehearsal has its tests in a class of its own.
        self._recordings: dict[str, list[Recording]] = defaultdict(list)
        self._calls: dict[Recording, list[Call]] = {}

    def learn(self, recordings: Iterable[Recording]) -> None:
        for recording in recordings:
            self._recordings[recording.method].append(recording)

    def really_happens(self, run: Run, fault: ResultFault) -> bool:
        """A test can provoke an empty field by asking something else, so only like is compared with like."""
        if fault.basis is not Basis.OBSERVED:
            return False
        for method in {method_of(each.test).rpartition(".")[2] for each in fault.tests}:
            scored = [trial.recording for trial in run.trials if trial.recording.method == method]
            now = list(self._answers(scored, fault))
            spared = {asked for asked, _ in now} - {asked for asked, shown in now if shown}
            if any(
                shown and asked in spared for asked, shown in self._answers(self._recordings[method], fault)
            ):
                return True
        return False

    def _answers(self, recordings: Iterable[Recording], fault: ResultFault) -> Iterator[tuple[_Asked, bool]]:
        """Those of the fault's operation and status, and whether each shows it."""
        for recording in recordings:
            if recording not in self._calls:
                self._calls[recording] = read_calls(recording, self._project)
            calls = self._calls[recording]
            for end, call in enumerate(calls, 1):
                if call.body and (call.operation, call.status) == (fault.operation, fault.status):
                    yield tuple(map(_form, calls[:end])), _shows(call.body, fault)


def _form(call: Call) -> tuple[str, frozenset[object]]:
    sent = leaves(call.sent.value if call.sent else None)
    return call.operation, frozenset(
        [*call.query, *(path for path, value in sent if value not in (None, ""))]
    )


def _shows(body: Body, fault: ResultFault) -> bool:
    if fault.type not in (FaultType.NULL_FIELD, FaultType.MISSING_FIELD, *_EMPTY):
        return False
    path = parse_path(fault.field)
    field = body.fields.get(path)
    if fault.type == FaultType.MISSING_FIELD:
        holder = body.fields.get(path[:-1])
        return bool(field.lacking) if field else holder is not None and Kind.OBJECT in holder.kinds
    return field is not None and any(site.node.value == _EMPTY.get(fault.type) for site in field.sites)
