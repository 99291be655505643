"""Checks a document against a model, and says where it is wrong, how, and the nearest spelling."""

import json
import re
from collections.abc import Iterator
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from antigen_daemon.errors import AntigenError
from antigen_daemon.load.document import Document, Steps
from antigen_daemon.model.spelling import did_you_mean, nearest

Model = TypeVar("Model", bound=BaseModel)

_MOST_SHOWN = 10
_EXPECTED = {
    "bool": "true or false",
    "int": "a whole number",
    "float": "a number",
    "finite": "a number",
    "string": "text",
    "tuple": "a list",
    "list": "a list",
    "dict": "keys and values",
    "model": "keys and values",
}
_BOUNDS = {"greater_than_equal": "at least", "greater_than": "more than", "less_than_equal": "at most"}


def validate(model: type[Model], document: Document) -> Model:
    try:
        return model.model_validate({} if document.value is None else document.value, by_name=False)
    except ValidationError as error:
        schema = model.model_json_schema()
        raise problems([_describe(each, document, schema) for each in error.errors()]) from None


def problems(lines: list[str]) -> AntigenError:
    lines = list(dict.fromkeys(lines))
    more = [f"... and {len(lines) - _MOST_SHOWN} more."] if len(lines) > _MOST_SHOWN else []
    return AntigenError("\n".join(lines[:_MOST_SHOWN] + more))


def _describe(error: ErrorDetails, document: Document, schema: dict[str, Any]) -> str:
    steps = [step for step in error["loc"] if step != "[key]"]
    context = error.get("ctx", {})
    named = (
        steps[:-1] if error["type"] in ("extra_forbidden", "missing") or "[key]" in error["loc"] else steps
    )
    if error["type"] == "extra_forbidden":
        text = _unknown_key(steps, schema)
    elif error["type"] == "missing":
        text = f'"{steps[-1]}" is required.'
    elif error["type"] == "value_error":
        text = str(context["error"])
        text += "" if text.endswith((".", "?")) else "."
    elif error["type"] in ("enum", "literal_error"):
        choices = re.findall(r"'([^']*)'", context["expected"])
        text = f"unknown value {_show(error['input'])}.{_advice(str(error['input']), choices)}"
    else:
        text = _mismatch(error, secret=steps[:1] == ["auth"])
    # In a rule file the line says it all: only the last steps of the long way there are named.
    named = named[-1:] if any(str(step).startswith("/") for step in named) else named
    path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in named).lstrip(".")
    return ": ".join(filter(None, [document.where(steps), "" if path.startswith("[") else path, text]))


def _mismatch(error: ErrorDetails, secret: bool) -> str:
    kind, value = error["type"], error["input"]
    if kind in ("string_too_short", "too_short"):
        return "must not be empty."
    if kind in _BOUNDS:
        bound = next(iter(error["ctx"].values()))
        share = (
            f" For {value}%, write {float(value) / 100:g}." if "less" in kind and float(value) <= 100 else ""
        )
        return f"expected {_BOUNDS[kind]} {bound:g}, got {value}.{share}"
    expected = _EXPECTED.get(kind.partition("_")[0])
    if expected is None:
        return f"{error['msg']}."
    hint = (
        " Put quotes around text that holds a colon."
        if expected == "text" and isinstance(value, dict)
        else ""
    )
    return f"expected {expected}." if secret else f"expected {expected}, got {_show(value)}.{hint}"


def _show(value: Any) -> str:
    if isinstance(value, dict | list):
        return "keys and values" if isinstance(value, dict) else "a list"
    text = "nothing" if value is None else json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= 60 else text[:57] + "..."


def _advice(word: str, choices: list[str]) -> str:
    return did_you_mean(word, choices) or f" Choose from: {', '.join(choices)}."


def _unknown_key(steps: Steps, schema: dict[str, Any]) -> str:
    key, here = str(steps[-1]), [schema]
    for step in steps[:-1]:
        here = [child for node in here for child in _children(node, step, schema)]
    keys = [name for node in here for each in _forms(node, schema) for name in each.get("properties", ())]
    keys = list(dict.fromkeys(keys))
    if not nearest(key, keys, cutoff=0.85) and not any(str(step).startswith("/") for step in steps):
        elsewhere = dict(reversed(list(_all_keys(schema, schema, ""))))
        if found := nearest(key, elsewhere, cutoff=0.9):
            place = elsewhere[found].removesuffix(".")
            return (
                f'unknown key "{key}". "{found}" belongs {f"under {place}" if place else "at the top level"}.'
            )
    return f'unknown key "{key}".{_advice(key, keys)}'


def _forms(node: dict[str, Any], root: dict[str, Any]) -> Iterator[dict[str, Any]]:
    if "$ref" in node:
        node = root["$defs"][node["$ref"].rpartition("/")[2]]
    yield node
    for branch in node.get("anyOf", ()):
        yield from _forms(branch, root)


def _children(node: dict[str, Any], step: str | int, root: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for form in _forms(node, root):
        other = form.get("items") if isinstance(step, int) else form.get("additionalProperties")
        if isinstance(child := form.get("properties", {}).get(step, other), dict):
            yield child


def _all_keys(node: dict[str, Any], root: dict[str, Any], path: str) -> Iterator[tuple[str, str]]:
    sections = [pair for form in _forms(node, root) for pair in form.get("properties", {}).items()]
    yield from ((name, path) for name, _ in sections)
    for name, child in sections:
        yield from _all_keys(child, root, f"{path}{name}.")
