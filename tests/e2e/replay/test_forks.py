"""Files that test JVMs share, and JVMs that are ended in the middle of a replay."""

import os
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from antigen_daemon.load.project import load_project
from antigen_daemon.model.run import Doubt
from antigen_daemon.replay import schedule
from antigen_daemon.serve.server import Daemon
from antigen_daemon.simulation.session import Simulation
from antigen_daemon.system import process
from tests.support import jvm
from tests.support.processes import eventually
from tests.support.replays import FIXTURES, QUICK, Played, compile_fixtures
from tests.support.shop import open_shop


@pytest.fixture(scope="module")
def classpath(tmp_path_factory):
    # In a jar outside the build's directories, it counts as a library.
    library_directory = tmp_path_factory.mktemp("flusher")
    classes, *_ = jvm.compile_java([FIXTURES / "flusher"], library_directory)
    library = shutil.move(
        shutil.make_archive(library_directory / "flusher", "zip", classes), library_directory / "flusher.jar"
    )
    return compile_fixtures(tmp_path_factory.mktemp("forks"), ["forks"], more_jars=[str(library)])


@pytest.fixture
def forks(tmp_path, classpath):
    """A simulation, and a function that runs one class of Forks.java in a JVM of that simulation."""
    simulation = Simulation(load_project(tmp_path), lambda event: None)
    with open_shop() as shop, Daemon() as daemon, daemon.attach(simulation) as agent:

        def run_fork(name):
            command = jvm.launcher_command(
                classpath,
                jvm_args=[*QUICK, *agent, *shop.jvm_args],
                select=["--select-class", f"forks.Forks${name}"],
            )
            return Played(
                None, process.run(command, cwd=tmp_path, env=os.environ, timeout=900), shop, tmp_path
            )

        yield simulation, run_fork


def test_a_fault_in_a_file_that_another_fork_reads_is_inconclusive_and_one_in_a_log_escapes(forks):
    simulation, run_fork = forks

    run_fork("Writer")
    played = run_fork("Reader")
    played.run = simulation.finish()

    assert played.jvm.exit_code == 0, played.jvm.stdout
    assert (played.summary("exportsName"), played.summary("logsCount")) == ("name?", "")
    outcome = next(outcome for outcome in played.trial("exportsName").outcomes if outcome.doubt)
    assert outcome.doubt is Doubt.UNREPLAYABLE
    assert outcome.detail.endswith("export.txt, which a test in another JVM reads")


@pytest.mark.skipif(os.name == "nt", reason="sends signals")
@pytest.mark.parametrize("signal_name", ["SIGINT", "SIGKILL"])
def test_only_the_real_run_s_writes_are_visible_during_a_replay_and_after_a_signal(
    forks, tmp_path, monkeypatch, signal_name
):
    # The replay must stay stalled until the signal.
    monkeypatch.setattr(schedule, "MIN_TIMEOUT_SECONDS", 600.0)
    simulation, run_fork = forks
    journal = tmp_path / "journal.txt"

    with ThreadPoolExecutor(1) as pool:
        writer = pool.submit(run_fork, "StalledWriter")
        try:
            assert eventually(lambda: journal.exists() and journal.read_text() == "committed")
            reader = run_fork("Reader")
        finally:
            for pid in simulation.pids:
                os.kill(pid, signal.Signals[signal_name])

    assert writer.result().jvm.exit_code != 0
    assert reader.jvm.exit_code == 0, reader.jvm.stdout
    assert (tmp_path / "export.txt").read_text() == "pong"
    assert (tmp_path / "pages.bin").read_text() == "page"
