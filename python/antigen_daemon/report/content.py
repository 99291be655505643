"""What a set of reports says. Whatever several of them need is worked out once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from antigen_daemon.score.analysis.coverage import Coverage, coverage_of
from antigen_daemon.score.analysis.gates import Gates
from antigen_daemon.score.analysis.insight import Gain, Row, gains_of, rows_of
from antigen_daemon.score.assembly.merge import merge_reports
from antigen_daemon.score.model import Result

_MOST_GAINS = 10


@dataclass(frozen=True)
class Content:
    result: Result
    gates: Gates
    title: str

    @cached_property
    def coverage(self) -> list[Coverage]:
        return coverage_of(self.result)

    @cached_property
    def rows(self) -> list[Row]:
        return rows_of(self.result)

    @cached_property
    def gains(self) -> list[Gain]:
        """The greatest first."""
        return gains_of(self.result, _MOST_GAINS)

    def together_with(self, others: Sequence["Content"]) -> "Content":
        if not others:
            return self
        contents = [self, *others]
        gates = Gates(
            tuple(dict.fromkeys(name for each in contents for name in each.gates.names)),
            tuple(f"{each.title}: {failure}" for each in contents for failure in each.gates.failures),
            tuple(regression for each in contents for regression in each.gates.regressions),
        )
        result = merge_reports([each.result for each in contents], self.result.shard)
        return Content(result, gates, ", ".join(each.title for each in contents))
