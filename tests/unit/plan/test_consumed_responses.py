"""Responses that the HTTP client handles itself get no faults."""

from dataclasses import replace

import pytest

from tests.support.planning import Planned, call


def create_exchange(client_call, status, line="GET /me"):
    return replace(call(line, {"name": "a"}, status), client_call=client_call)


def get_faulted_exchanges(planned):
    return sorted({patch.exchange for each in planned.plan.faults for patch in each.patches})


@pytest.mark.parametrize("status", [401, 403, 407, 429, 503])
def test_error_retried_within_one_client_call_is_left_out(status):
    planned = Planned(create_exchange(1, status), create_exchange(1, status), create_exchange(1, 200))

    assert get_faulted_exchanges(planned) == [2]
    assert [(each.operation, each.reason) for each in planned.plan.left_out] == [
        ("GET /me", f"the HTTP client handled a {status} itself, so the test never saw it")
    ]


@pytest.mark.parametrize(
    ("exchanges", "expected"),
    [
        pytest.param([(1, 401), (2, 200)], [0, 1], id="the test retries"),
        pytest.param([(0, 401), (0, 200)], [0, 1], id="unknown client call"),
        pytest.param([(1, 429), (1, 429)], [1], id="retries exhausted"),
        pytest.param(
            [(1, 401), (1, 200, "POST /token"), (1, 200, "GET /me?t=2")], [1, 2], id="token renewed"
        ),
        pytest.param([(1, 500), (1, 200, "POST /log")], [0, 1], id="nested call that is no retry"),
        pytest.param([(1, 429), (2, 404), (1, 200)], [1, 2], id="concurrent calls"),
    ],
)
def test_response_that_test_receives_keeps_its_faults(exchanges, expected):
    assert get_faulted_exchanges(Planned(*(create_exchange(*each) for each in exchanges))) == expected


def test_redirect_body_is_left_out():
    planned = Planned(create_exchange(1, 302, "GET /old"), create_exchange(1, 200))

    assert get_faulted_exchanges(planned) == [1]
    assert [(each.operation, "302" in each.reason) for each in planned.plan.left_out] == [("GET /old", True)]
