"""Where a project's reports go, as far as that can be told from settings that do not load."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from antigen_daemon.config.simulation import Reports
from antigen_daemon.errors import AntigenError
from antigen_daemon.load.document import Document, Files
from antigen_daemon.load.folder import read_folder
from antigen_daemon.load.project import SettingsLayer
from antigen_daemon.load.settings import Layer, merge
from antigen_daemon.load.yaml import YamlError, parse_yaml

_REPORTS_BLOCK = re.compile(r"^reports[ \t]*:.*(\n([ \t#\r].*)?$)*", re.MULTILINE)


def salvage_reports(root: Path, layers: Sequence[SettingsLayer]) -> Reports:
    """What cannot be read is taken to be the default."""
    files = Files(root)
    settings = [layer for each in layers for layer in _valid_parts(each.values)]
    with suppress(AntigenError, YamlError):
        if path := files.one_of(root, ["antigen"]):
            settings += _valid_parts(_values(files, path))
    with suppress(AntigenError):
        settings += read_folder(files).layers
    return merge(settings).reports


def _values(files: Files, path: Path) -> Any:
    with suppress(AntigenError):
        return files.settings(path).value
    # The syntax error may lie elsewhere.
    block = _REPORTS_BLOCK.search(files.text(path))
    return parse_yaml(block[0].encode(), None) if block else None


def _valid_parts(values: Any) -> Iterator[Layer]:
    section = values.get("reports") if isinstance(values, dict) else None
    for key, value in section.items() if isinstance(section, dict) else ():
        with suppress(AntigenError):
            yield Layer.of(Document("", {"reports": {key: value}}))
