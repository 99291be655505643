"""Maven, through its effective POM and the dependency plugin."""

import os
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from antigen_daemon.errors import AntigenError
from antigen_daemon.generation.buildtools.pom import Pom
from antigen_daemon.generation.buildtools.tool import Tool
from antigen_daemon.generation.core.toolchain.setup import TestSetup
from antigen_daemon.system import process

DEPENDENCY = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1"
HELP = "org.apache.maven.plugins:maven-help-plugin:3.4.1"
_QUIET = ("--batch-mode", "--quiet", "--non-recursive")


def describe(tool: Tool, libraries: Path) -> TestSetup:
    """Surefire brings JUnit's launcher and engine by itself, so missing ones are fetched into `libraries`."""
    with TemporaryDirectory(prefix="antigen-") as folder:
        listing, effective = Path(folder, "classpath"), Path(folder, "pom.xml")
        tool.run(
            "mvn",
            *(*_QUIET, "test-compile", f"{DEPENDENCY}:build-classpath", f"{HELP}:effective-pom"),
            *(f"-Dmdep.outputFile={listing}", "-DoutputEncoding=UTF-8", f"-Doutput={effective}"),
        )
        jars = tuple(filter(None, listing.read_text("utf-8").strip().split(os.pathsep)))
        pom = Pom(effective.read_bytes())
    test_classes = pom.text("build/testOutputDirectory")
    classpath = (test_classes, pom.text("build/outputDirectory"), *jars)
    return TestSetup(
        java_home=_java_home(tool),
        compile_classpath=classpath,
        runtime_classpath=(*classpath, *_surefire_extras(tool, jars, libraries)),
        compiler_args=pom.compiler_args,
        jvm_args=pom.jvm_args,
        system_properties=pom.system_properties,
        test_classes_dirs=(test_classes,),
        working_dir=str(tool.root),
        build_tool="maven",
        selections=pom.selections,
    )


def _surefire_extras(tool: Tool, jars: tuple[str, ...], libraries: Path) -> list[str]:
    # The local repository keeps each jar in ARTIFACT/VERSION.
    versions = {Path(jar).parent.parent.name: Path(jar).parent.name for jar in jars}
    platform, jupiter = versions.get("junit-platform-commons"), versions.get("junit-jupiter-api")
    extras = []
    for group, artifact, version in (
        ("platform", "junit-platform-launcher", platform),
        ("platform", "junit-platform-engine", platform),
        ("jupiter", "junit-jupiter-engine", jupiter),
    ):
        if version and artifact not in versions:
            jar = libraries / f"{artifact}-{version}.jar"
            if not jar.is_file():
                wanted = f"-Dartifact=org.junit.{group}:{artifact}:{version}"
                tool.run("mvn", *_QUIET, f"{DEPENDENCY}:copy", wanted, f"-DoutputDirectory={libraries}")
            extras.append(str(jar))
    return extras


def _java_home(tool: Tool) -> str:
    if home := tool.environment.get("JAVA_HOME"):
        return home
    if java := shutil.which("java", path=process.search_path(tool.environment)):
        # Asked, because on macOS the program on PATH is only a stub.
        asked = process.run(
            [java, "-XshowSettings:properties", "-version"], cwd=tool.root, env=tool.environment
        )
        if found := re.search(r"java\.home = (.+)", asked.stderr):
            return found[1].strip()
    raise AntigenError("No JDK was found. Set JAVA_HOME, or put java on PATH.")
