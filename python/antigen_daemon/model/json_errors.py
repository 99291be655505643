"""Why a file is not JSON, in words that say what to do about it."""

from json import JSONDecodeError

_CAUSES = {
    "<<<<<<<": "it has a merge conflict",
    "```": "it has ``` lines around it",
    "//": "JSON has no comments",
    "/*": "JSON has no comments",
    "#": "JSON has no comments",
}


def not_json(name: object, error: JSONDecodeError) -> str:
    return f"{name}:{error.lineno}: not valid JSON: {_cause(error)}."


def _cause(error: JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if not rest:
        return "it ends too soon" if before else "it is empty"
    if before.endswith(",") and rest[0] in "]}":
        return f"there is a comma before {rest[0]}"
    known = (cause for start, cause in _CAUSES.items() if rest.startswith(start))
    return next(known, error.msg.removesuffix(" at"))
