"""The one place where verdicts become a rate."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from antigen_daemon.model.fault import Basis
from antigen_daemon.model.run import Verdict
from antigen_daemon.score.model import ResultFault, Summary, Tally

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")


def group(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def tally(verdicts: Iterable[Verdict]) -> Tally:
    counts = Counter(verdicts)
    caught, escaped = counts[Verdict.CAUGHT], counts[Verdict.ESCAPED]
    rate = caught / (caught + escaped) if caught + escaped else None
    return Tally(caught, escaped, counts[Verdict.INCONCLUSIVE], counts[Verdict.NOT_REACHED], rate)


def tally_by(faults: Iterable[ResultFault], key: Callable[[ResultFault], K]) -> dict[K, Tally]:
    return {name: tally(fault.verdict for fault in members) for name, members in group(faults, key).items()}


def summarize(faults: Sequence[ResultFault]) -> Summary:
    whole = tally(fault.verdict for fault in faults)
    bases = tally_by(faults, lambda fault: fault.basis)
    by_basis = {basis: bases[basis] for basis in Basis if basis in bases}
    return Summary(
        whole.caught, whole.escaped, whole.inconclusive, whole.not_reached, whole.detection_rate, by_basis
    )


def percent(rate: float | None) -> str:
    """Rounded down, so that 100% means that nothing escaped and a missed threshold never looks met."""
    return "n/a" if rate is None else f"{int(rate * 1000 + 1e-9) / 10:g}%"
