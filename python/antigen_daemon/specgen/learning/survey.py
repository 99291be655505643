"""For each operation, the call that works or those to try next, given all that the journal holds."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property

from antigen_daemon.body.paths import parse_path
from antigen_daemon.model.exchange import header
from antigen_daemon.openapi.operation import Location, Operation
from antigen_daemon.openapi.resources import items
from antigen_daemon.specgen.learning.ground import Ground
from antigen_daemon.specgen.learning.journal import Answer, Scenario
from antigen_daemon.specgen.learning.variations import variations
from antigen_daemon.specgen.requests import signin
from antigen_daemon.specgen.requests.bodies import Fullness, Recipe
from antigen_daemon.specgen.requests.builder import Builder, UnavailableError
from antigen_daemon.specgen.requests.calls import Call, Ref, leaves
from antigen_daemon.specgen.requests.outline import LOCATION, Outline, declared_outline, outline_of
from antigen_daemon.specgen.requests.relations import parameters_of
from antigen_daemon.specgen.requests.renames import find_new_identifier
from antigen_daemon.specgen.requests.signin import Carrier, Session

_MAX_RECIPES = 14
_AT_ONCE = 4
_MAX_CHAIN = 12


class State(Enum):
    WORKS = auto()
    UNTRIED = auto()  # others may build on it in the same rehearsal
    STRUGGLING = auto()  # others wait for it
    FAILED = auto()


@dataclass
class Standing:
    state: State
    scenario: Scenario | None = None  # that works, or is tried first
    recipe: Recipe = field(default_factory=Recipe)
    to_try: list[Scenario] = field(default_factory=list)
    refusal: Answer | None = None


class _NotYetError(Exception):
    """A call needs another for which a recipe is still being sought."""


class Survey:
    """`final` says that no rehearsal follows, so what does not work yet has failed."""

    def __init__(
        self, ground: Ground, key_ranks: Mapping[tuple[str, ...], int], token_prefix: str, *, final: bool
    ) -> None:
        self.standings: dict[Operation, Standing] = {}
        self._spec, self._relations, self._journal = ground.spec, ground.relations, ground.journal
        self._key_ranks, self._token_prefix, self._final = key_ranks, token_prefix, final
        self._open: list[Operation] = []
        self._login = ground.auth.login if ground.auth else None
        self._configured = signin.configured_login(self._login, self._spec) if self._login else None
        found = None if ground.auth else signin.find_sign_up(self._spec, self._relations.resources)
        is_permitted = found and all(map(self._relations.is_permitted, (found.register, found.login)))
        self.sign_up = found if is_permitted else None
        self._signing_in = [self.sign_up.register, self.sign_up.login] if self.sign_up else []
        self._signing_in += [self._configured.operation] if self._configured else []

    @cached_property
    def session(self) -> Session | None:
        standing = self.of(self._signing_in[-1]) if self._signing_in else None
        if self._login and self._configured:
            token = tuple(step for step in parse_path(self._login.token) if isinstance(step, str | int))
            return Session(
                self._configured, token, Carrier(Location.HEADER, self._login.header, self._login.prefix)
            )
        if not (standing and standing.scenario and standing.state in (State.WORKS, State.UNTRIED)):
            return None
        login = standing.scenario.main
        found = signin.token_path(self.received(login))
        tokens = (
            dict(leaves(trace[login].received)).get(found or ()) for trace in self._journal.successes(login)
        )
        prefix = "" if any(" " in str(token) for token in tokens) else self._token_prefix
        return Session(login, found, signin.declared_carrier(self._spec, prefix)) if found else None

    def of(self, operation: Operation) -> Standing:
        if operation not in self._signing_in:
            _ = self.session
        if operation not in self.standings:
            self._open.append(operation)
            try:
                self.standings[operation] = self._search(operation)
            finally:
                self._open.pop()
        return self.standings[operation]

    def _search(self, operation: Operation) -> Standing:
        likely, others = self._relations.preparations(operation)
        recipes = [Recipe(after=each) for each in likely] + [Recipe()]
        found, waits = Standing(State.FAILED), False
        seen: set[Scenario] = set()
        for recipe in recipes:
            try:
                builder = self._builder(operation, recipe, {})
                scenario = self.scenario(self._as_sign_in(builder.build()))
            except UnavailableError:
                recipes += [] if recipe.after or recipe.made_up else [replace(recipe, made_up=True)]
                continue
            except _NotYetError:
                waits = True
                break
            if scenario in seen or len(seen) == _MAX_RECIPES:
                continue
            seen.add(scenario)
            if not self._journal.tried(scenario):
                found.to_try.append(scenario)
                if len(seen) == 1 or len(found.to_try) == _AT_ONCE:
                    break
                continue
            runs, answers = self._journal.runs(scenario), self._journal.answers(scenario, scenario.main)
            refusal = next((each for each in answers if not each.fulfils(scenario.main)), None)
            if refusal:
                found.refusal = found.refusal or refusal
                recipes += self._as_created(scenario.main, recipe)
                recipes += variations(recipe, builder, scenario.main, refusal, others)
            elif answers and len(answers) == len(runs):
                if not any(each.is_empty for each in answers) or not scenario.main.reads:
                    return Standing(State.WORKS, scenario, recipe)
                if found.state is not State.WORKS or recipe.after is None:
                    found.state, found.scenario, found.recipe = State.WORKS, scenario, recipe
                recipes += [
                    replace(recipe, fullness=Fullness.MINIMAL),
                    *(Recipe(after=each) for each in others),
                ]
        if found.state is State.FAILED and found.to_try and len(seen) == 1:
            return Standing(State.UNTRIED, found.to_try[0], to_try=found.to_try)
        if found.state is State.FAILED and (found.to_try or waits) and not self._final:
            found.state = State.STRUGGLING
        return found

    def _as_created(self, update: Call, refused: Recipe) -> list[Recipe]:
        """What a server demands of a new record, it tends to demand of a changed one."""
        if update.operation.method not in ("PUT", "PATCH") or refused != Recipe():
            return []
        known = (self.standings.get(maker.operation) for maker in _suppliers_of_last(update))
        return [replace(each.recipe, after=None) for each in known if each]

    def _as_sign_in(self, call: Call) -> Call:
        if call.operation not in self._signing_in:
            return call
        if self.sign_up and call.operation is self.sign_up.login:
            if not (registration := self._supplier(self.sign_up.register)):
                raise UnavailableError
            call = replace(call, body=signin.with_credentials(call.body, registration))
        return self._configured or replace(call, anonymous=True)

    def _builder(
        self,
        operation: Operation,
        recipe: Recipe,
        own: Mapping[Operation, Call],
        creator: Operation | None = None,
    ) -> Builder:
        def supplier(wanted: Operation) -> Call | None:
            return own.get(wanted) if own else self._supplier(wanted)

        return Builder(self._relations, supplier, self.received, self._key_ranks, operation, recipe, creator)

    def _supplier(self, operation: Operation) -> Call | None:
        if (
            operation in self._open
            or len(self._open) > _MAX_CHAIN
            or not self._relations.is_permitted(operation)
        ):
            return None
        standing = self.of(operation)
        if standing.state is State.STRUGGLING:
            raise _NotYetError
        return standing.scenario.main if standing.scenario and not standing.recipe.made_up else None

    def received(self, call: Call) -> Outline:
        answers = [trace[call] for trace in self._journal.successes(call)[:1]]
        if not answers:
            return declared_outline(call.operation)
        located = {LOCATION: False} if header(answers[0].response.headers, "location") else {}
        return {**outline_of(answers[0].received), **located}

    def scenario(self, main: Call) -> Scenario:
        steps = (*main.history, main)
        signs_in = main.operation in self._signing_in
        if not signs_in and self._signing_in and self.of(self._signing_in[-1]).state is State.STRUGGLING:
            raise _NotYetError
        cleanups = {step: found for step in steps if (found := self._on_created(step, "DELETE"))}
        return Scenario(
            main,
            None if signs_in else self.session,
            read_back=None if main.reads or signs_in else self._read_back(main),
            cleanups=cleanups,
        )

    def _read_back(self, main: Call) -> Call | None:
        if found := self._on_created(main, "GET"):
            return found
        path, find = main.operation.path, self._relations.resources.find
        targets = [path, *items(path)[-1:]] if main.on_own_data else []
        readers = filter(None, (find("GET", target) for target in targets))
        for reader in filter(self._relations.is_permitted, readers):
            if not any(each.required and each.location is not Location.PATH for each in reader.parameters):
                return Call(reader, main.path[: len(parameters_of(reader.path))])
        return None

    def _on_created(self, maker: Call, method: str) -> Call | None:
        """The call that reads or deletes exactly what `maker` made."""
        if new_identifier := find_new_identifier(maker, self.received(maker)):
            call = self._on_created(_suppliers_of_last(maker)[0], method)
            # An operation that takes another identifier, such as the id, is unaffected by the rename.
            if call and call.path[-1] == maker.path[-1]:
                return replace(call, path=(*call.path[:-1], new_identifier))
            return None
        own = {call.operation: call for call in (*maker.history, maker) if not call.reads}
        for operation in self._relations.on_what_it_makes(maker.operation, method) if not maker.reads else ():
            try:
                call = self._builder(operation, Recipe(Fullness.MINIMAL), own, maker.operation).build()
            except UnavailableError:
                continue
            if all(isinstance(value, Ref) for value in call.path) and maker in _suppliers_of_last(call):
                return call
        return None


def _suppliers_of_last(call: Call) -> list[Call]:
    return [value.call for value in call.path[-1:] if isinstance(value, Ref)]
