"""Reads the events that Claude Code printed, and says what to do about how the call ended."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import Enum, auto
from typing import Any

CliEvent = Mapping[str, Any]
WRITING_TOOLS = ("Write", "Edit")


class Ending(Enum):
    DONE = auto()
    CUT_SHORT = auto()  # by the cap on money or turns: the files may still be good
    FATAL = auto()
    OUTAGE = auto()
    UNREACHABLE = auto()
    TIMEOUT = auto()
    OUTPUT_TOO_LONG = auto()
    PROMPT_TOO_LONG = auto()
    SESSION_LOST = auto()


@dataclass(frozen=True)
class Reply:
    ending: Ending
    message: str = ""
    session_cost: float | None = None  # of the whole session so far; None if it is lost
    structured: object = None
    writes: tuple[str, ...] = ()  # the paths that it wrote to, or tried to
    denied: tuple[str, ...] = ()  # those of them that the CLI did not let it write


def parse_event(line: str) -> CliEvent:
    try:
        event = json.loads(line)
    except ValueError:
        return {}
    return event if isinstance(event, dict) else {}


def unexpected_powers(event: CliEvent, tools: Sequence[str]) -> list[str]:
    """Tools and MCP servers beyond those asked for, which managed settings can add."""
    if (event.get("type"), event.get("subtype")) != ("system", "init"):
        return []
    extra = [tool for tool in event.get("tools", ()) if tool not in (*tools, "StructuredOutput")]
    return extra + [f"the MCP server {server.get('name')}" for server in event.get("mcp_servers", ())]


def written_files(event: CliEvent) -> list[str]:
    if event.get("type") != "assistant":
        return []
    calls = [block for block in event.get("message", {}).get("content", ()) if isinstance(block, dict)]
    return [str(call["input"].get("file_path")) for call in calls if call.get("name") in WRITING_TOOLS]


def denied_files(events: Sequence[CliEvent]) -> tuple[str, ...]:
    denials = _last(events, "result").get("permission_denials", ())
    return tuple(
        str(each["tool_input"].get("file_path")) for each in denials if each["tool_name"] in WRITING_TOOLS
    )


def read_reply(events: Sequence[CliEvent], exit_code: int, stderr: str, timed_out: bool) -> Reply:
    result = _last(events, "result")
    cost = result.get("total_cost_usd")
    if timed_out:
        return Reply(Ending.TIMEOUT, "it did not finish within timeouts.llm", cost)
    if not result:
        reason = stderr.strip()[-1000:] or f"it ended with exit code {exit_code} and no result"
        # With no event at all it never got as far as the API.
        return Reply(Ending.FATAL, reason, None if events else 0.0)
    if exit_code == 0 and not result.get("is_error"):
        return Reply(Ending.DONE, "", cost, result.get("structured_output"))
    message = str(result.get("result") or "; ".join(result.get("errors", ())) or result.get("subtype"))
    limit = _last(events, "rate_limit_event").get("rate_limit_info", {})
    if limit.get("status") == "rejected":
        return Reply(Ending.FATAL, message + _reset_time(limit), cost)
    return Reply(_ending(result, _last(events, "assistant").get("error"), message), message, cost)


def _ending(result: CliEvent, kind: str | None, message: str) -> Ending:
    if result.get("subtype") in ("error_max_budget_usd", "error_max_turns"):
        return Ending.CUT_SHORT
    if result.get("terminal_reason") in ("prompt_too_long", "blocking_limit"):
        return Ending.PROMPT_TOO_LONG
    if message.startswith("No conversation found"):
        return Ending.SESSION_LOST
    if kind == "max_output_tokens":
        return Ending.OUTPUT_TOO_LONG
    if kind == "server_error":
        answered = result.get("api_error_status") or result.get("api_error") == "request_timeout"
        return Ending.OUTAGE if answered else Ending.UNREACHABLE
    return Ending.OUTAGE if kind == "rate_limit" else Ending.FATAL


def _last(events: Sequence[CliEvent], kind: str) -> CliEvent:
    return next((event for event in reversed(events) if event.get("type") == kind), {})


def _reset_time(limit: CliEvent) -> str:
    if not isinstance(resets := limit.get("resetsAt"), int | float):
        return ""
    return f" (the usage limit resets at {datetime.fromtimestamp(resets, UTC):%Y-%m-%d %H:%M} UTC)"
