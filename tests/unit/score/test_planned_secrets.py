"""Secrets against the faults that the planner really makes, with messages that quote whole responses."""

import pytest

from antigen_daemon.model.exchange import Failure
from antigen_daemon.model.run import Outcome, Status, Trial, Verdict
from tests.support.planning import Planned, call, project_of, record, rule, spec_of
from tests.support.runs import result_of

PASSWORD, TOKEN = 'Zq7 "ünter"/2&', "9944b09199c62bcf9418ad846dd0e4bb"
TEXT = {"type": "string", "minLength": 12, "maxLength": 40}
HEX = TEXT | {"pattern": "^[0-9a-f]{32}$"}
USER = record(id={"type": "integer"}, name={"type": "string"}, senha=TEXT, memo=TEXT, token=HEX, copy=HEX)


@pytest.mark.parametrize("spec", [None, spec_of({"POST /users": USER, "GET /users/{id}": USER})])
def test_no_part_of_a_secret_is_in_the_result(spec):
    sent = {"name": "Ann Lee", "senha": PASSWORD, "memo": PASSWORD}
    user = {"id": 7, **sent, "token": TOKEN, "copy": TOKEN}
    rules = [rule("copy", "equals", "$.token", operation="GET /users/{id}")]
    project = project_of(spec=spec, rules=rules)
    test = Planned(call("POST /users", user, sent=sent), call("GET /users/7", user), project=project)
    outcomes = tuple(
        Outcome(each, Verdict.CAUGHT, failure=Failure("Error", f"was {test.patched(each).decode()}", True))
        for each in test.plan.faults
    )
    result = result_of(
        Trial(test.recording, Status.SCORED, plan=test.plan, outcomes=outcomes), project=project
    )
    assert {"wrong_value", "invariant:rule"} <= {fault.type for fault in result.faults}
    assert all("Ann Lee" in repr(f.evidence) for f in result.faults if f.field in ("senha", "token"))
    parts = ("Zq7", "ünter", "fcnter", TOKEN[:8], TOKEN[12:20], TOKEN[-8:])
    assert [fault for fault in result.faults if any(part in repr(fault) for part in parts)] == []
    assert [finding for finding in result.findings if any(part in repr(finding) for part in parts)] == []
