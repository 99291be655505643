"""The Java that sends a call."""

import re
from collections.abc import Iterator

from antigen_daemon.java.layout import Code, flat, invoke
from antigen_daemon.java.literals import string_literal
from antigen_daemon.openapi.operation import Location, is_json
from antigen_daemon.openapi.routes import PARAMETER
from antigen_daemon.specgen.requests.calls import (
    Call,
    Upload,
    Value,
)
from antigen_daemon.specgen.writing.scope import Scope

SETTERS = {Location.QUERY: "queryParam", Location.HEADER: "header", Location.COOKIE: "cookie"}
_METHODS = ("GET", "PUT", "POST", "DELETE", "PATCH", "HEAD", "OPTIONS")


def request_links(scope: Scope, call: Call) -> list[Code]:
    """The links of a chain, up to `.then()`."""
    links: list[Code] = ["anonymous()" if call.anonymous else "request()"]
    delimiters = {(each.location, each.name): each.delimiter for each in call.operation.parameters}
    for (where, name), value in call.parameters.items():
        texts = _texts(scope, value, delimiters.get((where, name)))
        links += [invoke(f".{SETTERS[where]}", string_literal(name), each) for each in texts]
    links += _body(scope, call)
    arguments = [
        "name" if each is call.chosen_name and call in scope.variables else scope.value(each)
        for each in call.path
    ]
    path = string_literal(_template(call.operation.path))
    if call.operation.method in _METHODS:
        return [*links, invoke(f".{call.operation.method.lower()}", path, *arguments), ".then()"]
    return [
        *links,
        invoke(".request", string_literal(call.operation.method), path, *arguments),
        ".then()",
    ]


def _texts(scope: Scope, value: Value, delimiter: str | None) -> list[str]:
    each = value if isinstance(value, list) else [value]
    texts = [flat(scope.value(v)) + ".toString()" * isinstance(v, dict | list) for v in each if v is not None]
    return [f" + {string_literal(delimiter)} + ".join(texts)] if delimiter and texts else texts


def _body(scope: Scope, call: Call) -> Iterator[Code]:
    if not call.media_type:
        return
    kind = "ContentType.JSON" if call.media_type == "application/json" else string_literal(call.media_type)
    if is_json(call.media_type):
        yield f".contentType({kind})"
        yield (
            ".body(Json.write(body))"
            if call in scope.variables
            else invoke(".body", invoke("Json.write", scope.value(call.body)))
        )
    elif "form" in call.media_type and isinstance(call.body, dict):
        multipart = call.media_type.startswith("multipart")
        yield from [] if multipart else [f".contentType({kind})"]
        for key, member in call.body.items():
            name, held = (
                string_literal(key),
                call in scope.variables and not isinstance(member, dict | list),
            )
            for each in member if isinstance(member, list) else [member]:
                if multipart and isinstance(each, Upload):
                    yield f'.multiPart({name}, "sample.txt", "sample".getBytes())'
                elif each is not None:
                    text = f"body.get({name})" if held else flat(scope.value(each))
                    setter = "multiPart" if multipart else "formParam"
                    yield f'.{setter}({name}, "" + {text})'
    else:
        yield f".contentType({kind})"
        yield '.body("sample".getBytes())'


def _template(path: str) -> str:
    """RestAssured fills placeholders in order, but takes only plain and distinct names."""
    names: list[str] = []

    def placeholder(found: re.Match[str]) -> str:
        name = re.sub(r"\W", "_", found[1], flags=re.ASCII) or "value"
        names.append(name + "_" * names.count(name))
        return f"{{{names[-1]}}}"

    return PARAMETER.sub(placeholder, path.partition("#")[0])
