"""The proto's Agent service."""

from dataclasses import replace

from antigen_daemon.gen import antigen_pb2 as pb
from antigen_daemon.model.exchange import Response
from antigen_daemon.simulation import convert
from antigen_daemon.simulation.session import Simulation


def join(simulation: Simulation, message: pb.JoinRequest) -> pb.AgentSettings:
    return pb.AgentSettings(jvm=simulation.join(message.pid))


def record(simulation: Simulation, message: pb.Recording) -> pb.RecordReply:
    context = convert.convert_context(message, simulation.project.root)
    simulation.record((message.key.jvm, message.key.id), replace(convert.recording(message), context=context))
    return pb.RecordReply()


def next_replays(simulation: Simulation, message: pb.ReplayReports) -> pb.ReplayBatch:
    reports = [convert.replay_report(report) for report in message.reports]
    batch = simulation.next_replays((message.key.jvm, message.key.id), reports)
    return convert.batch_message(batch) if batch else pb.ReplayBatch()


def recall(simulation: Simulation, message: pb.ExchangeKey) -> pb.Bodies:
    exchange = simulation.recordings[message.test.jvm, message.test.id].exchanges[message.exchange]
    response = exchange.response or Response(0)
    return pb.Bodies(
        request=exchange.request.body, response=response.body, encoded_response=response.encoded_body
    )


def authorize(simulation: Simulation, message: pb.AuthorizeRequest) -> pb.Authorization:
    if not simulation.authorize:
        return pb.Authorization()
    answered = [convert.exchange(exchange) for exchange in message.answered]
    return pb.Authorization(refusal=simulation.authorize(convert.request(message.request), answered))


def leave(simulation: Simulation, message: pb.LeaveRequest) -> pb.Empty:
    simulation.record_file_reads(message.jvm, convert.convert_file_states(message.file_reads))
    simulation.leave(message.jvm, message.notices, message.unsupported_test_counts)
    return pb.Empty()
