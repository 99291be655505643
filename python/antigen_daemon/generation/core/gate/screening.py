"""The part of the gate that comes before anything runs."""

import re
from dataclasses import replace

from antigen_daemon.generation.core.contracts.evidence import Build
from antigen_daemon.generation.core.contracts.generator import Draft
from antigen_daemon.generation.core.contracts.result import Stage
from antigen_daemon.generation.core.gate import wording
from antigen_daemon.generation.core.gate.assessment import Assessment
from antigen_daemon.generation.core.guard.tripwire import tripped
from antigen_daemon.generation.core.jobs.job import Job
from antigen_daemon.generation.core.toolchain.source import package_of
from antigen_daemon.score.masking.masker import Masker
from antigen_daemon.score.naming import counted

_JAVA_FILE = re.compile(r"(\w+/)*(\w+|package-info)\.java")


def check_files(draft: Draft, job: Job) -> Assessment | None:
    folder = f"{job.source_folder}/"
    strays = [*draft.overreach, *(folder + name for name in draft.files if not _JAVA_FILE.fullmatch(name))]
    if strays:
        title = f"Only .java files in {folder} may be written. These were discarded:"
        return _refused(Stage.GENERATE, f"wrote {strays[0]}", title, strays)
    if not draft.files:
        return Assessment(Stage.GENERATE, "wrote no test", (f"No .java file was written in {folder}.",), 1)
    packages = {name: ".".join([job.batch.package, *name.split("/")[:-1]]) for name in draft.files}
    misplaced = [
        f"{name} must declare `package {package};`"
        for name, package in packages.items()
        if package_of(draft.files[name]) != package
    ]
    title = "A file's package must match its folder:"
    return _refused(Stage.BUILD, "declared a wrong package", title, misplaced) if misplaced else None


def check_build(build: Build, draft: Draft, job: Job, masker: Masker) -> Assessment | None:
    written = job.place.new_files(draft.files)
    if build.errors:
        errors = [wording.compile_error(error, written, masker) for error in build.errors]
        title = "It does not compile:"
        # A source line may hold a value that the generator took from its feedback.
        messages = [wording.compile_error(error, {}, masker) for error in build.errors]
        refused = _refused(Stage.BUILD, counted(len(errors), "compile error"), title, errors)
        return replace(refused, console_problems=tuple(wording.section(title, messages)))
    if found := tripped(use for use in build.uses if use.file in written):
        return _refused(Stage.BUILD, "uses what a generated test may not", "It was not run:", found)
    return None


def _refused(stage: Stage, summary: str, title: str, lines: list[str]) -> Assessment:
    return Assessment(stage, summary, tuple(wording.section(title, lines)), len(lines))
