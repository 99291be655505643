"""Runs the spec generator through the whole loop, with no build tool."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from threading import Event

from antigen_daemon.generation.command import generate
from antigen_daemon.generation.core.contracts.options import Options
from antigen_daemon.generation.core.contracts.result import GenerationResult
from antigen_daemon.generation.core.toolchain.setup import TestSetup
from antigen_daemon.load.project import load_project
from antigen_daemon.serve.server import Daemon
from tests.support.jvm import USUAL, jars


@dataclass
class Generated:
    result: GenerationResult
    console: str
    folder: Path

    def source(self, name):
        return (self.folder / f"{name}.java").read_text(encoding="utf-8")


def generate_suite(root, env, show=lambda text: None, selections=()):
    project = load_project(root, environment={**os.environ, **env})
    java_home = Path(shutil.which("java")).resolve().parents[1]
    setup = TestSetup(
        str(java_home), jars(*USUAL), jars(*USUAL), working_dir=str(root), selections=selections
    )
    lines = []

    def emit(event):
        lines.append(event.text())
        show(lines[-1])

    with Daemon() as daemon:
        result = generate(project, Options(), setup, daemon, emit, Event())
    return Generated(result, "\n".join([*lines, result.message]), root / "src/test/java/generated")
