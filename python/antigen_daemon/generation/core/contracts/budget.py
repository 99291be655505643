"""One cap on what the writer, the reviewer and the judge spend together."""

from dataclasses import dataclass

from antigen_daemon.errors import AntigenError, ExitCode

# Below this, the CLI would get a cap that rounds to nothing.
SMALLEST_ALLOWANCE = 0.0001


class StoppedError(AntigenError):
    """No further attempt can be made. What has been accepted so far still lands."""


class BudgetSpentError(StoppedError):
    exit_code = ExitCode.FAILED


@dataclass
class Budget:
    limit: float
    spent: float = 0.0

    def allowance(self, share: float = 1.0) -> float:
        """The most that the next call may cost: what is left, up to this share of the whole."""
        left = self.limit - self.spent
        if left < SMALLEST_ALLOWANCE:
            raise BudgetSpentError(
                f"The budget of ${self.limit:.2f} is used up (${self.spent:.2f} spent). "
                "Raise budgetUsd to go on."
            )
        return max(min(left, self.limit * share), SMALLEST_ALLOWANCE)

    def charge(self, cost: float | None, allowance: float) -> None:
        """A call whose cost is lost may have used its whole allowance."""
        self.spent += allowance if cost is None else cost
