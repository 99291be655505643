"""Responses that are hard to write assertions for, each with other bodies that are just as right."""

from dataclasses import dataclass, field

from tests.support.planning import Planned, call, record, rule

STRING, INTEGER, NUMBER = {"type": "string"}, {"type": "integer"}, {"type": "number"}
ODD_KEYS = [
    *(
        "a.b",
        "it's",
        "x\\y",
        'say "hi"',
        "$ref",
        "@type",
        "a-b",
        "2fa",
        "a b",
        "**",
        "São",
        "a\nb",
        "\\u0041",
        "",
    ),
    *("class", "properties", "className", "empty", "size", "in", "100%s", "a[0]"),
]


@dataclass
class Case:
    planned: Planned
    also_right: list = field(default_factory=list)
    only: tuple = ()  # beginnings of fault types; each costs a Groovy compilation

    @property
    def faults(self):
        return [each for each in self.planned.plan.faults if each.fault.type.startswith(self.only or "")]


def case(body, *also_right, only=(), **options):
    return Case(Planned(call(body=body), **options), list(also_right), only)


def rules(body, *listed, also=(), **options):
    named = [rule(*each[:-1], when=each[-1], name=f"r{n}") for n, each in enumerate(listed)]
    made = case(body, *also, only=("invariant",), rules=named, **options)
    assert len(made.faults) == len(listed), made.planned.plan.findings
    return made


def many(schema):
    return {"type": "array", "items": schema}


def or_null(schema):
    return {"anyOf": [schema, {"type": "null"}]}


CAT = record(kind={"const": "cat"}, name=STRING, size={"type": "integer", "maximum": 9})
DOG = record(kind={"const": "dog"}, name=STRING, size=STRING, bark={"type": "boolean"})
TOM, REX = (
    {"kind": "cat", "name": "Tom", "size": 3},
    {"kind": "dog", "name": "Rex", "size": "L", "bark": True},
)
OWNER = record(["name"], name=STRING, age={"type": "integer", "minimum": 0})
ODD = dict.fromkeys(ODD_KEYS, 1)
EARLY, LATE = "2024-03-01T10:00:00Z", "2024-03-01T12:00:00.5+01:00"

CASES = {
    "odd keys": case(ODD, only=("wrong_type",)),
    "odd keys in a list": case([ODD, ODD], [], only=("wrong_type",)),
    "odd keys nested": case(
        {"a.b": {"it's": [{"x\\y": "v"}]}, "properties": {"class": None}},
        schema=record(
            **{
                "a.b": record(**{"it's": many(record([], **{"x\\y": STRING}))}),
                "properties": record(**{"class": or_null(STRING)}),
            }
        ),
    ),
    "optional and nullable": case(
        {"owner": {"name": "Ana", "age": 3}, "note": "x", "tags": ["a"]},
        {"note": None},
        {"owner": None, "note": None, "tags": ["b", "c"]},
        {"owner": {"name": "Bo"}, "note": ""},
        schema=record(["note"], owner=or_null(OWNER), note=or_null(STRING), tags=many(STRING)),
    ),
    "lists in lists": case(
        [{"lines": [{"n": 1}], "grid": [[1, 2]]}, {"lines": [], "grid": [[3]]}],
        [{"lines": [], "grid": [[4]]}],
        schema=many(
            record(lines=many(record(n={"type": "integer", "minimum": 1})), grid=many(many(INTEGER)))
        ),
    ),
    "maps": case({"by_id": {"17": {"cash": 1}, "18": {"cash": 2.5}}}, {"by_id": {"99": {"cash": 0}}}),
    "union in a list": case([TOM, REX], [REX], [TOM, TOM], schema=many({"oneOf": [CAT, DOG]})),
    "mixed list": case([{"a": 1}, "text"], only=("wrong_type", "null_field", "missing_field")),
    "constraints": case(
        {
            "code": "AB-12",
            "mail": "a@b.co",
            "id": "123e4567-e89b-12d3-a456-426614174000",
            "nick": "😀😀",
            "n": 2,
        }
        | {"day": "2024-01-31", "site": "https://a.example/x", "few": [1, 2], "word": "a{b"},
        only=("boundary_value", "invalid", "empty_string"),
        schema=record(
            code={"type": "string", "pattern": "^[A-Z]{2}-\\d+$"},
            word={"type": "string", "pattern": "[a-z&]\\{|^z"},
            mail={"type": "string", "format": "email"},
            id={"type": "string", "format": "uuid"},
            day={"type": "string", "format": "date"},
            site={"type": "string", "format": "uri"},
            nick={"type": "string", "minLength": 2, "maxLength": 2},
            n={"enum": [1, 2, 3]},
            few={"type": "array", "minItems": 2, "maxItems": 3},
        ),
    ),
    "numbers finer than a float": case(
        '{"big": 12.25, "long": 9007199254740993, "small": 0.1}',
        '{"big": 1000000, "long": 1, "small": 5}',
        only=("boundary_value",),
        schema=record(
            big={"type": "number", "maximum": 1000000},
            long={"type": "integer", "maximum": 9007199254740993},
            small={"type": "number", "minimum": 0.1},
        ),
    ),
    "rules on fields": rules(
        {
            "id": 7,
            "cash": "19.99",
            "state": "ON",
            "ok": True,
            "gone": None,
            "none": "",
            "tags": ["a"],
            "max": 9.5,
        },
        ("id", "greater_than", 0, None),
        ("cash", "greater_than_or_equal", -0.5, None),
        ("cash", "equals", 19.99, None),
        ("state", "in", ["ON", "it's"], None),
        ("state", "not_equals", "OFF", None),
        ("id", "not_in", [0, -1], None),
        ("ok", "equals", True, None),
        ("gone", "is_null", None),
        ("state", "is_not_null", None),
        ("none", "is_empty", None),
        ("tags", "is_not_empty", None),
        ("id", "less_than", "$.max", None),
        ("cash", "greater_than", 0.5, ("state", "in", ["ON", "a-b.class"])),
    ),
    "rules on dates": rules(
        {
            "from": EARLY,
            "to": LATE,
            "day": "2024-02-01",
            "local": "2024-03-02 08:00:00",
            "java": "2024-03-05T00:00:00+0100",
        },
        ("from", "less_than_or_equal", "$.to", None),
        ("day", "greater_than", "2024-01-01", None),
        ("local", "greater_than", "$.day", None),
        ("java", "greater_than", "$.local", None),
    ),
    "rules on lists": rules(
        {
            "cap": 9,
            "ok": ["A", "B"],
            "rows": [{"s": "A", "n": 1, "m": 2, "at": EARLY}, {"s": "B", "n": 5, "m": 5, "at": None}],
        },
        ("rows[*].n", "greater_than", 0, None),
        ("rows[*].s", "equals", "A", "any", None),
        ("rows[*].n", "greater_than", 100, "none", None),
        ("rows[*].n", "less_than_or_equal", "$.rows[*].m", None),
        ("rows[*].n", "less_than", "$.cap", None),
        ("rows[*].s", "in", "$.ok", None),
        ("rows[*].at", "is_not_null", ("rows[*].s", "equals", "A")),
        ("cap", "greater_than", 0, ("rows[*].s", "equals", "B", "any")),
        ("cap", "greater_than_or_equal", "$.rows[*].n", None),
        ("rows[0].n", "equals", 1, None),
        also=[{"cap": 50, "ok": ["A"], "rows": [{"s": "A", "n": 1, "m": 1.5, "at": LATE}]}],
    ),
    "rules on a root list": rules(
        [{"a.b": 1, "it's": "x", "lines": [{"n": 1}]}],
        ("$[*]['a.b']", "greater_than", 0, ("$[*]['it\\'s']", "is_not_empty")),
        ("$[*].lines[*].n", "less_than_or_equal", "$[*]['a.b']", None),
        also=[[]],
    ),
    "what the test did": Case(
        Planned(
            call(
                "POST /pets",
                {"id": 4, "name": "Tom", "kg": 12345.678},
                201,
                sent={"name": "Tom", "kg": 12345.678},
            ),
            call("PUT /pets/4", None, 204, sent={"name": "Rex"}),
            call("GET /pets/4", {"id": 4, "name": "Rex", "kg": 12345.678}),
            call("GET /pets", [{"id": 1, "name": "Rey"}, {"id": 4, "name": "Rex"}]),
            call("DELETE /pets/4", None, 204),
            call("GET /pets/4", {"error": "gone"}, 404, content_type="application/problem+json"),
        ),
        only=("wrong_value", "stale_read", "undeleted", "wrong_status", "wrong_content_type", "empty_list"),
    ),
    "what the test deleted or cleared": Case(
        Planned(
            call("GET /pets", [{"id": 4}]),
            call("GET /pets/4", {"id": 4, "note": "x", "deleted_at": None}),
            call("PATCH /pets/4", None, 204, sent={"note": None}),
            call("GET /pets/4", {"id": 4, "note": None, "deleted_at": None}),
            call("DELETE /pets/4", None, 204),
            call("GET /pets/4", {"id": 4, "note": None, "deleted_at": EARLY}),
            call("GET /pets", []),
        ),
        only=("stale_read", "undeleted"),
    ),
    "an empty list with a bound": case(
        {"few": []},
        {"few": [7]},
        only=("boundary_value",),
        schema=record(few=many(INTEGER) | {"maxItems": 2}),
    ),
    "JSON labelled as text": Case(Planned(call(body={"a": 1}, content_type="text/plain"))),
}
