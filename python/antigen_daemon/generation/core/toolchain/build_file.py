"""The lines that a project's build file lacks for generated tests."""

import re
from collections.abc import Iterable
from pathlib import PurePath

from antigen_daemon.generation.core.toolchain.setup import TestSetup

_JAR = re.compile(r"(.+?)-(\d.*)\.jar")
_JUNIT = ("org.junit.jupiter", "junit-jupiter", "5.14.5")
_LIBRARIES = (("io.rest-assured", "rest-assured", "5.5.7"), ("org.assertj", "assertj-core", "3.27.7"))
_OF_INTEREST = re.compile(
    r"junit-jupiter-(api|params)|rest-assured|assertj-core|hamcrest|awaitility|jackson-databind|gson|\w+faker"
)


def library_versions(setup: TestSetup) -> list[str]:
    jars = _versions(setup.compile_classpath)
    return [f"{name} {version}" for name, version in sorted(jars.items()) if _OF_INTEREST.fullmatch(name)]


def java_release(setup: TestSetup) -> str:
    """Empty if the build leaves it to the JDK."""
    found = re.search(r"(?:--release|-source)[ =](?:1\.)?(\d+)", " ".join(setup.compiler_args))
    return found[1] if found else ""


def maps_objects(setup: TestSetup) -> bool:
    """Whether RestAssured finds a library with which to turn objects into JSON."""
    return bool(
        _versions(setup.runtime_classpath).keys() & {"jackson-databind", "gson", "yasson", "johnzon-mapper"}
    )


def missing_lines(setup: TestSetup, own_template: bool) -> list[str]:
    """A user's own template may ask for other libraries, so then only JUnit is needed."""
    compiled, running = _versions(setup.compile_classpath), _versions(setup.runtime_classpath)
    wanted = [] if own_template else [each for each in _LIBRARIES if each[1] not in compiled]
    if "junit-jupiter-api" not in compiled or "junit-jupiter-engine" not in running:
        wanted.insert(0, (*_JUNIT[:2], compiled.get("junit-jupiter-api", _JUNIT[2])))
    if setup.build_tool == "maven":
        return [
            f"<dependency><groupId>{group}</groupId><artifactId>{name}</artifactId>"
            f"<version>{version}</version><scope>test</scope></dependency>"
            for group, name, version in wanted
        ]
    # These read the same in Kotlin and in Groovy.
    lines = [f'dependencies {{ testImplementation("{":".join(each)}") }}' for each in wanted]
    if "junit-platform-launcher" not in running:
        lines.append('dependencies { testRuntimeOnly("org.junit.platform:junit-platform-launcher") }')
    if not setup.uses_junit_platform:
        lines.append("tasks.test { useJUnitPlatform() }")
    return lines


def _versions(classpath: Iterable[str]) -> dict[str, str]:
    jars = (_JAR.fullmatch(PurePath(entry).name) for entry in classpath)
    return {jar[1]: jar[2] for jar in jars if jar}
