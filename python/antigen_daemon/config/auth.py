"""How generated tests sign in. Settings name environment variables; they never hold the secret."""

import json
import re
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, JsonValue, model_validator

from antigen_daemon.config.base import Section, Text

VARIABLE_REFERENCE = re.compile(r"\$\{([A-Za-z_][A-Za-z0-9_]*)\}")


def _variable(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", plain := VARIABLE_REFERENCE.sub(r"\1", name)):
        # The value is not quoted: it may be the secret itself.
        raise ValueError("expected the name of an environment variable, such as API_TOKEN, not its value")
    return plain


def _request(text: str) -> str:
    if not (match := re.fullmatch(r"(?:([A-Za-z]+)\s+)?(/\S*)", text)):
        raise ValueError(f'expected a method and a path, such as "POST /auth/login", got "{text}"')
    return f"{(match[1] or 'POST').upper()} {match[2]}"


Variable = Annotated[Text, AfterValidator(_variable)]


class BasicAuth(Section):
    username: Variable = Field(description="The environment variable that holds the user name.")
    password: Variable = Field(description="The environment variable that holds the password.")


class ApiKeyAuth(Section):
    """With none of header, query and cookie, the key goes where the spec's apiKey scheme says."""

    variable: Variable = Field(description="The environment variable that holds the key.")
    header: Text | None = Field(None, description="The header that carries the key.")
    query: Text | None = Field(None, description="The query parameter that carries the key.")
    cookie: Text | None = Field(None, description="The cookie that carries the key.")
    prefix: str = Field("", description='Text before the key, such as "Token ".')

    @model_validator(mode="after")
    def _one_place(self) -> Self:
        if sum(place is not None for place in (self.header, self.query, self.cookie)) > 1:
            raise ValueError("give only one of header, query and cookie")
        return self


class LoginAuth(Section):
    """A request whose answer holds a token. In body, form and headers, ${NAME} is an environment variable."""

    request: Annotated[Text, AfterValidator(_request)] = Field(
        description='Method and path, as in the spec: "POST /auth/login".'
    )
    body: JsonValue = Field(None, description="Sent as JSON.")
    form: dict[str, str] | None = Field(None, description="Sent as a URL-encoded form.")
    headers: dict[str, str] = Field(default_factory=dict, description="Headers of the login request.")
    token: Text = Field(description="The field of the answer that holds the token, such as user.token.")
    header: Text = Field("Authorization", description="The header that carries the token.")
    prefix: str = Field("Bearer ", description="Text before the token in that header.")

    @property
    def method(self) -> str:
        return self.request.split()[0]

    @property
    def path(self) -> str:
        return self.request.split()[1]

    @model_validator(mode="after")
    def _one_body(self) -> Self:
        if self.body is not None and self.form is not None:
            raise ValueError("give only one of body and form")
        return self


def _just_the_variable(value: object) -> object:
    return {"variable": value} if isinstance(value, str) else value


class Auth(Section):
    """Exactly one of the four kinds."""

    bearer: Variable | None = Field(None, description="The environment variable that holds the token.")
    basic: BasicAuth | None = None
    api_key: Annotated[
        ApiKeyAuth | None, BeforeValidator(_just_the_variable, json_schema_input_type=ApiKeyAuth | str)
    ] = None
    login: LoginAuth | None = None

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if sum(kind is not None for kind in (self.bearer, self.basic, self.api_key, self.login)) != 1:
            raise ValueError("give exactly one of bearer, basic, apiKey and login")
        return self

    @property
    def variables(self) -> tuple[str, ...]:
        """The environment variables that signing in needs."""
        if self.basic:
            return (self.basic.username, self.basic.password)
        if self.api_key:
            return (self.api_key.variable,)
        if self.login:
            sent = json.dumps([self.login.body, self.login.form, self.login.headers])
            return tuple(dict.fromkeys(VARIABLE_REFERENCE.findall(sent)))
        return (self.bearer,) if self.bearer else ()
