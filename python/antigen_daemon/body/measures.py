"""Numbers, numbers in strings and ISO dates: reading one exactly, and spelling another like it."""

import json
import math
import re
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from antigen_daemon.body.document import MAX_NUMBER_LENGTH, Kind, Node

_NUMBER = re.compile(r"[+-]?[0-9]+(?:\.(?P<places>[0-9]+))?(?:[eE](?P<exponent>[+-]?[0-9]{1,3}))?")
_MOMENT = re.compile(
    r"""(?P<date>[0-9]{4}-[0-9]{2}-[0-9]{2})
    (?:(?P<separator>[Tt\ ])(?P<minute>[0-9]{2}:[0-9]{2})
       (?::(?P<second>[0-9]{2})(?:\.(?P<places>[0-9]{1,30}))?)?
       (?P<zone>[Zz]|[+-][0-9]{2}(?::?[0-9]{2})?)?)?""",
    re.VERBOSE,
)
_DAY = 86400


@dataclass(frozen=True, slots=True)
class Number:
    amount: Fraction
    places: int
    quoted: bool
    scientific: bool = False

    @property
    def step(self) -> Fraction:
        return Fraction(1, 10**self.places)

    def spell(self, amount: Fraction) -> bytes | None:
        """JSON text for another amount, with more decimal places only if it needs them."""
        places = max(self.places, decimal_places(amount))
        text = f"{int(amount * 10**places)}e{-places}" if self.scientific else decimal_text(amount, places)
        return (f'"{text}"' if self.quoted else text).encode()


@dataclass(frozen=True, slots=True)
class Moment:
    """A date or a date-time. One without a zone is read as UTC."""

    amount: Fraction  # seconds
    parts: re.Match[str]

    @property
    def step(self) -> Fraction:
        return Fraction(1 if self.parts["second"] else 60 if self.parts["minute"] else _DAY)

    def spell(self, amount: Fraction) -> bytes | None:
        """JSON text for another moment, in the same zone and precision. None past the calendar's ends."""
        parts = self.parts
        local = amount + _offset(parts["zone"])
        try:
            text = (datetime.min + timedelta(seconds=math.floor(local))).isoformat(parts["separator"] or "T")
        except OverflowError:
            return None
        text = text[: 19 if parts["second"] else 16 if parts["minute"] else 10]
        if places := len(parts["places"] or ""):
            text += f".{math.floor(local % 1 * 10**places):0{places}}"
        return json.dumps(text + (parts["zone"] or "")).encode()


Measure = Number | Moment


def measure(value: object) -> Measure | None:
    if isinstance(value, bool):
        return None
    if isinstance(value, int | float | Decimal):
        return _number(str(value), quoted=False)
    if isinstance(value, date):
        return _moment(value.isoformat())
    if not isinstance(value, str) or len(value) > MAX_NUMBER_LENGTH:
        return None
    return _moment(value) or _number(value, quoted=True)


def measure_node(node: Node) -> Measure | None:
    return measure_digits(node.text) if node.kind is Kind.NUMBER else measure(node.value)


def measure_digits(text: bytes) -> Number | None:
    """Reads a JSON number from its own digits, which a float may have lost."""
    return _number(text.decode(), quoted=False)


def just_past(
    like: Measure, bound: Fraction, direction: int, *, or_at: bool, step: Fraction | None = None
) -> bytes | None:
    """The value nearest to `bound` on one side of it (1 above, -1 below), spelled as `like` is."""
    step = step or like.step
    if isinstance(like, Moment):
        # Its grid is that of the written precision, in its own zone.
        grid = Fraction(1, 10 ** len(like.parts["places"] or "")) * step
        origin, target = like.amount, bound if or_at else bound + direction * step
        count = (target - origin) / grid
        if grid > 1 and not or_at:
            count = (bound + direction - origin) / grid
        return like.spell(origin + grid * (math.ceil(count) if direction > 0 else math.floor(count)))
    while True:
        count = direction * bound / step
        amount = direction * step * (math.ceil(count) if or_at else math.floor(count) + 1)
        if like.quoted or not like.places:
            return like.spell(amount)
        # Clients read a JSON fraction as a double, and could not tell a finer step from the bound.
        double = float(decimal_text(amount))
        if or_at or double != float(decimal_text(bound)) or math.isinf(double):
            return None if math.isinf(double) else like.spell(amount)
        step *= 10


def decimal_places(amount: Fraction) -> int:
    places = 0
    while 10**places % amount.denominator:
        places += 1
    return places


def decimal_text(amount: Fraction, places: int | None = None) -> str:
    places = decimal_places(amount) if places is None else places
    return format(Decimal(f"{int(amount * 10**places)}e{-places}"), "f")


@lru_cache(maxsize=2**12)
def _number(text: str, *, quoted: bool) -> Number | None:
    match = _NUMBER.fullmatch(text) if len(text) <= MAX_NUMBER_LENGTH else None
    if not match:
        return None
    places = max(0, len(match["places"] or "") - int(match["exponent"] or 0))
    return Number(Fraction(Decimal(text)), places, quoted, bool(match["exponent"]))


def _moment(text: str) -> Moment | None:
    parts = _MOMENT.fullmatch(text)
    if not parts:
        return None
    try:
        local = datetime.fromisoformat(
            f"{parts['date']}T{parts['minute'] or '00:00'}:{parts['second'] or '00'}"
        )
    except ValueError:
        return None
    seconds = (local - datetime.min) // timedelta(seconds=1) - _offset(parts["zone"])
    scale = 10 ** len(parts["places"] or "")
    return Moment(Fraction(seconds * scale + int(parts["places"] or 0), scale), parts)


def _offset(zone: str | None) -> int:
    digits = (zone or "")[1:].replace(":", "").ljust(4, "0")
    return (-1 if zone and zone[0] == "-" else 1) * (int(digits[:2]) * 3600 + int(digits[2:]) * 60)
