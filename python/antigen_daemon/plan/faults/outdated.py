"""`stale_read` and `undeleted`: a read gets a body from before the test's own write."""

import re
from collections.abc import Iterator
from dataclasses import replace

from pydantic import JsonValue

from antigen_daemon.body.document import Kind, Node
from antigen_daemon.body.measures import Moment
from antigen_daemon.body.paths import FieldPath
from antigen_daemon.invariants.compare import Value
from antigen_daemon.java.assertions import has_status, nowhere, somewhere
from antigen_daemon.java.checks import Check
from antigen_daemon.model.fault import Basis, Edit, Edits
from antigen_daemon.plan.changes.drafts import Draft, evidence
from antigen_daemon.plan.changes.places import blurred, is_walkable, place_of
from antigen_daemon.plan.faults.request import equal_to, is_there
from antigen_daemon.plan.reading.calls import Call
from antigen_daemon.plan.reading.echoes import Sent, leaves, repeats, sent_in_body
from antigen_daemon.plan.reading.fields import Body, Site
from antigen_daemon.plan.reading.history import Story, Write
from antigen_daemon.plan.reading.ids import plain_name
from antigen_daemon.plan.reading.resources import own_names, unwrapped

Difference = tuple[Node, Node | None]  # a value, and the one that stood there before
Shown = dict[str, JsonValue]  # a value under the name of its field

_MOST_COMPARED = 20  # of the values that a list sent under one name
_GONE = (404, 410)
_AFTER_UPDATE = " /* as after this test's update */"
_AFTER_DELETE = " /* as after this test's delete */"
_BOOKKEEPING = re.compile(r"version|v|rev(ision)?|etag|.*(edat|time|timestamp)|(request|trace)id")
_STATE = re.compile(r".*(status|state)")
_DELETION_TIME = re.compile(r"(deleted|removed|archived|cancell?ed)(at|on|date|time)")


def stale_read(call: Call, story: Story) -> Iterator[Draft]:
    update = story.update
    if not (call.body and call.succeeded and update) or story.deleted or _deletes_item(update):
        return
    for earlier, old in _comparable(story, call.body):
        differences = list(_differences(call.body, old, sent_in_body(earlier)))
        if witness := next(_made_by(update, call, differences), None):
            change = "answer with the body from before the update"
            yield _outdated(call, earlier, change, *_shown(call.body, old, witness, _AFTER_UPDATE))
            return


def undeleted(call: Call, story: Story) -> Iterator[Draft]:
    if story.deleted and story.earlier and call.status in _GONE:
        earlier = min(story.earlier, key=lambda each: each.method != "GET")
        draft = _outdated(
            call, earlier, "answer 200 with the deleted resource", {}, {}, has_status(call.status)
        )
        yield replace(
            draft, status=200, content_type=earlier.content_type or None, before=call.status, after=200
        )
    if not (call.body and call.succeeded and story.update):
        return
    change = "answer with the body from before the delete"
    for earlier, old in _comparable(story, call.body):
        if story.deleted and (mark := next(filter(_marks_deletion, _differences(call.body, old, {})), None)):
            yield _outdated(call, earlier, change, *_shown(call.body, old, mark, _AFTER_DELETE))
            return
        if _deletes_item(story.update) and (name := _listed(story.update, old)):
            if not _listed(story.update, call.body):
                field, value = name.field, Value.at(name.node)
                place = replace(place_of(field), exact=blurred([(value, value)]))
                suggestion = nowhere(place, equal_to(name.node)) + _AFTER_DELETE
                yield _outdated(call, earlier, change, {}, {field.name: evidence(name.node)}, suggestion)
            return


def _outdated(call: Call, earlier: Call, change: str, before: Shown, after: Shown, suggestion: str) -> Draft:
    edits = Edits.of([Edit(0, len(call.response.body), earlier.response.body)])
    return Draft(
        basis=Basis.REQUEST, change=change, edits=edits, before=before, after=after, suggestion=suggestion
    )


def _shown(body: Body, old: Body, witness: Difference, comment: str) -> tuple[Shown, Shown, str]:
    node, was = witness
    site, value = body.sites[node], Value.at(node)
    like = old.fields.get(site.field.path)
    if isinstance(value.measure, Moment) and _DELETION_TIME.fullmatch(_name(node)):
        suggestion = somewhere(place_of(site.field), Check("notNullValue()"))
    else:
        new = not any(repeats(each.node, value) for each in (like.sites if like else ()))
        suggestion = is_there(site, anywhere=new and node.kind is not Kind.NULL) + comment
    return {site.field.name: evidence(node)}, {site.field.name: evidence(was)}, suggestion


def _comparable(story: Story, body: Body) -> Iterator[tuple[Call, Body]]:
    """The answer to a write may show the resource in another form than a read does."""
    for earlier in story.earlier:
        if (old := earlier.body) and all(
            _same_shape(one, other)
            for one, other in ((old.root, body.root), (unwrapped(old.root), unwrapped(body.root)))
        ):
            yield earlier, old


def _same_shape(old: Node, new: Node) -> bool:
    if old.kind is Kind.OBJECT and new.kind is Kind.OBJECT:
        return bool(2 * len(old.value.keys() & new.value.keys()) > len(old.value.keys() | new.value.keys()))
    return old.kind is new.kind


def _differences(body: Body, old: Body, sent_then: Sent) -> Iterator[Difference]:
    """A value that the earlier answer merely left out, though it had been sent, is none."""
    before, already = dict(leaves(old.root)), _by_name(sent_then)
    for path, node in leaves(body.root):
        if was := before.get(path):
            if was.value != node.value:
                yield node, was
        elif node.kind is not Kind.NULL and not _among(node, already):
            yield node, None


def _made_by(update: Write, read: Call, differences: list[Difference]) -> Iterator[Difference]:
    """Those that the update demonstrably made, the surest first. A new timestamp or version is not one."""
    sent = _by_name(update.sent)
    yield from (each for each in differences if _among(each[0], sent))
    # In a list, a value may differ only because the elements have moved.
    single = [(node, was) for node, was in differences if was and not _in_list(node)]
    # The server may trim, round or lower what it is sent.
    yield from (
        (node, was)
        for node, was in single
        if _name(node) in sent and not _among(was, sent) and not _is_bookkeeping(node)
    )
    call = update.call
    if call.method != "POST" and update.sent and call.target.address == read.target.address:
        return
    answered = _by_name({path: Value.at(node) for path, node in leaves(call.body.root)} if call.body else {})
    yield from (each for each in differences if _among(each[0], answered) and not _is_bookkeeping(each[0]))
    if read.target.is_item:
        yield from filter(_is_state, single)


def _deletes_item(write: Write) -> bool:
    """Unlike `DELETE /articles/7/favorite`, which is an update."""
    return write.call.method == "DELETE" and write.call.target.is_item


def _listed(delete: Write, body: Body) -> Site | None:
    """The id of the deleted item, if a list of this body has it."""
    target = delete.call.target
    for elements in filter(is_walkable, body.outer_elements):
        for site in elements.sites:
            for name in (
                own_names(site.node, target.collection)[:1] if site.node.is_container else [site.node]
            ):
                if str(name.value) == target.address[-1] and is_walkable(body.sites[name].field):
                    return body.sites[name]
    return None


def _marks_deletion(difference: Difference) -> bool:
    node, was = difference
    is_time = _DELETION_TIME.fullmatch(_name(node)) and (was is None or was.kind is Kind.NULL)
    return not _in_list(node) and bool(is_time or _is_state(difference))


def _is_state(difference: Difference) -> bool:
    node, was = difference
    return was is not None and (node.kind is Kind.BOOLEAN or bool(_STATE.fullmatch(_name(node))))


def _is_bookkeeping(node: Node) -> bool:
    return bool(_BOOKKEEPING.fullmatch(_name(node))) or isinstance(Value.at(node).measure, Moment)


def _in_list(node: Node) -> bool:
    return any(each.kind is Kind.ARRAY for each in node.lineage())


def _by_name(values: Sent) -> dict[str, list[Value]]:
    found: dict[str, list[Value]] = {}
    for path, value in values.items():
        found.setdefault(_last_key(path), []).append(value)
    return found


def _among(node: Node, by_name: dict[str, list[Value]]) -> bool:
    return any(repeats(node, value) for value in by_name.get(_name(node), ())[:_MOST_COMPARED])


def _name(node: Node) -> str:
    return plain_name(node.key) if isinstance(node.key, str) else _last_key(node.path)


def _last_key(path: FieldPath) -> str:
    return plain_name(next((step for step in reversed(path) if isinstance(step, str)), ""))
