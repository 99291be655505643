"""Which operations of a spec create the things that its paths name."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from antigen_daemon.openapi.operation import Operation
from antigen_daemon.openapi.routes import PARAMETER, segments
from antigen_daemon.openapi.spec import Spec

CHANGING = ("PUT", "PATCH", "DELETE")
_SIGNING_UP = ("register", "signup", "registration")
_SIGNING_IN = re.compile(r"log-?in|sign-?(in|up)|regist|token|session|/users/?$", re.IGNORECASE)
# A POST with one of these words in its path acts on what is already there.
_SWEEPING = re.compile(
    r"\b(shutdown|stop|restart|reset|clear|purge|flush|wipe|truncate|drop|delete|remove|destroy|restore"
    r"|import|logout|revoke|settings|config|cleanup|prune|kill|terminate|migrate|rotate|update|edit|change"
    r"|rename|cancel|close|disable|deactivate|suspend|ban|approve|reject|refund)\b"
)
# A path that ends in one of these does so even for a GET.
_COMMAND = re.compile(r"(shutdown|restart|reset|clear|purge|flush|wipe|truncate|delete|remove|destroy)\b")
# A POST that is sent nothing, and ends in one of these, can only work on what is already there.
_UPKEEP = re.compile(r"(save|persist|reload|reindex|rebuild|sync|compact|vacuum)\b")
_SEARCHING = re.compile(r"\b(search|filter|query|find|lookup)\b")

Shape = tuple[str, ...]


def parts(path: str) -> list[str]:
    return segments(re.split(r"[?#]", path)[0])


@lru_cache(maxsize=2**14)
def shape(path: str) -> Shape:
    """Paths that differ only in their parameters' names are the same path."""
    return tuple(PARAMETER.sub("{}", part) for part in parts(path))


def items(path: str) -> list[str]:
    """The starts of a path that end in a parameter: /a/{x} and /a/{x}/b/{y}."""
    steps = parts(path)
    return ["/" + "/".join(steps[:end]) for end, step in enumerate(steps, 1) if "{" in step]


@lru_cache(maxsize=2**14)
def plain(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower())


def noun(name: str) -> str:
    """What `categories`, `category` and `categoryId` have in common."""
    return re.sub(r"(ie|y|e)$", "", re.sub(r"(uuid|id)$", "", plain(name)).rstrip("s")).rstrip("s")


def is_sweeping(path: str) -> bool:
    return bool(_SWEEPING.search(_words(path)))


def is_command(path: str) -> bool:
    return any(_COMMAND.match(_words(last)) for last in parts(path)[-1:])


def _is_upkeep(operation: Operation) -> bool:
    takes_nothing = not (operation.request_body or operation.parameters)
    return takes_nothing and any(_UPKEEP.match(_words(last)) for last in parts(operation.path)[-1:])


def _is_lookup(steps: Sequence[str]) -> bool:
    """As /flows/name/{name} and /users/by-email/{email} are other ways to a flow and a user."""
    key = plain(steps[-2]).removeprefix("by") if len(steps) > 2 and "{" not in steps[-2] else ""
    return bool(key) and plain(steps[-1]) == key


def made_by(steps: Sequence[str]) -> str:
    """The name of what a POST to this path creates."""
    last = steps[-1] if steps else ""
    return "user" if plain(last) in _SIGNING_UP else last


def _words(path: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", PARAMETER.sub("", path)).lower()


class Resources:
    def __init__(self, spec: Spec) -> None:
        self.operations = spec.operations
        self._operations = {(each.method, shape(each.path)): each for each in spec.operations}
        self._posts: dict[str, list[Operation]] = defaultdict(list)
        self.signing_in = [
            each
            for each in spec.operations
            if each.method == "POST" and "{" not in each.path and _SIGNING_IN.search(each.path)
        ]
        for (method, steps), operation in self._operations.items():
            if method == "POST" and steps and "{" not in steps[-1]:
                self._posts[noun(made_by(steps))].append(operation)

    def find(self, method: str, path: str) -> Operation | None:
        return self._operations.get((method, shape(path)))

    def item_in(self, collection: Sequence[str]) -> str | None:
        """The path of one record of a collection, if any operation has it."""
        found = (self.find(method, "/".join([*collection, "{id}"])) for method in ("GET", *CHANGING))
        return next((each.path for each in found if each), None)

    def only_searches(self, operation: Operation) -> bool:
        return bool(_SEARCHING.search(_words(operation.path))) and not self.item_in(parts(operation.path))

    def creators_of(self, name: str) -> list[Operation]:
        """For a name such as account_id, shortest path first."""
        found = self._posts.get(noun(name), []) if noun(name) else []
        return sorted(found, key=lambda each: len(shape(each.path)))

    def creators(self, item: str) -> list[Operation]:
        steps = parts(item)
        if post := self.find("POST", "/".join(steps[:-1])):
            return [post]
        if _is_lookup(steps) and (post := self.find("POST", "/".join(steps[:-2]))):
            return [post]
        writes = list(filter(None, (self.find(method, item) for method in ("POST", "PUT"))))
        if declared := [each for each in writes if "201" in each.responses]:
            return declared
        if self.find("PUT", item) and self.find("DELETE", item):
            return writes
        collection = next((step for step in reversed(steps) if "{" not in step), "")
        named = self.creators_of(collection) or self.creators_of(PARAMETER.findall(steps[-1] + "{}")[0])
        return named or (writes if self.find("DELETE", item) else [])

    def changes_what_tests_cannot_create(self, operation: Operation) -> bool:
        method, path = operation.method, operation.path
        # A POST straight to a record that can be read is an update.
        updates = path.rstrip("/").endswith("}") and self.find("GET", path)
        changes = method in CHANGING or (method == "GET" and is_command(path))
        changes = changes or (
            method == "POST" and bool(updates or self._sweeps(path) or _is_upkeep(operation))
        )
        return changes and not any(map(self.creators, items(operation.path)))

    def _sweeps(self, path: str) -> bool:
        """Unless it is a collection like any other, such as /import beside /import/{id}."""
        collection = self.find("GET", f"{path}/{{id}}") or self.find("DELETE", f"{path}/{{id}}")
        return not collection and is_sweeping(path)
