"""Reads and checks everything that a user wrote for Antigen."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any

from antigen_daemon.config.model import BASE_URL_VARIABLE, Config
from antigen_daemon.config.simulation import FOLDER, INVARIANTS
from antigen_daemon.errors import AntigenError
from antigen_daemon.load.document import Document, Files
from antigen_daemon.load.folder import read_folder
from antigen_daemon.load.rules import bind, distinct, is_class_file, read_rules, yaml_files
from antigen_daemon.load.settings import Layer, merge, origin
from antigen_daemon.load.spec import load_spec
from antigen_daemon.model.spelling import did_you_mean
from antigen_daemon.openapi.spec import Spec
from antigen_daemon.project import Project

_MOST_SPEC_PROBLEMS = 5


@dataclass(frozen=True)
class SettingsLayer:
    """Settings from outside the files, with the keys of antigen.yml. Numbers may come as text."""

    source: str  # named in errors: "command line"
    values: Mapping[str, Any]


def load_project(
    root: Path, layers: Sequence[SettingsLayer] = (), environment: Mapping[str, str] | None = None
) -> Project:
    """`layers` come strongest first, and all beat antigen.yml. Raises AntigenError for any bad file."""
    root = root.absolute()
    if not root.is_dir():
        raise AntigenError(f"The project folder {root} does not exist.")
    environment = dict(os.environ if environment is None else environment)
    files = Files(root)
    documents = [Document(layer.source, dict(layer.values)) for layer in layers]
    if base_url := environment.get(BASE_URL_VARIABLE):
        documents.insert(0, Document(BASE_URL_VARIABLE, {"baseUrl": base_url}))
    if path := files.one_of(root, ["antigen"]):
        documents.append(files.settings(path))
    settings = [Layer.of(document) for document in documents]
    folder = read_folder(files)
    settings += folder.layers
    config = merge(settings)

    general = folder.rules + read_rules(files, _rule_files(root, config, settings))
    spec = load_spec(_existing(root, config.spec, settings, "spec"), files) if config.spec else None
    project = Project(root, config, spec, environment=environment)
    rules, unmatched = bind(general + folder.class_rules, project)
    by_scope = groupby(rules[len(general) :], key=lambda rule: rule.include_only)
    return replace(
        project,
        rules=(*distinct(rules[: len(general)]), *(rule for _, each in by_scope for rule in distinct(each))),
        notices=(*folder.notices, *_spec_notices(spec, config), *unmatched),
        overrides=tuple(folder.overrides),
        prompt_addition=folder.prompt_addition,
        files=tuple(dict.fromkeys(files.read)),
    )


def _rule_files(root: Path, config: Config, settings: list[Layer]) -> list[Path]:
    places = [root / config.simulation.invariants, root / FOLDER / "features"]
    if config.simulation.invariants != INVARIANTS:
        places = [_existing(root, config.simulation.invariants, settings, "simulation", "invariants")]
    found = [path for place in places for path in ([place] if place.is_file() else yaml_files(place))]
    return [path for path in found if not is_class_file(path)]


def _existing(root: Path, written: str, settings: list[Layer], *attributes: str) -> Path:
    path = root / written
    if os.path.exists(path):  # noqa: PTH110 - it does not raise for a name that is too long
        return path
    start = f"{origin(settings, *attributes)}: {'.'.join(attributes)}:"
    if "://" in written:
        raise AntigenError(
            f"{start} Antigen does not download files. Save it in the project, and give its path."
        )
    beside = [(Path(written).parent / each.name).as_posix() for each in path.parent.glob("*")]
    raise AntigenError(f"{start} {written} was not found in {root}.{did_you_mean(written, beside)}")


def _spec_notices(spec: Spec | None, config: Config) -> list[str]:
    if spec is None:
        return []
    notices = [f"{problem}. The spec counts as silent there." for problem in spec.problems]
    if len(notices) > _MOST_SPEC_PROBLEMS:
        notices[_MOST_SPEC_PROBLEMS:] = [f"{config.spec}: {len(notices)} parts in all could not be read."]
    return notices if spec.operations else [*notices, f"{config.spec}: the spec has no operations."]
