"""Compiles candidates as the project's own build would."""

import os
from collections.abc import Collection, Mapping
from contextlib import ExitStack
from pathlib import Path
from threading import Event

from antigen_daemon.errors import AntigenError
from antigen_daemon.gen import antigen_pb2 as pb
from antigen_daemon.generation.bench import java
from antigen_daemon.generation.bench.runner import Rig
from antigen_daemon.generation.core.contracts.evidence import Build, CompileError, Use
from antigen_daemon.generation.core.toolchain.setup import TestSetup
from antigen_daemon.system import process
from antigen_daemon.system.agent import AGENT_JAR

# Processors such as Error Prone reach into these.
_INTERNALS = ("api", "code", "comp", "file", "main", "model", "parser", "processing", "tree", "util")


class Compiler:
    """One JVM for many builds, since most of a first build is the compiler's own start."""

    def __init__(self, rig: Rig, environment: Mapping[str, str]) -> None:
        self._rig = rig
        self._environment = environment
        self._open = ExitStack()
        self._jvm: process.Running | None = None
        self._printed: list[str] = []
        self._reported = Event()
        self._deadline = process.Deadline(0)
        self._report = pb.CompileReport()

    def start(self) -> process.Running:
        setup = self._rig.setup
        flags = [*java.short_lived((), self._environment), "-Xss8m"]
        if setup.processor_path:
            flags += [
                f"--add-opens=jdk.compiler/com.sun.tools.javac.{name}=ALL-UNNAMED" for name in _INTERNALS
            ]
        self._jvm = self._jvm or self._open.enter_context(
            java.started(
                setup,
                flags,
                [str(AGENT_JAR)],
                ["CompileMain"],
                cwd=self._rig.project.root,
                env=self._environment,
                on_line=self._read,
            )
        )
        return self._jvm

    def close(self) -> None:
        if self._jvm:
            self._jvm.feed(b"")  # A JVM that is reading is slow to exit.
        self._jvm = None
        self._open.close()

    def compile(self, sources: Mapping[str, Path], classes: Path, hidden: Collection[str]) -> Build:
        """`sources` are by their names in the draft; the class path may not supply the `hidden` classes."""
        rig, jvm = self._rig, self.start()
        names = {str(path): name for name, path in sources.items()}
        request = pb.CompileRequest(options=_options(rig.setup, classes), sources=names, hidden=hidden)
        self._reported.clear()
        self._deadline.reset(rig.project.config.timeouts.build.total_seconds())
        jvm.feed(java.request_line(request), more=True)
        jvm.wait(self._deadline, rig.cancel, until=self._reported)
        if self._reported.is_set():
            return _build(self._report, names, java.log_of("build", self._take_printed()))
        self.close()
        done, printed = jvm.completed(), self._take_printed()
        if not done.timed_out:
            said = (printed + done.stderr).strip()[:2000]
            raise AntigenError(f"The compiler of {rig.setup.java_home} failed: {said}")
        late = CompileError("", 0, "It did not compile within timeouts.build.")
        return Build((late,), log=java.log_of("build", printed, done.stderr))

    def _read(self, line: str) -> None:
        if (report := java.report_in(line)) is None:
            self._printed.append(f"{line}\n")
        elif not self._deadline.passed:
            self._report = pb.CompileReport.FromString(report)
            self._reported.set()

    def _take_printed(self) -> str:
        printed, self._printed = self._printed, []
        return "".join(printed)


def _options(setup: TestSetup, classes: Path) -> list[str]:
    classpath = dict.fromkeys((*setup.test_classes_dirs, *setup.compile_classpath))
    options = [*setup.compiler_args, "-g", "-implicit:none", "-d", str(classes)]
    options += ["-classpath", os.pathsep.join(entry for entry in classpath if Path(entry).exists())]
    if setup.processor_path:
        options += ["-processorpath", os.pathsep.join(setup.processor_path)]
    elif setup.build_tool == "gradle":
        options.append("-proc:none")
    return options


def _build(report: pb.CompileReport, names: Mapping[str, str], log: str) -> Build:
    errors = [CompileError(names.get(each.file, ""), each.line, each.message) for each in report.errors]
    if not report.success and not errors:
        errors.append(CompileError("", 0, "The compiler failed without naming an error."))
    uses = (Use(names.get(each.file, ""), each.line, each.owner, each.name) for each in report.uses)
    log += "".join(f"{each.file}:{each.line}: {each.message}\n" for each in errors)
    return Build(() if report.success else tuple(errors), tuple(uses), log)
