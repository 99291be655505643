"""The nearest right spelling of what a user typed."""

import difflib
from collections.abc import Iterable


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    """Letter case, `_` and `-` make no difference."""
    by_form = {_plain(choice): choice for choice in choices}
    found = difflib.get_close_matches(_plain(word), by_form, n=1, cutoff=cutoff)
    return by_form[found[0]] if found else None


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence to append to a message, or nothing."""
    found = nearest(word, choices)
    return f' Did you mean "{found}"?' if found else ""


def _plain(word: str) -> str:
    return word.lower().replace("_", "").replace("-", "")
