import json

import pytest

from antigen_daemon.generation.core.toolchain.selection import Selection
from tests.support.library import SPEC, Library
from tests.support.loopback import serve
from tests.support.specgen import generate_suite

TASK = Selection("apiTest", include_tags=("api",))


@pytest.fixture(scope="module")
def library():
    return Library()


@pytest.fixture(scope="module")
def generated(library, tmp_path_factory):
    root = tmp_path_factory.mktemp("library")
    (root / "spec.json").write_text(json.dumps(SPEC))
    (root / "antigen.yml").write_text("spec: spec.json\ngenerator: spec\n")
    with serve(library) as url:
        made = generate_suite(root, {"ANTIGEN_BASE_URL": url}, selections=(TASK,))
    assert made.result.success, made.console
    return made


def test_the_first_attempt_catches_everything(generated):
    assert (len(generated.result.attempts), generated.result.detection_rate) == (1, 1.0)


def test_its_classes_get_the_tag_without_which_the_build_would_not_run_them(generated):
    assert '@Tag("api")' in generated.source("ApiClient")


def test_it_signs_up_and_finds_the_word_before_the_token(generated):
    assert '.header("Authorization", "Token " + token)' in generated.source("ApiClient")
    assert "t0ken-value" not in "".join(path.read_text() for path in generated.folder.iterdir())


def test_it_sends_a_field_that_only_an_error_names(generated):
    assert '"room", "room" + letters(8)' in generated.source("Fixtures")


def test_it_finds_ids_in_a_header_and_in_the_second_likeliest_field(generated):
    assert 'shelf.idInLocation(), book.get("number")' in generated.source("ShelvesTest")


def test_a_broken_rule_gets_a_disabled_test_of_its_own(generated):
    assert '@Disabled("API finding: POST /shelves/{shelfId}/books pages ' in generated.source("ShelvesTest")


def test_a_redirect_is_followed(generated):
    assert ".statusCode(200)" in generated.source("CatalogueTest")


def test_what_cannot_be_reached_is_listed_with_the_answer(generated):
    assert 'GET /statistics: 500 {"message": "' in generated.console
    assert "abacus" not in generated.console


def test_it_leaves_the_data_as_it_found_it(generated, library):
    assert library.shelves == {1: {"name": "There before", "books": []}}
    assert library.tags == {"old": {"name": "old"}}
    assert "/reset" not in library.paths
