"""The part of a spec that some operations need, as an OpenAPI 3.1 document that stands alone."""

import hashlib
import json
from collections.abc import Iterable
from typing import Any

from antigen_daemon.openapi.keywords import Node, reachable
from antigen_daemon.openapi.operation import Content, DeclaredResponse, Operation, SecurityScheme
from antigen_daemon.openapi.schema import Schema
from antigen_daemon.openapi.spec import Spec


def slice_spec(spec: Spec, operations: Iterable[Operation]) -> dict[str, Any]:
    """Nothing in it depends on the rest of the spec, apart from its title, servers and security schemes."""
    writer = _Writer()
    paths: dict[str, dict[str, Any]] = {}
    schemes: set[str] = set()
    for operation in operations:
        paths.setdefault(operation.path, {})[operation.method.lower()] = writer.operation(operation)
        schemes.update(*operation.security)
    definitions = writer.schemas[0].schemas.definitions if writer.schemas else {}
    return _present(
        openapi="3.1.0",
        info={"title": spec.title, "version": "slice"},
        servers=[{"url": url or "/"} for url in spec.servers],
        paths=paths,
        components=_present(
            schemas=reachable([schema.node for schema in writer.schemas], definitions),
            securitySchemes={n: _scheme(each) for n, each in spec.security_schemes.items() if n in schemes},
        ),
    )


def slice_digest(spec: Spec, operations: Iterable[Operation]) -> str:
    """Changes when these operations do: not with the order of keys, the file's format, or the servers."""
    part = slice_spec(spec, operations)
    content = json.dumps([part.get("paths"), part.get("components")], sort_keys=True)
    return hashlib.sha256(content.encode()).hexdigest()


def _present(**values: Any) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value}


class _Writer:
    def __init__(self) -> None:
        self.schemas: list[Schema] = []

    def operation(self, operation: Operation) -> dict[str, Any]:
        body = operation.request_body
        return _present(
            operationId=operation.operation_id,
            summary=operation.summary,
            description=operation.description,
            tags=list(operation.tags),
            deprecated=operation.deprecated,
            servers=[{"url": url or "/"} for url in operation.servers],
            security=[{name: [] for name in names} for names in operation.security],
            parameters=[
                {"name": each.name, "in": each.location.value, "schema": self._schema(each.schema)}
                | _present(
                    required=each.required, description=each.description, examples=_named(each.examples)
                )
                | (
                    {}
                    if (each.style, each.explode) in (("form", True), ("simple", False))
                    else {"style": each.style, "explode": each.explode}
                )
                for each in operation.parameters
            ],
            requestBody=body
            and _present(description=body.description, required=body.required)
            | {"content": self._content(body.contents)},
            responses={status: self._response(each) for status, each in operation.responses.items()},
        )

    def _response(self, response: DeclaredResponse) -> dict[str, Any]:
        return {"description": response.description} | _present(
            headers={name: {"schema": self._schema(schema)} for name, schema in response.headers.items()},
            content=self._content(response.contents),
            links={
                link.operation_id: {"operationId": link.operation_id, "parameters": dict(link.parameters)}
                for link in response.links
            },
        )

    def _content(self, contents: tuple[Content, ...]) -> dict[str, Any]:
        return {
            each.media_type: ({"schema": self._schema(each.schema)} if each.schema else {})
            | _present(examples=_named(each.examples))
            for each in contents
        }

    def _schema(self, schema: Schema) -> Node:
        self.schemas.append(schema)
        return schema.node


def _named(examples: tuple[Any, ...]) -> dict[str, Any]:
    return {f"example{number}": {"value": value} for number, value in enumerate(examples, 1)}


def _scheme(scheme: SecurityScheme) -> dict[str, Any]:
    if scheme.kind == "apiKey":
        return {"type": "apiKey", "in": scheme.location and scheme.location.value, "name": scheme.parameter}
    if scheme.kind in ("oauth2", "openIdConnect", "mutualTLS"):
        return {"type": scheme.kind}
    return {"type": "http", "scheme": scheme.kind}
