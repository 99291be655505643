"""Which call supplies what, judged on the suite that the spec alone suggests."""

import re
from functools import cache

import pytest

from antigen_daemon.config.model import Config
from antigen_daemon.generation.core.contracts.generator import Batch
from antigen_daemon.generation.generators.spec import SpecGenerator
from antigen_daemon.load.project import SettingsLayer, load_project
from tests.support.data import CORPUS, needs_shared

pytestmark = needs_shared


@cache
def spec_of(document):
    return load_project(CORPUS, [SettingsLayer("test", {"spec": document})], {}).spec


def suite_for(document, operation):
    generator = SpecGenerator(spec_of(document), Config(), "http://localhost:1")
    files = generator.write(Batch("all", "generated", (operation,)), []).files
    return re.sub(r"\s+", " ", "".join(text for name, text in files.items() if name.endswith("Test.java")))


@pytest.mark.parametrize(
    ("document", "operation", "expected"),
    [
        ("kinto.json", "GET /buckets/{bucket_id}/groups/{id}", 'group.get("data", "id")'),
        ("gitea.json", "GET /repos/{owner}/{repo}", 'repo.get("owner", "login"), repo.get("name")'),
        ("gitea.json", "PATCH /repos/{owner}/{repo}/issues/{index}", 'issue.get("number")'),
        ("realworld.yml", "GET /articles/{slug}", 'article.get("article", "slug")'),
        ("realworld.yml", "DELETE /articles/{slug}/favorite", "givenFavorite(article)"),
        ("realworld.yml", "GET /profiles/{username}", 'user.get("user", "username")'),
        ("spring-petclinic-rest.yml", "GET /pets/{petId}", "givenPet(owner, pettype)"),
        ("prefect.json", "POST /flow_runs/", '"flow_id", flow.get("id")'),
        ("prefect.json", "GET /flows/name/{name}", 'flow.get("name")'),
        ("prefect.json", "DELETE /deployments/{id}/schedules/{schedule_id}", 'schedule.get(0, "id")'),
        ("qdrant.json", "GET /collections/{collection_name}", "collection.name()"),
        ("swagger-petstore.yaml", "DELETE /pet/{petId}", 'pet.get("id")'),
    ],
)
def test_a_value_comes_from_the_call_that_makes_it(document, operation, expected):
    assert expected in suite_for(document, operation)
