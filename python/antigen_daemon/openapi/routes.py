"""Which path template a URL belongs to."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar
from urllib.parse import parse_qsl, unquote

T = TypeVar("T")

PARAMETER = re.compile(r"\{([^{}]*)\}")

_ORIGIN = re.compile(r"^([a-z]+://|//)[^/?#]*", re.IGNORECASE)
MOUNT = re.compile(r"api|rest|v\d+(\.\d+)*", re.IGNORECASE)
_SPANS_SEGMENTS = re.compile(r"\{(\*[^{}]*|[^{}]*(\+|\*|path))\}", re.IGNORECASE)


@dataclass(frozen=True)
class Route(Generic[T]):
    target: T
    parameters: Mapping[str, str]


@dataclass(frozen=True)
class _Template(Generic[T]):
    target: T
    method: str
    names: tuple[str, ...]
    trailing_slash: bool
    query: frozenset[tuple[str, str]]  # some documents tell operations apart by `/path?beta=true`
    greedy: bool


@dataclass
class _Node(Generic[T]):
    literals: dict[str, "_Node[T]"] = field(default_factory=dict)
    patterns: dict[tuple[str, ...], "_Node[T]"] = field(default_factory=dict)  # by the text around parameters
    templates: list[_Template[T]] = field(default_factory=list)


def segments(path: str) -> list[str]:
    return [unquote(segment) for segment in path.split("/") if segment]


class Router(Generic[T]):
    """A literal segment beats a parameter, and an exact trailing slash beats a missing one."""

    def __init__(self, routes: Iterable[tuple[str, T]], base_paths: Sequence[str] = ()) -> None:
        """Each route is a name such as `GET /orders/{id}`, and what to find under it."""
        self._root: _Node[T] = _Node()
        self._base_paths = tuple(base_paths)
        for name, target in routes:
            self._add(name, target)

    def _add(self, name: str, target: T) -> None:
        method, _, template = name.partition(" ")
        path, _, query = template.partition("#")[0].partition("?")
        node, parts = self._root, segments(path)
        for segment in parts:
            literals = tuple(PARAMETER.split(segment)[::2])
            if len(literals) == 1:
                node = node.literals.setdefault(segment, _Node())
                continue
            if literals not in node.patterns:
                node.patterns[literals] = _Node()
                node.patterns = dict(sorted(node.patterns.items(), key=lambda item: -len("".join(item[0]))))
            node = node.patterns[literals]
        fixed = frozenset(pair for pair in parse_qsl(query) if "{" not in pair[1])
        greedy = bool(parts and _SPANS_SEGMENTS.fullmatch(parts[-1]))
        names = tuple(PARAMETER.findall(path))
        node.templates.append(_Template(target, method, names, path.endswith("/"), fixed, greedy))

    def find(self, method: str, url: str, base_paths: Sequence[str] = ()) -> Route[T] | None:
        """`url` may be a whole URL or just a path, with or without a base path."""
        path, _, query = _ORIGIN.sub("", url).partition("#")[0].partition("?")
        parts, pairs, method = segments(path), frozenset(parse_qsl(query)), method.upper()
        starts = list(dict.fromkeys(self._starts(parts, (*base_paths, *self._base_paths))))
        for greedy in (False, True):
            for start in starts:
                found = [
                    (template, values)
                    for template, values in _walk(self._root, parts[start:], (), greedy)
                    if template.method == method and template.query <= pairs
                ]
                if found:
                    template, values = _closest(found, path.endswith("/"))
                    return Route(template.target, dict(zip(template.names, values, strict=False)))
        return None

    def _starts(self, parts: list[str], base_paths: Sequence[str]) -> Iterator[int]:
        """Where in the URL the template may begin, likeliest first."""
        bases = sorted(filter(None, map(segments, base_paths)), key=len, reverse=True)
        yield from (stated := [len(base) for base in bases if _begins_with(parts, base)])
        if parts and parts[0] in self._root.literals:
            yield 0
            return
        if not stated:
            yield 0
        # A server may be mounted under a prefix that the document does not state. Only prefixes that look
        # like a mount count: /users/7/orders must not pass for /orders.
        for start in range(1, min(len(parts), 6)):
            if parts[start] in self._root.literals and (
                any(parts[:start][-len(base) :] == base for base in bases)
                or (not bases and MOUNT.fullmatch(parts[start - 1]))
            ):
                yield start


def _closest(
    found: list[tuple[_Template[T], tuple[str, ...]]], trailing_slash: bool
) -> tuple[_Template[T], tuple[str, ...]]:
    same_shape = [each for each in found if each[1] == found[0][1]]
    return max(same_shape, key=lambda each: (len(each[0].query), each[0].trailing_slash == trailing_slash))


def _begins_with(parts: list[str], base: list[str]) -> bool:
    return len(parts) >= len(base) and all(
        _capture(tuple(PARAMETER.split(wanted)[::2]), part) is not None
        for wanted, part in zip(base, parts, strict=False)
    )


def _walk(
    node: _Node[T], parts: list[str], values: tuple[str, ...], greedy: bool
) -> Iterator[tuple[_Template[T], tuple[str, ...]]]:
    if not parts:
        yield from ((template, values) for template in node.templates)
        return
    if child := node.literals.get(parts[0]):
        yield from _walk(child, parts[1:], values, greedy)
    for literals, child in node.patterns.items():
        if (captured := _capture(literals, parts[0])) is not None:
            yield from _walk(child, parts[1:], values + captured, greedy)
        if greedy:
            yield from ((each, (*values, "/".join(parts))) for each in child.templates if each.greedy)


def _capture(literals: tuple[str, ...], segment: str) -> tuple[str, ...] | None:
    """The parts of a segment between the literals: `{sha}.{kind}` has the literals "", "." and ""."""
    if len(literals) == 1:
        return () if segment == literals[0] else None
    if not (segment.startswith(literals[0]) and segment.endswith(literals[-1])):
        return None
    rest, values = segment[len(literals[0]) : len(segment) - len(literals[-1])], []
    for literal in reversed(literals[1:-1]):
        cut = rest.rfind(literal, 1, len(rest) - 1)
        if cut < 0:
            return None
        values.append(rest[cut + len(literal) :])
        rest = rest[:cut]
    return (rest, *reversed(values)) if rest else None
