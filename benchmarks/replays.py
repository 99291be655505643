"""What a replay costs."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.measure import replay
from benchmarks.suites import TESTS_PER_CLASS
from tests.support import jvm

JACKSON = "com.fasterxml.jackson.core:jackson-databind:2.19.2"
STYLES = {
    "pojo": [JACKSON],
    "json_schema": ["io.rest-assured:json-schema-validator:5.5.7"],
    "logging": [],
    "allure": ["io.qameta.allure:allure-rest-assured:2.33.0", "io.qameta.allure:allure-junit5:2.33.0"],
    "okhttp": ["com.squareup.okhttp3:okhttp:4.12.0"],
    "spring": ["org.springframework:spring-web:6.2.11", JACKSON],
}


def warm_replay(folder: Path) -> Iterator[str]:
    """The mean of the second half of a suite's replays, against the same suite with nothing cached. The
    verdicts of the two runs must agree."""
    for library in jvm.REST_ASSURED_5, jvm.REST_ASSURED_6:
        for style, tests in ("one_call", 200), ("two_calls", 100):
            yield f"{library}, {style}: {_against_baseline(folder, style, tests, [*jvm.junit(), library])}"


def _against_baseline(folder: Path, style: str, tests: int, libraries: Sequence[str]) -> str:
    ours = replay(folder, style, tests, libraries=libraries)
    baseline = replay(folder, style, tests, libraries=libraries, baseline=True)
    if baseline.verdicts != ours.verdicts:
        raise SystemExit(f"The caches changed a verdict of the {style} suite.")
    ratio = baseline.warm_ms / ours.warm_ms
    return f"{ours.warm_ms:.2f} ms against {baseline.warm_ms:.1f} ms, {ratio:.1f} times"


def scaling(folder: Path) -> Iterator[str]:
    """The mean of all replays, warm-up included, in a 512 MB heap; and the classes that the JVM loaded,
    apart from the tests' own and the accessor that JDK 17 makes for each test method and class."""
    for tests in 40, 400:
        log = folder / f"classes-{tests}.log"
        run = replay(folder, "two_calls", tests, f"-Xlog:class+load:file={log}")
        names = [line.split()[1] for line in log.read_text().splitlines()]
        own = sum(name.startswith("bench.") for name in names)
        classes = len(names) - own - tests - tests // TESTS_PER_CLASS
        yield f"{len(run.times)} replays, {tests} tests: {run.mean_ms:.2f} ms each; {classes} other classes"


def slow_tests(folder: Path) -> Iterator[str]:
    """The whole JVM's time for one test and its replays."""
    for style, what in (
        ("one_call", "neither"),
        ("sleeps", "sleeps 2 s"),
        ("slow_start", "2 s of class set-up"),
    ):
        run = replay(folder, style, 1)
        yield f"{what}: {run.jvm_seconds:.1f} s for {len(run.times)} replays"


def styles(folder: Path) -> Iterator[str]:
    """The mean of all replays, warm-up included, at 10 tests and at 100."""
    for style, libraries in STYLES.items():
        runs = [replay(folder, style, tests, libraries=[*jvm.USUAL, *libraries]) for tests in (10, 100)]
        yield f"{style}: " + "; ".join(f"{run.mean_ms:.2f} ms over {len(run.times)}" for run in runs)


def large_bodies(folder: Path) -> Iterator[str]:
    """The whole JVM's time for one test with three GPath assertions, planning included."""
    shapes = {
        "1 MB": "/long/6500",
        "10 MB": "/long/65000",
        "500 fields": "/wide/500",
        "5,000 fields": "/wide/5000",
    }
    for shape, path in shapes.items():
        run = replay(folder, "one_call", 1, path=path)
        yield f"{shape}: {run.jvm_seconds:.1f} s for {len(run.times)} replays, {run.mean_ms:.1f} ms each"
