"""A server with each habit of HTTP that a client adapter must preserve, for tests/fixtures/clients."""

import base64
import gzip
import hashlib
import hmac
import json
import re
import ssl
import threading
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.jvm import checked
from tests.support.loopback import CLOSED_URL

LOGIN = "Basic " + base64.b64encode(b"ann:open sesame").decode()
JSON = "application/json"


@dataclass(frozen=True)
class Received:
    method: str
    target: str
    headers: tuple
    body: bytes


@dataclass
class Quirks:
    jvm_args: list = field(default_factory=list)
    log: list = field(default_factory=list)
    rejected_paths: set = field(default_factory=set)
    acknowledged: threading.Semaphore = field(default_factory=lambda: threading.Semaphore(0))

    def take_log(self):
        taken, self.log = self.log, []
        return taken


def document(name, charset="utf-8"):
    return json.dumps({"name": name, "count": 3}, ensure_ascii=False).encode(charset)


def compute_digest(algorithm, body):
    return base64.b64encode(hashlib.new(algorithm, body).digest()).decode()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self):
        self.body = self.read_body()
        self.server.quirks.log.append(
            Received(self.command, self.path, tuple(self.headers.items()), self.body)
        )
        getattr(self, "on_" + self.path.split("?")[0].split("/")[-1])()

    do_GET = do_HEAD = do_POST = do_DELETE = serve  # noqa: N815

    def read_body(self):
        if not self.headers["Transfer-Encoding"]:
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = b""
        while chunk := self.rfile.read(int(self.rfile.readline(), 16) + 2)[:-2]:
            body += chunk
        return body

    def start(self, status, *headers):
        self.send_response(status)
        for header in headers:
            self.send_header(*header)
        self.end_headers()

    def answer(self, body, *headers, status=200, kind=JSON):
        self.start(status, ("Content-Type", kind), ("Content-Length", len(body)), *headers)
        if self.command != "HEAD":
            self.wfile.write(body)

    def chunks(self, *pieces):
        for piece in pieces:
            self.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece))

    def on_utf8(self):
        self.answer(document("São João"))

    def on_latin1(self):
        self.answer(document("São João", "latin-1"), kind=f"{JSON}; charset=ISO-8859-1")

    def on_gzip(self):
        body = gzip.compress(document("packed"))
        self.answer(body, ("Content-Encoding", "gzip"), ("Content-MD5", compute_digest("md5", body)))

    def on_signed(self):
        body = document("signed")
        etag = ("ETag", f'"{hashlib.sha1(body).hexdigest()}"')
        if self.headers["If-None-Match"] == etag[1]:
            self.start(304, etag)
            return
        signature = ("X-Hub-Signature-256", "sha256=" + hmac.new(b"key", body, "sha256").hexdigest())
        self.answer(body, etag, signature, ("Content-Digest", f"sha-256=:{compute_digest('sha256', body)}:"))

    def on_chunked(self):
        self.start(200, ("Content-Type", JSON), ("Transfer-Encoding", "chunked"))
        self.chunks(document("in pieces")[:9], document("in pieces")[9:], b"")

    def on_login(self):
        self.start(204, ("Set-Cookie", "visit=7; Path=/"))

    def on_cookie(self):
        self.answer(document(self.headers["Cookie"]))

    def on_moved(self):
        self.start(302, ("Location", self.path.replace("moved", "target")), ("Content-Length", 0))

    def on_target(self):
        self.answer(document("arrived"))

    def on_private(self):
        if self.headers["Authorization"] == LOGIN:
            self.answer(document("ann"))
        else:
            self.answer(b'{"why": "login"}', ("WWW-Authenticate", 'Basic realm="quirks"'), status=401)

    def on_digest(self):
        self.require_header("Authorization", 401, ("WWW-Authenticate", 'Digest realm="quirks", nonce="1"'))

    def on_proxied(self):
        self.require_header("Proxy-Authorization", 407, ("Proxy-Authenticate", 'Basic realm="quirks"'))

    def require_header(self, name, status, challenge):
        if self.headers[name]:
            self.answer(document("admitted"))
        else:
            self.answer(b'{"why": "login"}', challenge, status=status)

    def on_throttled(self):
        self.reject_alternate_requests(429)

    def on_unavailable(self):
        self.reject_alternate_requests(503)

    def reject_alternate_requests(self, status):
        self.server.quirks.rejected_paths ^= {self.path}
        if self.path in self.server.quirks.rejected_paths:
            self.answer(b'{"why": "busy"}', status=status)
        else:
            self.answer(document("admitted"))

    def on_tags(self):
        tags = re.sub("[, ]", "", "".join(self.headers.get_all("X-Tag")))
        self.answer(document(tags), ("X-Tag", "one"), ("X-Tag", "two"))

    def on_echo(self):
        self.answer(document(self.body.decode()))

    def on_form(self):
        self.answer(document(self.body.split(b"\r\n\r\n")[1].split(b"\r\n")[0].decode()))

    def on_nothing(self):
        self.start(204)

    def on_missing(self):
        self.answer(document("missing"), status=404)

    def on_custom(self):
        self.answer(document("custom"), kind="text/x-custom")

    def on_drop(self):
        self.close_connection = True

    def on_broken(self):
        self.start(200, ("Content-Type", JSON), ("Transfer-Encoding", "chunked"))
        self.chunks(document("cut short")[:9])
        self.close_connection = True

    def on_huge(self):
        self.answer(bytes(33 << 20), kind="application/octet-stream")

    def on_events(self):
        kind = self.path.partition("?as=")[2] or "text/event-stream"
        self.start(200, ("Content-Type", kind), ("Transfer-Encoding", "chunked"))
        self.chunks(b"data: 1\n\n")
        in_time = self.server.quirks.acknowledged.acquire(timeout=60)
        self.chunks(b"data: 2\n\n" if in_time else b"data: late\n\n", b"")

    def on_acknowledge(self):
        self.server.quirks.acknowledged.release()
        self.start(204)

    def log_message(self, *args):
        pass


def _certify(folder):
    """A server's TLS context, and the arguments that make a JVM trust it."""
    key, certificate, store = folder / "key.pem", folder / "certificate.pem", folder / "trust.p12"
    subject = ["-subj", "/CN=quirks", "-addext", "subjectAltName=IP:127.0.0.1"]
    checked(
        [
            "openssl",
            "req",
            "-x509",
            "-newkey",
            "rsa:2048",
            "-nodes",
            "-keyout",
            key,
            "-out",
            certificate,
            *subject,
        ]
    )
    checked(
        [
            "keytool",
            "-importcert",
            "-noprompt",
            "-file",
            certificate,
            "-keystore",
            store,
            "-storepass",
            "quirks",
        ]
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return context, [f"-Djavax.net.ssl.trustStore={store}", "-Djavax.net.ssl.trustStorePassword=quirks"]


@contextmanager
def serve_quirks(folder):
    context, trust = _certify(folder)
    quirks = Quirks(trust)
    with ExitStack() as stack:
        for scheme in ("http", "https"):
            server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), _Handler))
            if scheme == "https":
                server.socket = context.wrap_socket(server.socket, server_side=True)
            server.quirks = quirks
            threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
            stack.callback(server.shutdown)
            quirks.jvm_args.append(f"-Dapi.{scheme}={scheme}://127.0.0.1:{server.server_port}")
        quirks.jvm_args.append(f"-Dapi.closed={CLOSED_URL}")
        yield quirks
