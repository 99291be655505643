"""Responses that an HTTP client handles itself, so that no assertion of the test can see them."""

from collections.abc import Sequence
from urllib.parse import urlsplit

from antigen_daemon.model.exchange import Exchange

_FIRST_ERROR_STATUS = 400


def find_consumed_responses(exchanges: Sequence[Exchange]) -> dict[int, int]:
    """Maps the index of each error response that its client call retried to that of the last attempt.

    The host and the query are ignored, as a retry may fail over or renew a token. A request to another
    path, such as an authenticator's to a token endpoint, is not a retry.
    """
    consumed = {}
    last_attempts: dict[tuple[int, str, str], int] = {}
    for index, exchange in reversed(list(enumerate(exchanges))):
        if not exchange.client_call:
            continue
        key = (exchange.client_call, exchange.request.method, urlsplit(exchange.request.url).path)
        last_attempt = last_attempts.setdefault(key, index)
        if last_attempt != index and exchange.response and exchange.response.status >= _FIRST_ERROR_STATUS:
            consumed[index] = last_attempt
    return consumed
