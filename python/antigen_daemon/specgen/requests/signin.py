"""How tests get their credentials: from the config or, with none there, by signing up."""

import re
from dataclasses import dataclass

from antigen_daemon.config.auth import ApiKeyAuth, LoginAuth
from antigen_daemon.errors import AntigenError
from antigen_daemon.openapi.operation import Location, Operation
from antigen_daemon.openapi.resources import Resources, plain
from antigen_daemon.openapi.spec import Spec
from antigen_daemon.specgen import words
from antigen_daemon.specgen.requests.calls import Call, Configured, Path, Ref, Side, Value, leaves, name_at
from antigen_daemon.specgen.requests.outline import Outline

_LOGIN = re.compile(r"log-?in|sign-?in|token|session|authenticate", re.IGNORECASE)
_TOKEN_KEYS = ("accesstoken", "token", "jwt", "idtoken", "authtoken", "authorization", "apikey")


@dataclass(frozen=True)
class Carrier:
    """Where a request carries its token or key."""

    location: Location
    name: str
    prefix: str


@dataclass(frozen=True)
class Session:
    login: Call
    token: Path
    carrier: Carrier


@dataclass(frozen=True)
class SignUp:
    register: Operation
    login: Operation


def find_sign_up(spec: Spec, resources: Resources) -> SignUp | None:
    posts = [each for each in spec.operations if each.method == "POST" and "{" not in each.path]
    open_to_all = [each for each in posts if not each.secured and _takes_password(each)]
    login = next((each for each in open_to_all if _LOGIN.search(each.path)), None)
    others = [each for each in open_to_all if not _LOGIN.search(each.path)]
    others.sort(key=lambda each: each not in resources.creators_of("user"))
    return SignUp(others[0], login) if login and others else None


def _takes_password(operation: Operation) -> bool:
    contents = operation.request_body.contents if operation.request_body else ()
    outer = [content.schema.view() for content in contents if content.schema]
    inner = [member.view() for view in outer for member in view.properties.values()]
    return any(words.last_word(key) in words.PASSWORD for view in outer + inner for key in view.properties)


def with_credentials(body: Value, registration: Call) -> Value:
    """A login's body, with the values that the registration sent under the same names."""
    sent = {plain(name_at(path)): path for path, _ in leaves(registration.body)}
    sent.setdefault("username", sent.get("email", ()))
    if not isinstance(body, dict):
        return body
    return {
        key: Ref(registration, Side.SENT, path)
        if (path := sent.get(plain(key))) and not isinstance(value, dict)
        else with_credentials(value, registration)
        for key, value in body.items()
    }


def token_path(outline: Outline) -> Path | None:
    paths = {plain(name_at(path)): path for path in sorted(outline, key=len, reverse=True)}
    return next((paths[key] for key in _TOKEN_KEYS if key in paths), None)


def declared_carrier(spec: Spec, prefix: str) -> Carrier:
    """`prefix` is for the Authorization header alone."""
    schemes = list(spec.security_schemes.values())
    if not any(each.kind in ("bearer", "oauth2", "openIdConnect") for each in schemes):
        for scheme in schemes:
            if scheme.location and scheme.parameter.lower() != "authorization":
                return Carrier(scheme.location, scheme.parameter, "")
    return Carrier(Location.HEADER, "Authorization", prefix)


def key_carrier(key: ApiKeyAuth, spec: Spec) -> Carrier:
    given = {Location.HEADER: key.header, Location.QUERY: key.query, Location.COOKIE: key.cookie}
    schemes = sorted(
        spec.security_schemes.values(), key=lambda each: each.parameter.lower() != "authorization"
    )
    for location, name in (*given.items(), *((each.location, each.parameter) for each in schemes)):
        if location and name:
            return Carrier(location, name, key.prefix)
    raise AntigenError(
        "The spec does not say where an API key goes. Set auth.apiKey.header, query or cookie."
    )


def configured_login(login: LoginAuth, spec: Spec) -> Call:
    match = None if "?" in login.path else spec.match(login.method, login.path)
    operation = (
        match.operation if match and not match.path_parameters else Operation(login.method, login.path)
    )
    headers: dict[tuple[Location, str], Value] = {
        (Location.HEADER, name): Configured(text) for name, text in login.headers.items()
    }
    if login.form is not None:
        return Call(
            operation, (), headers, _configured(login.form), "application/x-www-form-urlencoded", True
        )
    kind = "" if login.body is None else "application/json"
    return Call(operation, (), headers, _configured(login.body), kind, anonymous=True)


def _configured(value: object) -> Value:
    if isinstance(value, dict):
        return {key: _configured(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_configured(each) for each in value]
    return value if value is None or isinstance(value, int | float) else Configured(str(value))
