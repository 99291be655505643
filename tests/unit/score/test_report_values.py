"""Which values from traffic a report shows, and which it describes."""

import base64
import json
import random
import string
from dataclasses import replace
from urllib.parse import quote

import pytest

from antigen_daemon.cli.main import main
from antigen_daemon.load.project import load_project
from antigen_daemon.model.exchange import Request
from antigen_daemon.model.run import Doubt, Outcome, Run, Status, Trial, Verdict
from antigen_daemon.replay.divergence import describe
from antigen_daemon.replay.report import Deviation
from antigen_daemon.score.assembly.result import build_report_result, build_result
from antigen_daemon.score.masking.sensitive import has_sensitive_shape
from antigen_daemon.score.masking.source_index import SourceFile, SourceKind, build_source_index
from antigen_daemon.score.model import Generation
from tests.e2e.faults.cases import CASES
from tests.support.planning import call, project_of, record, spec_of
from tests.support.reporting import create_trial, publish_trials, read_outputs
from tests.support.runs import project_in, unscored, write_test_source


def build_report(*trials, code="", project=None):
    sources = build_source_index([SourceFile(SourceKind.TEST_CODE, code)])
    return build_report_result(Run(trials), project or project_of(), sources)


def get_evidence(exchange, field, fault_type="null_field", code="", project=None, quote=str):
    project = project or project_of()
    trial = create_trial(project, "reads", exchange, catches=lambda fault: True, quote=quote)
    faults = build_report(trial, code=code, project=project).faults
    return next(fault.evidence for fault in faults if (fault.field, fault.type) == (field, fault_type))


def filter_message(message, body, code=""):
    evidence = get_evidence(call(body={"n": 1, **body}), "n", code=code, quote=lambda _: message)
    return evidence.messages[evidence.test]


@pytest.mark.parametrize(
    ("value", "code", "expected"),
    [
        ("NEW", 'equalTo("NEW")', "NEW"),
        ("NEW", "Status.NEW", "NEW"),
        ("NEW", "// NEW", "<string, 3 characters>"),
        ("NEW", '"RENEWED"', "<string, 3 characters>"),
        ("Blue chair", r'"{\"name\": \"Blue chair\"}"', "Blue chair"),
        ("Blue chair", '"Blue" + "chair"', "<string, 10 characters>"),
        ("inProgress", '"inProgress"', "inProgress"),
        ("petBiscuit", '"""\n{"hint": "petBiscuit"}"""', "<string, 10 characters>"),
        ("café", r'"caf\u00e9"', "café"),
        ("2031-05-06T07:08:09Z", '"2031-05-06T07:08:09Z"', "2031-05-06T07:08:09Z"),
        ("sesame", 'String ADMIN_PASSWORD = "sesame";', "<string, 6 characters>"),
        ("ann@example.org", '"ann@example.org"', "<string, 15 characters>"),
        ("4012 8888 8888 1881", '"4012 8888 8888 1881"', "<string, 19 characters>"),
        ("Lp4Xq7Vt2Kd9", '"Lp4Xq7Vt2Kd9"', "<string, 12 characters>"),
        (999999, "", 999999),
        (-12.25, "", -12.25),
        (1000000, "", "<number, 7 digits>"),
        (1000000, "1_000_000L", 1000000),
        (4012888888881881, "4012888888881881L", "<number, 16 digits>"),
        ([True, {"a": "b"}], "", [True, {"a": "<string, 1 character>"}]),
    ],
)
def test_value_is_shown_only_if_test_code_contains_it(value, code, expected):
    assert get_evidence(call(body={"v": value}), "v", code=code).before == expected


def test_embedded_value_is_shown_if_the_test_sent_it():
    exchange = call("POST /things", {"due": "2031-05-06"}, sent={"due": "2031-05-06"})
    evidence = get_evidence(exchange, "due", "wrong_value", code='"""\n{"due": "2031-05-06"}"""')
    assert (evidence.before, evidence.after) == ("2031-05-06", "2031-05-07")
    assert 'equalTo("2031-05-06")' in evidence.suggestion


def test_spec_values_and_their_mutations_are_shown():
    project = project_of(schema=record(state={"enum": ["OPEN", "Zx9Qw7Kp"]}))
    evidence = get_evidence(call(body={"state": "OPEN"}), "state", "invalid_enum", project=project)
    assert (evidence.before, evidence.after) == ("OPEN", "OPEO")
    assert evidence.suggestion == '.body("state", is(oneOf("OPEN", "Zx9Qw7Kp")))'
    assert evidence.messages[evidence.test] == '{"state": "OPEO"}'


def test_mutation_of_hidden_value_is_hidden():
    evidence = get_evidence(call(body={"zip": "90210"}), "zip", "wrong_type")
    assert (evidence.before, evidence.after) == ("<string, 5 characters>", "<number, 5 digits>")
    assert "90210" not in repr(evidence)


def test_hidden_echo_is_marked_as_changed_and_gets_a_placeholder():
    exchange = call("POST /things", {"name": "Mira"}, sent={"name": "Mira"})
    evidence = get_evidence(exchange, "name", "wrong_value")
    assert (evidence.before, evidence.after) == ("<string, 4 characters>", "<string, 4 characters> (changed)")
    assert evidence.suggestion == (
        '.body("name", equalTo("<string, 4 characters>"))'
        " /* as this test sent it: replace the placeholder with the test's own value */"
    )


def test_keys_of_a_declared_map_are_values():
    project = project_of(schema=record(cash={"type": "object", "additionalProperties": {"type": "integer"}}))
    evidence = get_evidence(call(body={"cash": {"mira": 1, "ann": 2}}), "cash", code='"ann"', project=project)
    assert evidence.before == {"<string> 1": 1, "ann": 2}
    evidence = get_evidence(call(body={"cash": {"mira": 1}}), "cash.*", project=project)
    assert "mira" not in repr(evidence)


@pytest.mark.parametrize(
    "message",
    [
        "1 expectation failed.\nJSON path owner.createdAt doesn't match.\nExpected: NEW\n  Actual: null",
        "Expected status code <200> but was <500>.",
        "Expecting actual not to be null",
        "Expected: a value greater than <0>",
        "expected: <[1, 2, 3]> but was: <12.5>",
        'Cannot invoke "java.lang.String.length()" because the return value is null',
    ],
)
def test_message_without_data_is_unchanged(message):
    body = {"owner": {"createdAt": "must not be null, and greater than 0"}, "state": "NEW"}
    assert filter_message(message, body, '"NEW"') == message


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("but was: <Mira Holt>", "but was: <<string, 9 characters>>"),
        (
            "but was: <...ra Ho[l]t>",
            "but was: <...<string, 5 characters>[<string, 1 character>]<string, 1 character>>",
        ),
        ("was [77, 105, 114, 97]", "was [<string, 16 characters>]"),
        ("was [M, i, r, a]", "was [<string, 10 characters>]"),
        ("was apple river", "was <string, 11 characters>"),
        ("was 1881", "was <string, 4 characters>"),
        ("was 12345678", "was <number, 8 digits>"),
    ],
)
def test_message_hides_transformed_values(message, expected):
    body = {"name": "Mira Holt", "words": "apple river", "card": 4012888888881881}
    assert filter_message(message, body, "int apple, river;") == expected


def test_unreplayable_reason_keeps_its_own_words_and_hides_quoted_parts():
    reason = (
        "With nothing changed, it sent an unrecorded request, GET /users/mira/orders/12345678. Pass it along."
        "\nexpected: <Holt>"
    )
    (test,) = build_report(unscored("reads", Status.UNREPLAYABLE, reason), code="users orders").tests
    prefix = "With nothing changed, it sent an unrecorded request, GET /users/"
    assert test.reason == prefix + "<string>/orders/{id}. Pass it along."
    assert test.evidence == (
        prefix + "<string, 4 characters>/orders/<number, 8 digits>. Pass it along."
        "\nexpected: <<string, 4 characters>>"
    )


@pytest.mark.parametrize("name", CASES)
def test_suggestions_are_unchanged_if_sources_contain_their_values(name):
    case = CASES[name].planned
    bodies = [body for each in case.recording.exchanges for body in (each.request.body, each.response.body)]
    pending, scalars = [json.loads(body, parse_float=str) for body in bodies if body], []
    for value in pending:
        pending += (
            [*value, *value.values()] if isinstance(value, dict) else value if type(value) is list else []
        )
        scalars.append(value)
    sources = build_source_index([SourceFile(SourceKind.TEST_RESOURCE, " ".join(map(str, scalars)))])
    sources.literals.update(map(str, scalars))
    outcomes = tuple(Outcome(planned, Verdict.ESCAPED) for planned in case.plan.faults)
    run = Run((Trial(case.recording, Status.SCORED, plan=case.plan, outcomes=outcomes),))
    shown = {f.evidence.suggestion for f in build_report_result(run, case.project, sources).faults}
    expected = {f.evidence.suggestion for f in build_result(run, case.project).faults}
    assert [code for code in expected - shown if not has_sensitive_shape(code)] == []


@pytest.mark.parametrize("reports", [{"values": True}, {"bodies": True}])
def test_setting_shows_values_and_still_masks_credentials(reports):
    project = project_in(reports=reports)
    body = {"name": "Mira Holt", "token": "opensesame", "stripe_key": "Lp4Xq7Vt2Kd9Rm8Zc3"}
    exchanges = call("GET /users/mira", body), call("GET /reset/ulkWqZxKvJpRtBn", {"n": 1})
    trial = create_trial(project, "reads", *exchanges, catches=lambda fault: True, quote=str)
    result = build_report(trial, project=project)
    assert "Mira Holt" in {fault.evidence.before for fault in result.faults}
    assert "set name to null, in GET /users/mira" in {fault.evidence.change for fault in result.faults}
    assert not any(secret in repr(result) for secret in ("opensesame", "Lp4Xq7", "ulkWqZx"))
    assert [fault.id for fault in result.faults] == [fault.id for fault in build_report(trial).faults]


def test_feedback_to_a_generator_keeps_values_and_masks_credentials():
    project = project_of()
    trial = create_trial(project, "reads", call(body={"name": "Mira Holt", "token": "opensesame"}))
    values = {fault.evidence.before for fault in build_result(Run((trial,)), project).faults}
    assert {"Mira Holt", "***"} <= values


def test_generation_message_in_a_report_omits_feedback_items():
    lines = ["3 files landed in src/test/java/generated.", "These tests failed:"]
    feedback = ["- creates: expected Mira Holt", "  its answer: 200 Mira Holt"]
    generation = Generation(message="\n".join([*lines, *feedback]))
    result = build_report_result(Run(()), project_of(), build_source_index([]), generation)
    assert result.generation.message.split("\n") == lines


def create_marked_value(generator):
    def choose(alphabet, length):
        return "".join(generator.choices(alphabet, k=length))

    return generator.choice(
        [
            choose(string.ascii_lowercase, 9),
            choose(string.ascii_letters + string.digits, 14),
            f"{choose(string.ascii_lowercase, 8).title()} {choose(string.ascii_lowercase, 8)}",
            f"{choose(string.ascii_lowercase, 8)}@{choose(string.ascii_lowercase, 8)}.org",
            choose("123456789", 15),
            choose("äöüßéñжщ漢字", 9),
            f"{choose(string.ascii_letters, 8)}\"'\\<{choose(string.ascii_letters, 8)}",
        ]
    )


TRANSFORMS = (
    str,
    str.upper,
    quote,
    lambda text: text[::-1],
    lambda text: text[2:-1],
    lambda text: json.dumps(text),
    lambda text: base64.b64encode(text.encode()).decode(),
    lambda text: text.encode().hex(),
    lambda text: str(list(text.encode())),
)


@pytest.mark.parametrize("seed", range(12))
def test_marked_values_anywhere_in_traffic_reach_no_output(seed, tmp_path, capsys):
    generator, marked = random.Random(seed), []

    def mark(value=None):
        marked.append(value or create_marked_value(generator))
        return marked[-1]

    def mark_key():
        token = "".join(generator.choices(string.ascii_letters + string.digits, k=24))
        return mark(generator.choice([token, f"{token[:9]} {token[9:]}", f"{token[:9]}@example.org"]))

    def quote_traffic(body):
        quoted = [generator.choice(TRANSFORMS)(value) for value in generator.sample(values, 3)]
        marked.extend(text.strip('"') for text in quoted)
        return f"expected: <{quoted[0]}> but was: {quoted[1]}\n{quoted[2]} in {body}"

    text = {"type": "string", "maxLength": 40, "pattern": "^(?i:.*)$"}
    labels = {"type": "object", "propertyNames": {"maxLength": 2}, "additionalProperties": False}
    thing = record(name=text, labels=labels, tags={"type": "array", "items": text})
    environment = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md")}
    write_test_source(tmp_path, 'get("/things"); equalTo("NEW")')
    project = load_project(tmp_path, environment=environment)
    project = replace(project, spec=spec_of({"GET /things/{id}": thing}) if seed % 2 else None)

    sent = {"name": mark(), "count": int(mark(str(generator.randrange(10**8, 10**11)))), "tags": [mark()]}
    before = {"id": 7, "state": "NEW", **sent, "labels": {mark_key(): {"text": mark()}, "n": [mark()]}}
    update = {"name": mark()}
    path = f"/things/7/{quote(mark(), safe='')}?q={quote(mark())}&{quote(mark_key())}=1"
    exchanges = (
        call("POST /things", before, 201, sent=sent, headers=[("X-Trace", mark())]),
        call("GET /things/7", before),
        call("PATCH /things/7", before | update, sent=update),
        call("GET /things/7", before | update),
        call(f"GET {path}", [mark()], content_type=f"application/json; v={quote(mark())}"),
        call("GET /things", f"<note>{mark()}</note>", content_type="text/xml"),
    )
    deviation = describe(Deviation(Request("GET", f"http://localhost/a/{quote(mark())}"), None, True))
    reason = f"{deviation}, and ended with java.io.IOException: {mark()}\n{mark()}"
    values = list(marked)
    caught = create_trial(
        project, "strong", *exchanges, catches=lambda _: generator.random() < 0.5, quote=quote_traffic
    )
    diverged = [
        replace(o, verdict=Verdict.INCONCLUSIVE, doubt=Doubt.DIVERGED, failure=None, detail=deviation)
        for o in caught.outcomes[:3]
    ]
    trial = replace(caught, outcomes=(*diverged, *caught.outcomes[3:]))
    conclusion, console = publish_trials(
        project, trial, unscored("other", Status.UNREPLAYABLE, reason), notices=(reason,)
    )

    faults = conclusion.result.faults
    assert {"wrong_value", "stale_read", "wrong_content_type"} <= {fault.type for fault in faults}
    assert "NEW" in [fault.evidence.before for fault in faults]
    commands = [["explain", fault.id] for fault in generator.sample(faults, 3)]
    commands += [["inventory"], ["baseline", "--force"], ["merge", str(tmp_path / "antigen_result.json")]]
    output = console + read_outputs(tmp_path)
    for command in commands:
        assert main([*command, "--project", str(tmp_path)]) == 0
    output += capsys.readouterr().out + read_outputs(tmp_path)
    fragments = {part for value in marked for part in (value[:8], value[-8:]) if len(part) == 8}
    assert sorted(part for part in fragments - {"mple.org"} if part in output) == []
