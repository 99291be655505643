"""Where a test ran: facts that identify its module and the services that it called."""

from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import urlsplit

LOOPBACK = "localhost"
_LOOPBACK_ALIASES = ("127.0.0.1", "::1", "0.0.0.0")
_DEFAULT_PORTS = (80, 443)
# Operating systems and Docker assign free ports from here up.
_FIRST_EPHEMERAL_PORT = 32768


class ServerAddress(NamedTuple):
    host: str
    port: int  # 0 for the default port of either HTTP or HTTPS

    @property
    def is_ephemeral(self) -> bool:
        return self.port >= _FIRST_EPHEMERAL_PORT


def parse_server_address(url: str) -> ServerAddress:
    """Drops the scheme and any credentials, and gives all aliases of the loopback host one name."""
    try:
        parts = urlsplit(url)
        host, port = parts.hostname or "", parts.port or 0
    except ValueError:
        return ServerAddress("", 0)
    is_loopback = host in _LOOPBACK_ALIASES or host.endswith(f".{LOOPBACK}")
    return ServerAddress(LOOPBACK if is_loopback else host, 0 if port in _DEFAULT_PORTS else port)


@dataclass(frozen=True, slots=True)
class StartedServer:
    """A server that listened inside the test's JVM."""

    port: int
    site: str  # identifies the code that started it
    concurrent_sites: tuple[str, ...] = ()  # of the servers that were open at the same time


@dataclass(frozen=True, slots=True)
class RecordingContext:
    module: str = ""  # its directory relative to the build's root; empty for the root
    source_set: str = ""  # empty for `test`
    task: str = ""  # Gradle's test task
    jvm: int = 0
    # The names and values of the JVM's system properties and environment variables that hold a URL or a port.
    address_settings: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    started_servers: tuple[StartedServer, ...] = ()
    launch_count: int = 0  # how many processes, containers and Netty servers the JVM had started
    unrecorded_clients: tuple[str, ...] = ()

    @property
    def test_module(self) -> str:
        """The scope in which a class name is unique."""
        return "/".join(filter(None, (self.module, self.source_set)))
