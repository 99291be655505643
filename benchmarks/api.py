"""The API that the benchmarks' suites call. It answers at once, so that it hides none of Antigen's cost."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

ORDER = {
    "id": 7,
    "symbol": "AAPL",
    "quantity": 3,
    "price": "187.50",
    "status": "FILLED",
    "created_at": "2026-01-02T03:04:05Z",
    "settled": True,
    "venue": "XNAS",
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        _, kind, number = self.path.split("/")
        if kind == "wide":
            self.answer(200, ORDER | {f"field_{letters(n)}": n for n in range(int(number))})
        elif kind == "long":
            self.answer(200, ORDER | {"history": [ORDER] * int(number)})
        else:
            self.answer(200, ORDER)

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.answer(201, ORDER)

    def answer(self, status: int, document: object) -> None:
        body = json.dumps(document).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


def letters(number: int) -> str:
    """Keys with digits would look like ids."""
    return str(number).translate(str.maketrans("0123456789", "ghijklmnop"))


@contextmanager
def serve() -> Iterator[dict[str, str]]:
    """Gives the environment that points a suite at it."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield {"API_URL": f"http://127.0.0.1:{server.server_port}"}
        server.shutdown()
