"""Finds the identifier that a record has after a call has renamed it."""

from antigen_daemon.openapi.effects import is_new_name_field, is_rename
from antigen_daemon.specgen import words
from antigen_daemon.specgen.requests.calls import Call, Ref, Side, leaves, name_at
from antigen_daemon.specgen.requests.outline import Outline


def get_renamed_creation(call: Call) -> Call | None:
    """The call that created the record which `call` renames. A rename does not change an id."""
    old = call.path[-1] if call.path and is_rename(call.operation) else None
    if not isinstance(old, Ref) or old.call.reads or words.is_id(name_at(old.path)):
        return None
    return old.call


def find_new_identifier(call: Call, received: Outline) -> Ref | None:
    old = call.path[-1] if get_renamed_creation(call) else None
    if not isinstance(old, Ref):
        return None
    if old.side is Side.RECEIVED and old.path in received:
        return Ref(call, Side.RECEIVED, old.path)
    paths = [path for path, _ in leaves(call.body)]
    candidates = [path for path in paths if is_new_name_field(name_at(path))]
    candidates += [path for path in paths if words.last_word(name_at(path)) in (*words.NAMING, "to")]
    return Ref(call, Side.SENT, candidates[0]) if candidates else None
