"""Finds the source file of a location. A JVM knows only the file's name."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from antigen_daemon.score.naming import split_module
from antigen_daemon.score.rate import group

# Takes a test's name and a file's name.
FindSource = Callable[[str, str], Path | None]


def source_finder(root: Path) -> FindSource:
    """Of several files with one name, the one nearest to the test's package is meant, if one is nearest."""

    @cache
    def named(file_name: str) -> list[Path]:
        if not Path(file_name).stem.isidentifier() or not Path(file_name).suffix[1:].isalpha():
            return []
        patterns = (f"{modules}src/**/{Path(file_name).name}" for modules in ("", "*/", "*/*/"))
        return list({path for pattern in patterns for path in root.resolve().glob(pattern)})

    def find(test: str, file_name: str) -> Path | None:
        module, plain_name = split_module(test)
        package = plain_name.split(".")[:-2]

        def nearness(path: Path) -> tuple[int, int, bool]:
            folder = f"{path.parent.as_posix()}/"
            prefixes = ["/".join(["", *package[:end], ""]) for end in range(len(package) + 1)]
            module_matches = sum(segment in path.parts for segment in module.split("/"))
            return module_matches, sum(prefix in folder for prefix in prefixes), folder.endswith(prefixes[-1])

        ranked = group(named(file_name), nearness)
        best = ranked[max(ranked)] if ranked else []
        return best[0] if len(best) == 1 else None

    return find
