"""Classifies each operation of a spec by what it does to the server's data."""

import re
from collections import defaultdict
from collections.abc import Mapping
from enum import Enum, auto
from itertools import dropwhile

from antigen_daemon.openapi.operation import Content, Operation
from antigen_daemon.openapi.resources import (
    Resources,
    is_command,
    is_sweeping,
    items,
    made_by,
    noun,
    parts,
    plain,
    shape,
)
from antigen_daemon.openapi.view import View

_READ_METHODS = ("GET", "HEAD", "OPTIONS", "QUERY")
# These patterns match a path segment or a field name, as lower-case words with single spaces.
_SEARCH = r"(search|filter|query|find|lookup)"
_READ_ONLY = re.compile(
    rf"{_SEARCH}( by .+)?|(?!save|create)(\w+ )?{_SEARCH}|(\w+ )?(counts?|preview)"
    r"|validate|render|markdown|markup|calculate|estimate|paginate|echo"
)
_LOGIN = re.compile(r"(\w+ )?(log ?in|sign ?in|auth|authenticate)")
_TOKEN = re.compile(r"(\w+ )?(tokens?|sessions?|jwt|refresh)")
_AUTH_PREFIX = re.compile(r"o?auth2?|login|(openid )?connect")
_CREDENTIAL = re.compile(r"(\w+ )?(password|secret)|grant type|refresh token")
_SIGN_UP = re.compile(r"register|sign ?up|registration")
_CREATE_VERB = re.compile(r"(create|new)( .+)?")
_PLURAL = re.compile(r".*(?<![sui])s")
# Plural in form, but one document for each owner.
_SINGLETON = re.compile(r"(\w+ )?(settings|preferences|prefs|options|details|credentials|defaults)")
_NEW_NAME = re.compile(r"new(\w*name|slug|key|login|path|code|id)")
_BATCH = re.compile(r"batch|bulk")


class Effect(Enum):
    READ = auto()
    SIGN_IN = auto()
    CREATE = auto()
    UPDATE = auto()  # updates or deletes a record of a kind that tests can create
    BATCH = auto()  # its body contains other requests, each with an effect of its own
    UNKNOWN = auto()  # may change data that existed before the tests ran


def is_new_name_field(name: str) -> bool:
    return bool(_NEW_NAME.fullmatch(plain(name)))


def is_sign_up(operation: Operation) -> bool:
    last = _split_words("".join(parts(operation.path)[-1:]))
    is_open = operation.method == "POST" and not operation.secured and not items(operation.path)
    return is_open and bool(_SIGN_UP.fullmatch(last))


def is_rename(operation: Operation) -> bool:
    """Whether the operation gives the last record in its path another identifier."""
    steps, targets = parts(operation.path), items(operation.path)
    if not targets or operation.method not in ("POST", "PUT", "PATCH"):
        return False
    action = steps[len(parts(targets[-1])) :]
    if action:
        return list(map(plain, action)) == ["rename"]
    return any(map(is_new_name_field, _get_request_fields(operation)))


def classify_undeclared_post(path: str) -> Effect:
    """Without a spec entry, only a search and a login are recognisable."""
    last = _split_words("".join(parts(path)[-1:]))
    if is_sweeping(path):
        return Effect.UNKNOWN
    if re.fullmatch(_SEARCH, last):
        return Effect.READ
    return Effect.SIGN_IN if _is_login(Operation("POST", path)) else Effect.UNKNOWN


class EffectClassifier:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._effects: dict[Operation, Effect] = {}
        self._item_operations: dict[tuple[str, str], list[Operation]] = defaultdict(list)
        for operation in resources.operations:
            collection = _get_collection(operation.path)
            if collection and len(collection) < len(shape(operation.path)):
                self._item_operations[operation.method, noun(collection[-1])].append(operation)

    def classify(self, operation: Operation) -> Effect:
        if operation not in self._effects:
            self._effects[operation] = self._compute_effect(operation)
        return self._effects[operation]

    def find_item_operations(self, creator: Operation, method: str) -> list[Operation]:
        """The operations with this `method` whose path addresses the record that `creator` creates."""
        find, steps = self._resources.find, parts(creator.path)
        if self.classify(creator) is not Effect.CREATE:
            return []
        if "{" in steps[-1]:
            return list(filter(None, [find(method, creator.path)]))
        if len(steps) > 1 and _CREATE_VERB.fullmatch(_split_words(steps[-1])):
            steps = steps[:-1]
        if own := find(method, "/".join([*steps, "{id}"])):
            return [own]
        # POST /orgs/{org}/teams creates /teams/{id}, but not /repos/{repo}/teams/{id}.
        return [
            each
            for each in self._item_operations.get((method, noun(made_by(steps))), ())
            if _shares_parents(each.path, creator.path)
            and ("201" in creator.responses or creator in self._resources.creators(each.path))
        ]

    def _compute_effect(self, operation: Operation) -> Effect:
        resources, path = self._resources, operation.path
        if operation.method in _READ_METHODS and not is_command(path):
            return Effect.READ
        if resources.changes_what_tests_cannot_create(operation):
            return Effect.UNKNOWN
        if "{" in "".join(parts(path)[-1:]) and operation in resources.creators(path):
            return Effect.CREATE
        if operation.method == "POST" and parts(path) and "{" not in parts(path)[-1]:
            if self._is_read_only(operation):
                return Effect.READ
            if _is_login(operation) and not resources.find("DELETE", f"{path}/{{id}}"):
                return Effect.SIGN_IN
            if self._creates_record(operation):
                return Effect.CREATE
            if _BATCH.fullmatch(plain(parts(path)[-1])) and not items(path):
                return Effect.BATCH
        return Effect.UPDATE if any(map(resources.creators, items(path))) else Effect.UNKNOWN

    def _is_read_only(self, post: Operation) -> bool:
        steps = parts(post.path)
        parent, last = ["", *map(_split_words, steps)][-2:]
        is_query = _READ_ONLY.fullmatch(last) or (re.fullmatch(_SEARCH, parent) and _PLURAL.fullmatch(last))
        return bool(is_query) and "201" not in post.responses and not self._resources.item_in(steps)

    def _creates_record(self, post: Operation) -> bool:
        """A 201 alone is no evidence: servers also send it after replacing an avatar."""
        find, steps = self._resources.find, parts(post.path)
        parent, last = ["", *map(_split_words, steps)][-2:]
        is_plural, declares_201 = bool(_PLURAL.fullmatch(last)), "201" in post.responses
        reader = find("GET", post.path)
        stored = _get_response_view(reader) if reader else None
        if _SIGN_UP.fullmatch(last) or find("DELETE", f"{post.path}/{{id}}"):
            return True
        if _SINGLETON.fullmatch(last) or (stored and _has_scalar_in(stored, _get_request_fields(post))):
            return False
        if _CREATE_VERB.fullmatch(last) or (
            declares_201 and _PLURAL.fullmatch(parent) and not items(post.path)
        ):
            return True
        if item := self._resources.item_in(steps):
            return is_plural or plain(parts(item)[-1]).endswith("id")
        body = _get_view(post.request_body.json if post.request_body else None)
        if stored and _is_list(stored):
            # A list in the request may replace the stored list.
            return declares_201 or (is_plural and not (body and body.items))
        answer = _get_response_view(post)
        return is_plural and (declares_201 or bool(not reader and answer and "id" in answer.properties))


def _is_login(post: Operation) -> bool:
    *parents, last = ["", *map(_split_words, parts(post.path))]
    has_credential = any(_CREDENTIAL.fullmatch(_split_words(name)) for name in _get_request_fields(post))
    is_auth_path = any(map(_AUTH_PREFIX.fullmatch, parents))
    is_login = _LOGIN.fullmatch(last) or (_TOKEN.fullmatch(last) and (has_credential or is_auth_path))
    return bool(is_login) and not items(post.path)


def _split_words(name: str) -> str:
    return " ".join(re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def _get_collection(path: str) -> tuple[str, ...]:
    """The shape of `path` without its trailing parameters."""
    return tuple(dropwhile(lambda step: "{" in step, reversed(shape(path))))[::-1]


def _shares_parents(item_path: str, creator_path: str) -> bool:
    collection = _get_collection(item_path)
    length = max((end for end, step in enumerate(collection, 1) if "{" in step), default=0)
    return collection[:length] == shape(creator_path)[:length]


def _get_view(content: Content | None) -> View | None:
    return content.schema.alternatives()[0] if content and content.schema else None


def _get_response_view(operation: Operation) -> View | None:
    contents = (each.json for status, each in operation.responses.items() if status.startswith("2"))
    return _get_view(next(filter(None, contents), None))


def _get_request_fields(operation: Operation) -> Mapping[str, object]:
    contents = operation.request_body.contents if operation.request_body else ()
    views = filter(None, map(_get_view, contents))
    return {name: schema for view in views for name, schema in view.properties.items()}


def _is_list(view: View) -> bool:
    return view.items is not None or any(each.view().items for each in view.properties.values())


def _has_scalar_in(view: View, fields: Mapping[str, object]) -> bool:
    """Whether the GET returns a field that the POST sends, which makes the path a single document."""
    return any(name in fields and not schema.view().items for name, schema in view.properties.items())
