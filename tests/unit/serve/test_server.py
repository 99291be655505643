import subprocess
import sys
from pathlib import Path

import grpc
import pytest

from antigen_daemon.errors import AntigenError
from antigen_daemon.gen import antigen_pb2 as pb
from antigen_daemon.load.project import load_project
from antigen_daemon.model.run import Shard
from antigen_daemon.serve.server import Daemon
from antigen_daemon.simulation.command import parse_shard
from antigen_daemon.simulation.session import Simulation


@pytest.fixture
def attached(tmp_path):
    simulation = Simulation(load_project(tmp_path), lambda event: None)
    with Daemon() as daemon, daemon.attach(simulation) as arguments:
        (argument,) = [each for each in arguments if each.startswith("-javaagent:")]
        file = Path(argument.split("=", 1)[1])
        settings = dict(line.split("=", 1) for line in file.read_text().splitlines())

        def join(token):
            headers = [("antigen-simulation", settings["simulation"])] + [("antigen-token", token)] * bool(
                token
            )
            with grpc.insecure_channel(
                f"127.0.0.1:{daemon.port}", [("grpc.enable_http_proxy", 0)]
            ) as channel:
                call = channel.unary_unary("/antigen.Agent/Join", pb.JoinRequest.SerializeToString)
                return call(pb.JoinRequest(pid=7), metadata=headers)

        assert daemon.token not in argument
        assert file.parent.stat().st_mode & 0o077 == 0
        yield simulation, join, settings["token"]


@pytest.mark.parametrize("token", ["", "wrong"])
def test_a_caller_without_the_token_is_refused(attached, token):
    simulation, join, _ = attached
    with pytest.raises(grpc.RpcError) as refusal:
        join(token)
    assert refusal.value.code() is grpc.StatusCode.UNAUTHENTICATED
    assert simulation.finish().lost == ()


def test_a_jvm_that_joins_and_never_leaves_is_lost(attached):
    simulation, join, token = attached
    join(token)
    assert "process id 7" in simulation.finish().lost[0]


def test_a_call_that_goes_wrong_in_the_daemon_leaves_no_score(attached, monkeypatch):
    simulation, join, token = attached
    monkeypatch.setattr(simulation, "join", lambda pid: 1 / 0)
    with pytest.raises(grpc.RpcError):
        join(token)
    with pytest.raises(ZeroDivisionError):
        simulation.finish()


def test_the_tests_do_not_wait_for_the_planner_or_the_reports_to_load():
    code = "import sys, antigen_daemon.serve.build_service, antigen_daemon.serve.server; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    late = ("antigen_daemon.plan.planner", "antigen_daemon.score.model", "jinja2", "lxml", "psutil")
    assert set(late) & set(loaded) == set()


def test_shards():
    assert parse_shard(" 2 / 4") == Shard(2, 4)
    for text in "0/4", "5/4", "2", "two/4":
        with pytest.raises(AntigenError, match="Write 2/4"):
            parse_shard(text)
