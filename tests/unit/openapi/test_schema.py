import json
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from antigen_daemon.load.yaml import parse_yaml
from antigen_daemon.openapi.parse import parse_spec
from antigen_daemon.openapi.patterns import portable
from antigen_daemon.openapi.validation import Validator
from antigen_daemon.openapi.view import Bound


def operation(schema, components="{}", version="3.0.3"):
    def read(text):
        return parse_yaml(textwrap.dedent(text).replace("@", "#/components/schemas/").encode())

    payload = {"content": {"application/json": {"schema": read(schema)}}}
    post = {"requestBody": payload, "responses": {"200": payload}}
    document = {
        "openapi": version,
        "paths": {"/a": {"post": post}},
        "components": {"schemas": read(components)},
    }
    return parse_spec(document).operations[0]


def schema_of(*args):
    return operation(*args).response_schema(200)


def broken(schema, instance):
    return [(each.path, each.keyword) for each in schema.violations(instance)]


@pytest.mark.parametrize("version", ["3.0.3", "3.1.0"])
@pytest.mark.parametrize(
    "text",
    [
        "{type: string, nullable: true}",
        "{type: string, x-nullable: true}",
        "{type: string, enum: [a], nullable: true}",
        "{type: [string, 'null']}",
        "{type: [string, null]}",
        "{anyOf: [{type: string}, {type: 'null'}]}",
        "{oneOf: [{$ref: '@Text'}, {type: 'null'}]}",
        "{$ref: '@Text', nullable: true}",
        "{allOf: [{$ref: '@Text'}], nullable: true}",
        "{allOf: [{$ref: '@Text'}, {nullable: true}]}",
        "{anyOf: [{$ref: '@Text'}, {nullable: true}]}",
    ],
)
def test_every_spelling_of_nullable(text, version):
    schema = schema_of(text, "Text: {type: string}", version)
    assert [schema.accepts(each) for each in (None, "a", 7)] == [True, True, False]
    assert [(view.nullable, view.types) for view in (schema.view(), schema.view("a"))] == [
        (True, {"string"})
    ] * 2


@pytest.mark.parametrize(
    ("text", "good", "bad"),
    [
        ("{type: string}", "a", None),
        ("{type: number, minimum: 0, exclusiveMinimum: true}", 0.1, 0),
        ("{type: number, exclusiveMaximum: 5.50}", 5.4, 5.5),
        ("{type: integer, maximum: '100'}", 100, 101),
        ("{type: number, multipleOf: 0.01}", 4.35, 4.355),
        ("{type: string, enum: [NO, 1.10, 007, true, 2024-01-01]}", "1.10", "1.1"),
        ("{type: number, enum: ['1', 2.50]}", 2.5, 2),
        ("{type: String, required: true, minLength: x}", "", 1),
        (r"{type: string, pattern: '^\p{L}+$'}", "São", "S4o"),
        ("{type: string, pattern: '(', not: {pattern: '['}}", "a", 1),
        (r"{type: string, pattern: '^[\w-.]+$'}", "a-b.c", "a,b"),
        (r"{type: string, pattern: '^\<a\>$'}", "<a>", "a"),
        (r"{type: string, pattern: '^{\d+}$'}", "{1}", "{٣}"),
        (r"{type: string, pattern: '^[\p{XDigit}]\p{Punct}$'}", "f$", "f¿"),
        (r"{type: string, pattern: '\bcaf\b'}", "écafé", "cafe"),
        (r"{type: string, pattern: '^.\B.$'}", "é!", "éa"),
        (r"{type: string, pattern: '^[\b]\\b$'}", "\b\\b", "b"),
        (r"{type: string, pattern: '^\W\D\s\S$'}", "é٣\ufeff\x85", "é٣\x85a"),
        ("{type: string, pattern: '^.$'}", "\x85", "\u2028"),
        ("{type: string, pattern: '^a$'}", "a", "a\n"),
        ("{type: string, pattern: '(?s)^a.[.]$'}", "a\n.", "a\n\n"),
        ("{type: string, pattern: '^[a-z&&[^b]]$'}", "a", 1),
        (r"{type: string, pattern: '^(?!x)\h$'}", " ", 1),
        (r"{patternProperties: {'a\b': {type: string}}}", {"ab": 1}, {"aé": 1}),
        ("{dependentRequired: {a: [b]}}", {"b": 1}, {"a": 1}),
        ("{dependencies: {a: [b], c: {maxProperties: 1}}}", {"a": 1, "b": 1}, {"b": 1, "c": 1}),
        ("{if: {dependentRequired: {a: [b]}}, then: {required: [c]}}", {"a": 1}, {}),
        ("{items: [{type: string}], additionalItems: {type: integer}}", ["a", 1], ["a", "a"]),
        ("{prefixItems: [{type: string}], unevaluatedItems: false}", ["a"], ["a", 1]),
        ("{type: object, allOf: [{$ref: '@Lost'}], unevaluatedProperties: false}", {"a": 1}, 1),
        ("{type: object, not: {required: [a], allOf: [{$ref: '@Lost'}]}}", {"a": 1}, 1),
        (
            "{type: object, if: {format: x}, then: {properties: {a: {}}}, unevaluatedProperties: false}",
            {"a": 1},
            1,
        ),
        ("{multipleOf: 0.01}", 19.99, 19.995),
        ("{type: object, not: {properties: {a: {format: hostname}}}}", {"a": "!"}, 1),
        ("{type: string, if: {format: ipv4}, then: {maxLength: 15}}", "a name of some length", 1),
        ("{type: array, contains: {const: 1}, minContains: 0, maxContains: 1}", [], [1, 1]),
        ("{type: integer, enum: [0x10, 0o7]}", 16, 10),
        ("{type: boolean, enum: [yes]}", True, False),
        ("{type: number, minimum: 0, exclusiveMinimum: yes}", 1, 0),
        ("{type: object, required: [a], properties: {a: {writeOnly: yes}}}", {}, 1),
        ("{type: string, format: date}", "2024-02-29", "2023-02-29"),
        ("{type: string, format: hostname}", "not checked!", 1),
        ("{oneOf: [{type: integer}, {type: number}]}", 1, "1"),
        ("{type: array, items: [{type: string}]}", ["a", 1], [1]),
        ("{type: object, additionalProperties: {type: string}}", {"\ud800": "a"}, {"\ud800": 1}),
    ],
)
def test_checks_what_the_author_meant(text, good, bad):
    schema = schema_of(text)
    assert (schema.violations(good), schema.accepts(bad), len(schema.violations(bad))) == ([], False, 1)


def test_a_missed_pattern_is_quoted_as_written():
    (violation,) = schema_of(r"{pattern: '\ba\B'}").violations("b")
    assert violation.message == r'does not match "\ba\B"'


def test_a_search_that_gives_up_is_no_violation():
    assert schema_of(r"{pattern: '\ba'}").violations("x" * 2_000_000 + " a") == []


def test_a_negation_of_what_cannot_be_checked_is_passed_over_behind_a_ref_too():
    assert schema_of("{not: {$ref: '@Address'}}", "Address: {type: string, format: ipv4}").accepts("a name")


def test_a_generic_schema_is_never_given_the_wrong_parameter():
    components = """
        Page: {type: array, items: {$dynamicRef: '#item'}}
        Names: {$ref: '@Page', $defs: {item: {$dynamicAnchor: item, type: string}}}
        Counts: {$ref: '@Page', $defs: {item: {$dynamicAnchor: item, type: integer}}}
    """
    names, counts = (schema_of(f"{{$ref: '@{name}'}}", components, "3.1.0") for name in ("Names", "Counts"))
    assert (names.accepts(["a"]), counts.accepts([1]), names.accepts("a")) == (True, True, False)


@pytest.mark.parametrize(("version", "accepted"), [("3.0.3", True), ("3.1.0", False)])
def test_constraints_beside_a_ref_count_only_from_3_1(version, accepted):
    assert (
        schema_of("{$ref: '@Text', maxLength: 1}", "Text: {type: string}", version).accepts("ab") is accepted
    )


@pytest.mark.parametrize(
    ("text", "silent"),
    [("{}", True), ("{description: x}", True), ("{$ref: '@Gone'}", True), ("{nullable: true}", False)],
)
def test_knows_when_it_is_silent(text, silent):
    assert schema_of(text).view(1).silent is silent


def test_all_of_is_merged_with_the_tightest_bounds():
    view = schema_of(
        "allOf: [{$ref: '@Base'}, {required: [m], properties: {n: {type: integer, minimum: 2}, m: {}}}]",
        "Base: {type: object, required: [n], properties: {n: {type: number, minimum: 1, maximum: 9}}}",
    ).view()
    n = view.member("n").view()
    assert (view.required, list(view.properties), view.member("other")) == ({"n", "m"}, ["n", "m"], None)
    assert (n.types, n.minimum, n.maximum, n.required) == ({"integer"}, Bound(2), Bound(9), None)


def test_properties_that_travel_one_way_are_required_only_that_way():
    post = operation(
        "{allOf: [{$ref: '@User'}], required: [id, password], not: {required: [password, root]}}",
        "User: {properties: {id: {readOnly: true}, password: {$ref: '@Secret'}}}\nSecret: {writeOnly: true}",
    )
    response, request = post.response_schema(200), post.request_body.json.schema
    assert (response.view().required, broken(response, {"root": 1})) == ({"id"}, [(("id",), "required")])
    assert (request.view().required, broken(request, {})) == ({"password"}, [(("password",), "required")])


CAT = "{allOf: [{$ref: '@Pet'}, {required: [lives], properties: {lives: {type: integer}}}]}"
DOG = "{allOf: [{$ref: '@Pet'}, {properties: {bark: {type: string}}}]}"
PET = "type: object, required: [kind], properties: {kind: {type: string}}"
UNION = "oneOf: [{$ref: '@Dog'}, {$ref: '@Cat'}]"


@pytest.mark.parametrize(
    ("pet", "tag"),
    [
        ("discriminator: kind", "Cat"),
        ("discriminator: {propertyName: kind, mapping: {cat: '@Cat', dog: Dog}}", "cat"),
        (f"discriminator: {{propertyName: kind}}, {UNION}", "Cat"),
    ],
)
def test_a_discriminator_binds_an_object_to_its_subtype(pet, tag):
    schema = schema_of("$ref: '@Pet'", f"Pet: {{{PET}, {pet}}}\nCat: {CAT}\nDog: {DOG}")
    view = schema.view({"kind": tag, "lives": 9})
    assert (view.name, view.required, view.tags) == ("Cat", {"kind", "lives"}, {"kind": tag})
    assert broken(schema, {"kind": tag, "lives": 9}) == []
    assert broken(schema, {"kind": tag}) == [(("lives",), "required")]
    assert {each.name for each in schema.alternatives()} == {"Cat", "Dog"}


def test_an_instance_picks_its_branch_even_when_it_is_invalid():
    schema = schema_of("""
        oneOf:
          - {type: string}
          - {type: object, properties: {kind: {const: card}, number: {type: string}}}
          - {type: object, properties: {kind: {const: bank}, iban: {type: string}, bic: {type: string}}}
    """)
    invalid = {"kind": "bank", "iban": 1, "bic": 2}
    assert (schema.view().undecided, schema.view("a").types, len(schema.alternatives())) == (
        True,
        {"string"},
        3,
    )
    assert schema.view({"iban": "x"}) is schema.view(invalid)
    assert sorted(broken(schema, invalid)) == [(("bic",), "type"), (("iban",), "type")]


def test_violations_give_the_path_and_never_the_value():
    schema = schema_of("items: {additionalProperties: false, properties: {a: {maxLength: 1}}}")
    found = schema.violations([{}, {"a": "hunter2", "b": "hunter2"}])
    assert {each.path for each in found} == {(1, "a"), (1, "b")}
    assert "hunter2" not in repr(found)


def test_recursive_schemas_and_reference_loops_end():
    components = """
        Tree: {type: object, properties: {children: {items: {$ref: '@Tree'}}, loop: {$ref: '@A'}}}
        A: {allOf: [{$ref: '@B'}]}
        B: {$ref: '@A'}
    """
    schema = schema_of("$ref: '@Tree'", components)
    assert broken(schema, {"loop": 1, "children": [{"children": [1]}]}) == [
        (("children", 0, "children", 0), "type")
    ]
    assert schema.view().member("children").view().items is schema
    assert schema.view().member("loop").view().silent


def test_a_deep_value_in_nested_unions_is_not_explained_branch_by_branch():
    schema = schema_of(
        "$ref: '@A'", "A: {type: object, properties: {a: {anyOf: [{$ref: '@A'}, {$ref: '@A'}]}}}"
    )
    value = 1
    for _ in range(60):
        value = {"a": value}
    assert broken(schema, value) == [(("a",), "anyOf")]


@pytest.mark.parametrize(
    ("declared", "content_type", "chosen"),
    [
        ("*/* application/* application/json", "Application/JSON; charset=utf-8", 2),
        ("application/json application/* */*", "application/hal+json", 1),
        ("application/* application/*+json", "application/hal+json", 1),
        ("application/v1+json application/json", "application/problem+json", 1),
        ("application/v1+json text/html", "application/json", 0),
        ("application/v1+json application/v2+json", "application/json", None),
        ("application/json;v=1 application/json;v=2 application/json", 'application/json; V="2"', 1),
        ("application/json;stream=watch application/json;charset=UTF-8", "application/json", 1),
        ("application/json;v=1 application/json;v=2", "application/json", None),
        ("application/json", "text/plain", None),
    ],
)
def test_the_most_specific_media_type_describes_a_response(declared, content_type, chosen):
    content = {name: {"schema": {"const": number}} for number, name in enumerate(declared.split())}
    paths = {"/a": {"get": {"responses": {"200": {"content": content}}}}}
    schema = parse_spec({"openapi": "3.1.0", "paths": paths}).operations[0].response_schema(200, content_type)
    assert (schema and schema.node["const"]) == chosen


@given(st.lists(st.sampled_from([*"ab-^[]{}()|*+,1.&<", r"\w", r"\b", r"\<", r"\-", "{2}", r"\p{Punct}"])))
def test_any_pattern_is_passed_over_or_compiles_and_is_spelled_for_good(pieces):
    spelled = portable("".join(pieces))
    assert spelled is None or portable(spelled) == spelled
    schema = schema_of(json.dumps({"type": "string", "pattern": "".join(pieces)}))
    assert schema.accepts("a-1") == (not schema.violations("a-1"))


@pytest.mark.parametrize(
    ("address", "valid"),
    [("a@example.com", True), ("a@ab--cd.com", True), ("a@b--.com", False), ("example.com", False)],
)
def test_an_email_address_is_held_to_rfc_5321(address, valid):
    assert Validator({"format": "email"}).accepts(address) is valid
