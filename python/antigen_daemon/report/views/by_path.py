"""`fault_simulation_report.json`: caught and escaped faults by path, field and type."""

from collections.abc import Iterator, Mapping
from typing import Any

from antigen_daemon.model.run import Verdict
from antigen_daemon.report.documents import json_lines
from antigen_daemon.score.model import Result, ResultFault
from antigen_daemon.score.naming import short_name
from antigen_daemon.score.rate import group

_DECIDED = (Verdict.CAUGHT, Verdict.ESCAPED)


def by_path_report(result: Result) -> Iterator[bytes]:
    decided = (fault for fault in result.faults if fault.verdict in _DECIDED)
    paths = group(decided, lambda fault: fault.operation.partition(" ")[2])
    names = {test.name: short_name(test.name) for test in result.tests}
    return json_lines((path, _by_field(paths[path], names)) for path in sorted(paths))


def _by_field(faults: list[ResultFault], names: Mapping[str, str]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for fault in faults:
        types = fields.setdefault(fault.field, {})
        entry = types.setdefault(fault.type, {"caught_by_any_test": True, "details": []})
        entry["caught_by_any_test"] &= fault.verdict is Verdict.CAUGHT
        entry["details"] += [
            {
                "test": names.get(each.test, each.test),
                "caught": each.verdict is Verdict.CAUGHT,
                "error": fault.evidence.messages.get(each.test),
                "method": fault.operation.partition(" ")[0],
                "status": fault.status,
            }
            for each in fault.tests
            if each.verdict in _DECIDED
        ]
    return fields
