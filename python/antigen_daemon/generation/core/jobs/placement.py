"""Where a batch's files go among those that are already in the output folder."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from posixpath import dirname

from antigen_daemon.generation.core.contracts.generator import Files
from antigen_daemon.generation.core.jobs.batches import WHOLE
from antigen_daemon.generation.core.jobs.header import Landed, Stamp, digest, stamped

# The sources in the output folder, by their paths from it.
Tree = Mapping[str, Landed]
GAPS = "gaps"


def suite_name(globs: Sequence[str], gaps: bool) -> str:
    """Each choice of operations is a suite of its own, so that a narrow run never replaces a wide one."""
    if not globs:
        return GAPS if gaps else WHOLE
    return f"{GAPS if gaps else 'part'}_{digest(repr(sorted(globs)))[:6]}"


def suite_folder(tree: Tree, suite: str) -> str:
    """A suite keeps its folder. A new one takes the output folder itself unless another is there."""
    if suite == WHOLE:
        return ""
    stamps = {name: file.stamp for name, file in tree.items() if file.stamp}
    own = {dirname(name) for name, stamp in stamps.items() if stamp.suite == suite}
    others = {dirname(name) for name, stamp in stamps.items() if stamp.suite != suite}
    if any(folder.partition("/")[0] == suite for folder in own):
        return suite
    return suite if (own & others if own else others) else ""


@dataclass(frozen=True)
class Place:
    """Names are from the batch's folder."""

    folder: str  # from the output folder: "" or "orders/"
    earlier: Files  # generated and unedited: landing replaces them
    kept: Files  # never touched; each stands in for a draft's file of the same name
    neighbours: frozenset[str]  # those of `kept` that may depend on the earlier files
    stamps: tuple[Stamp, ...]  # of this batch's files, edited or not

    def stand_ins(self, files: Files) -> list[str]:
        # On macOS and Windows, names that differ in case are the same file.
        drafted = {name.lower() for name in files}
        return sorted(name for name in self.kept if name.lower() in drafted)

    def new_files(self, files: Files) -> dict[str, str]:
        taken = {name.lower() for name in self.kept}
        return {name: text for name, text in files.items() if name.lower() not in taken}

    def as_landed(self, files: Files) -> dict[str, str]:
        """What the folder would hold, which is what must pass the gate."""
        stay = sorted({*self.neighbours, *self.stand_ins(files)})
        return self.new_files(files) | {name: self.kept[name] for name in stay}

    def is_current(self, fingerprint: str) -> bool:
        current = [stamp for stamp in self.stamps if stamp.fingerprint == fingerprint]
        return bool(current) and len(current) >= current[0].files

    def changes(self, files: Files, suite: str, batch: str, fingerprint: str) -> dict[str, str | None]:
        """New content by path from the output folder; None removes a file."""
        new = self.new_files(files)
        stamp = Stamp(suite, batch, len(new), fingerprint)
        removed: dict[str, str | None] = {self.folder + name: None for name in self.earlier}
        return removed | {self.folder + name: stamped(text, stamp) for name, text in new.items()}


def place_of(tree: Tree, folder: str, suite: str, batch: str) -> Place:
    inside = {name.removeprefix(folder): file for name, file in tree.items() if name.startswith(folder)}
    own = {
        name: file.stamp
        for name, file in inside.items()
        if file.stamp and (file.stamp.suite, file.stamp.batch) == (suite, batch)
    }
    near = {name for name in inside if name in own or "/" not in name}
    # The whole suite takes the place of narrower ones, and they of no other.
    others = {name for name, file in inside.items() if file.stamp and file.stamp.suite != suite}
    ours = near if suite == WHOLE else near - others
    earlier = {name: inside[name].body for name in sorted(ours) if inside[name].replaceable}
    kept = {name: file.body for name, file in inside.items() if name not in earlier}
    return Place(folder, earlier, kept, frozenset(near - earlier.keys()), tuple(own.values()))


def superseded(tree: Tree, suite: str, batches: Collection[str]) -> list[str]:
    """The files of this suite's former batches, except in folders where a person's file may need them."""
    touched = {dirname(name) for name, file in tree.items() if not file.replaceable}
    former = {
        name: file.stamp.batch
        for name, file in tree.items()
        if file.stamp and file.stamp.suite == suite and file.stamp.batch not in batches
    }
    needed = {batch for name, batch in former.items() if dirname(name) in touched}
    return [name for name, batch in former.items() if batch not in needed]


def class_names(package: str, files: Iterable[str]) -> list[str]:
    return [f"{package}.{name.removesuffix('.java').replace('/', '.')}" for name in files]
