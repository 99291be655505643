"""Compiles Java tests and runs them under the agent, without the cost of a Gradle build."""

import hashlib
import os
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from antigen_daemon.load.project import load_project
from antigen_daemon.model.run import Run
from antigen_daemon.serve.server import Daemon
from antigen_daemon.simulation.session import Simulation
from antigen_daemon.system import process
from antigen_daemon.system.files import write_atomic
from tests.support.data import ROOT, TOOLS

REST_ASSURED_5 = "io.rest-assured:rest-assured:5.5.7"
REST_ASSURED_6 = "io.rest-assured:rest-assured:6.3.0"
ASSERTJ = "org.assertj:assertj-core:3.27.7"


def junit(version="5.14.5"):
    return (
        f"org.junit:junit-bom:{version}",
        "org.junit.jupiter:junit-jupiter",
        "org.junit.platform:junit-platform-launcher",
        "org.junit.platform:junit-platform-console",
    )


USUAL = (*junit(), REST_ASSURED_5, ASSERTJ)


@cache
def jars(*libraries):
    """The jars of these Maven coordinates and all that they need, resolved once on each machine."""
    wanted = ",".join(libraries)
    listing = TOOLS / "jars" / hashlib.sha256(wanted.encode()).hexdigest()
    if not listing.exists() or not all(map(os.path.exists, listing.read_text().splitlines())):
        resolver = Path(__file__).with_name("resolver")
        command = [ROOT / "gradlew", "-q", "-p", resolver, "jars", f"-Plibraries={wanted}"]
        write_atomic(listing, checked(command))
    return tuple(listing.read_text().splitlines())


def checked(command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def compile_java(sources, folder, libraries=USUAL, more_jars=()):
    """Compiles files or folders of sources into folder/build/classes, and returns the class path."""
    files = [
        file for path in map(Path, sources) for file in (path.rglob("*.java") if path.is_dir() else [path])
    ]
    classes = folder / "build" / "classes"
    classpath = [str(classes), *jars(*libraries), *more_jars]
    quick = ["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-proc:none"]
    options = ["-g", "-parameters", "-encoding", "UTF-8", "-d", classes, "-cp", os.pathsep.join(classpath)]
    checked(["javac", *quick, *options, *files])
    return classpath


def newest_java():
    """JDK 25's launcher where it is installed, or else the usual one."""
    return str(next(Path("/usr/lib/jvm").glob("*-25-*/bin/java"), "java"))


def launcher_command(classpath, *, jvm_args=(), select=(), java="java"):
    """JUnit's console launcher. `select` takes its options, and defaults to all of the first entry."""
    old = any("junit-platform-console-1.9." in entry for entry in classpath)
    return [
        shutil.which(java),
        "-Xmx512m",
        *jvm_args,
        *("-cp", os.pathsep.join(classpath)),
        "org.junit.platform.console.ConsoleLauncher",
        *([] if old else ["execute"]),
        *("--disable-banner", "--disable-ansi-colors"),
        *(select or ["--scan-classpath", classpath[0]]),
    ]


@dataclass
class Simulated:
    run: Run
    jvm: process.Completed

    def trial(self, name):
        """The one trial whose test's name ends like this."""
        found = [trial for trial in self.run.trials if trial.recording.name.endswith(name)]
        assert len(found) == 1, (
            [t.recording.name for t in self.run.trials],
            self.jvm.stdout,
            self.jvm.stderr,
        )
        return found[0]


def simulate(folder, classpath, *, jvm_args=(), select=(), java="java", env=None, **options):
    """Simulates with `folder` as the project. Other options are those of Simulation."""
    environment = {**os.environ, **(env or {})}
    simulation = Simulation(load_project(folder, environment=environment), lambda event: None, **options)
    with Daemon() as daemon, daemon.attach(simulation) as agent:
        command = launcher_command(classpath, jvm_args=[*agent, *jvm_args], select=select, java=java)
        completed = process.run(command, cwd=folder, env=environment, timeout=900)
    return Simulated(simulation.finish(), completed)
