"""Runs made up in memory, for the tests of everything that comes after a simulation."""

import json
import random
from dataclasses import replace
from pathlib import Path

from antigen_daemon.config.model import Config
from antigen_daemon.model.exchange import Exchange, Failure, Phase, RealResult, Recording, Request, Response
from antigen_daemon.model.fault import Basis, Fault, Patch
from antigen_daemon.model.plan import Finding, HarmlessChange, LeftOut, Plan, PlannedFault, Seen
from antigen_daemon.model.run import Doubt, Outcome, Run, Status, Trial, Verdict
from antigen_daemon.openapi.parse import parse_spec
from antigen_daemon.project import Project
from antigen_daemon.score.assembly.result import build_result

ORDER = "GET /orders/{id}"
HOSTILE = "::error::</script><img src=x onerror=alert(1)><!--\n::error::\r##[error]\x1b[2J\x00]]>{{7*7}}|`"


def outcome(field, verdict, *, operation=ORDER, status=200, type="null_field", message="wrong", **planned):
    """`verdict` is caught, escaped, or the doubt of an inconclusive one."""
    defaults = {
        "basis": Basis.SPEC,
        "before": "9.50",
        "after": None,
        "change": f"set {field} to null",
        "suggestion": f'.body("{field}", notNullValue())',
    }
    fault = PlannedFault(Fault(operation, status, field, type), patches=(), **defaults | planned)
    if verdict == "caught":
        return Outcome(
            fault, Verdict.CAUGHT, failure=Failure("AssertionError", message, True, "OrdersTest.java:14")
        )
    if verdict == "escaped":
        return Outcome(fault, Verdict.ESCAPED)
    return Outcome(fault, Verdict.INCONCLUSIVE, Doubt(verdict))


def trial(
    method, *outcomes, seen=(), hook=False, traffic=(), class_name="demo.OrdersTest", invocation=(), **plan
):
    """A passing test with one call for each response that its outcomes, or `seen`, mention."""
    fields = {(operation, status): list(names) for operation, status, names in seen}
    for each in outcomes:
        fault = each.planned.fault
        fields.setdefault((fault.operation, fault.status), []).append(fault.field)
    index = {key: number for number, key in enumerate(fields)}
    exchanges = [
        Exchange(
            Request(operation.split()[0], "http://localhost" + operation.partition(" ")[2]),
            Response(status, body=b"{}"),
            Phase.BEFORE if hook else Phase.BODY,
            "OrdersTest.java:12",
        )
        for operation, status in fields
    ]
    placed = [
        replace(
            o,
            planned=replace(
                o.planned, patches=(Patch(index[o.planned.fault.operation, o.planned.fault.status]),)
            ),
        )
        for o in outcomes
    ]
    views = tuple(Seen(index[key], *key, tuple(names)) for key, names in fields.items())
    recording = Recording(class_name, method, (*exchanges, *traffic), invocation)
    return Trial(recording, Status.SCORED, plan=Plan(seen=views, **plan), outcomes=tuple(placed))


def unreplayable_trial(method, *fields):
    planned = trial(method, *(outcome(field, "unreplayable") for field in fields))
    return replace(planned, status=Status.UNREPLAYABLE, reason="It opened a socket.")


def unscored(method, status, reason=None, traffic=()):
    real = {Status.FAILED: RealResult.FAILED, Status.SKIPPED: RealResult.SKIPPED}.get(
        status, RealResult.PASSED
    )
    failure = (
        Failure("AssertionError", reason or "", True, "OrdersTest.java:30")
        if status is Status.FAILED
        else None
    )
    return Trial(
        Recording("demo.OrdersTest", method, tuple(traffic), result=real, failure=failure), status, reason
    )


def exchange(url="http://localhost/", sent=None, got=None, request_headers=(), response_headers=()):
    def encoded(body):
        return body if isinstance(body, bytes) else b"" if body is None else json.dumps(body).encode()

    request = Request("POST", url, tuple(dict(request_headers).items()), encoded(sent))
    return Exchange(request, Response(200, tuple(dict(response_headers).items()), encoded(got)))


def spec_of(responses, schemas=None):
    """From {"GET /orders": {200: schema or None}}."""
    paths = {}
    for operation, statuses in responses.items():
        method, path = operation.split()
        paths.setdefault(path, {})[method.lower()] = {
            "responses": {
                str(status): {
                    "description": "",
                    **({"content": {"application/json": {"schema": schema}}} if schema else {}),
                }
                for status, schema in statuses.items()
            }
        }
    info = {"title": "Shop", "version": "1"}
    return {"openapi": "3.1.0", "info": info, "paths": paths, "components": {"schemas": schemas or {}}}


def project_in(root=Path(), spec=None, rules=(), environment=None, **settings):
    return Project(
        root, Config.model_validate(settings), spec and parse_spec(spec), tuple(rules), environment or {}
    )


def write_test_source(root, text, name="src/test/java/Data.java"):
    """Reports may show what `text` contains."""
    path = root / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())


def result_of(*trials, project=None, **run):
    return build_result(Run(trials, **run), project or project_in())


def large_run(tests, faults):
    """Each test meets its own share of the faults, a fifth of its neighbour's, and has a token of its own."""
    chance = random.Random(1)
    types = ("null_field", "missing_field", "wrong_type", "boundary_value")
    share = faults // tests

    def made(number):
        token = f"eyJhbGciOiJIUzI1NiJ9.{chance.getrandbits(256):x}.{chance.getrandbits(128):x}"
        outcomes = [
            outcome(
                f"items[*].field{index % 200 // 4}",
                chance.choice(["caught", "caught", "escaped"]),
                operation=f"GET /things{index // 200}/{{id}}",
                type=types[index % 4],
                before=chance.random(),
                message=f"1 expectation failed.\nJSON path items.field{index} doesn't match.\n"
                f"Expected: <{chance.random()}>\n  Actual: null",
            )
            for index in (n % faults for n in range(number * share, (number + 1) * share + share // 5))
        ]
        login = exchange(sent={"password": f"pw-{number}-secret"}, got={"access_token": token})
        return trial(
            f"checks{number}", *outcomes, traffic=[login], class_name=f"demo.Things{number // 10}Test"
        )

    return Run(tuple(map(made, range(tests))), replays=faults * 6 // 5)


def hostile_run():
    """HOSTILE in every place where a user's text can get."""
    operation = f"GET /{HOSTILE}"
    data = {
        "operation": operation,
        "before": {HOSTILE: HOSTILE},
        "after": HOSTILE + "\ud800",
        "message": HOSTILE,
    }
    test = trial(
        HOSTILE,
        outcome(HOSTILE, "escaped", **data),
        outcome(HOSTILE, "caught", type=f"invariant:{HOSTILE}", **data),
        class_name="::error::Test",
        findings=(Finding(operation, 200, HOSTILE, HOSTILE),),
        left_out=(LeftOut(operation, HOSTILE),),
    )
    call = replace(test.recording.exchanges[0], response=Response(200, body=json.dumps([HOSTILE]).encode()))
    recording = replace(test.recording, exchanges=(call,))
    test = replace(test, recording=recording, brittle=(HarmlessChange(operation, HOSTILE, ()),))
    return Run((test, unscored("other", Status.UNREPLAYABLE, HOSTILE)), notices=(HOSTILE,))
