"""The requests that one request stands for."""

import json
import re
from dataclasses import replace
from urllib.parse import parse_qs, urljoin, urlsplit

from antigen_daemon.generation.core.guard.bodies import document_in, parse_request_body
from antigen_daemon.model.exchange import Request, header
from antigen_daemon.specgen.requests.calls import leaves

_OVERRIDES = ("X-HTTP-Method-Override", "X-HTTP-Method", "X-Method-Override")
_BATCH = re.compile(r"/\$?(batch|bulk)/?$", re.IGNORECASE)


def with_real_method(request: Request) -> Request:
    """Many frameworks take a POST's method from a header or from `_method`."""
    if request.method.upper() != "POST":
        return replace(request, method=request.method.upper())
    form = f"{urlsplit(request.url).query}&{request.body.decode('ascii', errors='replace')}"
    named = [*(header(request.headers, name) for name in _OVERRIDES), *parse_qs(form).get("_method", ())]
    fields = parse_request_body(request) if b"_method" in request.body else None
    named += [str(value) for path, value in leaves(fields) if path[-1:] == ("_method",)]
    changing = (name.upper() for name in named if name and name.upper() in ("PUT", "PATCH", "DELETE"))
    return replace(request, method=next(changing, "POST"))


def batched(request: Request) -> list[Request]:
    """The parts of a POST /batch: objects with a `method` and a `path` or `url`, perhaps from `defaults`."""
    document = document_in(request.body) if _BATCH.search(urlsplit(request.url).path) else None
    outer = document if isinstance(document, dict) else {"requests": document}
    defaults, parts = outer.get("defaults"), outer.get("requests")
    found = []
    for part in parts if isinstance(parts, list) else ():
        given = {
            **(defaults if isinstance(defaults, dict) else {}),
            **(part if isinstance(part, dict) else {}),
        }
        if isinstance(path := given.get("path") or given.get("url"), str):
            url = urljoin(request.url.partition("?")[0].rstrip("/"), path.lstrip("/"))
            method = str(given.get("method", "GET")).upper()
            body = json.dumps(given["body"]).encode() if "body" in given else b""
            found.append(replace(request, method=method, url=url, body=body))
    return found
