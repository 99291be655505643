"""Reading a server's complaint for the fields that it is about."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from antigen_daemon.openapi.resources import plain
from antigen_daemon.specgen.learning.journal import Answer
from antigen_daemon.specgen.requests.bodies import Recipe
from antigen_daemon.specgen.requests.calls import Call, Path, Ref, leaves, name_at

_READ = 4000
_TOKEN = re.compile(r"[A-Za-z_][\w-]*(?:\.[A-Za-z_][\w-]*)*")
_MISSING = re.compile(
    r"""(?:missing|required)(?: required)?(?: field| property| parameter| key)?:? ['"`](\w+)['"`]"""
    r"""|(\w+)['"`]? is (?:a )?(?:required|missing)""",
    re.IGNORECASE,
)
# Members of an error that hold its kind, or repeat the whole request.
_NOISE = {"input", "ctx", "error", "type", "code", "title", "url", "path", "instance", "trace", "timestamp"}


def amended(recipe: Recipe, call: Call, left_out: Sequence[Path], answer: Answer) -> Recipe | None:
    """The recipe with the fields that the answer asks for, and other values for those that it refuses."""
    text = " ".join(_complaints(answer))[:_READ]
    tokens = _TOKEN.findall(text)
    said = {plain(part) for token in tokens for part in token.split(".")}
    sent = {path: value for path, value in leaves(call.body) if path}
    sent |= {(name,): value for (_, name), value in call.parameters.items()}
    holders = {path[:end] for path in sent for end in range(len(path))} | {()}
    declared = {path for path in left_out if plain(name_at(path)) in said}
    spelled = [tuple(token.split(".")) for token in tokens if "." in token]
    spelled += [] if declared else [("".join(groups),) for groups in _MISSING.findall(text)]
    undeclared = {path for path in spelled if path[:-1] in holders and path not in (*sent, *holders)}
    if added := (declared | undeclared) - recipe.added:
        return replace(recipe, added=recipe.added | added)
    blamed = [
        path for path, value in sent.items() if plain(name_at(path)) in said and not isinstance(value, Ref)
    ]
    return replace(recipe, refused=(*recipe.refused, *blamed)) if blamed else None


def _complaints(answer: Answer) -> Iterator[str]:
    if not isinstance(answer.received, dict | list):
        yield answer.response.body[:_READ].decode(errors="replace")
    found = [(path, str(value)) for path, value in leaves(answer.received) if value is not None]
    telling = [(path, text) for path, text in found if _NOISE.isdisjoint(path[-1:]) and "input" not in path]
    for path, text in telling or found:
        # {"errors": {"email": ["is taken"]}} and {"email": "is taken"} name the field in a key.
        key = name_at(path)
        yield text if key in ("name", "description", "message", "detail", "location") else f"{key} {text}"
