"""Statements and methods, laid out."""

from collections.abc import Sequence
from dataclasses import dataclass

from antigen_daemon.java.layout import CONTINUATION, WIDTH, Code, flat, lay_out

INDENT = 4


@dataclass(frozen=True)
class Method:
    name: str
    body: str
    parameters: Sequence[str] = ()
    returns: bool = False
    title: str = ""  # a Java literal, as is `disabled`
    disabled: str = ""


def chain(links: Sequence[Code], lead: str = "", close: str = ";") -> str:
    """One statement. `lead` comes before the first link, on its line."""
    whole = lead + "".join(map(flat, links)) + close
    if INDENT + len(whole) <= WIDTH:
        return " " * INDENT + whole
    inner = INDENT + CONTINUATION
    rest = (f"\n{' ' * inner}{lay_out(link, inner)}" for link in links[1:])
    return " " * INDENT + lay_out(links[0], INDENT, lead) + "".join(rest) + close
