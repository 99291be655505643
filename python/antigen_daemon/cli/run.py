"""`antigen run -- COMMAND`."""

import sys
from argparse import ArgumentParser, Namespace

from antigen_daemon.cli.reply import Reply
from antigen_daemon.model.events import Emit


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--shard", metavar="2/4", help="run one share of the test classes")
    parser.add_argument("test_command", nargs="+", metavar="COMMAND", help="after --, such as: mvn test")


def execute(args: Namespace, emit: Emit) -> Reply:
    from antigen_daemon.api.simulate import simulate

    stdout = sys.stderr.fileno() if args.json else None
    conclusion = simulate(args.test_command, args.project, shard=args.shard, on_event=emit, stdout=stdout)

    # Imported last so that the tests' start does not wait for it.
    from antigen_daemon.report.documents import plain

    document = plain(conclusion.result) if args.json else {}
    return Reply(document, conclusion.message, conclusion.exit_code)
