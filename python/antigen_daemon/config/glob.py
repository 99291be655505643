"""Globs over operations, URLs, tests and fields."""

import fnmatch
import re
from collections.abc import Iterable


def glob_matches(pattern: str, text: str) -> bool:
    """`*` is any run of characters and `?` is one. Brackets are literal, as in `items[*].price`."""
    return fnmatch.fnmatchcase(text, pattern.replace("[", "[[]"))


def any_glob_matches(patterns: Iterable[str], *texts: str) -> bool:
    return any(glob_matches(pattern, text) for pattern in patterns for text in texts)


def matches_operation(pattern: str, method: str, path: str) -> bool:
    """`pattern` is a path, with or without a method. Parameter names and a trailing slash are ignored."""

    def normalize_path(text: str) -> str:
        return re.sub(r"\{[^{}]*\}", "{}", text).rstrip("/") or "/"

    first, _, rest = " ".join(pattern.split()).partition(" ")
    glob = f"{first.upper()} {normalize_path(rest)}" if rest else normalize_path(first)
    paths = (path, normalize_path(path))
    return any_glob_matches([glob], *paths, *(f"{method} {each}" for each in paths))


def class_matches(pattern: str, class_name: str) -> bool:
    """By qualified or simple name. A pattern for a class covers the classes nested in it."""
    outer = class_name.split("$")
    names = [".".join(outer[:depth]) for depth in range(1, len(outer) + 1)]
    package = len(outer[0].rpartition(".")[0])
    simple = [name[package:].removeprefix(".") for name in names]
    return any_glob_matches([pattern.replace("$", ".")], *names, *simple, *outer[1:])
