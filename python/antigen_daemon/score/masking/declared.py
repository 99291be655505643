"""The names and strings that the spec declares."""

from collections.abc import Iterator, Mapping
from typing import Any

from antigen_daemon.openapi.keywords import referred_name
from antigen_daemon.openapi.spec import Spec
from antigen_daemon.score.masking.names import carries_parent


def declared_names(spec: Spec) -> Iterator[str]:
    """Those of API keys, and of parameters and fields with `format: password`."""
    yield from (scheme.parameter for scheme in spec.security_schemes.values())
    nodes, definitions = _collect_schema_nodes(spec)
    for node in nodes:
        if isinstance(node, dict) and isinstance(properties := node.get("properties"), dict):
            # A name such as `value` is that of too many other fields.
            names = (name for name, schema in properties.items() if _is_password(schema, definitions))
            yield from (name for name in names if not carries_parent(name))


def find_declared_strings(spec: Spec) -> Iterator[str]:
    """The keys, strings and numbers of the spec's schemas, and the segments of its paths."""
    yield from (segment for operation in spec.operations for segment in operation.path.split("/"))
    for node in _collect_schema_nodes(spec)[0]:
        children = [*node, *node.values()] if isinstance(node, dict) else node
        yield from (str(child) for child in children if isinstance(child, str | int | float))


def _collect_schema_nodes(spec: Spec) -> tuple[list[Any], Mapping[str, Any]]:
    """Every dict and list in the spec's schemas, once, and the definitions that they refer to."""
    definitions: Mapping[str, Any] = {}
    pending: list[object] = []
    for operation in spec.operations:
        payloads = filter(None, [operation.request_body, *operation.responses.values()])
        schemas = [content.schema for payload in payloads for content in payload.contents if content.schema]
        pending += [schema.node for schema in schemas]
        pending += [{"properties": {each.name: each.schema.node}} for each in operation.parameters]
        definitions = schemas[0].schemas.definitions if schemas else definitions
    pending += definitions.values()

    nodes: dict[int, Any] = {}
    for node in pending:
        if id(node) not in nodes and isinstance(node, dict | list):
            nodes[id(node)] = node
            pending += node.values() if isinstance(node, dict) else node
    return list(nodes.values()), definitions


def _is_password(schema: Any, definitions: Mapping[str, Any]) -> bool:
    if not isinstance(schema, dict):
        return False
    parts = [schema, *schema.get("anyOf", ()), *schema.get("allOf", ())]
    resolved = (definitions.get(referred_name(part) or "", part) for part in parts if isinstance(part, dict))
    return any(part.get("format") == "password" for part in resolved)
