"""A small HTTP server on a thread of the test's own process."""

import socket
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

# Bound, so that no other test's server gets the port, but not listening.
_CLOSED = socket.socket()
_CLOSED.bind(("127.0.0.1", 0))
CLOSED_URL = f"http://127.0.0.1:{_CLOSED.getsockname()[1]}"


@contextmanager
def serve(answer):
    """`answer(handler, body)` gives a status, headers and a body, or None to hang up. Yields the URL."""

    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            if reply := answer(self, self.rfile.read(int(self.headers.get("Content-Length") or 0))):
                status, headers, body = reply
                self.send_response(status)
                for name, value in {**headers, "Content-Length": len(body)}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

        do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = respond  # noqa: N815

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
