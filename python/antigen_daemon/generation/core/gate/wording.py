"""Evidence as short, masked text."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from urllib.parse import urlsplit

from antigen_daemon.generation.core.contracts.evidence import CompileError, TestResult
from antigen_daemon.generation.core.contracts.generator import Files
from antigen_daemon.generation.core.gate.quoting import MAX_TEXT, Quoter, brief
from antigen_daemon.model.exchange import SETUP_METHOD, Exchange, RealResult, Request
from antigen_daemon.model.fault import WHOLE_RESPONSE
from antigen_daemon.model.run import Run
from antigen_daemon.score.masking.masker import Masker
from antigen_daemon.score.model import ResultFault
from antigen_daemon.score.naming import kind_of, short_name
from antigen_daemon.score.rate import group

MAX_ITEMS = 12
MAX_ESCAPE_LINES = 150


def section(title: str, lines: Sequence[str], limit: int = MAX_ITEMS) -> list[str]:
    """One problem with its instances, or nothing if there are none."""
    shown = ["- " + line.replace("\n", "\n  ") for line in lines[:limit]]
    more = [f"- and {len(lines) - limit} more"] if len(lines) > limit else []
    return ["\n".join([title, *shown, *more])] if lines else []


def compile_error(error: CompileError, files: Files, masker: Masker) -> str:
    """Only a line of `files` is quoted: the bodies of the project's own tests are not for a generator."""
    lines = files.get(error.file, "").split("\n")
    quoted = (
        [f"> {lines[error.line - 1].strip()}"] if error.file in files and 0 < error.line <= len(lines) else []
    )
    place = f"{error.file}:{error.line}: " if error.file else ""
    return place + "\n".join(brief(text, masker) for text in (error.message, *quoted))


def request_line(request: Request, quoter: Quoter, origin: bool = False) -> str:
    url = urlsplit(request.url)
    shown = url if origin else url._replace(scheme="", netloc="")
    return f"{request.method} {quoter.quote_text(shown.geturl())}"


def answer(exchange: Exchange, quoter: Quoter, limit: int = MAX_TEXT) -> str:
    response = exchange.response
    return f"{response.status} {quoter.quote_text(response.body, limit)}".strip() if response else "none"


def failures(results: Iterable[TestResult], run: Run, quoter: Quoter) -> list[str]:
    """Tests that fail alike, as they do in a shared helper, are told once, and first."""
    alike = group(results, lambda test: (test.location, test.message[:60]))
    lines = []
    for first, *others in sorted(alike.values(), key=len, reverse=True):
        also = f" (and {len(others)} more)" if others else ""
        where = f" at {first.location}" if first.location else ""
        text = f"{first.name}{also}{where}: {quoter.quote_text(first.message)}"
        if exchange := _last_exchange(first, run):
            sent = f"{request_line(exchange.request, quoter)} {quoter.quote_text(exchange.request.body)}"
            text += f"\nlast request: {sent.strip()}\nits answer: {answer(exchange, quoter)}"
        lines.append(text)
    return lines


def _last_exchange(test: TestResult, run: Run) -> Exchange | None:
    wanted = (test.class_name, test.method or SETUP_METHOD, RealResult.FAILED)
    for recording in (trial.recording for trial in run.trials):
        if (recording.class_name, recording.method, recording.result) == wanted:
            phase = recording.failure.phase if recording.failure else None
            in_phase = [each for each in recording.exchanges if each.phase is phase]
            return next(reversed(in_phase or recording.exchanges), None)
    return None


def escapes(title: str, faults: Iterable[ResultFault]) -> list[str]:
    """Grouped by operation, the worst first."""
    by_response = group(faults, lambda fault: f"{fault.operation} {fault.status}")
    lines = []
    for response, members in sorted(by_response.items(), key=lambda item: (-len(item[1]), item[0])):
        kinds: dict[str, list[str]] = defaultdict(list)
        for fault in members:
            kinds["the response" if fault.field == WHOLE_RESPONSE else fault.field].append(kind_of(fault))
        lines += [response, *(f"  {field}: {', '.join(each)}" for field, each in kinds.items())]
    more = [f"and {len(lines) - MAX_ESCAPE_LINES} more lines"] if len(lines) > MAX_ESCAPE_LINES else []
    return ["\n".join([title, *lines[:MAX_ESCAPE_LINES], *more])] if lines else []


def calls(run: Run, masker: Masker) -> list[str]:
    """Each test's result, and the statuses that it got."""
    return [
        f"{short_name(trial.recording.name)} {trial.recording.result}: "
        + ", ".join(dict.fromkeys(f"{masker.mask_name(s.operation)} {s.status}" for s in trial.plan.seen))
        for trial in run.trials
    ]
