"""RestAssured assertions, each to be chained after `.then()`, that demand no more than they are told to."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from antigen_daemon.body.paths import FieldPath, Wild
from antigen_daemon.java.checks import Check
from antigen_daemon.java.gpath import Selection, select
from antigen_daemon.java.literals import string_literal

_EXACT_NUMBERS = (
    "new io.restassured.path.json.config.JsonPathConfig("
    "io.restassured.path.json.config.JsonPathConfig.NumberReturnType.BIG_DECIMAL)"
)


@dataclass(frozen=True, slots=True)
class Place:
    """A field, and what may rightly be absent on the way to it."""

    path: FieldPath
    optional: bool = False  # the key may be absent
    nullable: bool = False
    loose: bool = False  # something above the field may be absent or null
    where: Mapping[int, str] = field(default_factory=dict)  # as `select` takes it
    exact: bool = False  # a float, which RestAssured reads by default, is too coarse for this field

    @property
    def certain(self) -> bool:
        return not (self.optional or self.nullable or self.loose)

    @property
    def holder(self) -> "Place":
        return replace(self, path=self.path[:-1], optional=False, nullable=False)


def satisfies(place: Place, check: Check) -> str:
    """Each value at the place passes the check, wherever there is one."""
    selection = _select(place, check)
    matcher = check.matcher if place.certain else _or_null(check.matcher)
    if selection.many:
        matcher = _or_null(f"everyItem({matcher})") if place.loose else f"everyItem({matcher})"
    return body(selection.gpath, matcher, exact=place.exact)


def somewhere(place: Place, check: Check) -> str:
    """At least one value at the place passes the check."""
    selection = _select(place, check)
    matcher = f"hasItem({check.matcher})" if selection.many else check.matcher
    return body(selection.gpath, matcher, exact=place.exact)


def nowhere(place: Place, check: Check) -> str:
    """No value in the list passes the check."""
    return body(_select(place, check).gpath, f"not(hasItem({check.matcher}))", exact=place.exact)


def has_key(place: Place) -> str:
    return satisfies(place.holder, Check(f"hasKey({string_literal(str(place.path[-1]))})"))


def never_null(place: Place) -> str:
    """The value may be absent, but is not null."""
    last = place.path[-1]
    if isinstance(last, str):
        matcher = f"hasEntry(equalTo({string_literal(last)}), nullValue())"
    else:
        matcher = "hasValue(nullValue())" if last is Wild.VALUES else "hasItem(nullValue())"
    return satisfies(place.holder, Check(matcher).negated())


def has_status(status: int) -> str:
    return f".statusCode({status})"


def has_content_type(media_type: str) -> str:
    return f".contentType(containsStringIgnoringCase({string_literal(media_type)}))"


def read_as_json(media_type: str) -> str:
    """Goes first where the response is JSON but does not say so."""
    if media_type:
        return f".parser({string_literal(media_type)}, io.restassured.parsing.Parser.JSON)"
    return ".defaultParser(io.restassured.parsing.Parser.JSON)"


def body(gpath: str, matcher: str, *, exact: bool = False) -> str:
    path = string_literal(gpath)
    if not exact:
        return f".body({path}, {matcher})"
    passes = f"{matcher}.matches(exact.jsonPath({_EXACT_NUMBERS}).get({path}))"
    return f'.body("$", exact -> describedAs("%0", {passes} ? anything() : nullValue(), {path}))'


def _select(place: Place, check: Check) -> Selection:
    selection = select(place.path, safe=place.loose, where=place.where)
    if not check.convert:
        return selection
    return replace(selection, safe=not place.certain).call(check.convert)


def _or_null(matcher: str) -> str:
    return (
        matcher
        if matcher.startswith(("not(", "nullValue(", "anyOf(nullValue("))
        else f"anyOf(nullValue(), {matcher})"
    )
