"""One compiler JVM serves all of a batch's builds, and each is as if it were the first."""

import subprocess
from contextlib import closing
from threading import Event

import pytest

from antigen_daemon.generation.bench.compiler import Compiler
from antigen_daemon.generation.bench.java import short_lived, tool
from antigen_daemon.generation.bench.runner import Rig
from antigen_daemon.generation.core.toolchain.setup import TestSetup
from antigen_daemon.generation.workspace import fill
from antigen_daemon.load.project import load_project
from antigen_daemon.system.process import Deadline
from tests.support.jvm import compile_java
from tests.support.notes import java_home

PROCESSOR = """
import java.util.Set;
import javax.annotation.processing.*;
import javax.lang.model.element.TypeElement;

@SupportedAnnotationTypes("*")
public class Chatty extends AbstractProcessor {
  public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
    round.getRootElements().forEach(each -> System.err.println("saw " + each));
    while (round.getRootElements().toString().contains("Endless")) {
      java.util.concurrent.locks.LockSupport.park();
    }
    return false;
  }
}
"""


def test_builds_share_nothing_and_one_that_hangs_does_not_stop_the_next(tmp_path, monkeypatch):
    fill(tmp_path / "processor", {"Chatty.java": PROCESSOR})
    processor = str(compile_java([tmp_path / "processor"], tmp_path)[0])
    setup = TestSetup(java_home(), (), (), (processor,), ("-processor", "Chatty"))
    project = load_project(tmp_path)
    rig = Rig(project, setup, None, tmp_path, None, Event())

    with closing(Compiler(rig, {})) as compiler:

        def build(name, source):
            fill(tmp_path / "sources", {name: source})
            fill(tmp_path / "out", {".keep": ""})
            return compiler.compile({name: tmp_path / "sources" / name}, tmp_path / "out", ())

        first = build("One.java", "class One {}")
        second = build("Two.java", "class Two extends One {}")
        assert (first.errors, "saw One" in first.log, "saw One" in second.log) == ((), True, False)
        assert [(each.file, each.line) for each in second.errors] == [("Two.java", 1)]

        with monkeypatch.context() as patch:
            patch.setattr(Deadline, "passed", True)
            (late,) = build("Endless.java", "class Endless {}").errors
        assert "timeouts.build" in late.message
        assert build("Three.java", "class Three {}").errors == ()


@pytest.mark.parametrize(
    ("jvm_args", "environment", "collector"),
    [
        (["-Xmx256m"], {"USER": "GC"}, "Serial"),
        (["-XX:+UseParallelGC"], {}, "Parallel"),
        (["-XX:VMOptionsFile=options"], {}, "Parallel"),
        (["@options"], {}, "Parallel"),
        ([], {"JAVA_TOOL_OPTIONS": "-XX:+UseParallelGC"}, "Parallel"),
        ([], {"JDK_JAVA_OPTIONS": "-Xmx256m @options"}, "Parallel"),
    ],
)
def test_our_flags_give_way_to_the_users_collector(tmp_path, jvm_args, environment, collector):
    fill(tmp_path / "cwd", {"options": "-XX:+UseParallelGC"})
    java = tool(TestSetup(java_home(), (), ()), "java")
    command = [java, *short_lived(jvm_args, environment), *jvm_args, "-Xlog:gc", "-version"]
    done = subprocess.run(command, cwd=tmp_path / "cwd", env=environment, capture_output=True, check=True)
    assert f"Using {collector}".encode() in done.stdout
