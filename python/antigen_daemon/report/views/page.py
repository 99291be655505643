"""`antigen_report.html`: one file that works offline.

What stays small whatever the suite is rendered here. Faults, the matrix and coverage travel as data, and
the scripts in `assets/` draw only the part on show.
"""

import json
from collections.abc import Iterator, Sequence
from importlib.resources import files
from typing import Any

from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

from antigen_daemon import __version__
from antigen_daemon.model.fault import INVARIANT_PREFIX
from antigen_daemon.model.run import Verdict
from antigen_daemon.report.content import Content
from antigen_daemon.report.views.coverage import gaps
from antigen_daemon.report.views.templating import environment
from antigen_daemon.score.analysis.coverage import Coverage
from antigen_daemon.score.analysis.insight import Row
from antigen_daemon.score.model import Encounter, Result, ResultFault, Tally
from antigen_daemon.score.naming import BASIS_MEANINGS
from antigen_daemon.score.rate import group, tally_by

MAX_GAINS = 5
_STYLES = ("theme.css", "layout.css", "panels.css")
_SCRIPTS = ("data.js", "dom.js", "faults.js", "matrix.js", "coverage.js", "main.js")
_VALUE = json.JSONEncoder(ensure_ascii=False)


def html_report(content: Content) -> Iterator[bytes]:
    result, rows, coverage = content.result, content.rows, content.coverage
    met = [fault for fault in result.faults if fault.verdict is not Verdict.NOT_REACHED]
    template = environment().get_template("report.html")
    parts = template.generate(
        title=content.title,
        version=__version__,
        result=result,
        gates=content.gates,
        gains=content.gains[:MAX_GAINS],
        by_operation=_worst_first(tally_by(met, lambda fault: fault.operation)),
        by_type=_worst_first(tally_by(met, _family)),
        rows=rows,
        coverage=coverage,
        gaps=gaps(result, coverage),
        left_out=group(result.left_out, lambda each: each.reason),
        data=htmlsafe_json_dumps(_data(result, rows, coverage), separators=(",", ":"), ensure_ascii=False),
        styles=_assets(_STYLES),
        scripts=_assets(_SCRIPTS),
    )
    return (part.encode(errors="backslashreplace") for part in parts)


def _assets(names: Sequence[str]) -> Markup:
    folder = files("antigen_daemon.report") / "assets"
    return Markup("\n".join((folder / name).read_text(encoding="utf-8") for name in names))


def _family(fault: ResultFault) -> str:
    return "invariant" if fault.type.startswith(INVARIANT_PREFIX) else fault.type


def _worst_first(tallies: dict[str, Tally]) -> list[tuple[str, Tally]]:
    return sorted(tallies.items(), key=lambda item: (-item[1].escaped, -item[1].caught, item[0]))


class _Texts(dict[str | None, int]):
    """Numbers each distinct text, since most of them are repeated thousands of times."""

    def __missing__(self, text: str | None) -> int:
        self[text] = len(self)
        return self[text]


def _data(result: Result, rows: Sequence[Row], coverage: Sequence[Coverage]) -> dict[str, Any]:
    """Rows of values, in the order in which `assets/data.js` names them."""
    texts = _Texts()

    def numbered(*values: str | None) -> list[int]:
        return [texts[value] for value in values]

    def encounter_row(each: Encounter, message: str | None) -> list[int]:
        how = each.reason or each.caught_by
        return [int(each.hook), *numbered(each.test, each.verdict, how, each.location, message)]

    def fault_row(fault: ResultFault) -> list[object]:
        shown = fault.evidence
        tests = [encounter_row(each, shown.messages.get(each.test)) for each in fault.tests]
        # As JSON text, because JavaScript would round a large number.
        values = _VALUE.encode(shown.before), _VALUE.encode(shown.after)
        what = numbered(fault.operation, fault.field, fault.type, fault.variant, fault.basis, fault.verdict)
        more = numbered(fault.reason, shown.test, shown.change, shown.suggestion, *values)
        return [fault.id, fault.status, tests, *what, *more, numbered(*fault.might_catch)]

    def test_row(row: Row) -> list[object]:
        test, counts = row.test, (row.tally.caught, row.tally.escaped, row.tally.inconclusive, row.own)
        flags = test.brittle, row.catches_nothing, row.nothing_of_its_own
        return [test.name, test.status, test.evidence or test.reason or test.unscored_cause, *counts, *flags]

    def coverage_row(each: Coverage) -> list[object]:
        fields = [
            [f.status, texts[f.field], int(f.declared), int(f.seen), f.caught, f.escaped] for f in each.fields
        ]
        calls = [
            [c.status, texts[c.test], c.location, c.query]
            + ([c.evidence.url, c.evidence.request, c.evidence.response] if c.evidence else [])
            for c in each.calls
        ]
        return [each.operation, each.in_spec, fields, calls]

    return {
        "faults": [fault_row(fault) for fault in result.faults],
        "tests": [test_row(row) for row in rows],
        "coverage": [coverage_row(each) for each in coverage if each.reached],
        "bases": BASIS_MEANINGS,
        "texts": list(texts),
    }
