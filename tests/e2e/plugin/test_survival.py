"""Whatever dies, the run ends, nothing is left running, and nothing passes for a result."""

import errno
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from tests.support import jvm
from tests.support.data import FIXTURES
from tests.support.gradle import gradle, gradle_command, read_result

pytestmark = pytest.mark.skipif(os.name == "nt", reason="sends signals and makes FIFOs")

FLAG = "-DrunWithAntigen=true"
ANTIGEN = Path(sys.executable).with_name("antigen")
OLD = '{"from": "an earlier run"}'
SLOW_COMPILER = """
tasks.compileTestJava.get().doFirst {
    File(System.getenv("CITIES_STALL")).createNewFile()
    Thread.sleep(300_000)
}
"""


@pytest.fixture
def project(project):
    """With a gate that any whole run passes, and the reports of an earlier run."""
    (project / "antigen.yml").write_text("spec: api.yaml\nsimulation: {minDetectionRate: 0}\n")
    for name in "antigen_result.json", "antigen_report.html":
        (project / name).write_text(OLD)
    return project


@pytest.fixture(scope="module")
def launcher(tmp_path_factory):
    sources = FIXTURES / "plugin/single/src/test/java"
    return jvm.launcher_command(jvm.compile_java([sources], tmp_path_factory.mktemp("cities")))


@pytest.fixture
def stalled(project, api, mark, tmp_path):
    """Starts a command, and yields its process when that is stuck in a phase."""
    marker, baseline = tmp_path / "stalled", project / "antigen-baseline.json"

    @contextmanager
    def start(phase, command):
        def arrived():
            if phase == "compile":
                # The daemon starts meanwhile.
                return marker.exists() and not (project / "antigen_result.json").exists()
            if phase == "real run":
                return api.slow_call_arrived.is_set()
            if phase == "replays":
                if not (marker.exists() and marker.read_text().endswith("\n")):
                    return False
                replay = socket.create_connection(("127.0.0.1", int(marker.read_text())), timeout=300)
                process.connections.enter_context(replay)
                return replay.recv(1) == b"\0"
            try:
                process.fifos.callback(os.close, os.open(baseline, os.O_WRONLY | os.O_NONBLOCK))
            except OSError as error:
                assert error.errno == errno.ENXIO  # noqa: PT017 - nobody reads it yet
                return False
            return True

        env = {"CITIES_STALL": str(marker)} if phase in ("compile", "replays") else {}
        if phase == "real run":
            env["CITIES_SLOW"] = "true"
        elif phase == "report":
            os.mkfifo(baseline)
        elif phase == "compile":
            with (project / "build.gradle.kts").open("a") as script:
                script.write(SLOW_COMPILER)
        with ExitStack() as stack:
            process = stack.enter_context(popen(command, project, api.env | mark.env | env))
            stack.callback(process.kill)
            process.fifos = stack.enter_context(ExitStack())
            process.connections = stack.enter_context(ExitStack())
            while not arrived():
                assert process.poll() is None, process.stdout.read()
                time.sleep(0.05)
            yield process

    return start


def popen(command, project, env):
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen(command, cwd=project, env=os.environ | env, text=True, **streams)


@pytest.fixture
def ending(project, mark):
    def output_of(process):
        assert process.wait(120) != 0
        assert mark.survivors() == []
        output = process.stdout.read()
        assert "Traceback" not in output
        assert not list(project.glob(".*.tmp"))
        assert OLD not in [report.read_text() for report in project.glob("antigen_re*")]
        assert not (project / "antigen_result.json").exists() or read_result(project)["lost"]
        return output

    return output_of


@pytest.mark.parametrize("phase", ["compile", "real run", "replays", "report"])
def test_ctrl_c_of_gradle(stalled, ending, phase):
    with stalled(phase, gradle_command("test", FLAG)) as build:
        build.send_signal(signal.SIGINT)
        ending(build)


@pytest.mark.parametrize("phase", ["real run", "replays"])
def test_our_daemon_is_killed(stalled, ending, api, mark, phase):
    with stalled(phase, gradle_command("test", FLAG)) as build:
        (daemon,) = mark.processes("antigen_daemon.serve")
        daemon.kill()
        api.release.set()
        build.connections.close()
        output = ending(build)

    assert "daemon stopped unexpectedly" in output
    assert "Task :test FAILED" not in output


@pytest.mark.parametrize("phase", ["real run", "replays"])
def test_the_test_jvm_is_killed(stalled, ending, mark, phase):
    with stalled(phase, gradle_command("test", FLAG)) as build:
        (executor,) = mark.processes("Gradle Test Executor")
        executor.kill()
        assert "ended before Antigen was done" in ending(build)


@pytest.mark.parametrize("phase", ["real run", "replays"])
def test_the_gradle_daemon_is_killed(stalled, ending, mark, phase):
    with stalled(phase, gradle_command("test", FLAG, "--no-daemon")) as build:
        (daemon,) = mark.processes("antigen_daemon.serve")
        daemon.parent().kill()
        ending(build)


@pytest.mark.parametrize("phase", ["real run", "replays", "report"])
def test_ctrl_c_of_antigen_run(stalled, ending, project, launcher, phase):
    with stalled(phase, [ANTIGEN, "run", "--", *launcher]) as run:
        run.send_signal(signal.SIGINT)
        # Python acts on a signal that came just before a read only when that read returns.
        run.fifos.close()
        assert ending(run).endswith("Cancelled.\n")
    assert run.returncode == 130
    assert not list(project.glob("antigen_re*"))


def test_antigen_run_is_killed(stalled, ending, launcher):
    with stalled("replays", [ANTIGEN, "run", "--", *launcher]) as run:
        run.kill()
        ending(run)


def test_a_command_that_hides_the_death_of_its_jvm_does_not_pass_the_gate(stalled, ending, mark, launcher):
    with stalled("replays", [ANTIGEN, "run", "--", "sh", "-c", '"$@"; true', "sh", *launcher]) as run:
        (java,) = [process for process in mark.processes() if process.name() == "java"]
        java.kill()
        assert "The run is incomplete" in ending(run)


@pytest.mark.parametrize(
    ("disk", "settings", "told", "requests"),
    [
        ("size=8k", "reports: {dir: disk}", "No space left on device", 3),
        ("ro", "reports: {dir: disk/reports}", "is read-only", 0),
        ("size=4k,nr_inodes=2", "", "No space left on device", 0),
    ],
    ids=["full", "read-only", "full temp folder"],
)
def test_a_disk_that_takes_no_more(project, api, mark, launcher, ending, disk, settings, told, requests):
    # A mount that only this command sees, and that needs no root.
    private = ["unshare", "--map-root-user", "--mount"]
    (project / "disk").mkdir()
    mount = f"mount -t tmpfs -o {disk} tmpfs disk"
    if not shutil.which("unshare") or subprocess.call([*private, "sh", "-c", mount], cwd=project):
        pytest.skip("this system has no user namespaces")
    (project / "antigen.yml").write_text(settings)
    for report in project.glob("antigen_re*") if settings else ():
        report.unlink()
    script = f'{mount} && "$@"; code=$?; echo "Left: $(ls -A disk)."; exit $code'
    env = api.env | mark.env | ({} if settings else {"TMPDIR": str(project / "disk")})

    with popen([*private, "sh", "-c", script, "sh", ANTIGEN, "run", "--", *launcher], project, env) as run:
        output = ending(run)

    assert (run.returncode, len(api.requests)) == (2, requests), output
    assert told in output
    assert output.endswith("Left: .\n")


@pytest.mark.parametrize(
    ("file", "addition", "told"),
    [
        ("antigen.yml", "reports: {dir: api.yaml/reports}", "api.yaml"),
        ("src/test/java/cities/CitiesTest.java", "}", "Compilation failed"),
        ("build.gradle.kts", "tasks.test { onlyIf { false } }", "Antigen saw no test run"),
    ],
    ids=["a file in the report folder's place", "a compile error", "a skipped test task"],
)
def test_a_build_that_runs_no_test_passes_no_gate(project, api, mark, ending, file, addition, told):
    with (project / file).open("a") as changed:
        changed.write(addition)
    for report in project.glob("antigen_re*") if file == "antigen.yml" else ():
        report.unlink()

    with popen(gradle_command("test", FLAG), project, api.env | mark.env) as build:
        output = ending(build)

    assert told in output
    assert output.count("What went wrong") == 1
    assert api.requests == []


def test_two_builds_at_once(project, api, tmp_path):
    twin = shutil.copytree(project, tmp_path / "twin")
    gradle_command()

    with ThreadPoolExecutor() as pool:
        builds = list(pool.map(lambda folder: gradle(folder, "test", FLAG, env=api.env), [project, twin]))

    assert [build.returncode for build in builds] == [0, 0], [build.stdout for build in builds]
    assert read_result(project)["faults"] == read_result(twin)["faults"] != []
