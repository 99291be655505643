"""A tiny API, a project for it, and generation on that project without the cost of a Gradle build."""

import json
import os
import shutil
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from itertools import count
from pathlib import Path
from threading import Event
from urllib.parse import unquote

import pytest

from antigen_daemon.generation.command import generate
from antigen_daemon.generation.core.contracts.options import Options
from antigen_daemon.generation.core.toolchain.setup import TestSetup
from antigen_daemon.load.project import SettingsLayer, load_project
from antigen_daemon.serve.server import Daemon
from tests.support.claude import ScriptedApi, claude_program, scripted_api, writes
from tests.support.data import FIXTURES
from tests.support.jvm import USUAL, compile_java, jars
from tests.support.loopback import serve

FIXTURE = FIXTURES / "generation"
TOKEN = "t0ken-of-the-notes-api"
OUTPUT = "src/test/java/generated"
_compiled = {}


def suite(name):
    return (FIXTURE / "suites" / name / "NotesTest.java").read_text()


def writes_suite(name, **options):
    return writes({f"{OUTPUT}/NotesTest.java": suite(name)}, **options)


def snapshot(folder):
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@dataclass
class NotesApi:
    url: str = ""
    notes: dict = field(default_factory=lambda: {"1": {"id": 1, "text": "there before", "stars": 0}})
    requests: list = field(default_factory=list)
    ids: count = field(default_factory=lambda: count(2))
    stars: object = 0

    def answer(self, handler, body):
        self.requests.append(f"{handler.command} {handler.path}")
        key = handler.path.removeprefix("/notes").lstrip("/")
        if handler.path.startswith("/moved?to="):
            return 302, {"Location": unquote(handler.path.partition("=")[2])}, b""
        if handler.headers.get("Authorization") != f"Bearer {TOKEN}":
            return 401, {}, b""
        if handler.command == "POST":
            sent = json.loads(body)
            note = {"id": sent.get("id") or next(self.ids), "text": sent["text"], "stars": self.stars}
            self.notes[str(note["id"])] = note
            return 201, {"Content-Type": "application/json"}, json.dumps(note).encode()
        if key and key not in self.notes:
            return 404, {}, b""
        if handler.command == "DELETE":
            self.notes = {name: note for name, note in self.notes.items() if key and name != key}
            return 204, {}, b""
        return 200, {"Content-Type": "application/json"}, json.dumps(self.notes.get(key)).encode()


@contextmanager
def notes_api():
    api = NotesApi()
    with serve(api.answer) as api.url:
        yield api


@dataclass
class NotesProject:
    root: Path
    api: NotesApi
    model: ScriptedApi
    events: list = field(default_factory=list)

    @property
    def output(self):
        return self.root / OUTPUT

    @property
    def said(self):
        return "\n".join(event.text() for event in self.events)

    @property
    def environment(self):
        return {
            **self.model.environment(self.root.with_name("home")),
            "PATH": os.environ["PATH"],
            "ANTIGEN_BASE_URL": self.api.url,
            "NOTES_TOKEN": TOKEN,
            "UNNAMED": "a-variable-that-the-config-does-not-name",
        }

    def script(self, *turns, role="writer"):
        for each in turns:
            self.model.script[role] += each if isinstance(each, list) else [each]

    def setup(self):
        """What Gradle would say. The fixture's own classes are compiled once."""
        if not _compiled:
            _compiled["classes"] = compile_java([FIXTURE / "project/src/test/java"], self.root.parent)[0]
        classes = self.root / "build" / "classes"
        shutil.copytree(_compiled["classes"], classes, dirs_exist_ok=True)
        classpath = (str(classes), str(self.root / "src/test/resources"), *jars(*USUAL))
        return TestSetup(java_home(), classpath, classpath, test_classes_dirs=(str(classes),))

    def generate(self, options=None, *, cancel=None, on_event=None, environment=None, setup=None, **settings):
        def emit(event):
            self.events.append(event)
            if on_event:
                on_event(event)

        layers = [SettingsLayer("test", settings)]
        project = load_project(self.root, layers, self.environment | (environment or {}))
        with Daemon() as daemon:
            return generate(
                project, options or Options(), setup or self.setup(), daemon, emit, cancel or Event()
            )


@cache
def java_home():
    return os.environ.get("JAVA_HOME") or str(Path(shutil.which("javac")).resolve().parents[1])


@contextmanager
def notes_project(folder):
    root = shutil.copytree(FIXTURE / "project", folder / "my notes")
    with (root / "antigen.yml").open("a") as config:
        config.write(f"claudePath: {json.dumps(str(claude_program()))}\n")
    with pytest.MonkeyPatch.context() as patch, notes_api() as api, scripted_api() as model:
        # Builds inherit the environment, and a developer's own login must play no part.
        for name in [name for name in os.environ if name.startswith(("ANTHROPIC_", "CLAUDE"))]:
            patch.delenv(name)
        yield NotesProject(root, api, model)
    assert all(request.get("stream") for request in model.requests), "the CLI did not understand a turn"
