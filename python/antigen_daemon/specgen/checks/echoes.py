"""The values in an answer that the test knows beforehand: it sent them, or was told them earlier."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation

from antigen_daemon.openapi.resources import plain
from antigen_daemon.specgen import words
from antigen_daemon.specgen.learning.journal import Trace
from antigen_daemon.specgen.requests.calls import Call, Path, Ref, Side, Unique, Value, leaves, name_at
from antigen_daemon.specgen.requests.relations import parameters_of

_DEPTH = 4
_DISTINCTIVE = 1000
_MOST_CHANGES = 3
_ALIKE = 0.6
# These move by themselves, so two readings that agreed may not agree again.
_RESTLESS = re.compile(r"updat|modif|changed|seen|last|now|time|etag|token|elapsed|duration|expir|^age")


@dataclass(frozen=True)
class Echo:
    path: Path  # within the answer or, if `within` is a list, within one of its items
    value: Value
    within: Path | None = None
    exact: bool = True  # else the same number or truth value, perhaps in a string
    differs: bool = False  # the value is no longer this one


@dataclass(frozen=True)
class _Known:
    name: str
    value: Value
    actual: object
    holder: frozenset[str] | None = None  # the keys beside it, for a value that was received


def echoes(call: Call, earlier: Sequence[Call], traces: Sequence[Trace], *, creates: bool) -> list[Echo]:
    """Those that held in every run. `earlier` are the calls whose results the test has at hand."""
    held: list[Echo] | None = None
    for trace in traces:
        found = list(_echoes(call, list(_known(call, earlier, trace, creates)), trace[call].received))
        held = found if held is None else [each for each in held if each in found]
    first: dict[tuple[Path | None, Path], Echo] = {}
    for echo in held or ():
        first.setdefault((echo.within, echo.path), echo)
    return list(first.values())


def changes(read: Call, traces: Sequence[Trace]) -> list[Echo]:
    """The fields of a record that were, in every run, no longer as it was created."""
    maker = next((value.call for value in read.path[-1:] if isinstance(value, Ref)), None)
    if maker is None or not all(maker in trace for trace in traces):
        return []
    pairs = [(dict(leaves(trace[maker].received)), dict(leaves(trace[read].received))) for trace in traces]
    return [
        Echo(path, Ref(maker, Side.RECEIVED, path), differs=True)
        for path in pairs[0][0]
        if 0 < len(path) <= _DEPTH and _steady(path) and not words.is_id(name_at(path))
        if all(path in then and path in now and then[path] != now[path] for then, now in pairs)
    ][:_MOST_CHANGES]


def _known(call: Call, earlier: Sequence[Call], trace: Trace, creates: bool) -> Iterator[_Known]:
    """Latest first."""
    yield from _sent(call, trace)
    acted = False
    for step in reversed([each for each in earlier if each in trace and not each.reads]):
        received = trace[step].received
        for path, actual in () if creates else leaves(received):
            # An action may move the state on a moment after it has answered.
            racing = acted and words.last_word(name_at(path)) in ("status", "state")
            if len(path) <= _DEPTH and _steady(path) and not racing:
                holder = _at(received, path[:-1])
                keys = frozenset(holder) if isinstance(holder, dict) else frozenset()
                yield _Known(plain(name_at(path)), Ref(step, Side.RECEIVED, path), actual, keys)
        yield from _sent(step, trace)
        acted |= step.operation.method == "POST" and step.on_own_data


def _steady(path: Path) -> bool:
    name = name_at(path).lower()
    return all(isinstance(step, str) for step in path) and ("creat" in name or not _RESTLESS.search(name))


def _sent(call: Call, trace: Trace) -> Iterator[_Known]:
    names = [name for name, _ in parameters_of(call.operation.path)]
    arguments = [
        *zip(names, call.path, strict=True),
        *((key[1], each) for key, each in call.parameters.items()),
    ]
    for position, (name, value) in enumerate(arguments):
        if call.chosen_name is value:
            value = Ref(call, Side.CHOSEN)
        if (actual := _actual(value, trace)) is None:
            continue
        is_last = position == len(names) - 1 and call.operation.path.rstrip("/").endswith("}")
        if plain(name) != "id" or is_last:
            yield _Known(plain(name), value, actual)
        # Only a read is surely about the thing that its path names.
        if is_last and isinstance(value, Ref) and not isinstance(actual, int):
            yield _Known(plain(name_at(value.path)) or "id", value, actual)
    for path, leaf in leaves(call.body):
        source: Value = leaf if isinstance(leaf, Ref | str | int | float) else Ref(call, Side.SENT, path)
        if path and (actual := _actual(source, trace)) is not None:
            yield _Known(plain(name_at(path)), source, actual)


def _actual(value: Value, trace: Trace) -> object:
    if not isinstance(value, Ref):
        return value if isinstance(value, str | int | float) else None
    if value.call not in trace:
        return None
    answer = trace[value.call]
    if value.side is Side.CHOSEN and (chosen := value.call.chosen_name):
        steps = answer.exchange.request.url.split("?")[0].split("/")
        return next((step for step in reversed(steps) if _could_be(step, chosen)), None)
    source = {Side.RECEIVED: answer.received, Side.SENT: answer.sent}.get(value.side)
    return _at(source, value.path)


def _could_be(text: str, chosen: Unique) -> bool:
    return (
        bool(chosen.prefix)
        and text.startswith(chosen.prefix)
        and len(text) == len(chosen.prefix) + chosen.length
    )


def _at(value: object, path: Path) -> object:
    for step in path:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value


def _echoes(call: Call, known: list[_Known], body: object) -> Iterator[Echo]:
    by_name: dict[str, list[_Known]] = {}
    for each in known:
        by_name.setdefault(each.name, []).append(each)
    tops = body.items() if isinstance(body, dict) else ()
    lists = {(): body} if isinstance(body, list) else {(key,): v for key, v in tops if _holds_objects(v)}
    for within, items in lists.items():
        found = [list(_repeated(item, by_name, within)) for item in items if isinstance(item, dict)]
        best = max(found, key=lambda echoes: len({each.path for each in echoes}), default=[])
        # In a shared list, a constant may be there by another's doing.
        if call.on_own_data or any(isinstance(each.value, Ref) for each in best):
            yield from best
    if isinstance(body, dict):
        rest = {key: each for key, each in body.items() if (key,) not in lists}
        yield from _repeated(rest, by_name, None, frozenset(body))
        # An opening balance, say, comes back under other names.
        large = [each for _, each in leaves(call.body) if isinstance(each, int) and each >= _DISTINCTIVE]
        for path, actual in leaves(rest) if large else ():
            if not words.is_id(name_at(path)) and all(isinstance(step, str) for step in path):
                yield from (Echo(path, each, exact=False) for each in large if _equivalent(actual, each))


def _holds_objects(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(each, dict) for each in value)


def _repeated(
    record: dict[str, object],
    by_name: dict[str, list[_Known]],
    within: Path | None,
    top: frozenset[str] | None = None,
) -> Iterator[Echo]:
    for path, actual in leaves(record):
        if len(path) > _DEPTH or any(step != 0 for step in path if isinstance(step, int)):
            continue
        holder = _at(record, path[:-1])
        keys = (
            top if top and len(path) == 1 else frozenset(holder) if isinstance(holder, dict) else frozenset()
        )
        for known in by_name.get(plain(name_at(path)), ()):
            exact = type(actual) is type(known.actual) and actual == known.actual
            # The ids of different things can run in step by chance, so the two objects must be alike.
            if known.holder is not None:
                if exact and len(keys & known.holder) >= _ALIKE * len(keys | known.holder) > 0:
                    yield Echo(path, known.value, within)
            elif exact and isinstance(actual, str | bool):
                yield Echo(path, known.value, within)
            elif _equivalent(actual, known.actual):
                as_read = exact and isinstance(known.value, Ref) and known.value.side is Side.RECEIVED
                small = exact and isinstance(known.value, int) and abs(known.value) < 2**31
                yield Echo(path, known.value, within, as_read or small)


def _equivalent(one: object, other: object) -> bool:
    try:
        return Decimal(str(one)) == Decimal(str(other))
    except InvalidOperation:
        return one is not None and str(one).lower() == str(other).lower() in ("true", "false")
