"""One conversation with Claude Code: its calls, their cost, and riding out outages."""

import json
import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Event

from antigen_daemon.errors import CancelledError
from antigen_daemon.generation import prompts
from antigen_daemon.generation.claude.installation import Installation
from antigen_daemon.generation.core.contracts.budget import Budget, StoppedError
from antigen_daemon.generation.core.dialogue import transcript
from antigen_daemon.generation.core.dialogue.transcript import CliEvent, Ending, Reply
from antigen_daemon.model.events import Emit, Message, Notice
from antigen_daemon.score.masking.masker import Masker
from antigen_daemon.system import process

CONFINED = (
    *("-p", "--output-format", "stream-json", "--verbose", "--restricted", "--safe-mode"),
    *("--strict-mcp-config", "--disable-slash-commands", "--permission-mode", "dontAsk"),
)
FILE_TOOLS = ("Read", "Write", "Edit", "Glob", "Grep")
MAX_SETBACKS = 3
# After the first and the second outage. The CLI has already tried again by itself.
BACK_OFF_SECONDS = (2.0, 10.0)

# Keeps the role, the prompt and the transcript of a call.
Keep = Callable[[str, str, str], None]


@dataclass(frozen=True)
class Claude:
    """What all conversations of one run share."""

    installation: Installation
    folder: Path  # the only one that Claude can see
    budget: Budget
    timeout: float
    emit: Emit
    cancel: Event


@dataclass(frozen=True)
class Role:
    name: str
    model: str
    system_prompt: str
    max_turns: int
    writable: str | None = None  # a folder; without one the role has no tools and no memory
    schema: Mapping[str, object] | None = None
    budget_share: float = 1.0


class Session:
    def __init__(self, claude: Claude, role: Role, masker: Masker) -> None:
        self._masker = masker
        self._claude = claude
        self._role = role
        self._id: str | None = None
        self._cost = 0.0

    def ask(self, prompt: str, afresh: str, keep: Keep) -> Reply:
        """`afresh` stands in for the prompt when the conversation so far has to be dropped."""
        endings: list[Ending] = []
        writes: list[str] = []
        while True:
            reply = self._call(prompt, keep)
            writes += reply.writes
            if reply.ending in (Ending.DONE, Ending.CUT_SHORT):
                return replace(reply, writes=tuple(writes))
            repeated = reply.ending in endings and reply.ending in (
                Ending.UNREACHABLE,
                Ending.PROMPT_TOO_LONG,
            )
            endings.append(reply.ending)
            if reply.ending is Ending.TIMEOUT and reply.writes and len(endings) == MAX_SETBACKS:
                # It is slow, not down, and what it wrote has been paid for.
                return replace(reply, ending=Ending.CUT_SHORT, writes=tuple(writes))
            if reply.ending is Ending.FATAL or repeated or len(endings) == MAX_SETBACKS:
                times = f" {len(endings)} times in a row" if len(endings) > 1 else ""
                raise StoppedError(f"Claude, as {self._role.name}, failed{times}: {reply.message}")
            self._claude.emit(Notice(f"Claude was interrupted: {reply.message}. Trying again."))
            if reply.ending in (Ending.PROMPT_TOO_LONG, Ending.SESSION_LOST):
                self._id, prompt = None, afresh
            elif reply.ending is Ending.OUTPUT_TOO_LONG and self._role.writable:
                prompt = prompts.render("smaller")
            elif self._claude.cancel.wait(BACK_OFF_SECONDS[len(endings) - 1]):
                raise CancelledError
            elif reply.writes:
                prompt = prompts.render("resume")

    def _call(self, prompt: str, keep: Keep) -> Reply:
        claude, role = self._claude, self._role
        allowance = claude.budget.allowance(role.budget_share)
        tools = FILE_TOOLS if role.writable else ()
        overstepped = Event()
        events: list[CliEvent] = []
        powers: list[str] = []

        def watch(line: str) -> None:
            if event := transcript.parse_event(line):
                events.append(event)
            powers.extend(transcript.unexpected_powers(event, tools))
            if powers:
                overstepped.set()
            for file in transcript.written_files(event):
                claude.emit(Message(f"  writing {Path(file).name}"))

        with claude.installation.private_folder() as (private, login_flags):
            system_prompt = private / "system.md"
            system_prompt.write_text(role.system_prompt, encoding="utf-8")
            done = process.run(
                [
                    claude.installation.program,
                    *(*CONFINED, *login_flags, *self._role_flags(tools)),
                    *("--system-prompt-file", str(system_prompt), "--max-budget-usd", f"{allowance:.4f}"),
                ],
                cwd=claude.folder,
                env=claude.installation.environment,
                timeout=claude.timeout,
                cancel=claude.cancel,
                until=overstepped,
                stdin=prompt.encode(errors="replace"),
                on_line=watch,
            )
        reply = transcript.read_reply(events, done.exit_code, done.stderr, done.timed_out)
        total = reply.session_cost
        claude.budget.charge(None if total is None else max(total - self._cost, 0.0), allowance)
        self._cost = max(total or 0.0, self._cost)
        masked = (json.dumps(self._masker.mask_value(dict(event))) for event in events)
        keep(role.name, prompt, "".join(f"{line}\n" for line in masked))
        if powers:
            raise StoppedError(f"Claude Code started with more than Antigen allows it: {', '.join(powers)}.")
        writes = tuple(file for event in events for file in transcript.written_files(event))
        return replace(
            reply,
            message=self._masker.mask(reply.message),
            writes=writes,
            denied=transcript.denied_files(events),
        )

    def _role_flags(self, tools: Sequence[str]) -> list[str]:
        """All of them on every call: a bare --resume would bring back the shell and the web."""
        role = self._role
        flags = ["--model", role.model, "--max-turns", str(role.max_turns), "--tools", ",".join(tools)]
        if self._id:
            flags += ["--resume", self._id]
        else:
            self._cost = 0.0
            if role.writable:
                self._id = str(uuid.uuid4())
            flags += ["--session-id", self._id] if self._id else ["--no-session-persistence"]
        if role.writable:
            flags += ["--allowedTools", f"Edit(./{role.writable}/**)"]
        if role.schema:
            flags += ["--json-schema", json.dumps(role.schema)]
        return flags
