"""Where an API is served, and so which base paths its URLs may have."""

import itertools
import re
from collections.abc import Iterator

from antigen_daemon.openapi.references import Part
from antigen_daemon.openapi.routes import PARAMETER

_ORIGIN = re.compile(r"([^/]*//[^/]*|[^/]*[.:{][^/]*|localhost)(?=/|$)")
_MOST_COMBINATIONS = 64


def server_urls(servers: Part) -> tuple[str, ...]:
    return tuple(_fill(server["url"].text, _defaults(server)).rstrip("/") for server in servers.elements())


def base_paths(servers: Part) -> Iterator[str]:
    """With every listed value of each variable, and with variables that may take any value left open."""
    for server in servers.elements():
        url, defaults = server["url"].text, _defaults(server)
        choices = {
            name: [defaults[name], *([each.text for each in variable["enum"].elements()] or [f"{{{name}}}"])]
            for name, variable in server["variables"].entries()
        }
        for values in itertools.islice(itertools.product(*choices.values()), _MOST_COMBINATIONS):
            path = base_path(_fill(url, dict(zip(choices, values, strict=True))))
            # A base of variables alone would swallow the first segment of any URL.
            if PARAMETER.sub("", path).strip("/") or (path and "{" not in path):
                yield path


def base_path(url: str) -> str:
    origin = _ORIGIN.match(url)
    path = url[origin.end() :] if origin else url
    return "".join(f"/{segment}" for segment in path.split("/") if segment not in ("", "."))


def _defaults(server: Part) -> dict[str, str]:
    return {name: variable["default"].text for name, variable in server["variables"].entries()}


def _fill(url: str, values: dict[str, str]) -> str:
    return PARAMETER.sub(lambda match: values.get(match[1], match[0]), url)
