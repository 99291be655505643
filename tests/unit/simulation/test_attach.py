import pytest

import antigen_daemon
from antigen_daemon.errors import AntigenError
from antigen_daemon.simulation.attach import attach, is_narrowed

LAUNCHER = "java -p mods org.junit.platform.console.ConsoleLauncher execute"


@pytest.mark.parametrize(
    ("command", "narrowed"),
    [
        ("./gradlew test --tests Orders", True),
        ("gradle test --tests=Orders", True),
        ("./gradlew build --exclude-task javadoc --include-build ../lib -Dgroups=3", False),
        ("mvn test -Dtest=Orders", True),
        ("mvn verify -D it.test=Orders", True),
        ("mvn test --define groups=fast", True),
        ("mvn test -Dsurefire.excludesFile=slow.txt", True),
        ("mvn -T 2 test -Dtest= -Dtest.env=ci", False),
        (f"{LAUNCHER} -c shop.Orders", True),
        (f"{LAUNCHER} --include-tag=fast", True),
        (f"{LAUNCHER} -cp classes --scan-classpath --include-engine junit-jupiter", False),
    ],
)
def test_which_commands_run_only_some_tests(command, narrowed):
    assert is_narrowed(command.split()) == narrowed


@pytest.mark.parametrize(
    ("command", "gradle"),
    [
        (["/opt/gradle/bin/gradle", "test"], True),
        (["sh", "./gradlew", "test"], True),
        (["cmd", "/c", r"C:\my shop\gradlew.bat", "test"], True),
        (["sh", "-c", "cd shop && ./gradlew"], False),
        (["mvn", "-pl", "gradle", "test"], False),
    ],
)
def test_gradle_gets_an_init_script_and_any_other_command_a_variable(command, gradle):
    argv, environment = attach(command, {}, ["-javaagent:a"], None)
    assert ("--init-script" in argv, "JAVA_TOOL_OPTIONS" in environment) == (gradle, not gradle)


def test_a_path_gets_the_extension_that_windows_would_give_it(tmp_path, monkeypatch):
    monkeypatch.setenv("PATHEXT", ".cmd")
    for name, exit_code in ("mvnw", 3), ("mvnw.cmd", 4):
        (tmp_path / name).write_text(f"#!/bin/sh\nexit {exit_code}\n")
        (tmp_path / name).chmod(0o755)
    with pytest.raises(AntigenError, match="failed with exit code 4"):
        antigen_daemon.simulate(["./mvnw"], tmp_path)


@pytest.mark.parametrize(
    ("program", "mode", "told"),
    [
        ("mvnw", 0o755, "Write ./mvnw"),
        ("./mvnw", 0o644, r"chmod \+x ./mvnw"),
        ("./gone", 0, "no such program"),
    ],
)
def test_a_program_that_cannot_be_run_is_explained(tmp_path, program, mode, told):
    (tmp_path / "mvnw").touch(mode)
    with pytest.raises(AntigenError, match=told):
        antigen_daemon.simulate([program], tmp_path)
