from urllib.parse import quote, unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from antigen_daemon.openapi.parse import parse_spec


def spec_with(*names, **document):
    paths = {}
    for method, path in map(str.split, names):
        paths.setdefault(path, {})[method.lower()] = {}
    return parse_spec({"openapi": "3.0.3", "paths": paths, **document})


def name_of(spec, url, method="GET", base_paths=()):
    match = spec.match(method, url, base_paths)
    return match and match.operation.name


SPEC = spec_with(
    "GET /",
    "GET /orders/{id}",
    "GET /orders/mine",
    "DELETE /orders/{id}",
    "GET /orders/{id}/lines",
    "GET /orders/{id}.pdf",
    "GET /flows",
    "GET /flows/",
    "GET /runs/",
    "GET /runs/?beta=true",
    "GET /commits/{sha}.{kind}",
    "GET /raw/{filepath}",
    "GET /cafés",
)


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("http://localhost:8000", "GET /"),
        ("/orders/7?expand=a/b", "GET /orders/{id}"),
        ("/orders/7/", "GET /orders/{id}"),
        ("http://localhost//orders/7", "GET /orders/{id}"),
        ("/orders/mine", "GET /orders/mine"),
        ("/orders/mine/lines", "GET /orders/{id}/lines"),
        ("/orders/7.pdf", "GET /orders/{id}.pdf"),
        ("/flows", "GET /flows"),
        ("/flows/", "GET /flows/"),
        ("/runs", "GET /runs/"),
        ("/runs?beta=true", "GET /runs/?beta=true"),
        ("/raw/docs/a.md", "GET /raw/{filepath}"),
        ("/caf%C3%A9s", "GET /cafés"),
        ("/shop/api/v2/orders/7", "GET /orders/{id}"),
        ("/users/1/orders/7", None),
        ("/admin/orders/7", None),
        ("/orders/7/unknown", None),
        ("/orders", None),
        ("http://[broken/orders/7", "GET /orders/{id}"),
    ],
)
def test_finds_the_most_specific_operation(url, name):
    assert name_of(SPEC, url) == name


def test_a_literal_path_without_the_method_gives_way():
    assert name_of(SPEC, "/orders/mine", "delete") == "DELETE /orders/{id}"
    assert name_of(SPEC, "/orders/7", "PUT") is None


def test_gives_decoded_path_parameters():
    assert SPEC.match("GET", "/orders/a%2Fb").path_parameters == {"id": "a/b"}
    assert SPEC.match("GET", "/commits/v1.2.diff").path_parameters == {"sha": "v1.2", "kind": "diff"}


@pytest.mark.parametrize(
    ("server", "base"),
    [
        ({"url": "https://example.com/shop/"}, "/shop"),
        ({"url": "/shop"}, "/shop"),
        ({"url": "localhost:8080/shop"}, "/shop"),
        ({"url": "/shop"}, "/gateway/shop"),
        ({"url": "/shop"}, ""),
        ({"url": "{scheme}://h/{base}", "variables": {"base": {"default": "a/b"}}}, "/a/b"),
        ({"url": "/{v}", "variables": {"v": {"default": "one", "enum": ["one", "two"]}}}, "/two"),
        ({"url": "/t/{tenant}", "variables": {"tenant": {"default": "demo"}}}, "/t/acme"),
    ],
)
def test_strips_the_servers_base_path(server, base):
    assert (
        name_of(spec_with("GET /orders", servers=[server]), f"http://localhost{base}/orders") == "GET /orders"
    )


def test_a_base_path_is_not_taken_for_parameters():
    spec = spec_with("GET /{owner}/{repo}", servers=[{"url": "/api"}])
    assert (name_of(spec, "/api/health"), name_of(spec, "/api/a/b")) == (None, "GET /{owner}/{repo}")


def test_another_version_of_the_api_is_not_this_one_unless_base_url_says_so():
    spec = spec_with("GET /orders", servers=[{"url": "/v1"}])
    assert name_of(spec, "/v2/orders") is None
    assert name_of(spec, "/v2/orders", base_paths=["/v2"]) == "GET /orders"


templates = st.lists(
    st.sampled_from(["a", "api", "é", "{}", "{}.pdf", "{}:stop", "v{}", "{}-{}"]), max_size=3
).map(lambda parts: "/" + "/".join(parts))


def named(template):
    return template.format(*(f"{{p{number}}}" for number in range(template.count("{}"))))


@given(st.lists(templates, min_size=1, max_size=4), st.text("x7 /%?#é", min_size=1, max_size=3))
def test_a_filled_template_finds_one_that_spells_the_same_url(paths, value):
    spec = spec_with(*(f"GET {named(path)}" for path in paths))
    for path in paths:
        url = path.replace("{}", quote(value, safe=""))
        match = spec.match("GET", f"http://localhost{url}")
        assert match.operation.path.format(**match.path_parameters) == unquote(url)
        assert "{" in path or match.operation.path == path


junk = st.lists(st.sampled_from([*"/{}?#%=*.a", "{a}", "{path}", "%2F", "//", "http://"])).map("".join)


@given(junk, junk, junk)
def test_any_template_server_and_url_give_that_operation_or_none(path, server, url):
    spec = spec_with(f"GET /{path}", servers=[{"url": server}])
    assert name_of(spec, url) in (None, f"GET /{path}")
