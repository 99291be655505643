"""`antigen generate`."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path
from typing import Any

from antigen_daemon.cli.reply import Reply
from antigen_daemon.model.events import Emit

# The option, its key in antigen.yml, what it takes, and what it does.
_VALUES = (
    ("--max-retries", "maxRetries", "N", "attempts for each batch, the first included"),
    ("--threshold", "validation.faultDetectionThreshold", "RATE", "the detection rate to reach, from 0 to 1"),
    ("--generator", "generator", "claude|spec", "who writes the tests; spec needs no model"),
    ("--model", "model", "MODEL", "the model that writes the tests"),
    ("--reviewer-model", "reviewer.model", "MODEL", "the model that reviews"),
    ("--budget-usd", "budgetUsd", "USD", "the most to spend on models"),
    ("--timeout-build", "timeouts.build", "TIME", "the limit on compiling, such as 300s or 5m"),
    ("--timeout-test", "timeouts.test", "TIME", "the limit on each real run"),
    ("--timeout-antigen", "timeouts.metatest", "TIME", "the limit on the replays"),
)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--spec", metavar="FILE", help="the OpenAPI document")
    add("--requirements", action="append", metavar="TEXT", help="something to cover; repeatable")
    add("--requirements-file", metavar="FILE", help="requirements, one on each line or as a JSON list")
    add("--operation", action="append", metavar="GLOB", help='such as "POST /orders*"; repeatable')
    add("--exclude-operation", action="append", metavar="GLOB", help="never send this; repeatable")
    for option, key, takes, text in _VALUES:
        add(option, dest=key, metavar=takes, help=text)
    add("--no-validation", action="store_true", help="accept a suite that compiles and passes")
    add("--gaps", action="store_true", help="write tests only for what the existing suite misses")
    add("--reviewer", action="store_true", help="have a second model criticise each attempt")
    add("--dry-run", action="store_true", help="show the scope, the files and the prompt, and stop")
    add("--accept-best", action="store_true", help="land the best attempt even if the gate refuses it")


def execute(args: Namespace, emit: Emit) -> Reply:
    from antigen_daemon.api.generate import generate

    result = generate(
        _located(args.spec, args.project),
        args.project,
        args.requirements or (),
        settings=_settings(args),
        requirements_file=_located(args.requirements_file, args.project),
        gaps=args.gaps,
        dry_run=args.dry_run,
        accept_best=args.accept_best,
        on_event=emit,
    )
    files = [str(path) for path in result.generated_files]
    document = asdict(result) | {"success": result.success, "generated_files": files}
    return Reply(document, result.message, result.exit_code)


def _located(path: str | None, project: Path) -> str | None:
    """From the project folder, as in antigen.yml, or else from where the command was typed."""
    return (
        str(Path(path).absolute()) if path and not (project / path).exists() and Path(path).exists() else path
    )


def _settings(args: Namespace) -> dict[str, Any]:
    given = {key: vars(args)[key] for _, key, _, _ in _VALUES} | {
        "operations": args.operation,
        "excludeOperations": args.exclude_operation,
        "validation.enabled": False if args.no_validation else None,
        "reviewer.enabled": True if args.reviewer else None,
    }
    settings: dict[str, Any] = {}
    for key, value in given.items():
        section, _, name = key.rpartition(".")
        if value is not None:
            # A bare number counts minutes, as it did in the earlier Antigen.
            minutes = section == "timeouts" and str(value).replace(".", "").isdigit()
            (settings.setdefault(section, {}) if section else settings)[name] = (
                f"{value}m" if minutes else value
            )
    return settings
