"""Tells the user what became of a run, and writes its reports."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from antigen_daemon.config.model import TEST_SOURCES
from antigen_daemon.errors import ExitCode
from antigen_daemon.generation.core.contracts.result import GenerationResult, RemainingRecord
from antigen_daemon.generation.core.dialogue.opinions import ruling_line
from antigen_daemon.generation.core.gate.wording import section
from antigen_daemon.generation.core.jobs.job import Order
from antigen_daemon.generation.core.loop.outcome import Fate, Outcome, rates_of, run_of
from antigen_daemon.generation.worker import Worker
from antigen_daemon.generation.workspace import Workspace
from antigen_daemon.model.events import Emit, Message, Notice
from antigen_daemon.report.publish import publish
from antigen_daemon.report.views.text import console_text
from antigen_daemon.score.model import Generation
from antigen_daemon.score.naming import counted
from antigen_daemon.score.rate import percent

SHOWN_LINES = 25


def conclude(
    order: Order,
    outcomes: Sequence[Outcome],
    landed: Sequence[Path],
    remaining: Sequence[RemainingRecord],
    worker: Worker,
    workspace: Workspace,
    emit: Emit,
) -> GenerationResult:
    config = order.project.config
    refused = [each for each in outcomes if each.fate is Fate.REFUSED]
    rate, invariant_rate = rates_of(outcomes)
    lines = [str(worker.stopped)] if worker.stopped else []
    lines += [line for each in refused for line in _why_refused(each, workspace)]
    if landed:
        taken = any(each.fate is Fate.TAKEN for each in outcomes)
        how = ", taken with --accept-best although the gate was not met" if taken else ""
        lines.append(f"{counted(len(landed), 'file')} landed in {TEST_SOURCES}/{config.output_dir}{how}.")
    elif not refused:
        lines.append("No file had to change." if outcomes else "The existing suite leaves no gap.")
    if rate is not None and not refused:
        held_out = (
            "" if invariant_rate is None else f" On the held-out invariants: {percent(invariant_rate)}."
        )
        lines.append(f"Detection rate, invariants apart: {percent(rate)}.{held_out}")
    if remaining:
        # Reports show this message, so it has counts and no identifiers.
        counts = Counter(each.operation for each in remaining)
        origins = ", ".join(f"{count} from {name}" for name, count in counts.items())
        lines.append(f"Records that remain on the server: {origins}.")
    if worker.budget.spent:
        lines.append(f"Cost: ${worker.budget.spent:.2f} of ${worker.budget.limit:.2f}, at list prices.")
    failure = worker.stopped.exit_code if worker.stopped else ExitCode.FAILED
    result = GenerationResult(
        exit_code=failure if refused else ExitCode.OK,
        message=console_text("\n".join(lines).split("\n")),
        generated_files=tuple(landed),
        attempts=tuple(attempt.summary for each in outcomes for attempt in each.attempts),
        rulings=tuple(
            replace(ruling, evidence="\n".join(map(worker.console.quote_reason, ruling.evidence.split("\n"))))
            for each in outcomes
            if each.best
            for ruling in each.best.advice.rulings
        ),
        detection_rate=rate,
        invariant_rate=invariant_rate,
        cost_usd=worker.budget.spent,
        remaining_records=tuple(remaining),
    )
    if run := run_of(order, outcomes):
        generation = Generation(result.attempts, result.rulings, result.message, result.cost_usd)
        publish(run, order.project, emit, generation=generation)
    for note in (note for each in outcomes for note in _notes(each, worker)):
        emit(Notice(console_text(note.split("\n"))))
    rulings = [ruling_line(ruling, config.judge.min_confidence) for ruling in result.rulings]
    for text in section("The judge's rulings:", rulings, len(rulings)):
        emit(Message(console_text(text.split("\n"))))
    return result


def _why_refused(outcome: Outcome, workspace: Workspace) -> Iterator[str]:
    best, package = outcome.best, outcome.job.batch.package
    if not best:
        return
    found = best.assessment
    tried = counted(len(outcome.attempts), "attempt")
    yield f"No suite for {package} was accepted in {tried}. The best, attempt {best.number}: {found.summary}."
    lines = "\n".join(found.console_problems or found.problems).split("\n")
    yield from lines[:SHOWN_LINES]
    yield f"The full feedback is in {workspace.attempts(best.batch) / str(best.number) / 'attempt.json'}"
    kept = f"It is in {workspace.best(outcome.job)}."
    if found.passes:
        yield f"{kept} To take it, run the same command with --accept-best."
    elif best.draft.files:
        yield f"{kept} To take it, mend it and copy it to {outcome.job.source_folder}."


def _notes(outcome: Outcome, worker: Worker) -> Iterator[str]:
    stand_ins = outcome.job.place.stand_ins(outcome.files or {})
    yield from section("Kept as they are, since a person wrote or edited them:", stand_ins, len(stand_ins))
    if best := outcome.best:
        yield from best.assessment.notes
        yield from map(worker.masker.mask, best.draft.notes)
