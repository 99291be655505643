"""Reads src/test/resources/antigen/, the other place where users keep settings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import Field

from antigen_daemon.config.folder import UNUSED, CoverageFile, GenerationFile, SimulationFile, Switches
from antigen_daemon.config.simulation import FOLDER, Override
from antigen_daemon.invariants.model import Rule, Selector
from antigen_daemon.invariants.syntax import Endpoints
from antigen_daemon.load.document import Document, Files, Steps
from antigen_daemon.load.messages import validate
from antigen_daemon.load.rules import is_class_file, rules_in, yaml_files
from antigen_daemon.load.settings import Layer

_REMOTE_SOURCE = re.compile(r"^\s*io\.antigen\.core\.config\.source\s*[=:]\s*(?!local\b)\w", re.M | re.I)


class _SimulationFile(SimulationFile):
    endpoints: Endpoints = Field(default_factory=dict)


class _Scope(Switches):
    endpoints: Endpoints = Field(default_factory=dict)
    exclude: bool = False


class _ClassFile(_Scope):
    version: Any = UNUSED
    tests: dict[str, _Scope | None] = Field(default_factory=dict)


@dataclass
class Folder:
    layers: list[Layer] = field(default_factory=list)  # strongest first
    rules: list[Rule] = field(default_factory=list)
    class_rules: list[Rule] = field(default_factory=list)  # weakest first, as are the overrides
    overrides: list[Override] = field(default_factory=list)
    prompt_addition: str = ""
    notices: list[str] = field(default_factory=list)


def read_folder(files: Files) -> Folder:
    home, folder = files.root / FOLDER, Folder()
    if not home.is_dir():
        return folder
    if path := files.one_of(home, ["generation/config"]):
        document = files.settings(path)
        values = validate(GenerationFile, document).values()
        if "spec" in values:
            values["spec"] = _existing(files, values["spec"]) or values["spec"]
        folder.layers.append(Layer(document, values))
    if path := files.one_of(home, ["simulation/config", "simulation/contract", "contract"]):
        document = files.settings(path)
        simulation = validate(_SimulationFile, document)
        folder.layers.append(Layer(document, simulation.values()))
        folder.rules += rules_in(simulation.endpoints, document, ["endpoints"])
    if path := files.one_of(home, ["simulation/coverage_config", "coverage_config"]):
        _read_coverage(files, path, folder)
    if (path := home / "generation" / "prompt.txt").exists():
        lines = [line for line in files.text(path).splitlines() if not line.lstrip().startswith("#")]
        folder.prompt_addition = "\n".join(lines).strip()
    if (path := home / "antigen.properties").exists() and _REMOTE_SOURCE.search(files.text(path, "latin-1")):
        folder.notices.append(f"{files.name(path)}: Antigen has no cloud service, and uses local settings.")
    for path in sorted(filter(is_class_file, yaml_files(home)), key=lambda each: len(each.name)):
        _read_class_file(files.settings(path), path.name.rsplit(".", 2)[0], folder)
    return folder


def _existing(files: Files, written: str) -> str | None:
    """These files name the spec from the project folder, or as a class-path resource."""
    candidates = (written, f"src/test/resources/{written.removeprefix('classpath:').lstrip('/')}")
    return next((each for each in candidates if (files.root / each).is_file()), None)


def _read_coverage(files: Files, path: Path, folder: Folder) -> None:
    document = files.settings(path)
    coverage = validate(CoverageFile, document)
    values = coverage.values()
    if coverage.spec and (spec := _existing(files, coverage.spec)):
        values["spec"] = spec
    elif coverage.spec:
        where = document.where(["coverage", "gap_analysis", "openapi_spec_path"])
        folder.notices.append(f"{where}: {coverage.spec} was not found, and is not used.")
    folder.layers.append(Layer(document, values))


def _read_class_file(document: Document, class_name: str, folder: Folder) -> None:
    for method, scope, steps in _scopes(validate(_ClassFile, document)):
        quantifier = scope.settings.default_quantifier
        folder.overrides.append(Override(class_name, method, scope.faults, quantifier, scope.exclude))
        only = (Selector(class_name, () if method == "*" else (method,)),)
        folder.class_rules += rules_in(scope.endpoints, document, [*steps, "endpoints"], only, confined=True)


def _scopes(file: _ClassFile) -> Iterator[tuple[str, _Scope, Steps]]:
    """Weakest first: the class, then globs, then single methods."""
    yield "*", file, []
    for method in sorted(file.tests, key=lambda name: "*" not in name):
        if scope := file.tests[method]:
            yield method, scope, ["tests", method]
