import base64
import json
from dataclasses import replace
from urllib.parse import quote_plus

import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

from antigen_daemon.model.exchange import Recording
from antigen_daemon.score.masking.masker import Masker
from antigen_daemon.score.masking.names import is_secret_name
from antigen_daemon.score.masking.project import masker_for
from antigen_daemon.score.masking.traffic import NOT_SECRETS
from tests.support.runs import exchange, project_in, spec_of

SECRET = "Zq7-hunter2"
BASIC = base64.b64encode(f"ann:{SECRET}".encode()).decode()
MULTIPART = (
    f'--b\r\nContent-Disposition: form-data; name="password"\r\nContent-Length: 11\r\n\r\n{SECRET}\r\n--b--'
)


def taught(*exchanges, project=None):
    return masker_for(project or project_in(), [Recording("T", "t", exchanges)])


@pytest.mark.parametrize(
    "traffic",
    [
        {"request_headers": {"Authorization": f"Bearer {SECRET}"}},
        {"request_headers": {"authorization": f"Basic {BASIC}"}},
        {"request_headers": {"Authorization": SECRET}},
        {"request_headers": {"X-API-Key": SECRET}},
        {"request_headers": {"Cookie": f"lang=en; shop={SECRET}"}},
        {"response_headers": {"Set-Cookie": f"JSESSIONID={SECRET}; Path=/; HttpOnly"}},
        {"response_headers": {"Location": f"/back#access_token={SECRET}&state=1"}},
        {"url": f"http://localhost/a?page=1&api_key={SECRET}"},
        {"url": f"http://ann:{SECRET}@localhost/"},
        {"sent": {"user": {"newPassword": SECRET}}},
        {"sent": f"username=ann&password={SECRET}".encode()},
        {"sent": f"user%5Bpassword%5D={SECRET}".encode()},
        {"sent": MULTIPART.encode()},
        {"sent": f"<login><ns:Password type='text'>{SECRET}</ns:Password></login>".encode()},
        {"sent": f'{{"password": "{SECRET}", broken'.encode()},
        {"got": {"access_token": SECRET}},
        {"got": {"token": f"Bearer {SECRET}"}},
        {"got": [{"session": {"id": SECRET}}]},
        {"got": {"tokens": [SECRET]}},
        {"got": {"link": f"https://localhost/reset?token={SECRET}"}},
        {"request_headers": {"Authorization": f"SSWS {SECRET}"}},
        {"request_headers": {"X-Shop-Key": SECRET}},
        {"sent": {"novaSenha": SECRET}},
        {"sent": f"contrase%C3%B1a={SECRET}".encode()},
        {"sent": {"query": f'mutation {{ login(name: "ann", password: "{SECRET}") }}'}},
        {"got": {"data": json.dumps({"password": SECRET})}},
        {"sent": [{"op": "replace", "path": "/password", "value": SECRET}]},
        {"sent": f'<user name="ann" password="{SECRET}"/>'.encode()},
        {"sent": f"<password><![CDATA[{SECRET}]]></password>".encode()},
        {"got": f'<input name="_csrf" type="hidden" value="{SECRET}">'.encode()},
    ],
    ids=str,
)
def test_a_credential_in_traffic_is_masked_wherever_it_turns_up(traffic):
    assert taught(exchange(**traffic)).mask(f'Expected: is "{SECRET}"') == 'Expected: is "***"'


KEY = "9944b09199c62bcf9418ad846dd0e4bb"


@pytest.mark.parametrize(
    "traffic",
    [
        {"url": f"http://{KEY}@localhost/"},
        {"url": f"http://localhost/weather?q=Oslo&appid={KEY}"},
        {"request_headers": {"Authorization": "Basic " + base64.b64encode(f"{KEY}:X".encode()).decode()}},
        {"got": {"key": KEY}},
    ],
    ids=str,
)
def test_a_random_key_needs_no_telling_name(traffic):
    assert taught(exchange(**traffic)).mask(f"was {KEY}.") == "was ***."


@pytest.mark.parametrize(
    "spelling",
    [
        pytest.param(r"a/b+c é*~\u0026\u003d", id="Gson"),
        pytest.param(r"a\/b+c \u00E9*~&=", id="PHP and Groovy"),
        pytest.param(r"a\\\/b+c \\u00e9*~&=", id="JSON in JSON"),
        pytest.param("a%2Fb%2Bc+%C3%A9*%7E%26%3D", id="URLEncoder"),
        pytest.param("a/b%2bc%20%c3%a9%2a~%26=", id="partly encoded"),
        pytest.param("a/b+c &#233;*~&amp;=", id="XML"),
    ],
)
def test_a_secret_is_masked_however_a_library_escapes_it(spelling):
    assert Masker(["a/b+c é*~&="]).mask(rf"%20\"{spelling}\" \n") == r"%20\"***\" \n"


def test_what_stands_in_for_a_credential_is_not_one():
    refusal = exchange(request_headers={"Authorization": "Bearer null"}, got={"senha": "must not be blank"})
    refusal = replace(refusal, response=replace(refusal.response, status=400))
    logout = exchange(response_headers={"Set-Cookie": "session=deleted"}, got={"code": "VALIDATION_ERROR_V2"})
    text = "name must not be blank, was null: deleted, VALIDATION_ERROR_V2"
    assert taught(refusal, logout).mask(text) == text


def test_the_spec_says_which_fields_and_path_segments_are_credentials():
    login = {"properties": {"word": {"$ref": "#/components/schemas/Word"}, "name": {"type": "string"}}}
    spec = spec_of({"POST /reset/{token}": {200: login}}, {"Word": {"type": "string", "format": "password"}})
    traffic = exchange("http://localhost/reset/in-the-path", sent={"word": "sesame", "name": "anna"})
    assert taught(traffic, project=project_in(spec=spec)).mask("anna sesame in-the-path") == "anna *** ***"


@pytest.mark.parametrize(
    "text",
    [
        "Expected: <bearer> of token_type, got 3600",
        "password: is required",
        "token: null",
        'String token = login("ann");',
        '.body("access_token", notNullValue())',
        "Basic authentication failed for the latest user",
        "total_tokens: 1234 in en on /orders",
    ],
)
def test_ordinary_text_is_left_alone(text):
    masker = taught(
        exchange(
            sent={"password": "test"},
            got={
                "token_type": "bearer",
                "token_expires_in": 3600,
                "total_tokens": 1234,
                "session": {"on": "orders"},
            },
            request_headers={"Cookie": "lang=en"},
        )
    )
    assert masker.mask(text) == text


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("was eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln, not", "was ***, not"),
        ("Authorization: Bearer 4f9a8b7c", "Authorization: Bearer ***"),
        ('{"password":"a \\" b","name":"Ann"}', '{"password":"***","name":"Ann"}'),
        ('"{\\"password\\": \\"open sesame\\"}"', '"{\\"password\\": \\"***\\"}"'),
        ("User(name=ann, password=sesame)", "User(name=ann, password=***)"),
        ("GET /a?token=abc&page=2", "GET /a?token=***&page=2"),
        ("jdbc:postgresql://ann:sesame@localhost/shop", "jdbc:postgresql://ann:***@localhost/shop"),
    ],
)
def test_a_credential_that_no_recording_showed_is_known_by_its_shape(text, masked):
    assert Masker().mask(text) == masked


@pytest.mark.parametrize(
    "name",
    [
        *("Password2", "user_pass", "PHPSESSID", "connect.sid", "X-CSRF-Token", "privateKey", "secretkey"),
        *(
            "senha",
            "contraseña",
            "mot_de_passe",
            "neuesPasswort",
            "hasło",
            "şifre",
            "Пароль",
            "用户密码",
            "비밀번호",
        ),
    ],
)
def test_names_of_credentials(name):
    assert is_secret_name(name)


@pytest.mark.parametrize(
    "name",
    [
        "author",
        "pass_rate",
        "token_type",
        "shipping",
        "key",
        "code",
        "passenger",
        "",
        "resenha",
        "senha_status",
        "名前",
    ],
)
def test_names_of_other_things(name):
    assert not is_secret_name(name)


def test_a_long_secret_that_a_message_cut_short_is_masked():
    assert Masker(["4f9a8b7c6d5e4f3a2b1c0d9e8f7a"]).mask("was <4f9a8b7c6d5e4f3a2b...>") == "was <***...>"


def test_the_config_names_variables_and_the_spec_names_headers():
    spec = spec_of({"GET /a": {200: None}})
    spec["components"]["securitySchemes"] = {"k": {"type": "apiKey", "in": "header", "name": "X-Tenant"}}
    environment = {"SHOP": "from-config", "CI_TOKEN": "from-the-shell", "PWD": "/home/ann/shop"}
    project = project_in(spec=spec, environment=environment, requiredEnv=["SHOP"])
    masker = taught(exchange(request_headers={"X-Tenant": "from-header"}), project=project)
    assert (
        masker.mask("from-config from-the-shell from-header /home/ann/shop") == "*** *** *** /home/ann/shop"
    )


def test_values_are_masked_by_their_field_and_keep_their_shape():
    masker = Masker()
    user = {"name": "Ann", "pin": 1234, "apiKey": "k", "token": None, "has_password": True}
    assert masker.mask_value(user, "user") == user | {"pin": "***", "apiKey": "***"}
    assert masker.mask_value("abc", "items[*].token") == "***"
    assert masker.mask_value("", "token") == ""


def test_a_password_that_is_a_plain_word_does_not_hide_fields_and_paths():
    masker = Masker(["password", "9f8e7d6c5b4a"])
    assert masker.mask('.body("password", x)', keep="password") == '.body("password", x)'
    assert Masker(["admin"]).mask("was admin", keep="administrator") == "was ***"
    assert masker.mask_name("POST /reset-password/9f8e7d6c5b4a") == "POST /reset-password/***"


@given(st.text(st.characters(exclude_characters="*", codec="utf-8"), min_size=8), st.text(), st.text())
@example("pass\\007", "", "0")
def test_no_spelling_of_a_secret_survives(secret, before, after):
    assume(secret not in NOT_SECRETS)
    masker = Masker([secret])
    for spelling in (secret, json.dumps(secret)[1:-1], quote_plus(secret)):
        assert spelling not in masker.mask(before + spelling + after)
