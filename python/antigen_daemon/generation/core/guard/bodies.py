"""Parses a request body of any structured format into JSON-like values."""

import json
import re
from email.parser import BytesParser
from email.policy import HTTP
from urllib.parse import parse_qsl
from xml.etree import ElementTree

from antigen_daemon.model.exchange import Request, header
from antigen_daemon.openapi.operation import media_type

_BOUNDARY = re.compile(rb"\s*--(\S+)\r?\n")


def document_in(body: bytes) -> object:
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        return None


def parse_request_body(request: Request) -> object:
    """A form may repeat a name, so it becomes a list of objects with one member each."""
    if request.is_form:
        return [{name: value} for name, value in parse_qsl(request.body.decode(errors="replace"))]
    # Some clients add the boundary to Content-Type after the agent has read the headers.
    if boundary := _BOUNDARY.match(request.body):
        return _parse_multipart(request.body, boundary[1])
    if media_type(header(request.headers, "Content-Type") or "").endswith("xml"):
        try:
            return _convert_element(ElementTree.fromstring(request.body))
        except (ElementTree.ParseError, ValueError, LookupError, RecursionError):
            return None
    return document_in(request.body)


def _parse_multipart(body: bytes, boundary: bytes) -> list[object]:
    head = b'Content-Type: multipart/form-data; boundary="%s"\r\n\r\n' % boundary
    fields: list[object] = []
    for part in BytesParser(policy=HTTP).parsebytes(head + body).walk():
        name, content = part.get_param("name", header="content-disposition"), part.get_payload(decode=True)
        if not (isinstance(name, str) and isinstance(content, bytes)):
            continue
        document = document_in(content)
        if isinstance(document, dict):
            fields.append({name: document} if document.keys() == {"id"} else document)
        elif isinstance(document, list):
            fields.append({name: document})
        elif not part.get_filename():
            fields.append({name: content.decode(errors="replace")})
    return fields


def _convert_element(element: ElementTree.Element) -> object:
    if not (len(element) or element.attrib):
        return (element.text or "").strip()
    members = [{child.tag.rpartition("}")[2]: _convert_element(child)} for child in element]
    return [element.attrib, *members, *filter(None, [(element.text or "").strip()])]
