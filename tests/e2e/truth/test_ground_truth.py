"""Caught means that the test goes red against a server with that bug; escaped, that it stays green."""

import random
from collections import defaultdict
from itertools import chain, islice, zip_longest

from antigen_daemon.load.project import load_project
from antigen_daemon.model.run import Verdict
from tests.support import jvm, trading
from tests.support.replays import BY_CLASS_NAME, DATA_LIBRARIES, QUICK, compile_fixtures, java_faker
from tests.support.shop import open_shop
from tests.support.truth import Bug, open_proxy, real_runs

EXAMPLE_PAIRS = 220
FIXTURE_PAIRS = 200
# Their tests hand state on, so a fault in one can turn another red.
SHARING = ("OrderedTest", "HooksTest", "PerClassTest")
HANDING_ON = (
    "AStores",
    "BOverwrites",
    "BPassesItOn",
    "CMakesNoCall",
    "ChecksWhatWasPassedOn",
    "CopiesIt",
    "DReads",
    "EStartsAServer",
)


def sample(run, count, kind):
    """Pairs of test and fault, spread evenly over the verdicts and over the values of `kind`."""
    groups = defaultdict(list)
    for trial in sorted(run.trials, key=lambda trial: trial.recording.name):
        for outcome in trial.outcomes:
            if outcome.verdict in (Verdict.CAUGHT, Verdict.ESCAPED):
                groups[outcome.verdict, kind(trial.recording, outcome.planned.fault)].append(
                    (trial.recording, outcome)
                )
    for group in groups.values():
        random.Random(0).shuffle(group)
    pairs = list(islice(filter(None, chain.from_iterable(zip_longest(*groups.values()))), count))
    assert len(pairs) == count
    assert count / 4 < sum(outcome.verdict is Verdict.CAUGHT for _, outcome in pairs) < count * 3 / 4
    return pairs


def sharing(test):
    """The classes that have to run with a test, if it cannot run alone."""
    if test.class_name.startswith("later.Classes$"):
        return [f"later.Classes${name}" for name in HANDING_ON]
    whole = test.class_name.startswith(("later.TearDowns$", "later.Holdings$"))
    return [test.class_name] if whole or test.class_name.endswith(SHARING) else []


def untrue(pairs, project, goes_red):
    found = []
    for test, outcome in pairs:
        bug = Bug(project, test, outcome.planned.fault)
        red = goes_red(test, bug, sharing(test))
        if not bug.hits or red != (outcome.verdict is Verdict.CAUGHT):
            found.append(f"{test.name}, {bug.fault}: {outcome.verdict}, but red={red} after {bug.hits} hits")
    return found


def test_the_example_s_verdicts_are_true(trading_server, tmp_path):
    folder = trading.copy_project(tmp_path)
    classpath = jvm.compile_java([folder / "src/test/java"], folder)
    with open_proxy(trading_server.url) as proxy:
        env = {"ANTIGEN_BASE_URL": proxy.url}
        run = jvm.simulate(folder, classpath, jvm_args=QUICK, env=env).run
        pairs = sample(run, EXAMPLE_PAIRS, lambda test, fault: fault.type)
        with real_runs(folder, classpath, proxy, env=env) as goes_red:
            assert untrue(pairs, load_project(folder, environment=env), goes_red) == []


def test_verdicts_are_true_with_random_data_shared_state_and_every_shape_of_test(tmp_path):
    sources = ["data/RandomTest.java", "shapes/ShapesTest.java", *(f"state/{name}.java" for name in SHARING)]
    classpath = compile_fixtures(tmp_path, [*sources, "later"], DATA_LIBRARIES, java_faker())
    with open_shop() as shop, open_proxy(shop.url) as proxy:
        arguments = [f"-Dshop.url={proxy.url}", BY_CLASS_NAME]
        run = jvm.simulate(tmp_path, classpath, jvm_args=[*QUICK, *arguments]).run
        pairs = sample(run, FIXTURE_PAIRS, lambda test, fault: test.name)
        with real_runs(tmp_path, classpath, proxy, arguments) as goes_red:
            assert untrue(pairs, load_project(tmp_path), goes_red) == []
