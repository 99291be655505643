"""Durations as people write them: 300s, 5m, 1h30m."""

import re
from datetime import timedelta
from typing import Annotated

from pydantic import PlainSerializer, PlainValidator, WithJsonSchema

LONGEST = timedelta(days=7)

_SECONDS = {
    "ms": 0.001,
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 60),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3600),
}
_PART = re.compile(r"([0-9]+(?:\.[0-9]+)?) *([a-z]+) *")


def parse_duration(value: object) -> timedelta:
    """Raises ValueError with a message for the user."""
    if isinstance(value, timedelta):
        return value
    text = str(value).strip().lower()
    parts = _PART.findall(text) if re.fullmatch(f"(?:{_PART.pattern})+", text) else []
    if not parts or any(unit not in _SECONDS for _, unit in parts):
        raise ValueError(f'expected a duration with a unit, such as 300s, 5m or 1h, got "{value}"')
    seconds = sum(float(amount) * _SECONDS[unit] for amount, unit in parts)
    if not 0.001 <= seconds <= LONGEST.total_seconds():
        raise ValueError(f'expected a duration between 1ms and {LONGEST.days * 24}h, got "{value}"')
    return timedelta(seconds=seconds)


def format_duration(duration: timedelta) -> str:
    millis = round(duration / timedelta(milliseconds=1))
    unit, size = next(
        (unit, size)
        for unit, size in (("h", 3_600_000), ("m", 60_000), ("s", 1000), ("ms", 1))
        if millis % size == 0
    )
    return f"{millis // size}{unit}"


def parse_minutes(value: object) -> timedelta:
    """A bare number counts minutes."""
    return parse_duration(f"{value}m" if re.fullmatch(r"[0-9.]+", str(value)) else value)


Minutes = Annotated[timedelta, PlainValidator(parse_minutes), WithJsonSchema({"type": ["number", "string"]})]
Duration = Annotated[
    timedelta,
    PlainValidator(parse_duration),
    PlainSerializer(format_duration, when_used="json"),
    WithJsonSchema({"type": "string", "examples": ["300s", "5m", "1h"]}),
]
