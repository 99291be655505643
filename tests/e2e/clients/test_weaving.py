"""Our weaver beside Allure's and a project's own, and its cache on disk."""

import json
import re
import shutil

import pytest

from tests.support import jvm
from tests.support.data import FIXTURES
from tests.support.replays import QUICK, compile_fixtures
from tests.support.shop import open_shop

SOURCES = FIXTURES / "clients/allure"
LIBRARIES = (
    *jvm.USUAL,
    "io.qameta.allure:allure-junit5:2.33.0",
    "io.qameta.allure:allure-rest-assured:2.33.0",
    "org.aspectj:aspectjweaver:1.9.27",
)
ACCIDENTS = {"uuid", "start", "stop", "children"}


def allure_results(folder):
    """Allure's files, without their ids and times, and with each attachment in its place."""

    def plain(value):
        if isinstance(value, list):
            return [plain(item) for item in value]
        if not isinstance(value, dict):
            return value
        if "source" in value:
            return value | {"source": re.sub(r"Date: .*GMT", "", (folder / value["source"]).read_text())}
        return {key: plain(item) for key, item in value.items() if key not in ACCIDENTS}

    documents = [
        json.dumps(plain(json.loads(file.read_text())), sort_keys=True) for file in folder.glob("*.json")
    ]
    return len(list(folder.iterdir())), sorted(re.sub(r'"\d+@[^"]*"', "", text) for text in documents)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """Once without the agent, and then with it in each state of its cache."""
    folder = tmp_path_factory.mktemp("weaving")
    classpath = compile_fixtures(folder, [SOURCES], LIBRARIES)
    shutil.copytree(SOURCES / "META-INF", f"{classpath[0]}/META-INF")
    weaver = next(jar for jar in classpath if "aspectjweaver" in jar)

    with open_shop() as shop, pytest.MonkeyPatch.context() as patch:
        patch.setattr("antigen_daemon.serve.server.user_cache_path", lambda *_, **__: folder / "cache")

        def arguments(name):
            output = [f"-Dallure.results.directory={folder / name}", f"-Xlog:class+load:file={name}.log"]
            return [*QUICK, *shop.jvm_args, f"-javaagent:{weaver}", *output]

        jvm.checked(jvm.launcher_command(classpath, jvm_args=arguments("plain")), cwd=folder)
        simulated = {}
        for name in ("cold", "damaged", "warm"):
            if name == "damaged":
                for archive in (folder / "cache").rglob("*.zip"):
                    archive.write_bytes(archive.read_bytes()[: archive.stat().st_size // 2])
            simulated[name] = jvm.simulate(folder, classpath, jvm_args=arguments(name))
    return folder, simulated


@pytest.mark.parametrize("name", ["cold", "damaged", "warm"])
def test_tests_are_scored_and_allure_s_output_is_unchanged(runs, name):
    folder, simulated = runs
    caught = {
        trial.recording.name.split(".")[-1]: {
            o.planned.fault.field for o in trial.outcomes if o.verdict == "caught"
        }
        - {"$"}
        for trial in simulated[name].run.trials
        if trial.status == "scored"
    }
    assert caught == {
        "checksName": {"name"},
        "checksCount[1]": {"count"},
        "checksCount[2]": {"count"},
        "seesTheProjectsOwnAspect": set(),
    }
    assert "ping with one" in str(allure_results(folder / "plain"))
    assert allure_results(folder / name) == allure_results(folder / "plain")
    assert simulated[name].run.notices == ()


def test_the_weaver_starts_only_when_the_cache_cannot_serve(runs):
    folder, simulated = runs
    ours = "io.antigen.shaded.org.aspectj.weaver.bcel.BcelWeaver"
    assert [name for name in simulated if ours in (folder / f"{name}.log").read_text()] == ["cold", "damaged"]
