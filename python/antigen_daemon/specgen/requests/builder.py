"""Builds the call of one operation from a recipe, taking ids from the calls that supply them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import takewhile, zip_longest

from antigen_daemon.openapi.operation import Content, Location, Operation, Parameter, is_json, media_type
from antigen_daemon.openapi.resources import noun, plain, shape
from antigen_daemon.openapi.view import View
from antigen_daemon.specgen import words
from antigen_daemon.specgen.requests.bodies import Filler, Fullness, Recipe
from antigen_daemon.specgen.requests.calls import Call, Path, Ref, Side, Value, leaves, name_at
from antigen_daemon.specgen.requests.outline import LOCATION, Outline, likely_paths, outline_of
from antigen_daemon.specgen.requests.relations import Relations, collection_of, parameters_of
from antigen_daemon.specgen.requests.samples import made_up, scalars

# RestAssured, or signing in, sets these.
_OWN_HEADERS = ("authorization", "content-type", "content-length", "accept", "host")


class UnavailableError(Exception):
    """Nothing supplies what a call needs."""


def get_rank_key(operation: Operation) -> tuple[str, ...]:
    """Operations on one record may take different identifiers, such as its id and its slug."""
    return (operation.name,)


@dataclass
class Builder:
    relations: Relations
    supplier: Callable[[Operation], Call | None]  # the call of an operation that is expected to work
    received: Callable[[Call], Outline]
    key_ranks: Mapping[tuple[str, ...], int]  # by `get_rank_key`, or by the shape of an item's path
    operation: Operation
    recipe: Recipe
    creator: Operation | None = None  # of the record that the path addresses, if that is already decided
    left_out: list[Path] = field(default_factory=list)
    _in_path: dict[str, Value] = field(default_factory=dict)

    def build(self) -> Call:
        operation = self.operation
        held = parameters_of(operation.path)
        for (name, item), (_, following) in zip_longest(held, held[1:], fillvalue=("", "")):
            # In /starred/{owner}/{repo}, the two name one thing.
            is_half = shape(following)[:-1] == shape(item) and not self.relations.makers(item)
            self._in_path[name] = self._path_value(name, following if is_half else item)
        updates = operation.method != "POST"
        filler = Filler(
            self.recipe, self._link, updates, self._addressed_by_name() is not None, self.left_out
        )
        parameters = {
            (each.location, each.name): self._parameter(each, filler)
            for each in operation.parameters
            if self._sends(each)
        }
        content = self._content()
        body = self._body(content, filler) if content else None
        after = self.recipe.after and self.supplier(self.recipe.after)
        if self.recipe.after and not after:
            raise UnavailableError
        return Call(
            operation,
            tuple(self._in_path[name] for name, _ in parameters_of(operation.path)),
            parameters,
            body,
            _concrete(content) if content else "",
            after=(after,) if after else (),
        )

    def _path_value(self, name: str, item: str) -> Value:
        operation, relations = self.operation, self.relations
        declared = next(
            (each for each in operation.parameters if (each.location, each.name) == (Location.PATH, name)),
            None,
        )
        if declared is None:
            return "1"
        view = declared.schema.alternatives()[0]
        makers = relations.makers(item)
        if view.enum:
            return scalars(view, name)[0]
        if self.creator and all("{" in step for step in shape(operation.path)[len(shape(item)) :]):
            makers = [self.creator, *makers]
        rank = self.key_ranks.get(shape(item), 0)
        if name == parameters_of(operation.path)[-1][0]:
            rank = self.key_ranks.get(get_rank_key(operation), rank)
            rank = rank if self.recipe.key_rank is None else self.recipe.key_rank
        if found := self._from(takewhile(lambda each: each is not operation, makers), name, view, rank, item):
            return found
        if operation in makers:
            return made_up(view, name)
        # Only a read, or what adds to an existing thing that no test could have made, may use one.
        adds = operation.method == "POST" and not makers and relations.creates(operation)
        may_use = operation.method in ("GET", "HEAD") or adds or relations.may_change_existing(operation)
        if may_use and (
            found := self._from([relations.listing(item), relations.own_record(item)], name, view, rank)
        ):
            return found
        if makers and not self.recipe.made_up:
            raise UnavailableError
        if may_use and not self.recipe.made_up:
            given = [each for each in (*declared.examples, *view.examples) if isinstance(each, str | int)]
            return given[0] if given else scalars(view, name)[0]
        return made_up(view, name)

    def _from(
        self, operations: Iterable[Operation | None], name: str, view: View, rank: int = 0, item: str = ""
    ) -> Ref | None:
        for operation in filter(None, operations):
            if call := self.supplier(operation):
                if call.chosen_name and item and shape(operation.path)[: len(shape(item))] == shape(item):
                    return Ref(call, Side.CHOSEN)
                if found := self._refs(call, name, view):
                    return found[min(rank, len(found) - 1)]
        return None

    def _refs(self, call: Call, name: str, view: View) -> list[Ref]:
        outline = self.received(call)
        likely = likely_paths(outline, name, view)
        listed = [path for path in likely if 0 in path] if call.reads or isinstance(call.body, list) else []
        received = listed or [path for path in likely if 0 not in path]
        found = [Ref(call, Side.RECEIVED, path) for path in received]
        sent = [Ref(call, Side.SENT, path) for path in likely_paths(outline_of(call.body), name, view)]
        exact = [ref for ref in sent if plain(name_at(ref.path)) == plain(name)]
        if exact and not any(plain(name_at(path)) == plain(name) for path in received):
            return exact + found
        located = [Ref(call, Side.LOCATION)] if LOCATION in outline else []
        return found + located + sent

    def _addressed_by_name(self) -> Call | None:
        """The maker of a record that this update would lose sight of, were it to rename it."""
        last = next(reversed(self._in_path.values()), None)
        if self.operation.method not in ("PUT", "PATCH") or not isinstance(last, Ref):
            return None
        key = name_at(last.path)
        is_name = last.side is Side.CHOSEN or words.last_word(key) in words.NAMING
        return last.call if is_name and not last.call.reads else None

    def _link(self, name: str, view: View) -> Ref | None:
        """The id, or the like, of another record that a field or a filter refers to."""
        operation, relations = self.operation, self.relations
        own = noun(collection_of(operation.path))
        for parameter, value in self._in_path.items():
            is_last = operation.path.rstrip("/").endswith(f"{{{parameter}}}")
            # A parent's {name} or {id} is not that of the child in the body.
            is_qualified = words.is_id(name) and plain(name) != "id"
            same = plain(parameter) == plain(name) and (is_last or is_qualified)
            is_own_id = is_last and words.is_id(name) and words.is_id(parameter) and noun(name) in ("", own)
            if isinstance(value, Ref) and (same or is_own_id):
                return value
        if words.last_word(name) in words.NAMING and (maker := self._addressed_by_name()):
            paths = (path for path, _ in leaves(maker.body) if name_at(path) == name)
            chosen = Ref(maker, Side.CHOSEN) if maker.chosen_name and name == "name" else None
            return next((Ref(maker, Side.SENT, path) for path in paths), chosen)
        makers = relations.makers_of_field(name, operation)
        # Given the id of a record that exists, a create might overwrite it.
        if noun(name) == own and relations.on_what_it_makes(operation, "GET"):
            return None
        key = "id" if words.words(name)[:1] == ("id",) else name.removesuffix("s")
        listing = None if noun(name) == own else relations.listing_of_field(name)
        found = self._from([*makers, listing], key, view)
        # A transfer needs two accounts.
        if found and not found.call.reads and words.is_far_end(name):
            return replace(found, call=replace(found.call, repeat=1))
        return found

    def _sends(self, parameter: Parameter) -> bool:
        name, where = parameter.name, parameter.location
        if where is Location.PATH or (where is Location.HEADER and name.lower() in _OWN_HEADERS):
            return False
        if parameter.required or (name,) in self.recipe.added:
            return True
        # A filter by something that the test made keeps other people's data out of the answer.
        after = self.recipe.after and self.supplier(self.recipe.after)
        if after and where is Location.QUERY and self.recipe.fullness is Fullness.USUAL:
            makers = self.relations.makers_of_field(name, self.operation)[:1]
            return any(call.operation in makers for call in after.sources)
        self.left_out.append((name,))
        return False

    def _parameter(self, parameter: Parameter, filler: Filler) -> Value:
        return filler.fill(parameter.schema, (parameter.name,), next(iter(parameter.examples), None))

    def _content(self) -> Content | None:
        body = self.operation.request_body
        if body is None or not body.contents or self.operation.method in ("GET", "HEAD"):
            return None
        forms = (each for each in body.contents if "form" in each.media_type)
        return body.json or next(forms, body.contents[0])

    def _body(self, content: Content, filler: Filler) -> Value:
        if content.schema is None:
            return {} if is_json(_concrete(content)) else "sample"
        return filler.fill(content.schema, (), next(iter(content.examples), None))


def _concrete(content: Content) -> str:
    named = media_type(content.media_type)
    return "application/json" if "*" in named else named
