"""Classifies a request field by whether it may hold another record's identifier."""

import re
from enum import Enum, auto

from antigen_daemon.openapi.view import View
from antigen_daemon.specgen import words

_ROLE_WORDS = """
approver assignee assignees author beneficiary buyer creditor debtor destination from grantee holder manager
owner parent payee payer receiver recipient recipients reviewer reviewers seller sender source target to
"""
_QUANTITY_WORDS = """
age amount balance budget capacity cent cost count day delay depth discount duration fee floor height hour
index interval length level limit max maximum min minimum minute month ms num offset page percent percentage
port position price priority qty quantity quota rank rate rating ratio score second size sum tax threshold
time timeout total ttl value version volume week weight width year
"""
_ROLES, _QUANTITIES = frozenset(_ROLE_WORDS.split()), frozenset(_QUANTITY_WORDS.split())
_IDENTIFIER_TEXT = re.compile(r"\b(ids?|uuids?|guid|identifiers?|(primary|foreign) key)\b", re.IGNORECASE)
_IDENTIFIER_FORMAT = re.compile(r"uuid\d?|guid|ulid|(object)?-?id", re.IGNORECASE)
_MAX_QUANTITY_DIGITS = 6
_MIN_ID_MAXIMUM = 2**31 - 1  # a maximum this large states only the range of the type


class FieldType(Enum):
    IDENTIFIER = auto()
    LITERAL = auto()  # a quantity or an enum value, which equals an identifier only by coincidence
    UNKNOWN = auto()


def classify_field(name: str, value: str, view: View | None, description: str) -> FieldType:
    if words.is_id(name) or words.last_word(name) in _ROLES:
        return FieldType.IDENTIFIER
    if view and (_IDENTIFIER_FORMAT.fullmatch(view.format or "") or words.is_id(view.name or "")):
        return FieldType.IDENTIFIER
    if view and view.enum:
        return FieldType.LITERAL
    is_small_number = value.isdigit() and len(value) <= _MAX_QUANTITY_DIGITS
    if is_small_number and not _QUANTITIES.isdisjoint(map(words.singular, words.words(name))):
        return FieldType.LITERAL
    if _IDENTIFIER_TEXT.search(description):
        return FieldType.IDENTIFIER
    if is_small_number and (_has_quantity_schema(view) or _is_count(name, description)):
        return FieldType.LITERAL
    return FieldType.UNKNOWN


def _has_quantity_schema(view: View | None) -> bool:
    if not view:
        return False
    is_bounded = view.maximum is not None and view.maximum.value < _MIN_ID_MAXIMUM
    return is_bounded or bool(view.multiple_of) or view.format in ("float", "double", "decimal")


def _is_count(name: str, description: str) -> bool:
    """`seats: 2` is a count, unlike an element of `seats: [2]`, whose `name` ends in `[]`."""
    last = words.last_word(name)
    is_plural = words.singular(last) != last and not name.endswith("[]")
    return is_plural or bool(re.search(r"\b(number of|how many|amount)\b", description, re.IGNORECASE))
