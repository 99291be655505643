"""A request for generation as plain values."""

from pathlib import Path

from pydantic import TypeAdapter

from antigen_daemon.gen import antigen_pb2 as pb
from antigen_daemon.generation.core.contracts.options import Options
from antigen_daemon.generation.core.toolchain.setup import TestSetup


def options(request: pb.GenerateRequest, root: Path) -> Options:
    return Options(
        requirements_file=root / request.requirements_file if request.requirements_file else None,
        gaps=request.gaps,
        dry_run=request.dry_run,
        accept_best=request.accept_best,
    )


def test_setup(request: pb.GenerateRequest) -> TestSetup | None:
    return TypeAdapter(TestSetup).validate_json(request.test_setup) if request.test_setup else None
