"""The reviewer and the judge. Neither their view nor their failure keeps a suite from landing."""

from dataclasses import replace
from functools import partial
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from antigen_daemon.generation import prompts
from antigen_daemon.generation.claude.briefing import Briefing
from antigen_daemon.generation.claude.session import Claude, Role, Session
from antigen_daemon.generation.core.contracts.budget import StoppedError
from antigen_daemon.generation.core.contracts.generator import Files
from antigen_daemon.generation.core.contracts.result import Stage
from antigen_daemon.generation.core.dialogue.opinions import Critique, Rulings, judged, reviewed
from antigen_daemon.generation.core.gate.assessment import Advice, Assessment
from antigen_daemon.generation.core.gate.wording import calls
from antigen_daemon.generation.core.jobs.batches import WHOLE
from antigen_daemon.generation.workspace import Workspace
from antigen_daemon.model.events import Message, Notice
from antigen_daemon.score.masking.masker import Masker

Answer = TypeVar("Answer", bound=BaseModel)

MAX_TURNS = 8
# So that an adviser whose cost is lost does not take the writer's money with it.
BUDGET_SHARE = 0.25


class Advisers:
    def __init__(self, claude: Claude, briefing: Briefing, workspace: Workspace, masker: Masker) -> None:
        self._claude = claude
        self._briefing = briefing
        self._workspace = workspace
        self._masker = masker
        self._config = briefing.order.project.config
        self._reviewed_an_accepted_suite = False

    def advise(self, number: int, files: Files, assessment: Assessment) -> Advice:
        config, order, batch = self._config, self._briefing.order, self._briefing.job.batch
        suite = partial(
            prompts.render,
            "suite",
            batch=batch,
            partial=batch.name != WHOLE or order.suite != WHOLE,
            requirements=order.requirements,
            files={name: self._masker.mask_name(text) for name, text in files.items()},
            summary=assessment.summary,
            calls=calls(assessment.run, self._masker) if assessment.run else (),
        )
        advice = Advice()
        judging = config.judge.enabled and order.requirements and assessment.passes
        if judging and (rulings := self._ask("judge", config.judge.model, number, suite(spec=""), Rulings)):
            advice = judged(
                rulings, order.requirements, batch.name, config.judge.min_confidence, self._masker
            )
        if self._worth_a_review(number, assessment):
            self._reviewed_an_accepted_suite = assessment.accepted
            prompt = suite(spec=self._briefing.spec_text)
            if critique := self._ask("reviewer", config.reviewer.model, number, prompt, Critique):
                review = reviewed(critique, self._masker)
                advice = replace(advice, wanted=advice.wanted + review.wanted, remarks=review.remarks)
        return advice

    def _worth_a_review(self, number: int, assessment: Assessment) -> bool:
        """A reviewer always finds something, so it can send an accepted suite back only once."""
        wanted = self._config.reviewer.enabled and not self._reviewed_an_accepted_suite
        return wanted and number < self._config.max_retries and assessment.stage is not Stage.GENERATE

    def _ask(self, name: str, model: str, number: int, prompt: str, form: type[Answer]) -> Answer | None:
        emit = self._claude.emit
        emit(Message(f"  {name}"))
        role = Role(
            name,
            model,
            prompts.render(name),
            MAX_TURNS,
            schema=form.model_json_schema(),
            budget_share=BUDGET_SHARE,
        )
        keep = partial(self._workspace.keep_call, self._briefing.job.batch.name, number)
        try:
            reply = Session(self._claude, role, self._masker).ask(prompt, prompt, keep)
            return form.model_validate(reply.structured)
        except StoppedError as error:
            emit(Notice(f"Going on without the {name}. {error}"))
        except ValidationError:
            emit(Notice(f"Going on without the {name}. It gave no answer in the form that it was asked for."))
        return None
