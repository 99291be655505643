import os
import subprocess
import sys
import threading

import psutil
import pytest

from antigen_daemon.errors import AntigenError, CancelledError
from antigen_daemon.system import process
from antigen_daemon.system.orphans import end_jvms
from tests.support.processes import Mark, children, eventually

# Starts a grandchild, says so, and then both wait.
FAMILY = """
import subprocess, sys, time
subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"])
print("started", flush=True)
time.sleep(120)
"""
SLOW_TO_END = """
import time
try:
    print("started", flush=True)
    while True:
        time.sleep(0.01)
except KeyboardInterrupt:
    time.sleep(0.2)
    print("cost")
"""


def python(code, mark=None, **options):
    return process.run([sys.executable, "-c", code], cwd=".", env=(mark or Mark()).env, **options)


def test_large_input_and_output_do_not_deadlock():
    done = python(
        "import sys; sys.stderr.write('e' * 10**6); print(len(sys.stdin.read()))", stdin=b"i" * 10**6
    )
    assert (done.exit_code, done.stdout.strip(), len(done.stderr)) == (0, "1000000", 10**6)


def test_a_timeout_ends_the_whole_family():
    mark, deadline = Mark(), process.Deadline(120)
    assert python(FAMILY, mark, timeout=deadline, on_line=lambda _: deadline.reset(0)).timed_out
    assert mark.survivors() == []


def test_a_child_that_has_timed_out_gets_longer_for_its_last_words(monkeypatch):
    monkeypatch.setattr(process, "GRACE_SECONDS", 0)
    deadline = process.Deadline(120)
    done = python(SLOW_TO_END, timeout=deadline, on_line=lambda _: deadline.reset(0))
    assert (done.timed_out, done.stdout.split()) == (True, ["started", "cost"])


def test_those_last_words_can_be_cancelled():
    cancel, deadline = threading.Event(), process.Deadline(120)
    stubborn = SLOW_TO_END + "    sys.stdout.flush()\n    time.sleep(120)"

    def on_line(line):
        deadline.reset(0) if line == "started" else cancel.set()

    with pytest.raises(CancelledError):
        python("import sys" + stubborn, timeout=deadline, cancel=cancel, on_line=on_line)


def test_cancelling_ends_the_whole_family():
    mark, cancel = Mark(), threading.Event()
    with pytest.raises(CancelledError):
        python(FAMILY, mark, cancel=cancel, on_line=lambda _: cancel.set())
    assert mark.survivors() == []


def test_children_do_not_outlive_a_killed_daemon():
    mark = Mark()
    daemon = (
        "import os, sys; from antigen_daemon.system import process;"
        f"process.run([sys.executable, '-c', {FAMILY!r}], cwd='.', env=os.environ, on_line=print)"
    )
    with subprocess.Popen(
        [sys.executable, "-uc", daemon], env=os.environ | mark.env, stdout=subprocess.PIPE
    ) as parent:
        assert parent.stdout.readline().strip() == b"started"
        parent.kill()
    assert mark.survivors() == []


def test_a_killed_reaper_is_replaced():
    def kill_reaper(_):
        (reaper,) = eventually(lambda: children("reaper.py"))
        reaper.kill()
        assert eventually(lambda: reaper.status() == psutil.STATUS_ZOMBIE)

    assert python("print()", on_line=kill_reaper).exit_code == 0
    assert (python("print()").exit_code, len(eventually(lambda: children("reaper.py")))) == (0, 1)


def test_only_a_process_with_the_agent_s_argument_is_taken_for_an_orphan():
    command = [sys.executable, "-c", "import sys; print(flush=True); sys.stdin.read()"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, **pipes) as other, subprocess.Popen([*command, "ours"], **pipes) as ours:
        ours.stdout.readline()
        end_jvms([other.pid, ours.pid], "ours")
        ours.wait(60)
        assert other.poll() is None


def test_a_missing_program_is_named():
    with pytest.raises(AntigenError, match="Cannot run no-such-program"):
        process.run(["no-such-program"], cwd=".", env={})
