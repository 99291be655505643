"""What the spec suggests about how operations depend on each other."""

from collections import defaultdict
from collections.abc import Callable, Collection
from functools import cached_property
from itertools import takewhile

from antigen_daemon.openapi.effects import EffectClassifier, is_rename
from antigen_daemon.openapi.operation import Operation
from antigen_daemon.openapi.resources import Resources, Shape, items, noun, parts, plain, shape
from antigen_daemon.openapi.routes import PARAMETER
from antigen_daemon.openapi.spec import Spec
from antigen_daemon.specgen import words
from antigen_daemon.specgen.requests.calls import name_at
from antigen_daemon.specgen.requests.outline import declared_outline, success_content

_SHARED_FIELDS = 2
_CANDIDATES = 3


def parameters_of(path: str) -> list[tuple[str, str]]:
    """Each parameter's name, with the path up to it."""
    return [(name, item) for item in items(path) for name in PARAMETER.findall(parts(item)[-1])]


def collection_of(path: str) -> str:
    return next((step for step in reversed(parts(path)) if "{" not in step), "")


class Relations:
    def __init__(
        self, spec: Spec, named: Collection[str], is_permitted: Callable[[Operation], bool] = lambda _: True
    ) -> None:
        self.resources = Resources(spec)
        self.effects = EffectClassifier(self.resources)
        self.is_permitted = is_permitted
        self._spec = spec
        self._named = named
        self._makers: dict[str, list[Operation]] = {}

    def makers(self, item: str) -> list[Operation]:
        """The operations that may create what `item`, a path that ends in a parameter, names."""
        if item not in self._makers:
            self._makers[item] = [each for each in self._find_makers(item) if self._may_help(each)]
        return self._makers[item][:_CANDIDATES]

    def _find_makers(self, item: str) -> list[Operation]:
        name = PARAMETER.findall(item)[-1]
        direct = self.resources.creators(item)
        # /orders/{account_id} is about an account, whatever POST /orders makes.
        other = words.is_id(name) and not noun(collection_of(item)).endswith(noun(name))
        by_name = self.resources.creators_of(name) if other else []
        if words.last_word(name) == "username":
            by_name = self.resources.creators_of("user")
        # A PUT may only update, or link two things that exist, so a POST for the same kind goes first.
        if not direct or direct[0].method == "PUT":
            posts = self.resources.creators_of(collection_of(item)) or self.resources.creators_of(name)
            direct = [*posts, *direct]
        nearby = direct and noun(name).endswith(noun(collection_of(direct[0].path)))
        found = [*direct, *by_name] if nearby or not other else [*by_name, *direct]
        # Posting below a name that is not yet taken may bring it into being.
        below = self._posts_under.get(shape(item), [])
        return list(dict.fromkeys(found)) or [each for each in below if self._takes_new_names(each, item)]

    def _takes_new_names(self, post: Operation, item: str) -> bool:
        return _is_plural(collection_of(post.path)) and self.resources.find("DELETE", item) is not None

    def makers_of_field(self, name: str, near: Operation) -> list[Operation]:
        """For a field such as `account_id`; first those whose path starts as that of `near` does."""
        found = creators_referred_to(name, self.resources)
        others = [each for each in found if each is not near and self._may_help(each)]
        return sorted(others, key=lambda each: -_shared_start(each.path, near.path))[:_CANDIDATES]

    def listing(self, item: str) -> Operation | None:
        return self.resources.find("GET", "/".join(parts(item)[:-1])) if len(parts(item)) > 1 else None

    def own_record(self, item: str) -> Operation | None:
        """As GET /user is to /users/{name}."""
        *start, collection, _ = ["", *parts(item)]
        return self.resources.find("GET", "/".join([*start, words.singular(collection)]))

    def listing_of_field(self, name: str) -> Operation | None:
        """The list of existing things to which a field such as `symbol` or `category_id` refers."""
        if words.is_id(name):
            return self._listings.get(noun(name))
        return None if words.last_word(name) in words.NAMING else self._listings.get("{" + plain(name))

    @cached_property
    def _listings(self) -> dict[str, Operation]:
        found: dict[str, Operation] = {}
        for operation in self._spec.operations:
            held = parameters_of(operation.path)
            if operation.method == "GET" and not held and _is_plural(collection_of(operation.path)):
                found.setdefault(noun(collection_of(operation.path)), operation)
            elif len(held) == 1 and not self.makers(held[0][1]) and (listing := self.listing(held[0][1])):
                found.setdefault("{" + plain(held[0][0]), listing)
        return found

    def on_what_it_makes(self, maker: Operation, method: str) -> list[Operation]:
        """The operations that read, or delete, the very thing that `maker` creates."""
        found = self.effects.find_item_operations(maker, method)
        if method == "GET":
            found = found + [each for each in self._on_items.get(maker, ()) if each.method == method]
        return sorted(
            filter(self.is_permitted, dict.fromkeys(found)),
            key=lambda each: shape(each.path)[:-1] != shape(maker.path),
        )

    @cached_property
    def _on_items(self) -> dict[Operation, list[Operation]]:
        found = defaultdict(list)
        for operation in self._spec.operations:
            if operation.path.rstrip("/").endswith("}") and (held := items(operation.path)):
                for maker in self.makers(held[-1]):
                    collection = noun(collection_of(operation.path))
                    if noun(collection_of(maker.path)) == collection or maker in self.resources.signing_in:
                        found[maker].append(operation)
        return found

    def creates(self, operation: Operation) -> bool:
        if operation.method != "POST":
            return operation in self._on_items and self.makers(items(operation.path)[-1])[:1] == [operation]
        last = collection_of(operation.path)
        return operation in self._on_items or "201" in operation.responses or _is_plural(last)

    def preparations(self, operation: Operation) -> tuple[list[Operation], list[Operation]]:
        """What may have to happen first: those that very likely must, and others to try."""
        find = self.resources.find
        path, is_item = operation.path, operation.path.rstrip("/").endswith("}")
        likely: list[Operation | None] = []
        if operation.method in ("GET", "DELETE"):
            made_here = is_item and self.makers(items(path)[-1])[:1] == [find("PUT", path)]
            likely += [] if made_here or (is_item and find("GET", path)) else [find("POST", path)]
            likely += [find("PUT", path)] if not is_item and items(path) else []
        if self._lists(operation):
            likely += [find("PUT", f"{path}/{{}}"), *self.resources.creators_of(self._listed(operation))]
            likely += self._sharing_fields(operation)
        held = items(path)
        others = [find("PUT", path), *self._posts_under.get(shape(held[-1]), ())] if held else []

        def usable(found: Collection[Operation | None]) -> list[Operation]:
            distinct = (each for each in dict.fromkeys(found) if each and each is not operation)
            return [each for each in distinct if self._may_help(each) and not is_rename(each)][:_CANDIDATES]

        return usable(likely), usable([each for each in others if each not in likely])

    def _lists(self, operation: Operation) -> bool:
        asks = operation.method == "GET" or not words.QUERYING.isdisjoint(words.words(operation.path))
        outline = declared_outline(operation) if asks else {}
        is_item = operation.path.rstrip("/").endswith("}")
        listed = any(0 in path[: 1 if is_item else 2] and len(path) > 1 for path in outline)
        return asks and (listed or (not is_item and _is_plural(self._listed(operation))))

    def _listed(self, operation: Operation) -> str:
        steps = [step for step in parts(operation.path) if "{" not in step]
        return next(filter(_is_plural, reversed(steps[-2:])), collection_of(operation.path))

    def _sharing_fields(self, listing: Operation) -> list[Operation]:
        """Trades come of orders: the items of one have the fields that the other is sent."""
        fields = {plain(name_at(path)) for path in declared_outline(listing) if 0 in path[:2]}
        shared = {post: len(fields & sent) for post, sent in self._sent_fields.items()}
        enough = [post for post, count in shared.items() if count >= _SHARED_FIELDS]
        return sorted(enough, key=lambda post: -shared[post])[:1]

    @cached_property
    def _sent_fields(self) -> dict[Operation, set[str]]:
        bodies = ((post, post.request_body and post.request_body.json) for post in self._posts)
        return {
            post: set(map(plain, content.schema.view().required or ()))
            for post, content in bodies
            if content and content.schema and self.creates(post) and success_content(post)
        }

    @cached_property
    def _posts(self) -> list[Operation]:
        return [each for each in self._spec.operations if each.method == "POST"]

    @cached_property
    def _posts_under(self) -> dict[Shape, list[Operation]]:
        found = defaultdict(list)
        for post in self._posts:
            found[shape(post.path)[:-1]].append(post)
        return found

    def _may_help(self, operation: Operation) -> bool:
        """Nothing that the user has not asked for may harm what exists."""
        harmful = self.resources.changes_what_tests_cannot_create(operation) or not self.is_permitted(
            operation
        )
        said = words.words(collection_of(operation.path))
        return not harmful and words.DESTRUCTIVE.isdisjoint(said) and words.QUERYING.isdisjoint(said)

    def may_change_existing(self, operation: Operation) -> bool:
        return operation.name in self._named


def creators_referred_to(name: str, resources: Resources) -> list[Operation]:
    """Those of the most specific kind of record that a field of this name may refer to."""
    return next(filter(None, map(resources.creators_of, words.kinds_referred_to(name))), [])


def _shared_start(one: str, other: str) -> int:
    pairs = zip(shape(one), shape(other), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))


def _is_plural(name: str) -> bool:
    return words.singular(words.last_word(name)) != words.last_word(name)
