"""Reports, shards and the baseline on real Gradle builds of the example."""

import json
import shutil

import pytest

from antigen_daemon.cli.main import main
from tests.support.data import FIXTURES
from tests.support.gradle import gradle, read_result
from tests.support.trading import copy_project


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = copy_project(tmp_path_factory.mktemp("example"))
    shutil.copytree(FIXTURES / "reports", project / "src/test/java", dirs_exist_ok=True)
    with (project / "antigen.yml").open("a") as config:
        config.write("reports: {dir: reports, bodies: true}\n")
    return project


@pytest.fixture(scope="module")
def simulate(project, trading_server):
    def run(name, *options, exit_code=0):
        """Gives a folder with the build's reports, job summary and log."""
        folder = project.parent / name
        folder.mkdir()
        github = {"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": str(project)}
        env = trading_server.env | github | {"GITHUB_STEP_SUMMARY": str(folder / "summary.md")}
        build = gradle(project, "test", "-DrunWithAntigen=true", *options, env=env)
        assert build.returncode == exit_code, build.stdout
        (folder / "build.log").write_text(build.stdout, encoding="utf-8")
        return shutil.copytree(project / "reports", folder, dirs_exist_ok=True)

    return run


@pytest.fixture(scope="module")
def full(simulate):
    return simulate("full", "--info")


def verdicts_only(result):
    text = json.dumps(result)
    return json.loads(text, object_hook=lambda entry: entry | {"timing": None, "evidence": None})


def test_each_tab_filters_and_a_fault_in_a_browser(full, open_report):
    result, page = read_result(full), open_report(full)
    panel = page.get_by_role("tabpanel")
    assert f"would notice {result['summary']['caught']} of" in panel.inner_text()

    panel.locator(".tile.escaped").click()
    panel.get_by_text(f"{result['summary']['escaped']} of {len(result['faults'])} faults").wait_for()
    panel.get_by_label("Type").select_option("missing_field")
    panel.get_by_role("searchbox").fill("trades price")
    panel.get_by_role("listbox").get_by_role("option").click()
    for part in ("(removed)", "OrdersTest.listsTradesOfAccount", "OrdersTest.java:", ".body("):
        assert part in page.locator("#fault-detail").inner_text()

    page.get_by_role("tab", name="Test Matrix").click()
    assert panel.locator("#grid a.escaped").count() > 0
    panel.get_by_label("Not scored").check()
    assert "OrdersTest.showsOrder" in panel.locator("#test-list").inner_text()

    page.get_by_role("tab", name="Coverage").click()
    panel.get_by_text("POST /api/v1/orders", exact=True).click()
    assert "checked" in panel.get_by_role("row").filter(has_text="total_amount").inner_text()

    page.get_by_role("tab", name="Gap Analysis").click()
    assert "GET /api/v1/orders/{order_id}" in panel.inner_text()


def test_no_report_or_log_holds_a_password_a_token_or_a_cookie(full):
    texts = {path.name: path.read_text(encoding="utf-8") for path in full.iterdir()}
    assert "used ***, *** and ***" in texts["antigen_result.json"]
    secrets = ("test123", "s3cret-pass", "eyJ", "b7e1c0ffee5e5510")
    assert [(name, secret) for name, text in texts.items() for secret in secrets if secret in text] == []


def test_annotations_reach_the_log_with_the_path_of_their_test(full):
    assert "\n::warning file=src/test/java/trading/" in (full / "build.log").read_text(encoding="utf-8")


def test_three_merged_shards_equal_the_full_run(project, full, simulate):
    shards = [simulate(f"shard-{index}", f"-Dantigen.shard={index}/3") for index in (1, 2, 3)]
    assert sum(bool(read_result(shard)["tests"]) for shard in shards) > 1
    assert main(["merge", "--project", str(project), *map(str, shards)]) == 0
    assert verdicts_only(read_result(project / "reports")) == verdicts_only(read_result(full))


def test_removing_one_assertion_fails_a_baselined_build_and_names_the_fault(project, full, simulate, request):
    source = project / "src/test/java/trading/OrdersTest.java"
    original = source.read_text()
    request.addfinalizer(lambda: (source.write_text(original), (project / "antigen-baseline.json").unlink()))
    assert main(["baseline", "--project", str(project), "--result", str(full / "antigen_result.json")]) == 0
    source.write_text(original.replace('.body("total_amount", matchesPattern(Api.MONEY))', ""))

    weakened = simulate("weakened", "--tests", "*OrdersTest", exit_code=1)
    message = (weakened / "build.log").read_text(encoding="utf-8").partition("What went wrong")[2]
    assert "POST /api/v1/orders 201: missing_field at total_amount" in message
    assert message.count("OrdersTest.fillsPurchase no longer catches it") == message.count(" at total_amount")
    assert "no longer runs" not in message
