"""Claude Code as the writer. Each batch is one conversation, which retries resume."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from antigen_daemon.generation.claude.briefing import Briefing
from antigen_daemon.generation.claude.session import Claude, Role, Session
from antigen_daemon.generation.core.contracts.budget import StoppedError
from antigen_daemon.generation.core.contracts.generator import Batch, Draft, Lesson
from antigen_daemon.generation.core.dialogue.transcript import Ending
from antigen_daemon.generation.core.toolchain.setup import TestSetup
from antigen_daemon.generation.workspace import Workspace, fill, read_files
from antigen_daemon.model.events import Notice
from antigen_daemon.score.masking.masker import Masker

MAX_TURNS = 60
# What is left of the feedback when the conversation has to start again with a smaller prompt.
SHORT_FEEDBACK = 4000


class ClaudeGenerator:
    def __init__(
        self, claude: Claude, briefing: Briefing, setup: TestSetup, workspace: Workspace, masker: Masker
    ) -> None:
        job, model = briefing.job, briefing.order.project.config.model
        self._claude = claude
        self._briefing = briefing
        self._workspace = workspace
        self._masker = masker
        self._output = workspace.staging / job.source_folder
        role = Role("writer", model, briefing.system_prompt(setup), MAX_TURNS, writable=job.source_folder)
        self._session = Session(claude, role, masker)
        fill(workspace.staging, briefing.staged_files())

    def write(self, batch: Batch, lessons: Sequence[Lesson]) -> Draft:
        briefing = self._briefing
        feedback = lessons[-1].feedback if lessons else ""
        reply = self._session.ask(
            briefing.retry(feedback) if lessons else briefing.task(),
            afresh=briefing.task(feedback[:SHORT_FEEDBACK], brief=True),
            keep=partial(self._workspace.keep_call, batch.name, len(lessons) + 1),
        )
        if any(map(self._is_source, reply.denied)) and not read_files(self._output):
            raise StoppedError(
                f"Claude Code refused to write in {self._output}. It protects what is inside folders "
                "such as .claude and .git, and managed settings can forbid more."
            )
        if reply.ending is Ending.CUT_SHORT:
            self._claude.emit(
                Notice(f"Claude stopped early: {reply.message}. Its files are checked as they are.")
            )
        # Claude has no tool that deletes, so an empty file means a removed one.
        found = read_files(self._output)
        files = {name: text for name, text in found.items() if name.endswith(".java") and text.strip()}
        for name in found.keys() - files.keys():
            (self._output / name).unlink()
        strays = (path for path in dict.fromkeys(reply.writes) if not self._is_source(path))
        return Draft(files, overreach=tuple(map(self._masker.mask, strays)))

    def _is_source(self, written: str) -> bool:
        path = Path(os.path.normpath(self._workspace.staging / written))
        return path.suffix == ".java" and path.is_relative_to(self._output)
