"""`antigen check`."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from antigen_daemon.cli.reply import Reply
from antigen_daemon.errors import AntigenError, ExitCode
from antigen_daemon.model.events import Emit, Notice

if TYPE_CHECKING:
    from antigen_daemon.project import Project

# A project that sets none of these may only simulate, and needs neither Claude nor a running API.
_DEMANDS = frozenset(
    {"generator", "claude_path", "prompt_template", "operations", "base_url", "auth"}
    | {"exclude_operations", "required_env", "required_commands"}
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--no-preflight", action="store_true", help="check only the files")


def execute(args: Namespace, emit: Emit) -> Reply:
    from antigen_daemon.load.project import load_project
    from antigen_daemon.load.review import review

    project = load_project(args.project)
    config, spec = project.config, project.spec
    notices = [*project.notices, *review(project)]
    for notice in notices:
        emit(Notice(notice))
    ready, detail = (None, "not checked") if args.no_preflight else _preflight(project)
    document = {
        "config": config.model_dump(mode="json", by_alias=True, exclude={"auth", "base_url"}),
        "operations": len(spec.operations) if spec else None,
        "invariants": len(project.rules),
        "notices": notices,
        "generation": {"ready": ready, "detail": detail},
    }
    lines = [
        "Settings: valid",
        f"Spec: {config.spec}, {len(spec.operations)} operations" if spec else "Spec: none",
        f"Invariants: {len(project.rules)}",
        f"Generation: {'not ready. ' if ready is False else ''}{detail}",
    ]
    failed = ready is False and config.model_fields_set & (_DEMANDS if spec else {"generator"})
    return Reply(document, "\n".join(lines), ExitCode.USAGE if failed else ExitCode.OK)


def _preflight(project: "Project") -> tuple[bool, str]:
    from antigen_daemon.generation.core.contracts.options import Options
    from antigen_daemon.generation.order import read_order
    from antigen_daemon.generation.preflight import check_environment

    try:
        read_order(project, Options())
        claude = check_environment(project)
    except AntigenError as error:
        return False, str(error)
    return True, f"ready, with {claude.description if claude else 'the spec generator'}"
