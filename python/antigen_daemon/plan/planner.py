"""Plans one test: a pure function of its recording, the spec, the invariants and the settings."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from antigen_daemon.config.simulation import SimulationSettings
from antigen_daemon.java.assertions import read_as_json
from antigen_daemon.model.context import ServerAddress, parse_server_address
from antigen_daemon.model.exchange import Recording
from antigen_daemon.model.fault import BASIS_RANK, INVARIANT_PREFIX, Edits, Fault, Patch
from antigen_daemon.model.plan import Finding, HarmlessChange, LeftOut, Plan, PlannedFault, Seen
from antigen_daemon.openapi.operation import is_json
from antigen_daemon.plan.changes.drafts import Draft
from antigen_daemon.plan.exclusions import excluded_call, excluded_test, ignored_fault, skipped_response
from antigen_daemon.plan.faults.invariant import evaluations, invariant_draft, invariant_finding
from antigen_daemon.plan.faults.registry import FAULT_TYPES
from antigen_daemon.plan.findings import spec_findings
from antigen_daemon.plan.harmless import harmless_changes
from antigen_daemon.plan.reading.calls import Call, own_failure, read_calls
from antigen_daemon.plan.reading.consumed_responses import find_consumed_responses
from antigen_daemon.plan.reading.history import History, Story
from antigen_daemon.plan.reading.operations import identify
from antigen_daemon.project import Project


@dataclass(slots=True)
class _Share:
    """What one exchange adds to the plan."""

    call: Call
    seen: Seen | None = None
    left_out: str | None = None  # the reason
    drafts: list[tuple[str, Draft]] = field(default_factory=list)  # with their types
    harmless: list[tuple[str, Edits]] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)


def plan_test(recording: Recording, project: Project, *, faults: bool = True) -> Plan:
    """Without `faults`, it only says what was seen, and where that breaks the spec."""
    if reason := excluded_test(project, recording):
        return Plan(excluded=reason)
    settings = project.config.simulation
    calls = read_calls(recording, project)
    shares = list(_shares(calls, settings, faults))
    drafts: dict[tuple[Fault, ServerAddress], list[tuple[Call, Draft]]] = {}
    harmless: dict[tuple[str, str], list[Patch]] = {}
    for share in shares:
        call = share.call
        # A bug in one server does not hit the same operation of another.
        address = parse_server_address(call.request.url)
        for fault_type, draft in share.drafts:
            fault = Fault(call.operation, call.status, draft.field, fault_type, draft.variant)
            drafts.setdefault((fault, address), []).append((call, draft))
        for change, edits in share.harmless:
            harmless.setdefault((call.operation, change), []).append(Patch(call.index, edits))

    disabled = project.disabled_faults(recording.class_name, recording.method)
    reasons = {fault: ignored_fault(settings, disabled, fault) for fault, _ in drafts}
    left_out = [LeftOut(share.call.operation, share.left_out) for share in shares if share.left_out]
    left_out += _list_consumed_responses(recording, calls, project)
    left_out += [LeftOut(fault.operation, reason, fault) for fault, reason in reasons.items() if reason]
    return Plan(
        faults=tuple(_planned(fault, hits) for (fault, _), hits in drafts.items() if not reasons[fault]),
        harmless=tuple(HarmlessChange(*key, tuple(patches)) for key, patches in harmless.items()),
        findings=tuple(dict.fromkeys(finding for share in shares for finding in share.findings)),
        left_out=tuple(dict.fromkeys(left_out)),
        seen=tuple(share.seen for share in shares if share.seen),
    )


def _list_consumed_responses(recording: Recording, calls: list[Call], project: Project) -> Iterator[LeftOut]:
    operations = {call.index: call.operation for call in calls}
    for index, retry_index in find_consumed_responses(recording.exchanges).items():
        exchange = recording.exchanges[index]
        if exchange.response:
            yield LeftOut(
                operations.get(retry_index) or identify(exchange.request, project).name,
                f"the HTTP client handled a {exchange.response.status} itself, so the test never saw it",
            )


def _shares(calls: list[Call], settings: SimulationSettings, faults: bool) -> Iterator[_Share]:
    history = History()
    for call in calls:
        try:
            # What an excluded call did still bears on the responses that follow it.
            yield _share(call, history.tell(call), settings, faults)
        except Exception as error:  # noqa: BLE001 - one odd body must not cost the run
            yield _share(
                replace(call, json=None, body=None, unread=own_failure(error)), Story(), settings, faults
            )


def _share(call: Call, story: Story, settings: SimulationSettings, faults: bool) -> _Share:
    if reason := excluded_call(settings, call):
        return _Share(call, left_out=reason)
    fields = tuple(each.name for each in call.body.fields.values() if each.path) if call.body else ()
    share = _Share(
        call, Seen(call.index, call.operation, call.status, fields), skipped_response(settings, call)
    )
    share.findings += spec_findings(call)
    # Clients follow a redirect by themselves, so the test never sees it.
    if call.status // 100 == 3 and call.body:
        share.left_out = (
            share.left_out or f"the body of a {call.status} is not faulted, as clients follow redirects"
        )
    if share.left_out or call.status // 100 == 3 or not faults:
        return share
    if call.unread:
        share.left_out = f"only its status is faulted: {call.unread}"
    elif call.body and (skipped := len(call.body.too_deep)):
        share.left_out = f"{skipped:,} deep fields on which the spec is silent are not faulted"
    for fault_type, drafts_of in FAULT_TYPES.items():
        share.drafts += ((fault_type.value, draft) for draft in drafts_of(call, story))
    for evaluation in evaluations(call):
        if not evaluation.holds:
            share.findings.append(invariant_finding(call, evaluation))
        elif draft := invariant_draft(call, evaluation):
            share.drafts.append((INVARIANT_PREFIX + evaluation.rule.name, draft))
    share.harmless += harmless_changes(call)
    return share


def _planned(fault: Fault, hits: list[tuple[Call, Draft]]) -> PlannedFault:
    """As a real bug would, the fault hits every matching response. Its strongest reason speaks for it."""
    call, draft = min(hits, key=lambda hit: BASIS_RANK[hit[1].basis])
    patches = (Patch(c.index, d.edits, d.status, d.content_type) for c, d in hits)
    unlabelled = draft.suggestion.startswith(".body(") and not is_json(call.content_type)
    suggestion = (read_as_json(call.media_type) if unlabelled else "") + draft.suggestion
    return PlannedFault(
        fault, draft.basis, tuple(patches), draft.before, draft.after, draft.change, suggestion
    )
