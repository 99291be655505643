"""Java literals. Whatever the text holds, it stays text."""

from decimal import Decimal

_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t", "\b": "\\b", "\f": "\\f"}
_DOUBLE_DIGITS = 15


class Imports:
    """Spells class names in full, so that a pasted line compiles with Hamcrest's imports alone."""

    def name(self, qualified: str) -> str:
        return qualified


class CollectedImports(Imports):
    """Spells class names short, and remembers what the file has to import."""

    def __init__(self) -> None:
        self.needed: set[str] = set()

    def name(self, qualified: str) -> str:
        self.needed.add(qualified)
        return qualified.rpartition(".")[2]


IN_FULL = Imports()


def string_literal(text: str) -> str:
    """Pure ASCII, so the compiler's source encoding does not matter."""
    if text.isascii() and text.isprintable() and '"' not in text and "\\" not in text:
        return f'"{text}"'
    return '"' + "".join(_ESCAPES.get(char) or ascii_char(char) for char in text) + '"'


def ascii_char(char: str) -> str:
    return char if " " <= char <= "~" else unicode_escape(char)


def unicode_escape(char: str) -> str:
    units = char.encode("utf-16-be", "surrogatepass").hex()
    return "".join("\\u" + units[at : at + 4] for at in range(0, len(units), 4))


def fits_double(number: Decimal) -> bool:
    digits = "".join(map(str, number.as_tuple().digits)).rstrip("0")
    return len(digits) <= _DOUBLE_DIGITS and abs(number.adjusted()) < _DOUBLE_DIGITS


def double_literal(number: Decimal) -> str:
    return repr(float(number))


def decimal_literal(number: Decimal, imports: Imports = IN_FULL) -> str:
    return f'new {imports.name("java.math.BigDecimal")}("{number}")'
