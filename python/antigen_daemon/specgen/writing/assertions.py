"""The Java that checks an answer."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from antigen_daemon.java.assertions import has_content_type, has_status, read_as_json
from antigen_daemon.java.gpath import select
from antigen_daemon.java.layout import Code, flat, invoke
from antigen_daemon.java.literals import string_literal
from antigen_daemon.specgen.checks.echoes import Echo
from antigen_daemon.specgen.checks.expectation import Expectation
from antigen_daemon.specgen.requests.calls import (
    Path,
    Ref,
    Side,
)
from antigen_daemon.specgen.writing.scope import Scope, steps

_FEW = 3


def status_assertion(statuses: Sequence[int]) -> str:
    if len(statuses) == 1:
        return has_status(statuses[0])
    return f".statusCode(oneOf({', '.join(map(str, statuses))}))" if statuses else ".statusCode(succeeded())"


def assertion_links(scope: Scope, expected: Expectation) -> list[Code]:
    """Those that follow the status."""
    links: list[Code] = []
    if expected.media_type == "application/json":
        links.append(".contentType(ContentType.JSON)")
    elif expected.media_type:
        links.append(has_content_type(expected.media_type))
    if expected.shape and flat(expected.shape) != "anything()":
        links += [] if expected.labelled else [read_as_json(expected.media_type)]
        links.append(invoke(".body", '"$"', expected.shape))
    direct = [each for each in expected.echoes if each.within is None]
    for holder, matcher in _matchers(scope, direct):
        links.append(invoke(".body", _gpath(holder), matcher))
    listed = [each for each in expected.echoes if each.within is not None]
    for within, group in groupby(listed, lambda each: each.within or ()):
        parts = [_nested(path, matcher) for path, matcher in _matchers(scope, list(group))]
        whole = (
            parts[0]
            if len(parts) == 1 and flat(parts[0]).startswith("sameFields")
            else invoke("object", *parts)
        )
        links.append(invoke(".body", _gpath(within), invoke("hasItem", whole)))
    return links + [invoke(".body", _gpath(path), matcher) for path, matcher in expected.outcomes]


def _matchers(scope: Scope, echoes: Sequence[Echo]) -> Iterator[tuple[Path, Code]]:
    """Fields that an earlier answer had too are compared in one go."""
    copies: dict[tuple[Path, Ref], list[Echo]] = {}
    for echo in echoes:
        source = echo.value
        if (
            isinstance(source, Ref)
            and source.side is Side.RECEIVED
            and source.path[-1:] == echo.path[-1:]
            and echo.exact
            and not echo.differs
        ):
            copies.setdefault((echo.path[:-1], Ref(source.call, source.side, source.path[:-1])), []).append(
                echo
            )
    copies = {key: group for key, group in copies.items() if len(group) >= _FEW}
    for (holder, origin), group in copies.items():
        yield (
            holder,
            invoke("sameFields", scope.value(origin), *(steps(each.path[-1:]) for each in group)),
        )
    for echo in echoes:
        if not any(echo in group for group in copies.values()):
            same = invoke("equalTo" if echo.exact else "sameValue", scope.value(echo.value))
            yield echo.path, invoke("not", same) if echo.differs else same


def _gpath(path: Sequence[object]) -> str:
    return string_literal(select(tuple(step for step in path if isinstance(step, str | int))).gpath)


def _nested(path: Path, matcher: Code) -> Code:
    for step in reversed(path):
        matcher = (
            invoke("field", string_literal(step), matcher)
            if isinstance(step, str)
            else invoke("hasItem", matcher)
        )
    return matcher
