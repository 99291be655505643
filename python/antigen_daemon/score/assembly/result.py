"""A run becomes a result: each test becomes a result of its own, and `merge` adds them up."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from urllib.parse import parse_qsl, urlsplit

from antigen_daemon.config.glob import any_glob_matches
from antigen_daemon.config.simulation import Reports
from antigen_daemon.model.exchange import Phase
from antigen_daemon.model.run import Outcome, Run, Status, Trial
from antigen_daemon.plan.reading.ids import is_id_segment
from antigen_daemon.project import Project
from antigen_daemon.score.assembly.declared import declared_fields, declared_result
from antigen_daemon.score.assembly.excerpt import Excerpts, create_excerpts
from antigen_daemon.score.assembly.merge import merge
from antigen_daemon.score.assembly.report_excerpt import create_report_excerpts
from antigen_daemon.score.assembly.servers import split_by_server
from antigen_daemon.score.assembly.unscored import (
    count_status_only_responses,
    find_unrecorded_client,
    find_unscored_cause,
    get_framework_name,
)
from antigen_daemon.score.masking.hidden_names import combine_hidden_faults, has_hidden_name
from antigen_daemon.score.masking.source_index import SourceIndex
from antigen_daemon.score.model import (
    Bodies,
    Call,
    CaughtBy,
    Encounter,
    Evidence,
    Generation,
    Result,
    ResultFault,
    ResultFinding,
    ResultLeftOut,
    ResultOperation,
    ResultResponse,
    ResultTest,
    ServiceEvidence,
    Timing,
)

MAX_REASON = 1000
_FREE_PORT = re.compile(r":[3-6]\d{4}\b")
_DESCRIBED_LENGTH = re.compile(r", [\d,]+ (character|digit)s?(?=>)")
_SEGMENT = re.compile(r"(?<=/)[\w@.%~+-]*\w")


def build_report_result(
    run: Run, project: Project, sources: SourceIndex, generation: Generation | None = None
) -> Result:
    """The result that is written and printed. It shows only the values that the allow-list accepts."""
    result = _assemble_result(run, project, create_report_excerpts(run, project, sources), generation)
    if any(map(has_hidden_name, result.faults)):
        return merge(combine_hidden_faults([result]), run.shard)
    return result


def build_result(run: Run, project: Project) -> Result:
    """For a generator and its gate: credentials are masked, and all other values are kept."""
    return _assemble_result(run, project, create_excerpts(run, project), None)


def _assemble_result(run: Run, project: Project, show: Excerpts, generation: Generation | None) -> Result:
    declared = declared_result(project)
    whole = Result(
        notices=(*map(show.mask, project.notices), *map(show.text, run.notices)),
        lost=tuple(map(show.text, run.lost)),
        shard=run.shard,
        narrowed=run.narrowed,
        unsupported_tests={get_framework_name(key): count for key, count in run.unsupported_tests.items()},
        generation=generation and show.generation(generation),
        timing=Timing(run.replays, run.replay_seconds),
    )
    describe_response = cache(partial(_describe_response, project, show))
    tests = [
        replace(
            _of_trial(trial, project.config.reports, show),
            operations=_list_operations(trial, servers, describe_response, show),
        )
        for trial, servers in split_by_server(run.trials, project)
    ]
    return merge([whole, declared, *tests], run.shard)


def _of_trial(trial: Trial, reports: Reports, show: Excerpts) -> Result:
    name = trial.recording.name
    return Result(
        tests=(_test(trial, show),),
        faults=tuple(_fault(trial, name, outcome, show) for outcome in trial.outcomes),
        findings=tuple(
            ResultFinding(
                show.operation(f.operation),
                show.name(f.field),
                show.finding(f),
                f.status,
                f.invariant,
                (name,),
            )
            for f in trial.plan.findings
        ),
        left_out=tuple(
            ResultLeftOut(
                show.operation(each.operation),
                show.text(each.reason),
                *(
                    (show.get_id(each.fault), show.name(each.fault.field), each.fault.type)
                    if each.fault
                    else ()
                ),
            )
            for each in trial.plan.left_out
        ),
        calls=tuple(_calls(trial, reports, show)),
    )


def _test(trial: Trial, show: Excerpts) -> ResultTest:
    failure, full = trial.recording.failure, show.text(trial.reason or "", "", MAX_REASON)
    if trial.status is Status.FAILED and failure:
        # The message is in the build's own results, and may hold a secret that was never sent or received.
        full = f"{failure.type} at {failure.location}" if failure.location else failure.type
    reason = full
    if trial.status is Status.UNREPLAYABLE:
        first_line = _without_data(show.mask(trial.reason or "", "", MAX_REASON))
        reason = _DESCRIBED_LENGTH.sub("", show.text(first_line, "", MAX_REASON))
    brittle_on = tuple(
        show.mask(f"{show.operation(each.operation)}: {each.change}") for each in trial.brittle
    )
    evidence = None if full == reason else full
    return ResultTest(
        trial.recording.name,
        trial.status,
        reason or None,
        bool(brittle_on),
        brittle_on,
        evidence,
        module=trial.recording.context.test_module,
        unscored_cause=find_unscored_cause(trial),
        unrecorded_client=find_unrecorded_client(trial),
        status_only_responses=count_status_only_responses(trial),
    )


def _without_data(reason: str) -> str:
    """Messages, ids in a URL and free ports differ between runs with the same verdicts."""
    line = _FREE_PORT.sub(":{port}", reason.partition("\n")[0])
    return _SEGMENT.sub(lambda match: "{id}" if is_id_segment(match[0]) else match[0], line)


def _fault(trial: Trial, test: str, outcome: Outcome, show: Excerpts) -> ResultFault:
    planned, failure = outcome.planned, outcome.failure
    fault, field = planned.fault, planned.fault.field
    hit = [trial.recording.exchanges[patch.exchange] for patch in planned.patches]
    own = [exchange for exchange in hit if exchange.phase is Phase.BODY]
    called_at = next((exchange.location for exchange in own or hit), "")
    encounter = Encounter(
        test,
        outcome.verdict,
        outcome.doubt,
        (CaughtBy.ASSERTION if failure.assertion else CaughtBy.EXCEPTION) if failure else None,
        hook=bool(hit) and not own,
        location=(failure and failure.location) or called_at,
    )
    message = show.failure(planned, failure) if failure else show.about(planned, outcome.detail)
    evidence = Evidence(
        *show.values(planned),
        test,
        show.change(planned),
        show.suggestion(planned),
        {test: message} if message else {},
        show.get_hidden_verdicts(outcome),
    )
    return ResultFault(
        fault.id,
        show.operation(fault.operation),
        fault.status,
        show.name(field),
        fault.type,
        fault.variant,
        planned.basis,
        outcome.verdict,
        evidence,
        (encounter,),
    )


def _calls(trial: Trial, reports: Reports, show: Excerpts) -> Iterator[Call]:
    wanted = reports.coverage
    for seen in trial.plan.seen:
        exchange = trial.recording.exchanges[seen.exchange]
        request, response = exchange.request, exchange.response
        url = urlsplit(request.url)
        if not request.url.startswith(wanted.urls or "") or any_glob_matches(
            wanted.exclude, request.url, url.path
        ):
            continue
        bodies = None
        if reports.request_bodies or reports.response_bodies:
            bodies = Bodies(
                show.mask(f"{request.method} {url.path}{'?' * bool(url.query)}{url.query}"),
                show.body(request.body) if reports.request_bodies else None,
                show.body(response.body) if reports.response_bodies and response else None,
            )
        query = tuple(sorted({show.name(name) for name, _ in parse_qsl(url.query)}))
        yield Call(
            trial.recording.name,
            show.operation(seen.operation),
            seen.status,
            exchange.location,
            query,
            bodies,
        )


def _list_operations(
    trial: Trial,
    servers: Mapping[str, ServiceEvidence],
    describe_response: Callable[[str, int, frozenset[str]], ResultResponse],
    show: Excerpts,
) -> tuple[ResultOperation, ...]:
    responses: defaultdict[str, dict[ResultResponse, None]] = defaultdict(dict)
    for seen in trial.plan.seen:
        responses[seen.operation][describe_response(seen.operation, seen.status, frozenset(seen.fields))] = (
            None
        )
    return tuple(
        ResultOperation(show.operation(operation), responses=tuple(distinct), evidence=servers.get(operation))
        for operation, distinct in responses.items()
    )


def _describe_response(
    project: Project, show: Excerpts, operation: str, status: int, fields: frozenset[str]
) -> ResultResponse:
    return ResultResponse(
        status, tuple(map(show.name, fields)), declared_fields(project, operation, status, fields)
    )
