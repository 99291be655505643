"""From a parsed OpenAPI document to a Spec. What is malformed is passed over, as the tools people use do."""

import re
from collections.abc import Iterator
from typing import Any

from antigen_daemon.errors import AntigenError
from antigen_daemon.openapi import swagger
from antigen_daemon.openapi.dialect import Normaliser
from antigen_daemon.openapi.lowering import Direction
from antigen_daemon.openapi.operation import (
    METHODS,
    Content,
    DeclaredResponse,
    Link,
    Location,
    Operation,
    Parameter,
    RequestBody,
    SecurityScheme,
)
from antigen_daemon.openapi.references import Part, ReadFile, References
from antigen_daemon.openapi.routes import PARAMETER
from antigen_daemon.openapi.schema import Schema, Schemas
from antigen_daemon.openapi.servers import base_paths, server_urls
from antigen_daemon.openapi.spec import Spec
from antigen_daemon.openapi.values import plain

_LOCATIONS = {location.value: location for location in Location}


def _no_other_files(_: str) -> Any:
    raise LookupError("names a file that was not found")


def parse_spec(document: Any, name: str = "spec", read: ReadFile = _no_other_files) -> Spec:
    """`name` is the document's file name, and `read` gives the other files that it refers to."""
    root = Part(document)
    version = root["openapi"].text or root["swagger"].text
    if not version:
        raise AntigenError(f'{name}: not an OpenAPI document: it has no "openapi" or "swagger" key.')
    if not re.match(r"[23](\.|$)", version):
        raise AntigenError(f"{name}: version {version} is not supported. Use OpenAPI 3 or Swagger 2.0.")
    return _Parser(root, version, References(document, name, read)).spec()


class _Parser:
    def __init__(self, root: Part, version: str, references: References) -> None:
        self._root = root
        self._version = version
        self._swagger = version.startswith("2")
        self._references = references
        self._resolve = references.resolve
        modern = not re.match(r"2|3(\.0|$)", version)
        self._normaliser = Normaliser(references, root, ref_siblings_count=modern)
        self._requests = Schemas(self._normaliser.definitions, Direction.REQUEST)
        self._responses = Schemas(self._normaliser.definitions, Direction.RESPONSE)
        self._servers = swagger.servers(root) if self._swagger else root["servers"]
        self._base_paths = dict.fromkeys(base_paths(self._servers))

    def spec(self) -> Spec:
        operations = {operation.name: operation for operation in self._operations()}
        schemes = self._root["securityDefinitions"] if self._swagger else self._components("securitySchemes")
        return Spec(
            title=self._root["info"]["title"].text,
            description=self._root["info"]["description"].text,
            version=self._version,
            operations=tuple(operations.values()),
            servers=server_urls(self._servers),
            base_paths=tuple(self._base_paths),
            security_schemes={name: _scheme(name, self._resolve(each)) for name, each in schemes.entries()},
            problems=tuple(self._references.problems),
        )

    def _components(self, kind: str) -> Part:
        return self._resolve(self._resolve(self._root["components"])[kind])

    def _operations(self) -> Iterator[Operation]:
        for path, written in self._resolve(self._root["paths"]).entries():
            if path.startswith("x-"):
                continue
            item = dict(self._resolve(written).entries()) | dict(written.entries())
            for method, operation in item.items():
                if method.upper() in METHODS and isinstance(operation.value, dict):
                    yield self._operation(
                        method.upper(), "/" + path.removeprefix("/"), self._resolve(operation), item
                    )

    def _operation(self, method: str, path: str, operation: Part, item: dict[str, Part]) -> Operation:
        written = [*item.get("parameters", Part(None)).elements(), *operation["parameters"].elements()]
        by_key = {(each["in"].text, each["name"].text): each for each in map(self._resolve, written)}
        for name in PARAMETER.findall(path.partition("?")[0]):
            by_key.setdefault(("path", name), Part({"name": name, "in": "path"}))
        parameters = list(by_key.values())
        if self._swagger:
            body = swagger.request_body(parameters, self._media_types(operation, "consumes"))
            parameters = [swagger.parameter(each) for each in parameters]
        else:
            body = self._resolve(operation["requestBody"])
        servers = operation["servers"] if "servers" in operation else item.get("servers", Part(None))
        self._base_paths |= dict.fromkeys(base_paths(servers))
        security = (operation if "security" in operation else self._root)["security"]
        return Operation(
            method=method,
            path=path,
            operation_id=operation["operationId"].text,
            summary=operation["summary"].text,
            description=operation["description"].text,
            tags=tuple(tag.text for tag in operation["tags"].elements()),
            deprecated=operation["deprecated"].flag,
            parameters=tuple(self._parameter(each) for each in parameters if each["in"].text in _LOCATIONS),
            request_body=self._request_body(body) if body.value else None,
            responses={response.status: response for response in self._declared_responses(operation)},
            security=tuple(tuple(name for name, _ in each.entries()) for each in security.elements()),
            servers=server_urls(servers),
        )

    def _media_types(self, operation: Part, key: str) -> list[str]:
        return [each.text for each in (operation if key in operation else self._root)[key].elements()]

    def _parameter(self, parameter: Part) -> Parameter:
        location = _LOCATIONS[parameter["in"].text]
        style = parameter["style"].text or ("form" if location in ("query", "cookie") else "simple")
        return Parameter(
            name=parameter["name"].text,
            location=location,
            required=location is Location.PATH or parameter["required"].flag,
            schema=self._value_schema(parameter, self._requests),
            description=parameter["description"].text,
            examples=self._examples(parameter),
            style=style,
            explode=parameter["explode"].flag if "explode" in parameter else style == "form",
        )

    def _value_schema(self, holder: Part, schemas: Schemas) -> Schema:
        """Of a parameter or a header, which may wrap its schema in `content`."""
        holder = next((media for _, media in holder["content"].entries()), holder)
        return schemas.of(self._normaliser.normalise(holder["schema"]))

    def _request_body(self, body: Part) -> RequestBody:
        return RequestBody(
            contents=self._contents(body, self._requests),
            description=body["description"].text,
            required=body["required"].flag,
        )

    def _declared_responses(self, operation: Part) -> Iterator[DeclaredResponse]:
        for key, written in self._resolve(operation["responses"]).entries():
            status = "default" if key.lower() == "default" else key.upper()
            if not re.fullmatch(r"default|[1-5](\d\d|XX)", status):
                continue
            response = self._resolve(written)
            if self._swagger:
                response = swagger.response(response, self._media_types(operation, "produces"))
            links = [self._resolve(link) for _, link in response["links"].entries()]
            yield DeclaredResponse(
                status=status,
                contents=self._contents(response, self._responses),
                description=response["description"].text,
                headers={
                    name: self._value_schema(self._resolve(header), self._responses)
                    for name, header in response["headers"].entries()
                },
                links=tuple(
                    Link(link["operationId"].text, {k: v.value for k, v in link["parameters"].entries()})
                    for link in links
                    if "operationId" in link
                ),
            )

    def _contents(self, payload: Part, schemas: Schemas) -> tuple[Content, ...]:
        return tuple(
            Content(
                name,
                schemas.of(self._normaliser.normalise(media["schema"])) if "schema" in media else None,
                self._examples(media),
            )
            for name, media in ((name, self._resolve(each)) for name, each in payload["content"].entries())
        )

    def _examples(self, holder: Part) -> tuple[Any, ...]:
        named = [self._resolve(each)["value"].value for _, each in holder["examples"].entries()]
        values = [self._resolve(holder["example"]).value, holder["x-example"].value, *named]
        return tuple(plain(value) for value in values if value is not None)


def _scheme(name: str, scheme: Part) -> SecurityScheme:
    kind = scheme["scheme"].text.lower() if scheme["type"].text == "http" else scheme["type"].text
    return SecurityScheme(name, kind, _LOCATIONS.get(scheme["in"].text), scheme["name"].text)
