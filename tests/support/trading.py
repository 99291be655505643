"""The example: its server, and copies of its project that tests may change."""

import json
import shutil
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support.data import ROOT

EXAMPLE = ROOT / "examples" / "trading"
SERVER = [sys.executable, str(EXAMPLE / "server")]


@dataclass(frozen=True)
class TradingServer:
    url: str
    log: Path

    @property
    def env(self):
        """What points the example's tests, and generated ones, at this server."""
        return {"ANTIGEN_BASE_URL": self.url}

    def requests(self):
        """Every request so far, in order, as "GET /api/v1/orders?limit=1"."""
        entries = map(json.loads, self.log.read_text(encoding="utf-8").splitlines())
        return [f"{entry['method']} {entry['path']}?{entry['query']}".removesuffix("?") for entry in entries]

    def clear_log(self):
        self.log.write_text("")


@contextmanager
def start_server(folder):
    """Runs a fresh server on a free port, with its request log in `folder`."""
    log = folder / "requests.jsonl"
    log.write_text("")
    with subprocess.Popen([*SERVER, "--port", "0", "--request-log", log], stdout=subprocess.PIPE) as server:
        try:
            url = server.stdout.readline().decode().strip()
            assert url, "the example's server did not start"
            yield TradingServer(url, log)
        finally:
            server.kill()


def copy_project(folder, *, tests=True):
    """Copies the Gradle project to folder/trading, without what a build left in it, and returns that."""
    left_by_builds = [line.strip("/").split("/")[-1] for line in (EXAMPLE / ".gitignore").read_text().split()]
    unwanted = ["server", "build", ".gradle", ".antigen", *left_by_builds, *([] if tests else ["*.java"])]
    return shutil.copytree(EXAMPLE, folder / "trading", ignore=shutil.ignore_patterns(*unwanted))
