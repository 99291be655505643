"""The HTML report in a real browser, on made-up runs."""

import pytest

from antigen_daemon.model.run import Run
from antigen_daemon.report.publish import publish
from antigen_daemon.score.model import Generation, ResultAttempt, ResultRuling
from tests.support.runs import (
    HOSTILE,
    hostile_run,
    large_run,
    outcome,
    project_in,
    trial,
    unreplayable_trial,
    write_test_source,
)

TABS = ["Summary", "Faults", "Test Matrix", "Coverage", "Gap Analysis"]
RUN = Run(
    (
        trial("strong", outcome("id", "caught", before=9007199254740993), outcome("note", "escaped")),
        trial("weak", outcome("id", "escaped"), outcome("total", "escaped")),
    )
)


@pytest.fixture
def report_of(tmp_path, open_report):
    def show(run, fragment="", **options):
        publish(run, project_in(tmp_path, reports={"bodies": True}), lambda event: None, **options)
        return open_report(tmp_path, fragment)

    return show


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    return page.get_by_role("tabpanel")


def test_hostile_text_stays_text_on_every_tab(report_of, tmp_path):
    write_test_source(tmp_path, HOSTILE.replace("\0", ""))
    page = report_of(hostile_run())
    for name in TABS:
        panel = open_tab(page, name)
        if name == "Coverage":
            panel.locator("summary").click()
            panel.get_by_text("Response body").click()
        assert "</script><img src=x onerror=alert(1)>" in panel.inner_text()
    assert page.locator("img").count() == 0


def test_unscored_tests_are_counted_and_named_beside_escape(report_of):
    page = report_of(Run((*RUN.trials, unreplayable_trial("opensSocket", "total"))))
    assert "Passing tests not scored: 1 (1 unreplayable)" in page.locator("#omissions").inner_text()
    open_tab(page, "Faults").locator(".fault", has_text="total").click()
    assert "might catch it: OrdersTest.opensSocket" in page.locator("#fault-detail").inner_text()
    page.locator(".fault", has_text="note").click()
    assert "might catch it" not in page.locator("#fault-detail").inner_text()


def test_the_keyboard_reaches_tabs_faults_and_cells(report_of):
    page = report_of(RUN)

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    press("Tab", "ArrowRight", "/")
    page.keyboard.type("weak")
    assert page.locator(".fault .field").all_inner_texts() == ["total", "id"]
    press(*["Tab"] * 7, "ArrowDown")
    assert "9007199254740993" in page.locator("#fault-detail").inner_text()

    open_tab(page, "Test Matrix")
    press("Tab", "Tab", "Tab", "ArrowRight", "ArrowRight", "Enter")
    page.locator("#fault-detail", has_text="set note to null").wait_for()
    page.go_back()
    page.locator("#grid").wait_for()


def test_the_browsers_own_shortcuts_are_left_to_it(report_of):
    page = report_of(RUN)
    page.keyboard.press("Tab")
    page.keyboard.press("Alt+ArrowRight")
    assert page.get_by_role("tab", selected=True).inner_text() == "Summary"


def test_an_address_leads_to_one_fault_and_its_assertion_can_be_copied(report_of):
    fault = RUN.trials[1].outcomes[1].planned.fault
    page = report_of(RUN, f"#faults?verdict=escaped&id={fault.id}")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate("() => { window.setTimeout = () => 0 }")  # or the toast might be gone before it is seen
    page.locator("#fault-detail .copy").click()
    page.get_by_text("Copied").wait_for()
    assert page.evaluate("navigator.clipboard.readText()") == '.body("total", notNullValue())'


def test_a_tests_faults_say_where_only_another_test_catches_them(report_of):
    page = report_of(RUN, "#faults?test=demo.OrdersTest.weak")
    assert page.locator(".fault", has_text="escaped in this test").locator(".field").inner_text() == "id"


def test_it_follows_the_system_theme_until_told_otherwise(report_of):
    page = report_of(RUN)
    colours = "getComputedStyle(document.body).color"
    light = page.evaluate(colours)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(colours) != light
    page.locator("#theme").click()
    assert page.evaluate(colours) == light


def test_on_a_phone_the_tabs_the_faults_and_the_matrix_are_in_view(report_of):
    test = trial("hasAVeryLongName" * 4, outcome("items[*].price", "escaped"), outcome("id", "diverged"))
    page = report_of(Run((test,), lost=("A JVM died.",)))
    page.set_viewport_size({"width": 390, "height": 800})

    def right_of(selector):
        return page.locator(selector).last.evaluate("node => node.getBoundingClientRect().right")

    assert right_of("[role=tab]") <= 390
    open_tab(page, "Faults")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.locator(".fault .what").first.evaluate("node => node.scrollWidth <= node.clientWidth")
    open_tab(page, "Test Matrix")
    assert right_of("#grid td a") <= 390
    assert page.locator("#test-list .number").all_inner_texts() == ["0", "1", "1", "1", "0"]
    assert page.get_by_role("alert").is_visible()


def test_on_a_phone_names_stay_readable_and_statuses_stay_in_their_row(tmp_path, open_report):
    operation = "GET /api/v1/accounts/{account_id}"
    answers = {status: {"description": ""} for status in ("200", "401", "404", "422")}
    spec = {"openapi": "3.1.0", "paths": {operation.split()[1]: {"get": {"responses": answers}}}}
    test = trial("refusesAnOverdraft", outcome("account_number", "escaped", operation=operation))
    publish(Run((test,)), project_in(tmp_path, spec), lambda event: None)
    page = open_report(tmp_path)
    page.set_viewport_size({"width": 360, "height": 800})

    name = open_tab(page, "Test Matrix").locator("#grid tbody th")
    assert name.evaluate("node => node.scrollWidth <= node.clientWidth")
    open_tab(page, "Coverage").locator("summary").click()
    assert page.locator(".coverage td code").evaluate("node => node.getClientRects().length") == 1
    row = open_tab(page, "Gap Analysis").locator(".item", has_text="422")
    around, statuses = row.bounding_box(), row.locator(".trailing").bounding_box()
    assert statuses["y"] + statuses["height"] <= around["y"] + around["height"]


def test_generation_is_shown_even_when_no_attempt_ran(report_of):
    attempt = ResultAttempt("orders", 1, "build", None, None, 0.25, "cannot find symbol")
    ruling = ResultRuling("orders", "Test authentication", False, 0.9, "No test signs in.")
    page = report_of(Run(()), generation=Generation((attempt,), (ruling,), "No attempt was accepted.", 0.25))
    text = page.get_by_role("tabpanel").inner_text()
    for part in ("build", "$0.25", "cannot find symbol", "not met", "No test signs in."):
        assert part in text
    for name in TABS:
        assert open_tab(page, name).inner_text()


def test_twenty_thousand_faults_are_searchable_and_only_a_page_of_them_is_drawn(report_of):
    page = report_of(large_run(500, 20_000))
    for name in TABS:
        open_tab(page, name)
    assert page.locator("*").count() < 12_000
    panel = open_tab(page, "Faults")
    panel.get_by_role("searchbox").fill("things99/ field49")
    assert page.locator("#fault-count").inner_text() == "4 of 20,000 faults"
