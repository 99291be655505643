"""Gradle, through an init script, so that the project needs no plugin."""

from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import TypeAdapter

from antigen_daemon.generation.buildtools.tool import Tool
from antigen_daemon.generation.core.toolchain.setup import TestSetup

BUILD_FILES = ("build.gradle.kts", "build.gradle", "settings.gradle.kts", "settings.gradle")
INIT_SCRIPT = Path(__file__).with_name("describe.init.gradle")


def describe(tool: Tool) -> TestSetup:
    with TemporaryDirectory(prefix="antigen-") as folder:
        output = Path(folder, "setup.json")
        tool.run(
            "gradle",
            *("--quiet", "--console=plain", "--init-script", INIT_SCRIPT),
            f"-Dantigen.describe.project={tool.root}",
            f"-Dantigen.describe.output={output}",
            "antigenDescribeTests",
        )
        return TypeAdapter(TestSetup).validate_json(output.read_bytes())
