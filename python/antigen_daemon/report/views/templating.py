"""Jinja, with escaping always on."""

from collections.abc import Callable
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from antigen_daemon.score import naming
from antigen_daemon.score.analysis.omissions import describe_omissions
from antigen_daemon.score.rate import percent


@cache
def environment(finalize: Callable[[object], str] | None = None) -> Environment:
    """It keeps each template that it has compiled."""
    jinja = Environment(
        loader=PackageLoader("antigen_daemon.report"),
        autoescape=True,
        finalize=finalize,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    jinja.filters |= {
        "describe_omissions": describe_omissions,
        "percent": percent,
        "number": "{:,}".format,
        "counted": naming.counted,
        "short_name": naming.short_name,
        "title_of": naming.title_of,
        "kind_of": naming.kind_of,
    }
    return jinja
