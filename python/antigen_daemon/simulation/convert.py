"""The agent's messages as plain values, and back."""

from collections.abc import Iterable
from pathlib import Path

from antigen_daemon.gen import antigen_pb2 as pb
from antigen_daemon.model.context import RecordingContext, StartedServer
from antigen_daemon.model.exchange import (
    Exchange,
    Failure,
    Headers,
    Phase,
    RealResult,
    Recording,
    Request,
    Response,
)
from antigen_daemon.model.fault import Patch
from antigen_daemon.model.run import FileState
from antigen_daemon.replay.report import Batch, Deviation, Ending, ReplayReport
from antigen_daemon.simulation.modules import find_module

_PHASES = {pb.Phase.Value(f"PHASE_{phase.name}"): phase for phase in Phase}
RESULTS = {pb.RealResult.Value(f"REAL_RESULT_{result.name}"): result for result in RealResult}
_ENDINGS = {pb.Ending.Value(f"ENDING_{ending.name}"): ending for ending in Ending}


def recording(message: pb.Recording) -> Recording:
    return Recording(
        class_name=message.class_name,
        method=message.method,
        exchanges=tuple(map(exchange, message.exchanges)),
        invocation=tuple(message.invocation),
        result=RESULTS[message.result],
        failure=_failure(message),
        duration_millis=message.duration_millis,
        unreplayable=message.unreplayable,
        concurrently_changed_state=message.concurrently_changed_state,
    )


def convert_context(message: pb.Recording, project_root: Path) -> RecordingContext:
    context = message.context
    return RecordingContext(
        *find_module(context.class_directory, project_root),
        # Gradle gives each task the directory build/tmp/TASK/work.
        task=Path(context.task_directory).parent.name,
        jvm=message.key.jvm,
        address_settings=tuple(context.address_settings.items()),
        started_servers=tuple(
            StartedServer(port, server.site, tuple(server.concurrent_sites))
            for port, server in context.started_servers.items()
        ),
        launch_count=context.launch_count,
        unrecorded_clients=tuple(context.unrecorded_clients),
    )


def request(message: pb.Request) -> Request:
    return Request(message.method, message.url, _headers(message.headers), message.body)


def replay_report(message: pb.ReplayReport) -> ReplayReport:
    return ReplayReport(
        ending=_ENDINGS[message.ending],
        delivered=message.delivered,
        failure=_failure(message),
        deviations=tuple(map(_deviation, message.deviations)),
        detail=message.detail,
        follower=message.follower,
        seconds=message.nanos / 1e9,
        setup_problem=message.setup_problem,
        changed_files=convert_file_states(message.changed_files),
    )


def convert_file_states(messages: Iterable[pb.FileState]) -> tuple[FileState, ...]:
    return tuple(FileState(message.path, pb.FileAspect.Name(message.aspect)) for message in messages)


def batch_message(batch: Batch) -> pb.ReplayBatch:
    return pb.ReplayBatch(
        replays=[pb.Replay(patches=map(_patch_message, patches)) for patches in batch.replays],
        timeout_millis=round(batch.timeout_seconds * 1000),
    )


def _patch_message(patch: Patch) -> pb.Patch:
    return pb.Patch(
        exchange=patch.exchange,
        status=patch.status,
        content_type=patch.content_type,
        starts=patch.edits.starts,
        ends=patch.edits.ends,
        replacements=patch.edits.replacements,
        header_values=dict(patch.header_values),
        encoded_body=patch.encoded_body,
    )


def exchange(message: pb.Exchange) -> Exchange:
    answer = message.response
    response = Response(answer.status, _headers(answer.headers), answer.body, answer.encoded_body)
    return Exchange(
        request(message.request),
        response if message.HasField("response") else None,
        _PHASES[message.phase],
        message.location,
        message.client_call,
    )


def _deviation(message: pb.Deviation) -> Deviation:
    return Deviation(
        request=request(message.request),
        exchange=message.exchange if message.HasField("exchange") else None,
        after_delivery=message.after_delivery,
        follower=message.follower,
    )


def _failure(owner: pb.Recording | pb.ReplayReport) -> Failure | None:
    if not owner.HasField("failure"):
        return None
    message = owner.failure
    return Failure(message.type, message.message, message.assertion, message.location, _PHASES[message.phase])


def _headers(messages: Iterable[pb.Header]) -> Headers:
    return tuple((message.name, message.value) for message in messages)
