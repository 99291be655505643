"""`antigen init`."""

from argparse import ArgumentParser, Namespace

from antigen_daemon.cli.reply import Reply
from antigen_daemon.model.events import Emit


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--spec", metavar="FILE", help="the OpenAPI document; by default, one is looked for")


def execute(args: Namespace, emit: Emit) -> Reply:
    from antigen_daemon.load.starter import write_starter

    path, spec = write_starter(args.project, args.spec)
    found = (
        f"with the spec {spec}" if spec else "with no spec. Simulation needs none; for generation, set spec"
    )
    return Reply({"file": str(path), "spec": spec}, f"Wrote {path}, {found}.\nNext: antigen check")
