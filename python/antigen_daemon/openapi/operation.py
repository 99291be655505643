"""One operation of a spec, the same whichever version of OpenAPI described it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from antigen_daemon.openapi.schema import Schema

METHODS = ("GET", "PUT", "POST", "DELETE", "OPTIONS", "HEAD", "PATCH", "TRACE", "QUERY")
_DELIMITERS = {"spaceDelimited": " ", "pipeDelimited": "|", "tabDelimited": "\t"}
# A schema may describe the whole stream or one value of it, and a stream of one value looks like plain JSON.
_JSON_STREAM = re.compile(r".*(ndjson|jsonl|jsonlines|json-seq|/stream\+json)")


def media_type(content_type: str) -> str:
    return content_type.partition(";")[0].strip().lower()


def is_json(content_type: str) -> bool:
    return media_type(content_type).endswith(("/json", "+json"))


class Location(StrEnum):
    PATH = "path"
    QUERY = "query"
    HEADER = "header"
    COOKIE = "cookie"


@dataclass(frozen=True)
class Parameter:
    name: str
    location: Location
    required: bool
    schema: Schema
    description: str = ""
    examples: tuple[Any, ...] = ()  # the parameter's own; its schema may have more
    style: str = "form"
    explode: bool = True

    @property
    def delimiter(self) -> str | None:
        """Between the items of a list; None if the parameter is repeated for each."""
        return None if self.explode and self.style != "simple" else _DELIMITERS.get(self.style, ",")


@dataclass(frozen=True)
class Content:
    media_type: str  # as the spec spells it
    schema: Schema | None
    examples: tuple[Any, ...] = ()  # the media type's own; its schema may have more

    @property
    def is_raw(self) -> bool:
        """Its schema only says that the body is text or a file, and either may well hold JSON."""
        view = self.schema.view() if self.schema else None
        return bool(
            view
            and view.types == frozenset({"string"})
            and (view.format == "binary" or not is_json(self.media_type))
        )


@dataclass(frozen=True, kw_only=True)
class _Payload:
    contents: tuple[Content, ...] = ()
    description: str = ""

    @property
    def json(self) -> Content | None:
        """The one to choose, for whoever wants JSON."""
        labelled = [each for each in self.contents if is_json(each.media_type)]
        plain = [each for each in labelled if media_type(each.media_type) == "application/json"]
        return next(iter(plain + labelled), None) or self.content(None)

    def content(self, content_type: str | None) -> Content | None:
        """What describes a body of this type: the most specific entry, else JSON under another name."""
        wanted, given = media_type(content_type or "application/json"), _parameters(content_type or "")
        family = wanted.partition("/")[0]
        ranges = [wanted, *([f"{family}/*+json"] if is_json(wanted) else []), f"{family}/*", "*/*"]
        for name in (*ranges, *(["application/json"] if is_json(wanted) else [])):
            if named := [each for each in self.contents if media_type(each.media_type) == name]:
                fitting = [each for each in named if _parameters(each.media_type) <= given]
                return max(fitting, key=lambda each: len(_parameters(each.media_type)), default=_sole(named))
        return _sole([each for each in self.contents if is_json(wanted) and is_json(each.media_type)])


def _parameters(content_type: str) -> set[str]:
    """Those that tell representations apart, such as `version=2`."""
    pairs = re.sub(r'[\s"]', "", content_type.lower()).split(";")[1:]
    return {pair for pair in pairs if pair and not pair.startswith("charset=")}


def _sole(contents: list[Content]) -> Content | None:
    """Among entries with different schemas, a guess could blame the API for the wrong one."""
    nodes = [each.schema and each.schema.node for each in contents]
    return contents[0] if nodes and nodes.count(nodes[0]) == len(nodes) else None


@dataclass(frozen=True, kw_only=True)
class RequestBody(_Payload):
    required: bool = False


@dataclass(frozen=True)
class Link:
    """Says that values of a response are the parameters of another operation."""

    operation_id: str
    parameters: Mapping[str, Any]  # {"id": "$response.body#/id"}


@dataclass(frozen=True, kw_only=True)
class DeclaredResponse(_Payload):
    status: str  # 200, 2XX or default
    headers: Mapping[str, Schema] = field(default_factory=dict)
    links: tuple[Link, ...] = ()


@dataclass(frozen=True)
class SecurityScheme:
    name: str
    kind: str  # bearer, basic, apiKey, oauth2, openIdConnect, or what else the spec says
    location: Location | None = None  # of an API key
    parameter: str = ""  # the header, query parameter or cookie of an API key


@dataclass(frozen=True, eq=False)
class Operation:
    method: str
    path: str
    operation_id: str = ""
    summary: str = ""
    description: str = ""
    tags: tuple[str, ...] = ()
    deprecated: bool = False
    parameters: tuple[Parameter, ...] = ()
    request_body: RequestBody | None = None
    responses: Mapping[str, DeclaredResponse] = field(default_factory=dict)
    security: tuple[tuple[str, ...], ...] = ()  # alternatives, each the names of schemes; () is "none"
    servers: tuple[str, ...] = ()  # only where they differ from the spec's

    @property
    def name(self) -> str:
        return f"{self.method} {self.path}"

    @property
    def secured(self) -> bool:
        return bool(self.security) and all(self.security)

    def response(self, status: int) -> DeclaredResponse | None:
        """The exact status, else its range, else `default`."""
        if declared := self.responses.get(str(status)) or self.responses.get(f"{status // 100}XX"):
            return declared
        # Beside a declared success, `default` describes errors: it says nothing of another success.
        if status < 400 and any(key.startswith("2") for key in self.responses):
            return None
        return self.responses.get("default")

    def response_schema(self, status: int, content_type: str | None = None) -> Schema | None:
        """That of the body as a JSON value."""
        declared = self.response(status)
        is_stream = _JSON_STREAM.fullmatch(media_type(content_type or ""))
        content = declared.content(content_type) if declared and not is_stream else None
        return content.schema if content and not content.is_raw else None

    def __repr__(self) -> str:
        return f"Operation({self.name!r})"
