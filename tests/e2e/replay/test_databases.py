"""No statement of a replay reaches a database, and no pooled connection is touched."""

import os
import re
import subprocess

import pytest

from antigen_daemon.model.run import Status
from tests.support import jvm
from tests.support.replays import BY_CLASS_NAME, QUICK, compile_fixtures, play, summaries

H2 = "com.h2database:h2:2.3.232"
LIBRARIES = (
    *jvm.USUAL,
    H2,
    "org.xerial:sqlite-jdbc:3.41.2.2",
    "com.zaxxer:HikariCP:6.3.3",
    "org.springframework.boot:spring-boot-starter-web:3.5.6",
    "org.springframework.boot:spring-boot-test:3.5.6",
    "org.springframework:spring-test:6.2.11",
)


@pytest.fixture(scope="module")
def database_url():
    """H2 in a process of its own, on a free loopback port."""
    command = ["java", *QUICK, "-Dh2.bindAddress=127.0.0.1", "-cp", os.pathsep.join(jvm.jars(H2))]
    options = ["org.h2.tools.Server", "-tcp", "-tcpPort", "0", "-ifNotExists"]
    with subprocess.Popen([*command, *options], stdout=subprocess.PIPE, text=True) as server:
        try:
            port = re.search(r":(\d+) ", server.stdout.readline())[1]
            yield f"jdbc:h2:tcp://127.0.0.1:{port}/mem:names;DB_CLOSE_DELAY=-1"
        finally:
            server.kill()


@pytest.fixture(scope="module")
def played(tmp_path_factory, database_url):
    directory = tmp_path_factory.mktemp("databases")
    classpath = compile_fixtures(directory, ["databases"], LIBRARIES)
    return play(directory, classpath, jvm_args=[BY_CLASS_NAME, f"-Ddatabase.url={database_url}"])


def test_only_tests_that_use_a_database_themselves_are_unreplayable(played):
    assert summaries(played) == {
        "EmbeddedTest.inserts[1]": Status.UNREPLAYABLE,
        "EmbeddedTest.inserts[2]": Status.UNREPLAYABLE,
        "EmbeddedTest.inserts[3]": Status.UNREPLAYABLE,
        "EmbeddedTest.usesAnOpenStatement": Status.UNREPLAYABLE,
        "EmbeddedTest.insertsOnlyUnderAFault": "name?",
        "EmbeddedTest.usesOnlyHttp": "name",
        "PooledTest.inserts": Status.UNREPLAYABLE,
        "PooledTest.usesOnlyHttp": "name",
        "DirtiedContexts$AfterClass.aWrites": "name",
        "DirtiedContexts$AfterClass.bReads": Status.NO_TRAFFIC,
        "DirtiedContexts$AfterClass.cUsesAnExecutorBean": "name",
        "DirtiedContexts$AfterEachMethod.callsTheApplication": "open",
        "DirtiedContexts$AfterEachMethod.startsWithNoNames": "name",
    }


def test_reason_names_the_database_call(played):
    reasons = [trial.reason for trial in played.run.trials if trial.status is Status.UNREPLAYABLE]

    assert len(reasons) == 5
    assert all(re.search(r"tried to use a database at \w+Test\.java:\d+", reason) for reason in reasons)


def test_databases_hold_only_the_real_rows_and_shutdown_hooks_can_query_them(played):
    assert re.findall(r"embedded: (.*)", played.jvm.stdout) == [
        "[pong, seed]",
        "[pong, seed]",
        "[pong, prepared, seed]",
    ]
    assert "pooled: [seed, pong]" in played.jvm.stdout
    assert (played.jvm.exit_code, played.run.notices, played.run.lost) == (0, (), ())


def test_replays_do_not_start_a_dirtied_context_again(played):
    assert played.jvm.stdout.count("Tomcat started") == 3
