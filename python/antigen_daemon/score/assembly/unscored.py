"""Why a passing test was not scored, and why a response got only a status fault."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from antigen_daemon.model.exchange import SETUP_METHOD, Response, header
from antigen_daemon.model.run import Status, Trial
from antigen_daemon.openapi.operation import is_json, media_type
from antigen_daemon.score.model import Result, ResultTest

NO_HTTP_CALL = "no HTTP call"
DATABASE_ACCESS = "database access"
STATUS_ONLY_PREFIX = "only its status is faulted: "

_DATABASE_REFUSAL = "tried to use a database"  # as the agent reports it
_FRAMEWORK_NAMES = {"junit-vintage": "JUnit 4", "testng": "TestNG", "cucumber": "Cucumber", "spock": "Spock"}
# A client comes before those that it may be built on.
_CLIENT_NAMES = {
    "web-test-client": "WebTestClient",
    "mock-mvc": "MockMvc",
    "vertx": "Vert.x client",
    "jetty": "Jetty client",
    "apache-async": "Apache async client",
    "netty": "Netty client",
}
CLIENT_NAMES = tuple(_CLIENT_NAMES.values())
_ENCODING_NAMES = {"br": "Brotli encoding", "zstd": "zstd encoding", "compress": "LZW encoding"}
ENCODING_NAMES = tuple(_ENCODING_NAMES.values())
# By a part of the media type. The first match counts.
_FORMAT_NAMES = {
    "ndjson": "NDJSON",
    "jsonl": "NDJSON",
    "json-seq": "NDJSON",
    "stream+json": "NDJSON",
    "html": "HTML",
    "image/": "binary",
    "openxml": "binary",
    "xml": "XML",
    "yaml": "YAML",
    "csv": "CSV",
    "protobuf": "Protocol Buffers",
    "multipart/": "multipart",
    "text/": "plain text",
    "octet-stream": "binary",
    "pdf": "binary",
    "zip": "binary",
}


def get_framework_name(engine_id: str) -> str:
    return _FRAMEWORK_NAMES.get(engine_id, f"{engine_id} engine")


def find_unrecorded_client(trial: Trial) -> str | None:
    client_ids = set(trial.recording.context.unrecorded_clients)
    if client_ids == {"web-test-client"} and trial.recording.exchanges:
        # Its connector is one of the recorded clients.
        return None
    return next((name for client_id, name in _CLIENT_NAMES.items() if client_id in client_ids), None)


def find_unscored_cause(trial: Trial) -> str | None:
    """None for a test that was scored or did not pass, and for class set-up."""
    if trial.recording.method == SETUP_METHOD or trial.status in (Status.FAILED, Status.SKIPPED):
        return None
    if trial.status is Status.EXCLUDED:
        return "excluded"
    if trial.status is Status.SCORED and trial.outcomes:
        return None
    if client := find_unrecorded_client(trial):
        return client
    if trial.status is Status.UNREPLAYABLE and _DATABASE_REFUSAL in (trial.reason or ""):
        return DATABASE_ACCESS
    causes = {Status.NO_TRAFFIC: NO_HTTP_CALL, Status.UNREPLAYABLE: "unreplayable"}
    return causes.get(trial.status, "no fault to try")


def count_status_only_responses(trial: Trial) -> dict[str, int]:
    """By cause: the responses with a body that no fault changed, because it has no fields to read."""
    patches = [patch for outcome in trial.outcomes for patch in outcome.planned.patches]
    status_only = {patch.exchange for patch in patches} - {patch.exchange for patch in patches if patch.edits}
    exceeded_limits = {
        each.operation: each.reason.removeprefix(STATUS_ONLY_PREFIX)
        for each in trial.plan.left_out
        if each.reason.startswith(STATUS_ONLY_PREFIX)
    }
    causes: Counter[str] = Counter()
    for seen in trial.plan.seen if trial.status is Status.SCORED else ():
        response = trial.recording.exchanges[seen.exchange].response
        if seen.exchange in status_only and not seen.fields and response and response.body:
            causes[_find_status_only_cause(response, exceeded_limits.get(seen.operation))] += 1
    return dict(causes)


def _find_status_only_cause(response: Response, exceeded_limit: str | None) -> str:
    encodings = (header(response.headers, "content-encoding") or "").lower().replace(",", " ").split()
    if name := next((_ENCODING_NAMES[each] for each in encodings if each in _ENCODING_NAMES), None):
        return name
    content_type = media_type(header(response.headers, "content-type") or "")
    if name := next((name for part, name in _FORMAT_NAMES.items() if part in content_type), None):
        return name
    if exceeded_limit:
        return (
            "too large" if "larger than" in exceeded_limit or "fields" in exceeded_limit else exceeded_limit
        )
    return "no JSON field" if is_json(content_type) or response.body in (b"{}", b"[]") else "not JSON"


def combine_unsupported_tests(parts: Sequence[Result]) -> dict[str, int]:
    """Every shard runs all tests of other frameworks, so shards do not add up as modules do."""
    by_shard: dict[int, Counter[str]] = {}
    for part in parts:
        by_shard.setdefault(part.shard.index if part.shard else 0, Counter()).update(part.unsupported_tests)
    unsharded = by_shard.pop(0, Counter())
    frameworks = sorted({name for part in parts for name in part.unsupported_tests})
    return {
        name: unsharded[name] + max((counts[name] for counts in by_shard.values()), default=0)
        for name in frameworks
    }


def count_unscored_tests(tests: Iterable[ResultTest], unsupported_tests: Mapping[str, int]) -> dict[str, int]:
    counts = Counter(test.unscored_cause for test in tests if test.unscored_cause)
    return dict(sorted((counts + Counter(unsupported_tests)).items()))


def sum_status_only_responses(tests: Iterable[ResultTest]) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for test in tests:
        counts.update(test.status_only_responses)
    return dict(sorted(counts.items()))
