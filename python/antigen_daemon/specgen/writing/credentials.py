"""The Java that adds credentials to a request."""

from antigen_daemon.config.auth import Auth
from antigen_daemon.java.literals import string_literal
from antigen_daemon.openapi.operation import Location
from antigen_daemon.openapi.spec import Spec
from antigen_daemon.specgen.requests.signin import Carrier, Session, key_carrier
from antigen_daemon.specgen.writing.requests import SETTERS


def credentials(auth: Auth | None, session: Session | None, spec: Spec) -> str:
    """To chain after `anonymous()`."""
    if session:
        return _carried(session.carrier, "token")
    if auth and auth.bearer:
        return _carried(Carrier(Location.HEADER, "Authorization", "Bearer "), _variable(auth.bearer))
    if auth and auth.basic:
        return (
            f".auth().preemptive().basic({_variable(auth.basic.username)}, {_variable(auth.basic.password)})"
        )
    if auth and auth.api_key:
        return _carried(key_carrier(auth.api_key, spec), _variable(auth.api_key.variable))
    return ""


def _variable(name: str) -> str:
    return f"env({string_literal(name)})"


def _carried(carrier: Carrier, secret: str) -> str:
    value = f"{string_literal(carrier.prefix)} + {secret}" if carrier.prefix else secret
    return f".{SETTERS[carrier.location]}({string_literal(carrier.name)}, {value})"
