"""Where a candidate's requests may go."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from antigen_daemon.project import Project

_LOOPBACK = "loopback"


def base_url_of(project: Project) -> str | None:
    """A server that is not on this machine must come from the user, never from the spec."""
    servers = project.spec.servers if project.spec else ()
    return project.config.base_url or next((url for url in servers if _origin(url)[1] == _LOOPBACK), None)


def may_reach(url: str, base_url: str | None) -> bool:
    return _origin(url) == _origin(base_url) if base_url else _origin(url)[1] == _LOOPBACK


def _origin(url: str) -> tuple[str, str, int]:
    try:
        parts = urlsplit(url)
        port = parts.port or {"http": 80, "https": 443}[parts.scheme]
    except (ValueError, KeyError):
        return "", "", 0
    host = parts.hostname or ""
    return parts.scheme, _LOOPBACK if _is_loopback(host) else host, port


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
