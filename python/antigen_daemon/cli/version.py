"""`antigen version`."""

from argparse import ArgumentParser, Namespace

from antigen_daemon import __version__
from antigen_daemon.cli.reply import Reply
from antigen_daemon.model.events import Emit


def add_arguments(parser: ArgumentParser) -> None:
    """It has none of its own."""


def execute(args: Namespace, emit: Emit) -> Reply:
    return Reply({"version": __version__}, f"antigen {__version__}")
