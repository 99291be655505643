"""Says the parts of a Swagger 2.0 document that OpenAPI 3 says differently, the OpenAPI 3 way."""

from typing import Any

from antigen_daemon.openapi.references import Part

_STYLES = {"ssv": "spaceDelimited", "pipes": "pipeDelimited", "tsv": "tabDelimited"}  # the last is ours
_FORMS = ("application/x-www-form-urlencoded", "multipart/form-data")


def servers(root: Part) -> Part:
    host, base = root["host"].text, "/" + root["basePath"].text.strip("/")
    schemes = [scheme.text for scheme in root["schemes"].elements()] or ["http"]
    return Part([{"url": f"{scheme}://{host}{base}"} for scheme in schemes] if host else [{"url": base}])


def parameter(old: Part) -> Part:
    """Also for a response header."""
    if not isinstance(old.value, dict):
        return old
    new = {"schema": old.value, **old.value}
    if old["type"].text == "array":
        collection = old["collectionFormat"].text
        new |= {"style": _STYLES.get(collection), "explode": collection == "multi"}
    return Part(new, old.file)


def request_body(parameters: list[Part], consumes: list[str]) -> Part:
    for each in parameters:
        if each["in"].text == "body":
            content = {name: {"schema": each["schema"].value} for name in consumes or ["application/json"]}
            return Part({**each.value, "content": content}, each.file)
    fields = [each for each in parameters if each["in"].text == "formData"]
    if not fields:
        return Part(None)
    required = [each["name"].text for each in fields if each["required"].flag]
    properties = {each["name"].text: each.value for each in fields}
    schema = {"type": "object", "properties": properties, "required": required}
    has_file = any(each["type"].text == "file" for each in fields)
    forms = [name for name in consumes if name.lower().startswith(_FORMS)] or [_FORMS[has_file]]
    # Both forms may be listed, but only multipart can carry a file.
    content = {name: {"schema": schema} for name in (sorted(forms, reverse=True) if has_file else forms)}
    return Part({"content": content, "required": bool(required)}, fields[0].file)


def response(old: Part, produces: list[str]) -> Part:
    new: dict[str, Any] = {
        "description": old["description"].value,
        "headers": {name: parameter(header).value for name, header in old["headers"].entries()},
    }
    if "schema" in old:
        new["content"] = {
            name: {"schema": old["schema"].value, "example": old["examples"][name].value}
            for name in produces or ["application/json"]
        }
    return Part(new, old.file)
