"""What a command hands back."""

from collections.abc import Mapping
from dataclasses import dataclass

from antigen_daemon.errors import ExitCode


@dataclass(frozen=True)
class Reply:
    document: Mapping[str, object]  # printed with --json
    text: str = ""  # printed otherwise
    exit_code: ExitCode = ExitCode.OK
