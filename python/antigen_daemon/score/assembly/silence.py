"""A run without a single HTTP response is a mistake to point out, never a score."""

from collections.abc import Iterator
from urllib.parse import urlsplit

from antigen_daemon.model.run import Run, Status
from antigen_daemon.score.assembly.unscored import CLIENT_NAMES, NO_HTTP_CALL
from antigen_daemon.score.model import Result
from antigen_daemon.score.naming import counted, format_counts, short_name

_CLIENTS = "RestAssured, Apache HttpClient, OkHttp, java.net.http or HttpURLConnection"


def why_silent(run: Run, result: Result) -> str | None:
    """`result` is that of `run`."""
    recordings = [trial.recording for trial in run.trials]
    if any(exchange.response for recording in recordings for exchange in recording.exchanges):
        return None
    # The agent also leaves out a response that arrived and could not be recorded.
    unanswered = [
        each for recording in recordings if not recording.unreplayable for each in recording.exchanges
    ]
    if unanswered:
        url = urlsplit(unanswered[0].request.url)
        return " ".join(
            [
                f"No request to {url.scheme}://{url.netloc.rpartition('@')[2]} got a response, so there is "
                "nothing to score. Check that the API is running there.",
                *describe_unsupported_tests(result),
            ]
        )
    if run.lost:
        return f"Antigen recorded no HTTP: {run.lost[0]}"
    # Its share of the tests may well hold no API test; `antigen merge` judges the whole.
    if (run.shard and run.shard.count > 1) or (run.narrowed and not recordings):
        return None
    return describe_empty_result(result)


def describe_empty_result(result: Result) -> str:
    """Why `result` holds no HTTP response."""
    if not result.tests and not result.unsupported_tests:
        return (
            "Antigen saw no test run, so it recorded no HTTP. Check that the build runs tests "
            "(not skipped, up to date or cached), and on the JUnit Platform: useJUnitPlatform() in Gradle."
        )
    test_count = len(result.tests) + sum(result.unsupported_tests.values())
    scope = f" in {counted(test_count, 'test')}" if test_count else ""
    sentences = [f"Antigen recorded no HTTP{scope}, so there is nothing to score."]
    causes = result.summary.unscored_tests
    if causes:
        sentences.append(f"Passing tests not scored: {sum(causes.values()):,} ({format_counts(causes)}).")
    sentences += describe_unsupported_tests(result)
    if clients := [name for name in CLIENT_NAMES if name in causes]:
        sentences.append(f"It cannot record {' or '.join(clients)} calls, only those of {_CLIENTS}.")
    if test := next((each for each in result.tests if each.status is Status.UNREPLAYABLE), None):
        sentences.append(f"{short_name(test.name)} is unreplayable: {(test.reason or '').rstrip('.')}.")
    if failed_count := sum(test.status is Status.FAILED for test in result.tests):
        sentences.append(f"Check why {failed_count:,} failed before any recorded call.")
    if not (clients or test or result.unsupported_tests) and (NO_HTTP_CALL in causes or not failed_count):
        sentences.append(
            f"Check that the API tests are among them and that their calls go through {_CLIENTS}."
        )
    return " ".join(sentences)


def describe_unsupported_tests(result: Result) -> Iterator[str]:
    if frameworks := " and ".join(result.unsupported_tests):
        yield f"{frameworks} tests ran, but Antigen scores JUnit Jupiter tests only."
