"""The daemon's server: loopback only, and only for callers that hold this run's token."""

import json
import secrets
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import grpc
from platformdirs import user_cache_path

from antigen_daemon.gen import antigen_pb2 as pb
from antigen_daemon.report.shelf import Shelf
from antigen_daemon.serve import agent_service
from antigen_daemon.serve.access import TokenCheck, header
from antigen_daemon.simulation.session import Simulation
from antigen_daemon.system.agent import AGENT_JAR, JIT_OPTIONS

# Each open simulation and each waiting test JVM holds a thread. They start on demand.
MAX_THREADS = 4096
_OPTIONS = [
    ("grpc.max_receive_message_length", -1),
    ("grpc.so_reuseport", 0),
    # Means never. Otherwise gRPC drops a JVM that misses a ping for a minute, as one at a breakpoint does.
    ("grpc.keepalive_time_ms", 2**31 - 1),
]

Method = Callable[[Any, grpc.ServicerContext], Any]


class Daemon:
    def __init__(self) -> None:
        self.token = secrets.token_urlsafe(32)
        self.shelf = Shelf()
        self._simulations: dict[str, Simulation] = {}
        self._server = grpc.server(
            ThreadPoolExecutor(MAX_THREADS), interceptors=[TokenCheck(self.token)], options=_OPTIONS
        )
        self.port = self._server.add_insecure_port("127.0.0.1:0")
        self.add_service(
            "Agent",
            Join=self._in_simulation(agent_service.join),
            Record=self._in_simulation(agent_service.record),
            NextReplays=self._in_simulation(agent_service.next_replays),
            Recall=self._in_simulation(agent_service.recall),
            Authorize=self._in_simulation(agent_service.authorize),
            Leave=self._in_simulation(agent_service.leave),
        )

    def __enter__(self) -> Self:
        self._server.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.stop(grace=None).wait()

    def add_service(self, name: str, **methods: Method) -> None:
        service = pb.DESCRIPTOR.services_by_name[name]
        handlers = {}
        for method in service.methods:
            kinds = [
                "stream" if streams else "unary"
                for streams in (method.client_streaming, method.server_streaming)
            ]
            handlers[method.name] = getattr(grpc, "{}_{}_rpc_method_handler".format(*kinds))(
                methods[method.name],
                request_deserializer=getattr(pb, method.input_type.name).FromString,
                response_serializer=getattr(pb, method.output_type.name).SerializeToString,
            )
        self._server.add_generic_rpc_handlers(
            [grpc.method_handlers_generic_handler(service.full_name, handlers)]
        )

    @contextmanager
    def attach(self, simulation: Simulation) -> Iterator[list[str]]:
        name = secrets.token_hex(8)
        settings = {
            "port": str(self.port),
            "token": self.token,
            "simulation": name,
            "cache": str(user_cache_path("antigen", appauthor=False) / "woven"),
            "authorize": str(simulation.authorize is not None),
            "mock_admin_paths": " ".join(simulation.project.mock_admin_paths),
        }
        if shard := simulation.shard:
            settings |= {"shard_index": str(shard.index), "shard_count": str(shard.count)}
        self._simulations[name] = simulation
        try:
            # Only this user can read the folder, so the token stays off the command line.
            with TemporaryDirectory(prefix="antigen-", ignore_cleanup_errors=True) as folder:
                file = Path(folder, "connection.properties")
                # JSON's escapes are also those of a Java properties file.
                file.write_text(
                    "".join(f"{key}={json.dumps(value)[1:-1]}\n" for key, value in settings.items())
                )
                yield [f"-javaagent:{AGENT_JAR}={file}", *JIT_OPTIONS]
        finally:
            del self._simulations[name]

    def _in_simulation(self, method: Callable[[Simulation, Any], Any]) -> Method:
        def bound(request: Any, context: grpc.ServicerContext) -> Any:
            simulation = self._simulations.get(header(context.invocation_metadata(), "antigen-simulation"))
            if simulation is None:
                context.abort(grpc.StatusCode.NOT_FOUND, "That simulation has ended.")
            try:
                return method(simulation, request)
            except Exception as error:
                simulation.fail(error)
                raise

        return bound
