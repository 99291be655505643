"""Gets the agent into the test JVMs of a command, with no change to the build."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

_INIT_SCRIPT = Path(__file__).with_name("attach.init.gradle")
# How each tool is told to run only some tests.
_GRADLE_SELECTION = re.compile(r" --tests[ =]")
_MAVEN_SELECTION = re.compile(
    r" (-D ?|--define[ =])(test|it\.test|groups|excludedGroups|(surefire|failsafe)\.(in|ex)cludes(File)?)=\S"
)
_LAUNCHER_SELECTION = re.compile(
    r" (--select(-(class|method|package|iteration|unique-id))?|--(in|ex)clude-(tag|package|methodname)"
    r"|--exclude-classname|-[cmpitTN])[ =]"
)


def attach(
    command: Sequence[str], environment: Mapping[str, str], jvm_args: Sequence[str], shard: str | None
) -> tuple[list[str], dict[str, str]]:
    if _is_gradle(command):
        # The plugin's own simulation, if the project has it, would be a second one.
        options = ["--init-script", str(_INIT_SCRIPT), "-DrunWithAntigen=false"]
        options += [f"-Dantigen.shard={shard}"] if shard else []
        return [*command, *options], {**environment, "ANTIGEN_JVM_ARGS": "\n".join(jvm_args)}
    # Every JVM reads this variable, so Maven's own argLine stays as it is.
    options = [environment.get("JAVA_TOOL_OPTIONS", ""), *(f'"{argument}"' for argument in jvm_args)]
    return list(command), {**environment, "JAVA_TOOL_OPTIONS": " ".join(options).strip()}


def is_narrowed(command: Sequence[str]) -> bool:
    line = " ".join(command)
    if _is_gradle(command):
        return bool(_GRADLE_SELECTION.search(line))
    # Before its name, -p is Java's module path.
    launcher = re.split(r"ConsoleLauncher|junit-platform-console", line)
    if len(launcher) > 1:
        return bool(_LAUNCHER_SELECTION.search(launcher[-1]))
    return bool(_MAVEN_SELECTION.search(line) or _GRADLE_SELECTION.search(line))


def _is_gradle(command: Sequence[str]) -> bool:
    """The wrapper also counts after another program, as in `sh gradlew test`."""
    wrapper = any(re.fullmatch(r"(?i)([^;&|]*[/\\])?gradlew(\.bat)?", word) for word in command)
    return wrapper or Path(command[0]).stem.lower() == "gradle"
