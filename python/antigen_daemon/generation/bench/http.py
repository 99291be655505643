"""The requests that the daemon sends itself: a GET to check a record, and a DELETE to clean one up."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from urllib.parse import urlsplit

from antigen_daemon.model.exchange import Request, Response

TIMEOUT_SECONDS = 15
_MAX_BODY_BYTES = 2**20
_OF_THE_WRITE = ("content-", "if-", "transfer-encoding", "expect", "host", "accept-encoding", "idempotency-")


@contextmanager
def _open_response(request: Request) -> Iterator[HTTPResponse]:
    """It sends no body, follows no redirect and uses no proxy."""
    url = urlsplit(request.url)
    kind = HTTPSConnection if url.scheme == "https" else HTTPConnection
    headers = {name: value for name, value in request.headers if not name.lower().startswith(_OF_THE_WRITE)}
    with closing(kind(url.hostname or "", url.port, timeout=TIMEOUT_SECONDS)) as connection:
        target = url._replace(scheme="", netloc="").geturl() or "/"
        connection.request(request.method, target, headers=headers)
        with connection.getresponse() as response:
            yield response


def get_status(request: Request) -> int:
    """Raises OSError or HTTPException."""
    with _open_response(request) as response:
        return response.status


def probe(request: Request) -> int | None:
    try:
        return get_status(request)
    except (OSError, HTTPException, ValueError):
        return None


def send(request: Request) -> Response | None:
    try:
        with _open_response(request) as response:
            return Response(response.status, tuple(response.getheaders()), response.read(_MAX_BODY_BYTES))
    except (OSError, HTTPException, ValueError):
        return None
