"""The plain values that documents and bodies are made of."""

from typing import Any


class SpelledNumber(float):
    """An unquoted `1.10`: a number, unless its schema says that it is text."""

    def __init__(self, spelling: str) -> None:
        self.spelling = spelling


def plain(value: Any) -> Any:
    """With ordinary floats, the only kind that the validator takes."""
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, list):
        return [plain(each) for each in value]
    return float(value) if isinstance(value, SpelledNumber) else value


def deeper_than(levels: int, value: Any) -> bool:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(levels):
        children = (child for each in level for child in (each.values() if isinstance(each, dict) else each))
        level = [child for child in children if isinstance(child, (dict, list))]
    return bool(level)
