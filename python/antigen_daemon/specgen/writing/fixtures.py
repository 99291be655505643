"""The statements that make a call, and the helpers that tests share to create and discard their data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from antigen_daemon.java.layout import Code, flat, invoke
from antigen_daemon.openapi.operation import is_json
from antigen_daemon.specgen.checks.expectation import Expectation
from antigen_daemon.specgen.learning.journal import Scenario
from antigen_daemon.specgen.requests.calls import Call, Ref
from antigen_daemon.specgen.writing import names
from antigen_daemon.specgen.writing.assertions import assertion_links, status_assertion
from antigen_daemon.specgen.writing.expectations import Expectations, Mode
from antigen_daemon.specgen.writing.requests import request_links
from antigen_daemon.specgen.writing.scope import Scope
from antigen_daemon.specgen.writing.statements import Method, chain


@dataclass
class Fixtures:
    expectations: Expectations
    helpers: list[Method] = field(default_factory=list)
    taken: names.Names = field(default_factory=names.Names)
    _fixtures: dict[Call, str] = field(default_factory=dict)
    _cleaners: dict[Call, str] = field(default_factory=dict)

    def session(self, scenario: Scenario) -> tuple[str, str]:
        """The statements that sign in, and the variable that holds the login's answer."""
        steps = (*scenario.main.history, scenario.main)
        scope = self.scope(steps, None)
        statements = [self.given(each, scope, scenario.cleanups) for each in steps]
        return "\n".join(statements), scope.variables[scenario.main]

    def scope(self, calls: Sequence[Call], main: Call | None) -> Scope:
        taken = names.Names(["name"])
        return Scope({call: taken.take(*self._wishes(call, call is main)) for call in calls})

    def given(self, call: Call, scope: Scope, cleanups: Mapping[Call, Call]) -> str:
        made = invoke(
            self._fixture(call, cleanups.get(call)), *(scope.variables[each] for each in call.sources)
        )
        return chain([made], f"Resource {scope.variables[call]} = " if call in scope.variables else "")

    def perform(
        self,
        call: Call,
        expected: Expectation,
        scope: Scope,
        cleanup: Call | None,
        extra: Sequence[str] = (),
        gone: Sequence[Call] = (),
    ) -> list[str]:
        request = [*request_links(scope, call), status_assertion(expected.statuses)]
        checks: list[Code] = [*assertion_links(scope, expected), *extra]
        forget = [chain([invoke("alreadyDeleted", scope.variables[each])]) for each in gone]
        if call not in scope.variables:
            return [chain(request + checks), *forget]
        variable, statements = scope.variables[call], []
        holds_body = bool(call.media_type) and (is_json(call.media_type) or isinstance(call.body, dict))
        if call.chosen_name:
            statements.append(chain([scope.value(call.chosen_name)], "Object name = "))
        if holds_body:
            kind = "Json" if isinstance(call.body, dict) else "Object"
            statements.append(chain([scope.value(call.body)], f"{kind} body = "))
        closing = ", body" * holds_body + ")" + ".named(name)" * bool(call.chosen_name) + ";"
        statements.append(chain(request, f"Resource {variable} = new Resource(", closing))
        if cleanup and (self.expectations.mode is Mode.REHEARSAL or self._worth_trying(cleanup)):
            discard = invoke(
                self._cleaner(cleanup, call), *(scope.variables[each] for each in cleanup.sources)
            )
            statements.append(chain([invoke("afterwards", variable, f"() -> {flat(discard)}")]))
        return statements + ([chain([f"{variable}.then()", *checks])] if checks else []) + forget

    def _wishes(self, call: Call, is_main: bool) -> tuple[str, ...]:
        thing = names.thing(call.operation)
        if call.reads:
            return (names.camel(thing, "list"),)
        if call.repeat:
            return (names.camel("other", thing),)
        if self.expectations.ground.relations.creates(call.operation):
            return thing, names.camel("new", thing)
        return ("result",) if is_main else (thing, names.camel(thing, "result"))

    def _fixture(self, call: Call, cleanup: Call | None) -> str:
        first = replace(call, repeat=0)
        if first not in self._fixtures:
            scope = self.scope([*call.sources, call], None)
            expected = self.expectations.given(
                call, self.expectations.ground.journal.successes(call), call.sources
            )
            statements = self.perform(
                call, _without_strangers(expected, scope), scope, _if_reachable(cleanup, scope)
            )
            self._fixtures[first] = name = self.taken.take(
                names.camel("given", self._wishes(first, False)[0] if call.repeat else scope.variables[call]),
                names.camel("given", names.action(call.operation)),
            )
            body = "\n".join([*statements, f"    return {scope.variables[call]};"])
            self.helpers.append(Method(name, body, [scope.variables[each] for each in call.sources], True))
        return self._fixtures[first]

    def _cleaner(self, cleanup: Call, maker: Call) -> str:
        if cleanup not in self._cleaners:
            scope = self.scope(cleanup.sources, None)
            journal = self.expectations.ground.journal
            checked = self.expectations.mode is Mode.SUITE and not journal.is_unreliable(cleanup)
            traces = journal.successes(cleanup) if checked else []
            links = request_links(scope, cleanup)
            if traces:
                expected = _without_strangers(
                    self.expectations.given(cleanup, traces, cleanup.sources), scope
                )
                links += [status_assertion(expected.statuses), *assertion_links(scope, expected)]
            self._cleaners[cleanup] = name = self.taken.take(
                names.camel("discard", names.thing(maker.operation))
            )
            self.helpers.append(
                Method(name, chain(links if traces else links[:-1]), list(scope.variables.values()))
            )
        return self._cleaners[cleanup]

    def _worth_trying(self, cleanup: Call) -> bool:
        journal = self.expectations.ground.journal
        return bool(journal.successes(cleanup)) or not journal.was_answered(cleanup)


def _without_strangers(expected: Expectation, scope: Scope) -> Expectation:
    """A helper knows only the results that it is given."""
    known = [
        each
        for each in expected.echoes
        if not isinstance(each.value, Ref) or each.value.call in scope.variables
    ]
    return replace(expected, echoes=known)


def _if_reachable(cleanup: Call | None, scope: Scope) -> Call | None:
    return cleanup if cleanup and all(each in scope.variables for each in cleanup.sources) else None
