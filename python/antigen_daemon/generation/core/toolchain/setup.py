"""A build tool's description of the project's tests."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from antigen_daemon.generation.core.toolchain.selection import Selection


@dataclass(frozen=True)
class TestSetup:
    """How the project compiles and runs its tests. For Gradle, io.antigen.wiring.TestSetup fills it."""

    __test__ = False  # for pytest

    java_home: str
    compile_classpath: tuple[str, ...]
    runtime_classpath: tuple[str, ...]
    processor_path: tuple[str, ...] = ()
    compiler_args: tuple[str, ...] = ()
    jvm_args: tuple[str, ...] = ()
    system_properties: Mapping[str, str] = field(default_factory=dict)
    test_classes_dirs: tuple[str, ...] = ()
    working_dir: str = ""
    uses_junit_platform: bool = True
    build_tool: str = "gradle"
    selections: tuple[Selection, ...] = ()  # of each task that could run a landed test
