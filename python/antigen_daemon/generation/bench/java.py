"""Starts one of the agent's small programs, and exchanges messages with it."""

import base64
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from google.protobuf.message import Message

from antigen_daemon.generation.core.toolchain.setup import TestSetup
from antigen_daemon.system import process

_MARK = "antigen-report "
_LOG_CHARACTERS = 200_000
_OPTION_VARIABLES = ("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")


def tool(setup: TestSetup, name: str) -> Path:
    return Path(setup.java_home, "bin", f"{name}.exe" if os.name == "nt" else name)


def short_lived(jvm_args: Sequence[str], environment: Mapping[str, str]) -> list[str]:
    """Flags for a JVM that ends before the optimising JIT would pay off. They halve its CPU time."""
    # A JVM refuses two collectors. A file of options may name one, and other flags imply one.
    variables = (environment.get(name, "") for name in _OPTION_VARIABLES)
    chosen = any(re.search(r"-XX:|(^|\s)@", text) for text in (*jvm_args, *variables))
    collector = [] if chosen else ["-XX:+UseSerialGC"]
    return ["-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=240m", *collector]


@contextmanager
def started(
    setup: TestSetup,
    jvm_args: Sequence[str],
    classpath: Sequence[str],
    program: Sequence[str],
    *,
    cwd: Path,
    env: Mapping[str, str],
    on_line: Callable[[str], None],
) -> Iterator[process.Running]:
    """The class path goes through a file, since Windows limits the length of a command."""
    main, *arguments = program
    with TemporaryDirectory(prefix="antigen-", ignore_cleanup_errors=True) as folder:
        file = Path(folder, "classpath")
        quoted = os.pathsep.join(classpath).replace("\\", "\\\\").replace('"', '\\"')
        file.write_text(f'-cp "{quoted}"', encoding="mbcs" if os.name == "nt" else "utf-8")
        options = [*jvm_args, f"@{file}", f"io.antigen.agent.candidate.{main}", *arguments]
        with process.started([tool(setup, "java"), *options], cwd=cwd, env=env, on_line=on_line) as running:
            yield running


def request_line(request: Message) -> bytes:
    return base64.b64encode(request.SerializeToString()) + b"\n"


def report_in(line: str) -> bytes | None:
    return base64.b64decode(line.removeprefix(_MARK)) if line.startswith(_MARK) else None


def log_of(title: str, stdout: str, stderr: str = "") -> str:
    """The end of what a JVM printed, in whole lines. The report is left out, as it cannot be masked."""
    own = "".join(f"{line}\n" for line in stdout.splitlines() if line and not line.startswith(_MARK))
    text = own + stderr
    if len(text) > _LOG_CHARACTERS:
        text = "...\n" + text[-_LOG_CHARACTERS:].partition("\n")[2]
    return f"== {title}\n{text}\n"
