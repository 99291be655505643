"""The files of a suite: a class for each subject, their base class, and the matchers that they share."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from antigen_daemon.config.model import BASE_URL_VARIABLE
from antigen_daemon.java.layout import flat
from antigen_daemon.java.literals import string_literal
from antigen_daemon.java.naming import Naming
from antigen_daemon.specgen.checks.shapes import Shaper
from antigen_daemon.specgen.learning.explorer import Repertoire
from antigen_daemon.specgen.learning.ground import Ground
from antigen_daemon.specgen.learning.journal import Purpose, Scenario
from antigen_daemon.specgen.requests.calls import Ref, Side
from antigen_daemon.specgen.writing import names
from antigen_daemon.specgen.writing.credentials import credentials
from antigen_daemon.specgen.writing.expectations import Expectations, Mode
from antigen_daemon.specgen.writing.fixtures import Fixtures
from antigen_daemon.specgen.writing.imports import imports_of
from antigen_daemon.specgen.writing.matchers import Matchers
from antigen_daemon.specgen.writing.methods import body_of
from antigen_daemon.specgen.writing.scope import Scope
from antigen_daemon.specgen.writing.statements import Method

# Fills the template of that name in the folder beside this file.
Render = Callable[[str, Mapping[str, object]], str]

_SUPPORT = ("ApiClient", "Json", "Resource", "Shapes", "Unique")
_ENDINGS = {
    Purpose.SUCCESS: ("", ""),
    Purpose.NO_CREDENTIALS: ("demands credentials", " demands credentials"),
    Purpose.UNKNOWN_ID: ("misses unknown id", " finds nothing for an unknown id"),
    Purpose.INVALID_INPUT: ("rejects", " rejects "),
}


@dataclass(frozen=True)
class Suite:
    files: Mapping[str, str]
    tests: Mapping[tuple[str, str], Scenario]  # by the names of class and method


@dataclass(frozen=True)
class Writer:
    ground: Ground
    package: str
    base_url: str
    naming: Naming
    render: Render

    def write(
        self,
        repertoire: Repertoire,
        mode: Mode,
        extra: Mapping[Scenario, Sequence[str]],
        lenient: Collection[Scenario],
    ) -> Suite:
        """`extra` are further assertions on the answer to a scenario's main call.

        `lenient` scenarios check only that answer's status and shape.
        """
        matchers = Matchers()
        fixtures = Fixtures(Expectations(self.ground, mode, Shaper(matchers.share)))
        groups: dict[str, list[Scenario]] = defaultdict(list)
        for scenario in repertoire.scenarios:
            groups["Rehearsal" if mode is Mode.REHEARSAL else names.subject(scenario.main.operation)].append(
                scenario
            )
        sources, tests, classes = {}, {}, names.Names()
        for subject, scenarios in groups.items():
            name, methods = self.naming.class_for(classes.take(subject, f"{subject}Api")), []
            taken = names.Names()
            for scenario in sorted(scenarios, key=_rank):
                matchers.context = names.action(scenario.main.operation)
                made = list(
                    self._tests(
                        scenario, fixtures, matchers, taken, extra.get(scenario, ()), scenario in lenient
                    )
                )
                tests[name, made[0].name] = scenario
                methods += made
            sources[name] = self.render(
                "Test", {"name": name, "tests": methods, "rehearsal": mode is Mode.REHEARSAL}
            )
        sources["Fixtures"] = self._fixtures(repertoire, fixtures)
        if shared := matchers.used_by("".join(sources.values())):
            sources["Schemas"] = self.render("Schemas", {"matchers": shared})
        files = {f"{name}.java": self._file(code) for name, code in sources.items()}
        return Suite(files | self._support(repertoire, mode), tests)

    def _tests(
        self,
        scenario: Scenario,
        fixtures: Fixtures,
        matchers: Matchers,
        taken: names.Names,
        extra: Sequence[str],
        lenient: bool,
    ) -> Iterator[Method]:
        operation, (ending, title) = scenario.main.operation, _ENDINGS[scenario.purpose]
        action = names.action(operation)
        # The names of fixtures start so, and a test must not override one.
        action = names.camel("test", action) if action.startswith(("given", "discard")) else action
        name = taken.take(
            action + (names.pascal(ending, scenario.flaw) if ending else ""),
            names.camel(operation.method, action, ending),
        )
        expected = fixtures.expectations.in_scenario(scenario, scenario.main)
        yield Method(
            name,
            body_of(scenario, expected, fixtures, extra, lenient=lenient),
            title=string_literal(operation.name + title + scenario.flaw),
        )
        if expected.finding:
            strictly = replace(fixtures.expectations, shaper=Shaper(matchers.share, strict=True))
            strict = strictly.in_scenario(scenario, scenario.main)
            if strict.shape != expected.shape:
                reason = string_literal(f"API finding: {operation.name} {expected.finding}"[:300])
                title = string_literal(f"{operation.name} answers {expected.statuses[0]} as the spec says")
                yield Method(
                    taken.take(f"{name}AsSpecified"),
                    body_of(scenario, strict, fixtures, lenient=lenient),
                    title=title,
                    disabled=reason,
                )

    def _fixtures(self, repertoire: Repertoire, fixtures: Fixtures) -> str:
        sign_in = token = ""
        if repertoire.session and repertoire.sign_in:
            login = repertoire.session.login
            sign_in, variable = fixtures.session(repertoire.sign_in)
            token = flat(Scope({login: variable}).value(Ref(login, Side.RECEIVED, repertoire.session.token)))
        return self.render("Fixtures", {"helpers": fixtures.helpers, "sign_in": sign_in, "token": token})

    def _file(self, code: str) -> str:
        imports = imports_of(code, self.package)
        return "\n\n".join(filter(None, [f"package {self.package};", imports, code]))

    def _support(self, repertoire: Repertoire, mode: Mode) -> dict[str, str]:
        values = {
            "package": self.package,
            "variable": string_literal(BASE_URL_VARIABLE),
            "base_url": string_literal(self.base_url),
            "credentials": credentials(self.ground.auth, repertoire.session, self.ground.spec),
            "tags": list(map(string_literal, self.naming.tags)),
            "signs_in": repertoire.session is not None,
            "rehearsal": mode is Mode.REHEARSAL,
        }
        return {f"{name}.java": self.render(name, values) for name in _SUPPORT}


def _rank(scenario: Scenario) -> tuple[bool, int]:
    """Create, read, update, delete; then the refusals."""
    method = scenario.main.operation.method
    return scenario.purpose is not Purpose.SUCCESS, {"POST": 0, "GET": 1, "DELETE": 3}.get(method, 2)
