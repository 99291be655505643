"""Writes a project's first antigen.yml."""

import os
import re
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

import yaml

from antigen_daemon.errors import AntigenError
from antigen_daemon.load.document import YAML_SUFFIXES, Files
from antigen_daemon.load.project import SettingsLayer, load_project
from antigen_daemon.system.files import write_atomic

_PLACEHOLDER = "# spec: api-spec.yaml\n"
_NOT_SOURCES = frozenset({"build", "target", "out", "node_modules", "venv"})
_DEEPEST_FOLDER = 6
_VERSION_KEY = re.compile(rb"""(^|[{,]\s*)["']?(openapi|swagger)["']?\s*:\s*["']?[23]""", re.MULTILINE)


def write_starter(root: Path, spec: str | None) -> tuple[Path, str | None]:
    """Returns the new file, and the spec that it names."""
    if existing := Files(root).one_of(root, ["antigen"]):
        raise AntigenError(f"{existing} is already there, and was left as it is.")
    project = load_project(root, [SettingsLayer("--spec", {"spec": spec})])
    spec = project.config.spec or min(_specs(root), key=lambda path: (path.count("/"), path), default=None)
    text = files(__package__).joinpath("starter.yml").read_text(encoding="utf-8")
    if spec:
        text = text.replace(_PLACEHOLDER, yaml.safe_dump({"spec": spec}, allow_unicode=True, width=10_000))
    write_atomic(root / "antigen.yml", text)
    return root / "antigen.yml", spec


def _specs(root: Path) -> Iterator[str]:
    for folder, folders, names in os.walk(root):
        here = Path(folder).relative_to(root)
        deep = len(here.parts) >= _DEEPEST_FOLDER
        folders[:] = [name for name in folders if not (deep or name in _NOT_SOURCES or name.startswith("."))]
        for name in names:
            if name.lower().endswith((*YAML_SUFFIXES, ".json")) and _is_spec(Path(folder, name)):
                yield (here / name).as_posix()


def _is_spec(path: Path) -> bool:
    if not (path.is_file() and os.access(path, os.R_OK)):
        return False
    with path.open("rb") as file:
        return bool(_VERSION_KEY.search(file.read(4096).removeprefix(b"\xef\xbb\xbf")))
