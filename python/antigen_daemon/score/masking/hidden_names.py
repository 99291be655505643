"""Operations and fields whose names contain a hidden path segment or map key."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace

from antigen_daemon.body.paths import FieldPath, format_path, parse_path
from antigen_daemon.model.fault import HIDDEN_NAME, Fault
from antigen_daemon.model.run import Verdict
from antigen_daemon.score.masking.sensitive import contains_token
from antigen_daemon.score.model import NamedFault, Result, ResultFault
from antigen_daemon.score.naming import split_service, toggle_service_in_id

AllowsName = Callable[[str], bool]

_MIN_UNGUESSABLE_LENGTH = 16


def hide_segments(operation: str, allows_segment: AllowsName) -> str:
    method, *segments = operation.split("/")
    return "/".join([method, *(each if allows_segment(each) else HIDDEN_NAME for each in segments)])


def hide_keys(field: str, allows_key: AllowsName) -> str:
    path = parse_field(field)
    hidden = tuple(HIDDEN_NAME if isinstance(step, str) and not allows_key(step) else step for step in path)
    return field if hidden == path else format_path(hidden)


def parse_field(field: str) -> FieldPath:
    """Text that is not a field path counts as one key."""
    try:
        return parse_path(field)
    except ValueError:
        return (field,)


def has_hidden_name(fault: NamedFault) -> bool:
    return HIDDEN_NAME in fault.operation or HIDDEN_NAME in fault.field


def compute_id(fault: NamedFault) -> str:
    """From the names as the report shows them, so that it depends on no hidden value."""
    operation, service = split_service(fault.operation)
    return toggle_service_in_id(
        Fault(operation, fault.status, fault.field, fault.type, fault.variant).id, service
    )


def compute_fingerprint(fault: Fault, shown: Fault) -> str | None:
    """Identifies `fault` across shards. None if a digest would let a hidden name be guessed."""
    names = (*fault.operation.split("/"), *parse_field(fault.field))
    hidden = set(names) - {*shown.operation.split("/"), *parse_field(shown.field)}
    if all(len(str(name)) >= _MIN_UNGUESSABLE_LENGTH and contains_token(str(name)) for name in hidden):
        return hashlib.sha256(fault.id.encode()).hexdigest()[:12]
    return None


def combine_hidden_faults(parts: Sequence[Result]) -> list[Result]:
    """Prepares rolled-up results for `merge`, giving one id to the faults that differ only in hidden names.

    If one of them escaped in all parts, only the escapes are kept: a catch of another must not outrank them.
    """
    verdicts: dict[str, dict[str, Verdict]] = {}
    for fault in (fault for part in parts for fault in part.faults if has_hidden_name(fault)):
        known = verdicts.setdefault(compute_id(fault), {})
        for key, verdict in fault.evidence.hidden_verdicts.items():
            if verdict is Verdict.CAUGHT or (verdict is Verdict.ESCAPED and key not in known):
                known[key] = verdict
    escaped_ids = {fault_id for fault_id, known in verdicts.items() if Verdict.ESCAPED in known.values()}

    def rename(fault: ResultFault) -> ResultFault:
        if not has_hidden_name(fault):
            return fault
        fault_id = compute_id(fault)
        return replace(
            fault, id=fault_id, evidence=replace(fault.evidence, hidden_verdicts=verdicts[fault_id])
        )

    def combine(part: Result) -> Result:
        faults = map(rename, part.faults)
        kept = (fault for fault in faults if fault.verdict is Verdict.ESCAPED or fault.id not in escaped_ids)
        return replace(part, faults=tuple(kept))

    return list(map(combine, parts))
