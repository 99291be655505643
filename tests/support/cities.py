"""A tiny API for tests of the build's wiring."""

import json
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

CITY = {"id": 1, "name": "São João", "districts": ["Centro"]}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(f"GET {self.path}")
        if self.path == "/slow":
            self.server.slow_call_arrived.set()
            self.server.release.wait(300)
        self.answer(200)

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.requests.append(f"POST {self.path}")
        self.answer(201, Location="/cities/1")

    def answer(self, status, **headers):
        body = json.dumps(CITY, ensure_ascii=False).encode()
        self.send_response(status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(body),
            **headers,
        }.items():
            self.send_header(name, value)
        self.end_headers()
        # Tests kill the caller.
        with suppress(ConnectionError):
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def cities_api():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.slow_call_arrived, server.release = [], Event(), Event()
        server.env = {"CITIES_URL": f"http://127.0.0.1:{server.server_port}"}
        Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield server
        finally:
            server.release.set()
            server.shutdown()
