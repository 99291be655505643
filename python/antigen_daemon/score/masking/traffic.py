"""Finds the credentials in recorded traffic, so that they can be masked wherever else they turn up."""

import base64
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from urllib.parse import unquote, unquote_plus

from antigen_daemon.model.exchange import Exchange, Headers
from antigen_daemon.score.masking.names import carries_parent, is_key, may_be_number
from antigen_daemon.score.masking.sensitive import contains_token

IsSecret = Callable[[str], bool]

# A shorter cookie under an ordinary name is a preference, such as `lang=en`.
MIN_COOKIE_LENGTH = 8

# What tests send, and servers answer, for want of a credential. Masking these would only hide ordinary text.
NOT_SECRETS = {"null", "true", "false", "undefined", "none", "invalid", "expired", "deleted"}
NOT_SECRETS |= {"Bearer", "Basic"}

_PARAMETER = re.compile(r"(?:^|[?&#;])([\w.%\[\]-]{1,200})=([^&#\s\"<>]+)")
_USER_INFO = re.compile(r"://([^/\s\"<>]+)@")
# GraphQL arguments, XML attributes, and JSON that is in a string or does not parse.
_ASSIGNMENT = re.compile(r'(?<![\w-])([\w-]{1,80})"?\s{0,9}[:=]\s{0,9}"((?:[^"\\\n]|\\.)+)"')
_NAMED_TEXT = (
    re.compile(r'name="([^"]{1,80})"\r?\n(?:[^\r\n]{1,200}\r?\n){0,5}\r?\n([^\r\n]+)'),  # multipart
    re.compile(r"<(?:[\w-]+:)?([\w.-]+)(?:\s[^<>]*)?>(?:<!\[CDATA\[)?([^<]+?)(?:\]\]>)?(?=<)"),  # XML
    re.compile(r'name="([^"]{1,80})"[^<>]{0,200}?\s(?:value|content)="([^"]+)"'),  # HTML forms
)
# The keys that say what `value` is, as in {"name": "password", "value": "..."}.
_LABELS = ("name", "key", "field", "path", "type")
_PUBLIC_KEYS = ("idempotency-key", "cache-key", "surrogate-key", "partition-key", "public-key")
_STANDARD_HEADER = re.compile(
    r"(accept|access-control|content|if|sec)(-.*)?|(cache-control|connection|date|expect|host|origin|pragma"
    r"|prefer|range|te|transfer-encoding|upgrade|user-agent|vary|allow|server|keep-alive|http2-settings)",
    re.IGNORECASE,
)
_IDENTIFYING_HEADER = re.compile(r".*(id|idempotency-key)", re.IGNORECASE)
_SCHEMES = ("bearer", "basic", "token", "apikey", "jwt", "digest")
_PROSE = re.compile(r"[^\W\d_]+|.*\s.*", re.DOTALL)


def secrets_in(exchange: Exchange, is_secret: IsSecret) -> Iterator[str]:
    request, response = exchange.request, exchange.response
    yield from _in_text(request.url, is_secret)
    yield from _in_headers(request.headers, is_secret)
    for name, value in request.headers:
        if is_custom_header(name) and not _IDENTIFYING_HEADER.fullmatch(name) and _is_opaque(value):
            yield value
    yield from _in_body(request.body, is_secret)
    if response:
        yield from _in_headers(response.headers, is_secret)
        found = _in_body(response.body, is_secret)
        # An error names the field that it is about: {"password": "must not be blank"}.
        yield from found if response.status < 400 else (each for each in found if not _PROSE.fullmatch(each))


def is_custom_header(name: str) -> bool:
    return not _STANDARD_HEADER.fullmatch(name)


def _is_opaque(value: str) -> bool:
    return " " not in value and "://" not in value and contains_token(value)


def secrets_in_value(value: object, name: str, secret: bool, is_secret: IsSecret) -> Iterator[str]:
    """The credentials in a JSON value under a key `name`, which `secret` says is a credential's."""
    pending = [(value, name, secret)]
    while pending:
        value, name, secret = pending.pop()
        if isinstance(value, str):
            if secret or is_key(name, value):
                yield from _with_credentials(value)
            else:
                yield from _in_text(value, is_secret)
        elif isinstance(value, dict):
            pending += [
                (child, key, is_secret(key) or (secret and carries_parent(key)))
                for key, child in value.items()
            ]
            if secret and name.endswith("s"):
                yield from (child for child in value.values() if isinstance(child, str) and _is_opaque(child))
            if "value" in value and _is_labelled(value, is_secret):
                pending.append((value["value"], "value", True))
        elif isinstance(value, list):
            pending += [(child, name, secret) for child in value]
        elif secret and type(value) is int and may_be_number(name):
            yield str(value)


def _is_labelled(pair: dict[str, object], is_secret: IsSecret) -> bool:
    return any(isinstance(label := pair.get(key), str) and is_secret(label[-80:]) for key in _LABELS)


def _in_text(text: str, is_secret: IsSecret) -> Iterator[str]:
    """In a URL, a form, or a string that holds one."""
    for user_info in _USER_INFO.findall(text) if "://" in text else ():
        yield _of_login(unquote(user_info))
    for name, value in _PARAMETER.findall(text) if "=" in text else ():
        plain = unquote_plus(value)
        if is_secret(unquote(name)) or is_key(name, plain):
            yield from (value, plain)
    if '"' in text:
        yield from (value for name, value in _ASSIGNMENT.findall(text) if is_secret(name))


def _of_login(login: str) -> str:
    """Some APIs take their key as the user name, with no password or with a filler such as `X`."""
    user, _, password = login.partition(":")
    return user if len(user) >= 16 and (len(password) < 2 or password == "x-oauth-basic") else password


def _in_headers(headers: Headers, is_secret: IsSecret) -> Iterator[str]:
    for name, value in headers:
        kind = name.lower()
        if kind in ("cookie", "set-cookie"):
            for cookie in value.split(";")[: None if kind == "cookie" else 1]:
                key, _, content = cookie.partition("=")
                content = content.strip(' "')
                if len(content) >= MIN_COOKIE_LENGTH or is_secret(key.strip()):
                    yield content
        elif kind.startswith("access-control-"):
            continue
        elif is_secret(name) or (kind.endswith("-key") and not kind.endswith(_PUBLIC_KEYS)):
            yield from _with_credentials(value, any_scheme=kind.endswith("authorization"))
            yield from _in_text(value, is_secret)
        else:
            yield from _in_text(value, is_secret)


def _with_credentials(value: str, any_scheme: bool = False) -> Iterator[str]:
    """What follows a scheme such as `Bearer`, or else the value."""
    scheme, _, credentials = value.strip().partition(" ")
    if not credentials or not (any_scheme or scheme.lower() in _SCHEMES):
        yield value.strip()
        return
    yield credentials.strip()
    if scheme.lower() == "basic":
        with suppress(ValueError):
            login = base64.b64decode(credentials)
            # Clients differ in their encoding.
            for text in (login.decode(errors="replace"), login.decode("latin-1")):
                yield _of_login(text) or text.rstrip(":")


def _in_body(body: bytes, is_secret: IsSecret) -> Iterator[str]:
    text = body.decode("utf-8-sig", errors="replace")
    try:
        document = json.loads(text or "null")
    except (ValueError, RecursionError):
        yield from _in_text(text, is_secret)
        for pattern in _NAMED_TEXT:
            yield from (value.strip() for name, value in pattern.findall(text) if is_secret(name))
    else:
        yield from secrets_in_value(document, "", False, is_secret)
