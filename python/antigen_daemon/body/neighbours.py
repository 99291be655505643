"""Other values close to a given one, of the same type and spelling."""

import string
from collections.abc import Iterator

from antigen_daemon.body.document import Kind, Node
from antigen_daemon.body.edits import encode
from antigen_daemon.body.measures import measure_node

# Hex digits stay hex digits, so that a UUID stays one.
_ALPHABETS = (string.digits, "abcdef", "ABCDEF", string.ascii_lowercase[6:], string.ascii_uppercase[6:])
_STEPS = (1, -1, 2, -2, 5, -5, 10, -10, 100, -100, 1000)


def neighbours(node: Node) -> Iterator[bytes]:
    """JSON texts, the nearest first. The caller picks the first that suits its rule."""
    if node.kind is Kind.BOOLEAN:
        yield encode(not node.value)
    padded = node.kind is Kind.STRING and node.value[:1] in "0+" and node.value[1:2].isdigit()
    if not padded and (measured := measure_node(node)):
        yield from filter(None, (measured.spell(measured.amount + n * measured.step) for n in _STEPS))
    if node.kind is Kind.STRING:
        yield from map(encode, _misspellings(node.value))


def _misspellings(text: str) -> Iterator[str]:
    # An address keeps its domain.
    end = text.index("@") if "@" in text[1:] else len(text)
    for at in [*range(end - 1, max(end - 9, 0), -1), 0] if text else []:
        for alphabet in _ALPHABETS:
            if text[at] in alphabet:
                for shift in (1, -1):
                    other = alphabet[(alphabet.index(text[at]) + shift) % len(alphabet)]
                    yield text[:at] + other + text[at + 1 :]
    yield text + "x"
    if len(text) > 1:
        yield text[:-1]
