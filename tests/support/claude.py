"""The real Claude Code CLI at a pinned version, and a scripted Messages API for it to talk to."""

import json
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from itertools import count
from threading import Event

from filelock import FileLock

from tests.support.data import TOOLS
from tests.support.jvm import checked
from tests.support.loopback import serve

VERSION = "2.1.358"
DUMMY_KEY = "sk-ant-dummy-key-for-tests"
_ids = count(1)


@cache
def claude_program():
    folder = TOOLS / f"claude-code-{VERSION}"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock"):
        if not (folder / ".installed").exists():
            quiet = ["--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts"]
            checked(["npm", "install", "--prefix", folder, *quiet, f"@anthropic-ai/claude-code@{VERSION}"])
            (folder / ".installed").touch()
    return next(folder.glob("node_modules/@anthropic-ai/claude-code-*/claude*"))


@dataclass(frozen=True)
class Turn:
    blocks: list
    stop_reason: str = "end_turn"
    input_tokens: int = 1000


@dataclass(frozen=True)
class Error:
    status: int
    kind: str
    message: str
    headers: dict = field(default_factory=dict)


STALL = "stall"


def says(text="Done.", **options):
    return Turn([{"type": "text", "text": text}], **options)


def calls(*tools, **options):
    blocks = [
        {"type": "tool_use", "id": f"toolu_{next(_ids)}", "name": name, "input": given}
        for name, given in tools
    ]
    return Turn(blocks, "tool_use", **options)


def writes(files, **options):
    """The two turns in which Claude writes these files and says so."""
    tools = [("Write", {"file_path": path, "content": text}) for path, text in files.items()]
    return [calls(*tools, **options), says()]


def answers(value):
    return calls(("StructuredOutput", value))


@dataclass
class ScriptedApi:
    """Each role has its own turns. When they run out, the model only says that it is done."""

    url: str = ""
    script: dict = field(default_factory=lambda: {"writer": [], "reviewer": [], "judge": []})
    requests: list = field(default_factory=list)
    stalled: Event = field(default_factory=Event)
    closing: Event = field(default_factory=Event)

    def environment(self, home):
        home.mkdir(exist_ok=True)
        return {
            "CLAUDE_CONFIG_DIR": str(home / ".claude"),
            "HOME": str(home),
            "ANTHROPIC_API_KEY": DUMMY_KEY,
            "ANTHROPIC_BASE_URL": self.url,
            "CLAUDE_CODE_MAX_RETRIES": "0",
        }

    def sent(self, role="writer"):
        return [request for request in self.requests if _role(request) == role]

    def prompts(self, role="writer"):
        """The newest words of the user in each request that follows a prompt and not a tool's result."""
        newest = ([m for m in request["messages"] if m["role"] == "user"][-1] for request in self.sent(role))
        contents = (message["content"] for message in newest)
        texts = (c if isinstance(c, str) else c[-1].get("text") for c in contents)
        return [text for text in texts if text]

    def answer(self, handler, body):
        if not handler.path.startswith("/v1/messages?"):
            return 404, {}, b""
        request = json.loads(body)
        self.requests.append(request)
        turns = self.script[_role(request)]
        turn = turns.pop(0) if turns else says()
        if turn == STALL:
            self.stalled.set()
            self.closing.wait()
            return None
        if isinstance(turn, Error):
            error = {"type": "error", "error": {"type": turn.kind, "message": turn.message}}
            return (
                turn.status,
                {"Content-Type": "application/json", **turn.headers},
                json.dumps(error).encode(),
            )
        stream = "".join(
            f"event: {kind}\ndata: {json.dumps({'type': kind, **data})}\n\n"
            for kind, data in _events(turn, request["model"])
        )
        return 200, {"Content-Type": "text/event-stream"}, stream.encode()


@contextmanager
def scripted_api():
    api = ScriptedApi()
    with serve(api.answer) as api.url:
        try:
            yield api
        finally:
            api.closing.set()


def _role(request):
    system = json.dumps(request.get("system"))
    return "reviewer" if "You review" in system else "judge" if "You rule on" in system else "writer"


def _events(turn, model):
    usage = {"input_tokens": turn.input_tokens, "output_tokens": 1}
    message = {"id": f"msg_{next(_ids)}", "type": "message", "role": "assistant", "model": model}
    yield "message_start", {"message": {**message, "content": [], "usage": usage}}
    for index, block in enumerate(turn.blocks):
        if block["type"] == "text":
            start, delta = {"text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            start, delta = (
                {"input": {}},
                {"type": "input_json_delta", "partial_json": json.dumps(block["input"])},
            )
        yield "content_block_start", {"index": index, "content_block": block | start}
        yield "content_block_delta", {"index": index, "delta": delta}
        yield "content_block_stop", {"index": index}
    yield "message_delta", {"delta": {"stop_reason": turn.stop_reason}, "usage": {"output_tokens": 10}}
    yield "message_stop", {}
