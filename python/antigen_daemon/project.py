"""Everything that a user wrote for Antigen, read and checked once."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from urllib.parse import urlsplit

from antigen_daemon.config.glob import class_matches, glob_matches
from antigen_daemon.config.model import Config
from antigen_daemon.config.simulation import Override, Quantifier
from antigen_daemon.invariants.model import Rule
from antigen_daemon.model.fault import FaultType
from antigen_daemon.openapi.routes import Router
from antigen_daemon.openapi.spec import Match, Spec

_MOCK_ADMIN_PATHS = ("/__admin/", "/mockserver/")  # of WireMock and MockServer


@dataclass(frozen=True)
class Project:
    root: Path
    config: Config = field(default_factory=Config)
    spec: Spec | None = None
    rules: tuple[Rule, ...] = ()
    environment: Mapping[str, str] = field(default_factory=dict, repr=False)
    notices: tuple[str, ...] = ()  # for the user; none of them stops a run
    overrides: tuple[Override, ...] = ()  # from per-class files, weakest first
    prompt_addition: str = ""  # generation/prompt.txt, without its comments
    files: tuple[Path, ...] = ()  # every file that was read

    @property
    def prompt_template_path(self) -> Path | None:
        return self.root / self.config.prompt_template if self.config.prompt_template else None

    @property
    def reports_dir(self) -> Path:
        return self.root / self.config.reports.dir

    @property
    def secrets(self) -> tuple[str, ...]:
        """The values of the environment variables that the settings name."""
        return tuple(value for name in self.config.variables if (value := self.environment.get(name)))

    def match(self, method: str, url: str) -> Match | None:
        """The spec's operation for a request. `baseUrl` counts as one more of the spec's servers."""
        return self.spec.match(method, url, self._base_paths) if self.spec else None

    def rule_operation(self, method: str, url: str) -> str | None:
        """The operation of a request as the rules spell it, for requests that the spec does not know."""
        route = self._rule_router.find(method, url, self._base_paths)
        return route.target if route else None

    def rules_for(self, class_name: str, method: str) -> tuple[Rule, ...]:
        """The rules to try on one test, each with its quantifiers filled in."""
        quantifier = self.config.simulation.default_quantifier
        for override in self._overrides_for(class_name, method):
            quantifier = override.default_quantifier or quantifier
        # Rules of per-class files come last, and replace a general rule of the same name.
        rules = (rule for rule in self._filled_rules[quantifier] if rule.applies_to(class_name, method))
        return tuple({(rule.operation, rule.name): rule for rule in rules}.values())

    def disabled_faults(self, class_name: str, method: str) -> frozenset[FaultType]:
        switches = dict(self.config.simulation.faults)
        for override in self._overrides_for(class_name, method):
            switches.update(override.faults)
        return frozenset(fault_type for fault_type, enabled in switches.items() if not enabled)

    @property
    def mock_admin_paths(self) -> tuple[str, ...]:
        """Calls below these only set up a mock server. What the spec describes is under test instead."""
        operations = self.spec.operations if self.spec else ()
        paths = [*(each.path for each in operations), *(self.spec.base_paths if self.spec else ())]
        return tuple(
            admin for admin in _MOCK_ADMIN_PATHS if not any(f"{p}/".startswith(admin) for p in paths)
        )

    def excluded_by_class_file(self, class_name: str, method: str) -> bool:
        return any(override.excluded for override in self._overrides_for(class_name, method))

    def _overrides_for(self, class_name: str, method: str) -> list[Override]:
        return [
            override
            for override in self.overrides
            if class_matches(override.class_name, class_name) and glob_matches(override.method, method)
        ]

    @cached_property
    def _filled_rules(self) -> dict[Quantifier, list[Rule]]:
        return {default: [rule.with_default(default) for rule in self.rules] for default in Quantifier}

    @cached_property
    def _base_paths(self) -> tuple[str, ...]:
        return (urlsplit(self.config.base_url).path,) if self.config.base_url else ()

    @cached_property
    def _rule_router(self) -> Router[str]:
        operations = dict.fromkeys(rule.operation for rule in self.rules)
        unknown = [name for name in operations if not (self.spec and self.spec.operation(name))]
        return Router(((name, name) for name in unknown), self.spec.base_paths if self.spec else ())
