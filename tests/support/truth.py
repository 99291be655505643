"""Finds out what a test really does against a server that really has a fault. No agent takes part."""

import http.client
import os
import re
import subprocess
import threading
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from antigen_daemon.model.exchange import Exchange, Recording, Request, Response
from antigen_daemon.model.fault import Fault
from antigen_daemon.plan.planner import plan_test
from antigen_daemon.project import Project
from tests.support import jvm
from tests.support.data import FIXTURES
from tests.support.replays import QUICK


@dataclass
class Bug:
    """One fault in a live server. Ids and tokens are new each time, so each response is planned anew."""

    project: Project
    test: Recording
    fault: Fault
    seen: list = field(default_factory=list)
    hits: int = 0
    lock: object = field(default_factory=threading.Lock)

    def spoil(self, request, response):
        self.seen.append(Exchange(request, response))
        if response.status != self.fault.status or not self.fault.operation.startswith(request.method):
            return response
        for planned in plan_test(replace(self.test, exchanges=tuple(self.seen)), self.project).faults:
            for patch in planned.patches if planned.fault == self.fault else ():
                if patch.exchange == len(self.seen) - 1:
                    self.hits += 1
                    headers = tuple(
                        (name, patch.content_type or value if name.lower() == "content-type" else value)
                        for name, value in response.headers
                    )
                    return Response(patch.status or response.status, headers, patch.apply(response.body))
        return response


class _Forward(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def forward(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        with closing(http.client.HTTPConnection(urlsplit(self.server.upstream).netloc)) as connection:
            connection.request(self.command, self.path, body, dict(self.headers))
            answer = connection.getresponse()
            response = Response(answer.status, tuple(answer.getheaders()), answer.read())
        if bug := self.server.bug:
            request = Request(self.command, self.server.url + self.path, tuple(self.headers.items()), body)
            with bug.lock:
                response = bug.spoil(request, response)
        self.send_response_only(response.status)
        for name, value in response.headers:
            self.send_header(name, len(response.body) if name.lower() == "content-length" else value)
        self.end_headers()
        self.wfile.write(response.body)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = forward  # noqa: N815


@contextmanager
def open_proxy(upstream):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Forward) as proxy:
        proxy.upstream, proxy.url, proxy.bug = upstream, f"http://127.0.0.1:{proxy.server_port}", None
        threading.Thread(target=proxy.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()


@contextmanager
def real_runs(folder, classpath, proxy, jvm_args=(), env=None):
    """Gives `goes_red(test, bug, classes)`, which runs those classes, or else the test, in one JVM."""
    runner = jvm.compile_java([FIXTURES / "truth"], folder / "runner", jvm.junit())[0]
    libraries = os.pathsep.join([runner, *classpath[1:]])
    command = ["java", *QUICK, *jvm_args, "-cp", libraries, "truth.RealRuns", classpath[0]]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}

    def goes_red(test, bug, classes):
        order = f"{','.join(classes)} .*" if classes else f"{test.class_name} {re.escape(test.method)}"
        java.stdin.write(f"{order}\n")
        red = False
        for line in java.stdout:
            if line.startswith("@started"):
                proxy.bug = bug if line.split()[1:] == [test.name] else None
                java.stdin.write("\n")
            red |= line.startswith("@failed")
            if line.startswith("@done"):
                proxy.bug = None
                return red
        raise AssertionError("the JVM ended")

    with subprocess.Popen(command, env=os.environ | (env or {}), **pipes) as java:
        try:
            yield goes_red
        finally:
            java.kill()
