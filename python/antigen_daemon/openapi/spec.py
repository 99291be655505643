"""A whole API description."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from antigen_daemon.openapi.operation import Operation, SecurityScheme
from antigen_daemon.openapi.routes import Router


@dataclass(frozen=True)
class Match:
    operation: Operation
    path_parameters: Mapping[str, str]  # decoded


@dataclass(frozen=True, eq=False)
class Spec:
    """Built by `openapi.parse.parse_spec`; `openapi.slice.slice_spec` writes a part of it out again."""

    title: str
    version: str  # of OpenAPI or Swagger
    operations: tuple[Operation, ...]
    description: str = ""
    servers: tuple[str, ...] = ()  # variables at their defaults, no trailing slash; may be relative
    base_paths: tuple[str, ...] = ()  # of all servers, those of single operations too; may hold {variables}
    security_schemes: Mapping[str, SecurityScheme] = field(default_factory=dict)
    problems: tuple[str, ...] = ()  # parts that could not be read, and on which the spec is now silent

    def operation(self, name: str) -> Operation | None:
        return self._by_name.get(name)

    def match(self, method: str, url: str, base_paths: Sequence[str] = ()) -> Match | None:
        """Host and port are ignored. `base_paths` are tried before the spec's own."""
        route = self._router.find(method, url, base_paths)
        return Match(route.target, route.parameters) if route else None

    @cached_property
    def _by_name(self) -> dict[str, Operation]:
        return {operation.name: operation for operation in self.operations}

    @cached_property
    def _router(self) -> Router[Operation]:
        return Router(self._by_name.items(), self.base_paths)

    def __repr__(self) -> str:
        return f"Spec({self.title!r}, {len(self.operations)} operations)"
