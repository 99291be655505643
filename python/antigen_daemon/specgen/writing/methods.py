"""The body of a test method."""

from collections.abc import Sequence
from dataclasses import replace

from antigen_daemon.specgen.checks.expectation import Expectation
from antigen_daemon.specgen.learning.journal import Purpose, Scenario, Trace
from antigen_daemon.specgen.requests.calls import Call, Ref, leaves
from antigen_daemon.specgen.requests.renames import get_renamed_creation
from antigen_daemon.specgen.writing.assertions import assertion_links, status_assertion
from antigen_daemon.specgen.writing.expectations import Mode
from antigen_daemon.specgen.writing.fixtures import Fixtures
from antigen_daemon.specgen.writing.requests import request_links
from antigen_daemon.specgen.writing.statements import chain


def body_of(
    scenario: Scenario, main: Expectation, fixtures: Fixtures, extra: Sequence[str] = (), *, lenient: bool
) -> str:
    """A lenient test checks only the status and shape of its main answer."""
    expectations, mode = fixtures.expectations, fixtures.expectations.mode
    call, read_back = scenario.main, scenario.read_back
    if lenient:
        main, read_back = replace(main, echoes=(), outcomes=()), None
    later = read_back and expectations.in_scenario(scenario, read_back)
    if later and mode is Mode.SUITE and len(later.statuses) != 1:
        read_back = later = None
    cleanup = scenario.cleanups.get(call)
    if mode is Mode.SUITE and scenario.purpose is not Purpose.SUCCESS:
        cleanup = None
    gone = _gone(scenario, expectations.ground.journal.runs(scenario)) if mode is Mode.SUITE else []
    # After a rename, the clean-up for the new identifier replaces that for the old one.
    if cleanup and (renamed := get_renamed_creation(call)):
        gone.append(renamed)
    used = {
        *call.sources,
        *gone,
        *_mentioned(main),
        *(each for step in call.history for each in step.sources),
    }
    if read_back and later:
        used |= {*read_back.sources, *_mentioned(later)}
    used |= {call} if cleanup else set()
    scope = fixtures.scope([each for each in (*call.history, call) if each in used], call)
    blocks = ["\n".join(fixtures.given(step, scope, scenario.cleanups) for step in call.history)]
    blocks.append("\n".join(fixtures.perform(call, main, scope, cleanup, extra, gone)))
    if read_back and later:
        checks = [status_assertion(later.statuses), *assertion_links(scope, later)]
        links = request_links(scope, read_back)
        blocks.append(chain(links + checks if mode is Mode.SUITE else links))
    return "\n\n".join(filter(None, blocks))


def _gone(scenario: Scenario, runs: Sequence[Trace]) -> list[Call]:
    """What the test deletes by itself needs no cleaning up."""
    if scenario.main.reads or scenario.purpose is not Purpose.SUCCESS:
        return []
    return [
        maker
        for maker, cleanup in scenario.cleanups.items()
        if maker != scenario.main
        and (
            cleanup == scenario.main
            or (scenario.main.operation.method == "DELETE" and _failed(cleanup, runs))
        )
    ]


def _mentioned(expected: Expectation) -> set[Call]:
    return {
        value.call for _, value in leaves([each.value for each in expected.echoes]) if isinstance(value, Ref)
    }


def _failed(cleanup: Call, runs: Sequence[Trace]) -> bool:
    return any(not trace[cleanup].succeeded for trace in runs if cleanup in trace)
