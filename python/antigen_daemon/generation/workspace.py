"""The `.antigen` folder: staging, the record of each attempt, and the best attempt of each batch."""

import json
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import TypeAdapter, ValidationError

from antigen_daemon.errors import AntigenError
from antigen_daemon.generation.core.contracts.generator import Files
from antigen_daemon.generation.core.contracts.result import RemainingRecord
from antigen_daemon.generation.core.gate.assessment import Attempt
from antigen_daemon.generation.core.jobs.job import Job
from antigen_daemon.score.masking.masker import Masker
from antigen_daemon.system.files import write_atomic

FOLDER = ".antigen"


def fill(folder: Path, files: Mapping[str, str]) -> None:
    """Leaves the folder with these files and no others."""
    shutil.rmtree(folder, ignore_errors=True)
    for name, text in files.items():
        write_atomic(folder / name, text)


def read_files(folder: Path, pattern: str = "*") -> dict[str, str]:
    paths = sorted(path for path in folder.rglob(pattern) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes().decode(errors="replace") for path in paths}


@dataclass(frozen=True)
class Saved:
    fingerprint: str
    accepted: bool
    passes: bool


class Workspace:
    def __init__(self, root: Path, suite: str) -> None:
        # Claude Code refuses writes that reach its folder through a link.
        self.folder = root.resolve() / FOLDER
        self.staging = self.folder / "staging"
        self.scratch = self.folder / "build"
        self.libraries = self.folder / "libraries"
        self.remaining_records = self.folder / "remaining-records.jsonl"
        self._suite = suite

    @contextmanager
    def claimed(self) -> Iterator[None]:
        write_atomic(self.folder / ".gitignore", "*\n")
        lock = FileLock(self.folder / "lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise AntigenError(f"Tests are already being generated in {self.folder.parent}.") from None
        try:
            yield
        finally:
            # Libraries such as Allure write requests there, unmasked.
            shutil.rmtree(self.scratch, ignore_errors=True)
            lock.release()

    def attempts(self, batch: str) -> Path:
        return self.folder / "attempts" / batch

    def keep_call(self, batch: str, number: int, role: str, prompt: str, transcript: str) -> None:
        """A call that is made again, after an outage, adds to the same files."""
        prefix = "" if role == "writer" else f"{role}-"
        for name, text in (("prompt.txt", prompt), ("transcript.jsonl", transcript)):
            path = self.attempts(batch) / str(number) / f"{prefix}{name}"
            write_atomic(path, (path.read_text("utf-8") if path.exists() else "") + text)

    def keep_attempt(self, attempt: Attempt, masker: Masker) -> None:
        folder = self.attempts(attempt.batch) / str(attempt.number)
        record = asdict(attempt.summary) | {"problems": attempt.assessment.problems}
        write_atomic(folder / "attempt.json", json.dumps(record, indent=2) + "\n")
        write_atomic(folder / "build.log", masker.mask(attempt.log))
        fill(folder / "files", attempt.draft.files)

    def append_remaining_records(self, records: Iterable[RemainingRecord]) -> None:
        """The records of earlier generations stay listed, since they may still be on the server."""
        with self.remaining_records.open("a", encoding="utf-8") as file:
            file.writelines(json.dumps(asdict(record)) + "\n" for record in records)

    def best(self, job: Job) -> Path:
        return self.folder / "best" / self._suite / job.batch.name

    def save_best(self, job: Job, attempt: Attempt) -> None:
        """The mark comes last, so that files that were cut short are never taken."""
        fill(self.best(job), attempt.draft.files)
        mark = Saved(job.fingerprint, attempt.assessment.accepted, attempt.assessment.passes)
        write_atomic(self.best(job) / "best.json", json.dumps(asdict(mark)))

    def saved_best(self, job: Job) -> tuple[Saved, Files] | None:
        """What an earlier run left for this very job."""
        try:
            mark = TypeAdapter(Saved).validate_json((self.best(job) / "best.json").read_bytes())
        except (OSError, ValidationError):
            return None
        return (mark, read_files(self.best(job), "*.java")) if mark.fingerprint == job.fingerprint else None
