"""What the reviewer and the judge answer, and what follows from it."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from antigen_daemon.generation.core.gate.assessment import Advice
from antigen_daemon.generation.core.gate.quoting import brief
from antigen_daemon.generation.core.gate.wording import section
from antigen_daemon.score.masking.masker import Masker
from antigen_daemon.score.model import ResultRuling


class Issue(BaseModel):
    severity: Literal["major", "minor"]
    file: str
    problem: str
    fix: str


class Critique(BaseModel):
    issues: list[Issue]


class Ruling(BaseModel):
    requirement: int = Field(description="Its number.")
    verdict: Literal["met", "unmet", "not_applicable"]
    confidence: float = Field(ge=0, le=1)
    evidence: str


class Rulings(BaseModel):
    rulings: list[Ruling]


def reviewed(critique: Critique, masker: Masker) -> Advice:
    issues = sorted(critique.issues, key=lambda issue: issue.severity)
    lines = [brief(f"{each.file}: {each.problem} Fix: {each.fix}", masker) for each in issues]
    text = tuple(section("A reviewer says:", lines))
    return Advice(wanted=text) if issues and issues[0].severity == "major" else Advice(remarks=text)


def judged(
    answer: Rulings, requirements: Sequence[str], batch: str, min_confidence: float, masker: Masker
) -> Advice:
    """A ruling that the judge is unsure of is shown, and never costs an attempt."""
    by_number = {ruling.requirement: ruling for ruling in answer.rulings}
    rulings, unmet = [], []
    for number, requirement in enumerate(requirements, 1):
        silent = Ruling(
            requirement=number, verdict="unmet", confidence=0, evidence="The judge gave no ruling."
        )
        ruling = by_number.get(number, silent)
        evidence = brief(ruling.evidence, masker)
        if ruling.verdict == "not_applicable":
            evidence = f"Not applicable to these operations. {evidence}"
        elif ruling.verdict == "unmet" and ruling is not silent and ruling.confidence >= min_confidence:
            unmet.append(f"{requirement} ({evidence})")
        met = ruling.verdict == "met"
        rulings.append(ResultRuling(batch, masker.mask(requirement), met, ruling.confidence, evidence))
    wanted = section("These requirements are not met yet:", unmet, len(unmet))
    return Advice(wanted=tuple(wanted), rulings=tuple(rulings), unmet=len(unmet))


def ruling_line(ruling: ResultRuling, min_confidence: float) -> str:
    verdict = "met" if ruling.met else "not met"
    doubt = ", unsure" if ruling.confidence < min_confidence else ""
    return f"{verdict} ({ruling.confidence:.0%}{doubt}): {ruling.requirement}\n{ruling.evidence}"
