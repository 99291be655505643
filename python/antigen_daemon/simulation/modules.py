"""Finds the module and source set of a directory of test classes."""

import os
from functools import lru_cache
from itertools import takewhile
from pathlib import Path
from urllib.request import url2pathname

_BUILD_FILES = ("pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts")
_ROOT_MARKERS = (".git", "settings.gradle", "settings.gradle.kts")
_OUTPUT_DIRECTORIES = ("build", "target")


@lru_cache(maxsize=1024)
def find_module(class_directory: str, project_root: Path) -> tuple[str, str]:
    """Returns the module and the source set. `class_directory` is the path of a file URL.

    `/repo/billing/build/classes/java/integrationTest/` gives `("billing", "integrationTest")`.
    """
    directory = Path(url2pathname(class_directory)).resolve()
    if not class_directory or not directory.is_dir():
        return "", ""
    parts = Path(os.path.relpath(directory, _find_build_root(project_root.resolve()))).parts
    output_indexes = [index for index, part in enumerate(parts) if part in _OUTPUT_DIRECTORIES]
    if not output_indexes:
        return "" if ".." in parts else "/".join(parts), ""
    module, output = parts[: output_indexes[-1]], parts[output_indexes[-1] :]
    match output:
        case ("build", "classes", _, source_set) if source_set != "test":
            return "/".join(module), source_set
    return "/".join(module), ""


def _find_build_root(project_root: Path) -> Path:
    """The same for all modules, so that results of separate runs can be merged."""
    for directory in (project_root, *project_root.parents):
        if any((directory / name).exists() for name in _ROOT_MARKERS):
            return directory
    parents = takewhile(lambda each: any((each / n).exists() for n in _BUILD_FILES), project_root.parents)
    return [project_root, *parents][-1]
