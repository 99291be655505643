"""A fault that a test writes to a file may fail a test in another JVM, where no replay can follow it."""

from collections.abc import Mapping, Set
from dataclasses import replace

from antigen_daemon.model.run import Doubt, FileState, Outcome, Trial
from antigen_daemon.replay.verdict import inconclusive


def withdraw_shared_escapes(trial: Trial, jvm: int, reader_jvms: Mapping[FileState, Set[int]]) -> Trial:
    """Makes an escape in `jvm` inconclusive if it changed what a real test of another JVM read."""

    def check_outcome(outcome: Outcome) -> Outcome:
        paths = [
            file.path
            for file in outcome.changed_files
            if any(reader != jvm for reader in reader_jvms.get(file, ()))
        ]
        if not paths:
            return outcome
        detail = f"it changed {min(paths)}, which a test in another JVM reads"
        return inconclusive(outcome.planned, Doubt.UNREPLAYABLE, detail)

    return replace(trial, outcomes=tuple(map(check_outcome, trial.outcomes)))
