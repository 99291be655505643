"""Which POSTs the spec shows to be safe, and which prerequisites and exclusions follow for the scope."""

import pytest

from antigen_daemon.errors import AntigenError
from antigen_daemon.generation.core.contracts.options import Options
from antigen_daemon.generation.core.jobs.job import plan_jobs
from antigen_daemon.generation.core.jobs.scope import describe_scope
from antigen_daemon.generation.preview import preview
from antigen_daemon.load.project import SettingsLayer, load_project
from antigen_daemon.openapi.effects import Effect, EffectClassifier
from antigen_daemon.openapi.parse import parse_spec
from antigen_daemon.openapi.resources import Resources
from tests.support.orders import order_for
from tests.support.planning import record
from tests.support.workspace_api import SPEC, TEXT, build_document

NAME, WITH_ID = record(name=TEXT), record(id=TEXT)
LIST = {"type": "array", "items": NAME}


@pytest.mark.parametrize(
    ("path", "post", "others", "expected"),
    [
        ("/me/photo", (204, NAME, None), {}, Effect.UNKNOWN),
        ("/me/photo", (201, NAME, WITH_ID), {"DELETE /me/photo": (204, None, None)}, Effect.UNKNOWN),
        ("/me/preferences", (201, NAME, WITH_ID), {}, Effect.UNKNOWN),
        ("/me/limits", (201, NAME, NAME), {"GET /me/limits": (200, None, NAME)}, Effect.UNKNOWN),
        ("/me/topics", (200, LIST, None), {"GET /me/topics": (200, None, LIST)}, Effect.UNKNOWN),
        ("/me/token", (200, None, WITH_ID), {}, Effect.UNKNOWN),
        ("/search/reindex", (200, NAME, None), {}, Effect.UNKNOWN),
        ("/jobs/{job}/run", (200, None, None), {}, Effect.UNKNOWN),
        ("/orders", (201, NAME, None), {}, Effect.CREATE),
        ("/orders", (200, NAME, WITH_ID), {}, Effect.CREATE),
        ("/orders", (200, NAME, None), {"GET /orders": (200, None, LIST)}, Effect.CREATE),
        ("/order", (200, NAME, None), {"DELETE /order/{key}": (204, None, None)}, Effect.CREATE),
        ("/orders/create", (200, NAME, None), {}, Effect.CREATE),
        ("/flags/{flag}", (201, NAME, None), {}, Effect.CREATE),
        ("/orders/{id}/pay", (200, None, None), {"POST /orders": (201, NAME, None)}, Effect.UPDATE),
        ("/orders/search", (200, NAME, LIST), {}, Effect.READ),
        ("/orders/count", (200, NAME, None), {}, Effect.READ),
        ("/token", (200, record(password=TEXT), None), {}, Effect.SIGN_IN),
    ],
)
def test_a_post_is_classified_by_what_the_spec_declares(path, post, others, expected):
    spec = parse_spec(build_document({f"POST {path}": post, **others}))
    assert EffectClassifier(Resources(spec)).classify(spec.operation(f"POST {path}")) is expected


def list_prerequisites(api=SPEC, **settings):
    return [each.name for each in order_for(api, **settings).scope.prerequisites]


def test_prerequisites_create_and_delete_what_the_scope_needs():
    assert list_prerequisites(operations=["GET /channels/*"]) == ["POST /channels", "DELETE /channels/{name}"]


def test_a_creation_that_cannot_be_undone_is_no_prerequisite():
    assert list_prerequisites(operations=["GET /members/*"]) == []
    assert list_prerequisites(operations=["GET /channels/*"], excludeOperations=["delete *"]) == []


def test_sign_up_is_a_prerequisite_only_without_configured_credentials():
    api = ["POST /auth/register", "POST /auth/login", "GET /me"]
    assert list_prerequisites(api, operations=["GET /me"]) == api[:2]
    assert list_prerequisites(api, operations=["GET /me"], auth={"bearer": "TOKEN"}) == api[1:2]


def test_the_dry_run_lists_the_prerequisites():
    order = order_for(SPEC, operations=["GET /pages/*"], generator="spec")
    assert "may call:\n- POST /pages\n- DELETE /pages/{page}" in preview(
        order, plan_jobs(order, {}), Options()
    )


def test_the_prompt_names_the_operations_that_claude_may_not_call():
    order = order_for(SPEC, operations=["GET /members/*"], excludeOperations=["/flags*"])
    prompt = preview(order, plan_jobs(order, {}), Options())
    assert "clean up: POST /me/banner, POST /members, " in prompt
    assert "one of these globs: /flags*." in prompt


def test_an_exclusion_overrides_an_exact_name():
    with pytest.raises(AntigenError, match="`excludeOperations` leaves no operation"):
        order_for(SPEC, operations=["GET /pages/{page}"], excludeOperations=["GET /pages/{id}"])


def test_an_exclusion_that_matches_no_operation_is_reported():
    order = order_for(SPEC, excludeOperations=["POST /page"])
    assert 'Did you mean "POST /pages"' in "".join(describe_scope(order.scope, SPEC, order.project.config))


def test_excluding_a_prerequisite_outdates_the_suite():
    orders = [order_for(SPEC, operations=["/pages/*"], excludeOperations=each) for each in ([], ["/pages/1"])]
    assert len({plan_jobs(each, {})[0].fingerprint for each in orders}) == 2


def test_an_option_adds_to_the_exclusions_of_the_config_file(tmp_path):
    (tmp_path / "antigen.yml").write_text("excludeOperations: /admin*\n")
    project = load_project(tmp_path, [SettingsLayer("options", {"excludeOperations": ["DELETE *"]})], {})
    assert project.config.exclude_operations == ("DELETE *", "/admin*")
