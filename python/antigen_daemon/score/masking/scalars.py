"""Lists the strings of an exchange, and marks those that stay hidden even if the sources contain them."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote

from antigen_daemon.model.exchange import Exchange
from antigen_daemon.score.masking.names import is_private_name, may_be_number
from antigen_daemon.score.masking.sensitive import MAX_VISIBLE_DIGITS
from antigen_daemon.score.masking.traffic import NOT_SECRETS, IsSecret, is_custom_header

_MARKUP = re.compile(r'[<>&="\r\n]')


class Scalar(NamedTuple):
    text: str
    is_private: bool = False
    in_request_body: bool = False


def find_scalars(exchange: Exchange, is_secret: IsSecret) -> Iterator[Scalar]:
    request, response = exchange.request, exchange.response
    for name, value in parse_qsl(request.url.partition("?")[2]):
        yield Scalar(value, is_secret(name) or is_private_name(name))
    # Any header that an API defines for itself may be how it authenticates.
    yield from (Scalar(value, True) for name, value in request.headers if is_custom_header(name))
    yield from _find_in_body(request.body, is_secret, in_request_body=True)
    if response:
        yield from (Scalar(value) for name, value in response.headers if is_custom_header(name))
        yield from _find_in_body(response.body, is_secret, in_request_body=False)


def _find_in_body(body: bytes, is_secret: IsSecret, *, in_request_body: bool) -> Iterator[Scalar]:
    if b"\0" in body[:1024]:
        return
    text = body.decode("utf-8-sig", errors="replace")
    try:
        pending: list[tuple[object, str, bool]] = [(json.loads(text or "null"), "", False)]
    except (ValueError, RecursionError):
        yield from (Scalar(unquote(part.strip()), False, in_request_body) for part in _MARKUP.split(text))
        return
    # No part of a received fraction identifies anything, and a response may hold very many.
    number_types = (int, float) if in_request_body else (int,)
    while pending:
        value, name, is_private = pending.pop()
        if isinstance(value, dict):
            # Every value of a map such as `secrets` or `api_keys` is a credential.
            holds_secrets = is_private and name.endswith("s") and all(type(v) is str for v in value.values())
            pending += [
                (child, key, holds_secrets or is_secret(key) or is_private_name(key))
                for key, child in value.items()
            ]
        elif isinstance(value, list):
            pending += [(child, name, is_private) for child in value]
        elif isinstance(value, str) and value not in NOT_SECRETS:
            yield Scalar(value, is_private, in_request_body)
        elif type(value) is int and is_private and (may_be_number(name) or is_private_name(name)):
            yield Scalar(str(value), True)
        elif type(value) in number_types and len(str(value)) > MAX_VISIBLE_DIGITS:
            yield Scalar(str(value).removeprefix("-"), False, in_request_body)
