"""What compiling and running a candidate showed. None of it is masked."""

from dataclasses import dataclass

from antigen_daemon.model.exchange import RealResult, Request
from antigen_daemon.model.run import Run


@dataclass(frozen=True)
class CompileError:
    file: str  # as in the draft; empty if the error is about no file of it
    line: int
    message: str


@dataclass(frozen=True)
class Use:
    """A class member or annotation that compiled code refers to or, with no owner, a string constant."""

    file: str
    line: int
    owner: str
    name: str


@dataclass(frozen=True)
class Build:
    errors: tuple[CompileError, ...] = ()
    uses: tuple[Use, ...] = ()
    log: str = ""


@dataclass(frozen=True)
class TestResult:
    __test__ = False  # for pytest

    class_name: str
    method: str  # empty for a class that failed or was skipped as a whole
    result: RealResult
    message: str = ""
    location: str = ""
    tags: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return f"{self.class_name.rpartition('.')[2]}.{self.method}".removesuffix(".")


@dataclass(frozen=True)
class Refusal:
    request: Request
    reason: str


@dataclass(frozen=True)
class Leak:
    """A test created a record that it could have deleted, and left it on the server."""

    class_name: str
    method: str
    operation: str


@dataclass(frozen=True)
class RealRun:
    """One JVM's run of a suite against the API."""

    run: Run
    results: tuple[TestResult, ...] = ()
    refusals: tuple[Refusal, ...] = ()
    unfinished: str = ""  # why the tests did not come to an end
    replays_unfinished: str = ""
    log: str = ""
    leaks: tuple[Leak, ...] = ()

    @property
    def clean(self) -> bool:
        return not (self.failures or self.refusals or self.unfinished)

    @property
    def failures(self) -> list[TestResult]:
        return [test for test in self.results if test.result is RealResult.FAILED]
