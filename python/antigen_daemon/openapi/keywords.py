"""The keywords of a schema that hold no other schema, cleaned of the slips that real documents have."""

import json
import math
from collections.abc import Iterator, Mapping
from typing import Any

from antigen_daemon.openapi.values import plain

Node = dict[str, Any]  # a schema in the normalised dialect

REFERENCE_PREFIX = "#/components/schemas/"
INCOMPLETE = "$comment"  # marks a schema whose `$ref` leads nowhere
ANNOTATIONS = frozenset(
    {"title", "description", "default", "example", "examples", "deprecated", "readOnly", "writeOnly"}
) | {INCOMPLETE}

_COUNTS = frozenset(
    end + what for end in ("min", "max") for what in ("Length", "Items", "Properties", "Contains")
)
# YAML 1.1 has more words for a boolean, and Swagger's own tools read documents with it.
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_CONSTRAINTS = _COUNTS | {"type", "enum", "pattern", "minimum", "maximum", "multipleOf"}
_TYPES = {
    **{name: name for name in ("string", "integer", "number", "boolean", "array", "object", "null")},
    "file": "string",
    "int": "integer",
    "long": "integer",
    "float": "number",
    "double": "number",
    "bool": "boolean",
    "none": "null",
}


def plain_keywords(raw: Mapping[str, Any]) -> Node:
    node: Node = {}
    for key, value in raw.items():
        if key in ("title", "description", "pattern", "format") and isinstance(value, str):
            node[key] = value
        elif key in ("readOnly", "writeOnly", "deprecated", "uniqueItems") and boolean(value):
            node[key] = True
        elif key in ("default", "const"):
            node[key] = plain(value)
        elif key in _COUNTS and isinstance(count := _number(value), int) and 0 <= count < 2**63:
            node[key] = count
        elif key == "multipleOf" and (step := _number(value)) and step > 0:
            node[key] = step
        elif key == "required" and isinstance(value, list):
            node[key] = list(dict.fromkeys(str(name) for name in value))
    node |= _types(raw) | dict(_bounds(raw))
    if isinstance(raw.get("enum"), list) and raw["enum"]:
        node["enum"] = [_as_type(value, node.get("type")) for value in raw["enum"]]
    if "const" in node:
        node["const"] = _as_type(raw["const"], node.get("type"))
    examples = [raw[key] for key in ("example", "x-example") if key in raw]
    if examples := examples + (raw["examples"] if isinstance(raw.get("examples"), list) else []):
        node["examples"] = plain(examples)
    return node


def unreadable(raw: Mapping[str, Any], node: Node) -> list[str]:
    """The constraints that `plain_keywords` had to drop."""
    dropped = [key for key in raw if key in _CONSTRAINTS and key not in node and raw[key] not in (None, [])]
    return [key for key in dropped if key not in ("minimum", "maximum") or _number(raw[key]) is None]


def boolean(value: Any) -> bool | None:
    return _BOOLEANS.get(str(value).lower()) if isinstance(value, bool | str) else None


def _number(value: Any) -> int | float | None:
    if isinstance(value, str):
        try:
            value = int(value) if value.lstrip("-").isdecimal() else _other_number(value)
        except ValueError:
            return None
    if isinstance(value, float) and math.isfinite(value):
        return int(value) if value.is_integer() and abs(value) < 2**53 else float(value)
    return value if isinstance(value, int) and not isinstance(value, bool) else None


def _other_number(text: str) -> int | float:
    return int(text, 0) if text.startswith(("0x", "0o")) else float(text)


def _types(raw: Mapping[str, Any]) -> Node:
    written = raw.get("type")
    if not written:
        return {}
    # An unquoted `null` in a list of types arrives as None.
    types = [
        _TYPES.get(str(name).strip().lower())
        for name in (written if isinstance(written, list) else [written])
    ]
    if None in types:
        return {}
    types = list(dict.fromkeys(types))
    return {"type": types if len(types) > 1 else types[0]} | (
        {"format": "binary"} if written == "file" else {}
    )


def _bounds(raw: Mapping[str, Any]) -> Iterator[tuple[str, int | float]]:
    for inclusive, exclusive in (("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")):
        if inclusive in raw and (bound := _number(raw[inclusive])) is not None:
            yield (exclusive if boolean(raw.get(exclusive)) else inclusive), bound
        if exclusive in raw and (bound := _number(raw[exclusive])) is not None:
            yield exclusive, bound


def _as_type(value: Any, declared: str | list[str] | None) -> Any:
    """`enum: [1, 2]` under `type: string` means "1" and "2", and the other way round."""
    types = {declared} - {None} if not isinstance(declared, list) else set(declared) - {"null"}
    if types == {"string"} and isinstance(value, int | float):
        return getattr(value, "spelling", None) or json.dumps(value)
    if types and types <= {"integer", "number"} and isinstance(value, str):
        return value if (number := _number(value)) is None else number
    if types == {"boolean"} and boolean(value) is not None:
        return boolean(value)
    return plain(value)


def subschemas(node: Node) -> Iterator[Node]:
    """The schemas written directly inside a normalised one."""
    for key, value in node.items():
        if key in ("properties", "patternProperties", "dependentSchemas"):
            yield from value.values()
        elif key in ("allOf", "anyOf", "oneOf", "prefixItems"):
            yield from value
        elif isinstance(value, dict) and key not in ("default", "const", "discriminator"):
            yield value


def not_null(branches: list[Node]) -> list[Node]:
    return [each for each in branches if each.get("type") != "null"]


def referred_name(node: Node) -> str | None:
    return node["$ref"].removeprefix(REFERENCE_PREFIX) if "$ref" in node else None


def subtypes(node: Node) -> dict[str, str]:
    """The name of the schema that each value of a discriminator selects."""
    mapping = node["discriminator"]["mapping"] if "discriminator" in node else {}
    return {value: reference.removeprefix(REFERENCE_PREFIX) for value, reference in mapping.items()}


def reachable(nodes: list[Node], definitions: Mapping[str, Node]) -> dict[str, Node]:
    """The definitions that these schemas need, by name."""
    found: dict[str, Node] = {}
    pending = list(nodes)
    while pending:
        node = pending.pop()
        pending += subschemas(node)
        for name in (referred_name(node), *subtypes(node).values()):
            if name and name not in found:
                found[name] = definitions[name]
                pending.append(found[name])
    return dict(sorted(found.items()))
