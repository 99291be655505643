"""What a generator may not see."""

from dataclasses import replace
from typing import Any

from antigen_daemon.config.model import Feedback
from antigen_daemon.model.fault import Basis
from antigen_daemon.model.plan import PlannedFault
from antigen_daemon.model.run import Run, Trial
from antigen_daemon.score.masking.masker import Masker

_FREE_TEXT = ("description", "summary", "example", "examples", "default")


def disclosed(run: Run, feedback: Feedback) -> Run:
    """Without anything of the invariants and, under blind feedback, without faults."""

    def shown(planned: PlannedFault) -> bool:
        return feedback is Feedback.NAMED and planned.basis is not Basis.INVARIANT

    def stripped(trial: Trial) -> Trial:
        plan = replace(
            trial.plan,
            faults=tuple(filter(shown, trial.plan.faults)),
            findings=tuple(each for each in trial.plan.findings if not each.invariant),
            left_out=(),
        )
        return replace(
            trial, plan=plan, outcomes=tuple(each for each in trial.outcomes if shown(each.planned))
        )

    return replace(run, trials=tuple(map(stripped, run.trials)), notices=())


def masked_spec(node: Any, masker: Masker, free_text: bool = False) -> Any:
    """Examples are where a real credential ends up in a spec."""
    if isinstance(node, dict):
        return {
            key: masked_spec(child, masker, free_text or key in _FREE_TEXT) for key, child in node.items()
        }
    if isinstance(node, list):
        return [masked_spec(child, masker, free_text) for child in node]
    if isinstance(node, str):
        return masker.mask(node) if free_text else masker.mask_name(node)
    return node
