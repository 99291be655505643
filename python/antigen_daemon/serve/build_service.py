"""The proto's Build service."""

import json
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue

import grpc

from antigen_daemon.errors import CancelledError, explain
from antigen_daemon.gen import antigen_pb2 as pb
from antigen_daemon.load.project import SettingsLayer, load_project
from antigen_daemon.model.events import Emit, Event
from antigen_daemon.model.text import encodable
from antigen_daemon.simulation.command import Extent, Request, simulate
from antigen_daemon.simulation.session import Host

Send = Callable[[pb.Event], None]


class BuildService:
    def __init__(self, host: Host, workers: ThreadPoolExecutor) -> None:
        self._host = host
        self._workers = workers

    def simulate(self, commands: Iterator[pb.SimulateCommand], _: grpc.ServicerContext) -> Iterator[pb.Event]:
        def work(send: Send) -> pb.Finished:
            def run_tests(jvm_args: list[str]) -> Extent:
                send(pb.Event(ready=pb.Ready(jvm_args=jvm_args)))
                return Extent[pb.Extent.Name(_next(commands).finish.extent).removeprefix("EXTENT_")]

            start = _next(commands).start
            report_path = Path(start.report_path) if start.report_path else None
            request = Request(*_sources(start.project), start.shard, report_path)
            conclusion = simulate(request, run_tests, self._host, _lines(send))
            return pb.Finished(exit_code=conclusion.exit_code, message=conclusion.message)

        return self._stream(work)

    def generate(self, request: pb.GenerateRequest, context: grpc.ServicerContext) -> Iterator[pb.Event]:
        cancel = threading.Event()
        if not context.add_callback(cancel.set):
            cancel.set()

        def work(send: Send) -> pb.Finished:
            # Imported here so that a simulation's start does not pay for it.
            from antigen_daemon.generation.command import generate
            from antigen_daemon.serve.generation import options, test_setup

            project = load_project(*_sources(request.project))
            result = generate(
                project, options(request, project.root), test_setup(request), self._host, _lines(send), cancel
            )
            files = map(str, result.generated_files)
            return pb.Finished(exit_code=result.exit_code, message=result.message, generated_files=files)

        return self._stream(work)

    def _stream(self, work: Callable[[Send], pb.Finished]) -> Iterator[pb.Event]:
        events: SimpleQueue[pb.Event] = SimpleQueue()

        def run() -> None:
            try:
                finished = work(events.put)
            except Exception as error:  # noqa: BLE001 - the build must hear of every failure
                exit_code, message = explain(error)
                finished = pb.Finished(exit_code=exit_code, message=encodable(message))
            events.put(pb.Event(finished=finished))

        self._workers.submit(run)
        while not (event := events.get()).HasField("finished"):
            yield event
        yield event


def _next(commands: Iterator[pb.SimulateCommand]) -> pb.SimulateCommand:
    with suppress(StopIteration, grpc.RpcError):
        return next(commands)
    raise CancelledError


def _sources(settings: pb.ProjectSettings) -> tuple[Path, list[SettingsLayer], dict[str, str]]:
    layers = [SettingsLayer(layer.source, json.loads(layer.json)) for layer in settings.layers]
    return Path(settings.project_dir), layers, dict(settings.environment)


def _lines(send: Send) -> Emit:
    def emit(event: Event) -> None:
        send(pb.Event(line=pb.Line(text=encodable(event.text()), warning=event.warning)))

    return emit
