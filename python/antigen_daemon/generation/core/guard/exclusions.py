"""Matches operations and requests against the globs of `excludeOperations`."""

from urllib.parse import urlsplit

from antigen_daemon.config.glob import matches_operation
from antigen_daemon.generation.core.guard.address import base_url_of
from antigen_daemon.model.exchange import Request
from antigen_daemon.openapi.routes import segments
from antigen_daemon.project import Project


def is_excluded(request: Request, project: Project) -> bool:
    """A glob matches the path template or the actual path, so it also covers what the spec omits."""
    steps = segments(urlsplit(request.url).path)
    base_steps = segments(urlsplit(base_url_of(project) or "").path)
    paths = ["/" + "/".join(steps), "/" + "/".join(steps[len(base_steps) :])]
    if match := project.match(request.method, request.url):
        paths.append(match.operation.path)
    globs = project.config.exclude_operations
    return any(matches_operation(glob, request.method, path) for glob in globs for path in paths)
