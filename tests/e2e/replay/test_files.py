"""Replays see files as the real test did, and never change them."""

import os
import stat
import zipfile
from itertools import chain
from pathlib import Path

import pytest

from antigen_daemon.model.run import Status
from tests.support import jvm
from tests.support.replays import (
    BY_CLASS_NAME,
    JAVA_25,
    QUICK,
    assert_quiet,
    compile_fixtures,
    play,
    summaries,
    summary,
)
from tests.support.shop import open_shop

EXPECTED_SUMMARIES = {
    "OneTest.rotatesReportDirectory": "name",
    "OneTest.writesReceivedFileOnMismatch": "name",
    "OneTest.comparesWithPreviousRun": "",
    "OneTest.consumesInputFile": "name",
    "PropertiesFile.aStores": "name",
    "SharedTemporaryDirectory.aStoresContent": "name",
    "SharedTemporaryDirectory.bAddsEntryOnMismatch": "count",
    "SharedTemporaryDirectory.cOmitsEntryOnMismatch": "count",
    "UnreadLog.aLogs": "",
    "ReadByProcess.aStores": "name?",
    "OpenReportWriter.reports": "name",
    "WriterClosedByTearDown.prints": "name",
    "WriterOpenedBySetUp.aPrints": "count",
    "ClosesHandles.closesOnMismatch": "",
    "RandomAccess.writesToOpenFile": Status.UNREPLAYABLE,
    "RandomAccess.truncatesOpenFileOnMismatch": "name?",
    "RandomAccess.writesToMapping": Status.UNREPLAYABLE,
    "RandomAccess.writesToMappingViewOnMismatch": "count?",
}


def create_project(directory):
    for name in ("tree/a/a", "tree/b", "reports/latest"):
        (directory / name).mkdir(parents=True)
    for name in ("approved.txt", "input.txt", "tree/a/b", "tree/c", "reports/latest/summary.txt"):
        (directory / name).write_text("pong")
    (directory / "long.log").write_text("an earlier line\n" * 10_000)
    return directory


def describe_file(path):
    if path.is_symlink():
        return str(path.readlink()).rpartition("/tree/")[2]
    if path.suffix == ".zip":
        return sorted(zipfile.Path(path).root.namelist())
    content = path.read_bytes() if path.is_file() else None
    if path.suffix == ".properties":
        # Its first line is the time.
        content = content.partition(b"\n")[2]
    return stat.filemode(path.stat().st_mode), content


def describe_tree(directory):
    paths = (Path(parent, name) for parent, *names in os.walk(directory) for name in chain(*names))
    return {path.relative_to(directory): describe_file(path) for path in paths}


@pytest.fixture(scope="module")
def classpath(tmp_path_factory):
    return compile_fixtures(tmp_path_factory.mktemp("files"), ["files"])


@pytest.fixture(scope="module", params=["java", *filter(None, [JAVA_25])], ids=str)
def runs(request, tmp_path_factory, classpath):
    """The directory of a run without Antigen, and a run with it. The hooked classes differ between JDKs."""
    options = {
        "select": ["--scan-classpath", classpath[0], "--include-classname", ".*"],
        "java": request.param,
    }
    jvm_args = [BY_CLASS_NAME, f"-Dobservations={tmp_path_factory.mktemp('observations')}"]
    plain_directory = create_project(tmp_path_factory.mktemp("plain"))
    with open_shop() as shop:
        plain_args = [*QUICK, *shop.jvm_args, *jvm_args, "-Dobservations.write=true"]
        jvm.checked(jvm.launcher_command(classpath, jvm_args=plain_args, **options), cwd=plain_directory)
    played = play(
        create_project(tmp_path_factory.mktemp("simulated")), classpath, jvm_args=jvm_args, **options
    )
    assert played.jvm.exit_code == 0, played.jvm.stdout + played.jvm.stderr
    return plain_directory, played


def test_verdicts_are_those_that_the_assertions_imply(runs):
    _, played = runs

    actual = {
        name.removeprefix("FileUses$"): result
        for name, result in summaries(played).items()
        if name.startswith("FileUses$") and result is not Status.NO_TRAFFIC
    }

    assert actual == EXPECTED_SUMMARIES
    assert_quiet(played)


def test_random_operations_give_the_same_observations_in_a_replay(runs):
    _, played = runs

    trials = [played.trial(f"observesWhatARunWithoutAntigenObserves[{seed}]") for seed in range(1, 21)]

    assert not any(trial.reason for trial in trials), "\n".join(trial.reason or "" for trial in trials)
    assert set(map(summary, trials)) == {"count name"}


def test_files_are_those_of_a_run_without_antigen(runs):
    plain_directory, played = runs

    assert describe_tree(played.folder) == describe_tree(plain_directory)
    assert (played.folder / "report.txt").read_text() == "flushed pong\nbuffered 1\n"


@pytest.mark.parametrize(
    ("test", "file"), [("writesToOpenFile", "records.bin"), ("writesToMapping", "mapped.bin")]
)
def test_a_write_that_cannot_be_redirected_is_refused_by_file_and_line(runs, test, file):
    _, played = runs

    reason = played.trial(test).reason

    assert file in reason
    assert "at FileUses.java:" in reason
