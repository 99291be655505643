"""What a caller asks of generation, besides the project's settings."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Options:
    requirements_file: Path | None = None
    gaps: bool = False
    dry_run: bool = False
    accept_best: bool = False
