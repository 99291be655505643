"""Parses the command line, runs one command, and turns its reply or error into output and an exit code."""

import json
import signal
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from antigen_daemon.cli.console import Console
from antigen_daemon.cli.reply import Reply
from antigen_daemon.errors import ExitCode, explain
from antigen_daemon.system.memory import collect_less_often

COMMANDS = {
    "run": "score the tests that a command runs",
    "generate": "write a test suite from the OpenAPI spec",
    "inventory": "list the spec's operations, and what the last run covered and caught",
    "explain": "show one fault, and the assertion that catches it",
    "merge": "add up the results of shards or modules",
    "baseline": "record today's catches and escapes",
    "init": "write a starter antigen.yml",
    "check": "validate the config, the spec and the invariants",
    "version": "print the version",
}


def main(argv: Sequence[str] | None = None) -> int:
    collect_less_often()
    try:
        return _run(_parse(sys.argv[1:] if argv is None else argv))
    except KeyboardInterrupt:
        return ExitCode.CANCELLED


def _run(args: Namespace) -> int:
    # With --json, stdout holds one document and nothing else.
    console = Console(sys.stderr if args.json else sys.stdout)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        if args.verbose:
            from antigen_daemon.system import logs

            logs.show_on_stderr()
        reply: Reply = args.execute(args, console.show)
    except (Exception, KeyboardInterrupt) as error:  # noqa: BLE001 - every failure gets its exit code
        exit_code, message = explain(error)
        reply = Reply({"error": message}, message, exit_code)
    if args.json:
        Console(sys.stdout).write(json.dumps(reply.document, indent=2))
    if reply.text and reply.exit_code is not ExitCode.OK:
        Console(sys.stderr).write(reply.text)
    elif reply.text and not args.json:
        console.write(reply.text)
    return reply.exit_code


def _parse(argv: Sequence[str]) -> Namespace:
    parser = ArgumentParser(prog="antigen", description="Would your API tests notice a wrong server?")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        command.add_argument("--project", type=Path, default=Path(), metavar="DIR", help="the project folder")
        command.add_argument("--json", action="store_true", help="print one JSON document on stdout")
        command.add_argument("--verbose", action="store_true", help="log details on stderr")
        # Only the chosen command is imported, which keeps --help and version quick.
        if argv and argv[0] == name:
            module = import_module(f"antigen_daemon.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(execute=module.execute)
    return parser.parse_args(argv)
