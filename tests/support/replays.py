"""Runs the fixtures in tests/fixtures/replay, and sums up their trials."""

import os
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from antigen_daemon.load.project import load_project
from antigen_daemon.model.fault import WHOLE_RESPONSE
from antigen_daemon.model.run import Status, Verdict
from antigen_daemon.serve.server import Daemon
from antigen_daemon.simulation.session import Simulation
from antigen_daemon.system import process
from tests.support import data, jvm
from tests.support.shop import Shop, open_shop

FIXTURES = data.FIXTURES / "replay"
JAVA_25 = next(Path("/usr/lib/jvm").glob("*-25-*/bin/java"), None)
# These JVMs live for seconds, in which the optimizing compiler only takes processor time.
QUICK = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
BY_CLASS_NAME = "-Djunit.jupiter.testclass.order.default=org.junit.jupiter.api.ClassOrderer$ClassName"
DATA_LIBRARIES = (
    *jvm.USUAL,
    "net.datafaker:datafaker:2.4.4",
    "org.apache.commons:commons-lang3:3.18.0",
    "org.awaitility:awaitility:4.3.0",
    "com.github.mifmif:generex:1.0.2",
)


@dataclass
class Played(jvm.Simulated):
    shop: Shop
    folder: Path

    def fields(self, name, verdict):
        """The fields on which a scored test has this verdict for some fault."""
        trial = self.trial(name)
        assert trial.status is Status.SCORED, trial.reason
        return _fields(trial, verdict)

    def summary(self, name):
        trial = self.trial(name)
        assert trial.status is Status.SCORED, trial.reason
        return summary(trial)

    def recorded(self):
        return Counter(
            f"{exchange.request.method} {exchange.request.url.removeprefix(self.shop.url)}"
            for trial in self.run.trials
            for exchange in trial.recording.exchanges
        )

    def unrecorded(self):
        """What the shop got beyond the recordings of the real run, without ids."""
        extra = Counter(self.shop.log) - self.recorded()
        return Counter(line.rstrip("0123456789") for line in extra.elements())


def java_faker():
    """Its jar alone: its own SnakeYAML cannot be resolved beside Datafaker's."""
    return [jar for jar in jvm.jars("com.github.javafaker:javafaker:1.0.2") if "javafaker-" in jar]


def compile_fixtures(folder, names, libraries=jvm.USUAL, more_jars=()):
    return jvm.compile_java([FIXTURES / name for name in ("shop", *names)], folder, libraries, more_jars)


def play(folder, classpath, *, jvm_args=(), select=(), **options):
    select = select or ["--scan-classpath", classpath[0], "--include-classname", ".*"]
    with open_shop() as shop:
        done = jvm.simulate(
            folder, classpath, jvm_args=[*QUICK, *shop.jvm_args, *jvm_args], select=select, **options
        )
    return Played(done.run, done.jvm, shop, folder)


def run_build(folder, command):
    """Like `play`, for a build tool. `command` gets the JVM arguments, and gives arguments and variables."""
    simulation = Simulation(load_project(folder), lambda event: None)
    with open_shop() as shop, Daemon() as daemon, daemon.attach(simulation) as agent:
        arguments, variables = command(agent, shop)
        done = process.run(arguments, cwd=folder, env=os.environ | variables, timeout=900)
    return Played(simulation.finish(), done, shop, folder)


def run_maven(folder, option):
    return run_build(
        folder,
        lambda agent, shop: (
            ["mvn", "-B", "test", option, *shop.jvm_args],
            {"JAVA_TOOL_OPTIONS": " ".join([*QUICK, *agent])},
        ),
    )


def summaries(played):
    """Each test's summary or else its status, by class and method."""
    return {short_name(trial): summary(trial) for trial in played.run.trials}


def short_name(trial):
    return trial.recording.name.split(".", 1)[1]


def summary(trial):
    """Its caught fields, and its inconclusive ones with a question mark: "id? name"; or else its status."""
    if trial.status is not Status.SCORED:
        return trial.status
    unsure = {f"{field}?" for field in _fields(trial, Verdict.INCONCLUSIVE)}
    return " ".join(sorted(_fields(trial, Verdict.CAUGHT) | unsure))


def _fields(trial, verdict):
    found = {outcome.planned.fault.field for outcome in trial.outcomes if outcome.verdict is verdict}
    return found - {WHOLE_RESPONSE}


def assert_quiet(played):
    assert (played.jvm.stderr, played.run.notices, played.run.lost) == ("", (), ())
