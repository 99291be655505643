"""A tiny API with a log, and a stand-in for a database, for the fixtures in tests/fixtures/replay."""

import json
import socketserver
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

POLLS_UNTIL_DONE = 3


@dataclass
class Shop:
    url: str = ""
    database_port: int = 0
    log: list = field(default_factory=list)
    written: list = field(default_factory=list)  # the lines that the database got
    items: dict = field(default_factory=dict)
    polls: dict = field(default_factory=dict)
    tokens: set = field(default_factory=set)
    ids: count = field(default_factory=lambda: count(100))

    @property
    def jvm_args(self):
        return [f"-Dshop.url={self.url}", f"-Dshop.database={self.database_port}"]

    def answer(self, method, path, token, body):
        self.log.append(f"{method} {path}")
        match method, path.split("?")[0].split("/")[1:]:
            case "GET", ["ping"]:
                return 200, {"name": "pong", "count": 1}
            case "GET", ["colours"]:
                return 200, {"colours": ["red", "green", "blue", "black", "white"]}
            case "GET", ["now"]:
                return 200, {"millis": int(time.time() * 1000), "zone": "UTC"}
            case "POST", ["login"]:
                self.tokens.add(fresh := f"token-{next(self.ids)}")
                return 200, {"token": fresh}
            case "GET", ["me"]:
                return (200, {"user": "ann"}) if token in self.tokens else (401, {"error": "who?"})
            case "POST", ["items"]:
                key = next(self.ids)
                total = body.get("price", 1) * body.get("quantity", 1)
                self.items[str(key)] = {"id": key, "name": body["name"], "total": total}
                return 201, self.items[str(key)]
            case "GET", ["items", key] if key in self.items:
                return 200, self.items[key]
            case "DELETE", ["items", key] if self.items.pop(key, None):
                return 204, None
            case "GET", ["jobs", key]:
                self.polls[key] = self.polls.get(key, 0) + 1
                return 200, {"state": "done" if self.polls[key] >= POLLS_UNTIL_DONE else "busy", "size": 7}
        return 404, {"error": "not found"}


class _Api(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, answer = self.server.shop.answer(
            self.command, self.path, self.headers.get("Authorization"), json.loads(sent or "{}")
        )
        body = b"" if answer is None else json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_DELETE = serve  # noqa: N815

    def handle(self):
        # A JVM that ends resets the connections that it has kept open.
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *args):
        pass


class _Database(socketserver.StreamRequestHandler):
    def handle(self):
        for line in self.rfile:
            self.server.shop.written.append(line.decode().strip())
            self.wfile.write(b"k")


@contextmanager
def open_shop():
    shop = Shop()
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), _Api) as api,
        socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Database) as database,
    ):
        shop.url = f"http://127.0.0.1:{api.server_port}"
        shop.database_port = database.server_address[1]
        for server in (api, database):
            server.shop, server.daemon_threads = shop, True
            threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield shop
        finally:
            api.shutdown()
            database.shutdown()
