"""Tells a catch from the failure of a signature check, which a faulty server would have passed.

A signature cannot be recomputed, so two probe replays show whether, and where, the test verifies one:
the first corrupts each value that may be a signature, and the second appends a space to the body.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from antigen_daemon.model.exchange import Failure, Response
from antigen_daemon.model.fault import Edit, Edits, Patch
from antigen_daemon.model.run import Doubt, Outcome, Verdict
from antigen_daemon.replay.digests import BodyDigest
from antigen_daemon.replay.report import Ending, Replay, ReplayReport
from antigen_daemon.replay.verdict import inconclusive

_SIGNATURE_HEADER = re.compile(
    r"(?i)sign|\bsig\b|\bh?mac\b|hmac|jws|checksum|digest|hash|integrity|\b(crc|md5|sha)(\d|\b)"
)
_FIELD_NAME = r"(?i:[\w-]{0,40}(?:signature|hmac|checksum|jws)|sign?)"
_SIGNATURE_MEMBER = re.compile(rf'"{_FIELD_NAME}"\s*:\s*"([^"\\]{{8,}})'.encode())
_SIGNATURE_FIELD = re.compile(rf"(?:^|\.){_FIELD_NAME}$")
# HTTP gives these a meaning, so corrupting one changes what the client does.
_PROTOCOL_HEADER = re.compile(
    r"(?i)content-(type|length|location|disposition|security-policy)|location|link|set-cookie|.*-authenticate"
)
_TOKEN = re.compile(r"[A-Za-z0-9+/_-]+")
_OPAQUE_TOKEN = re.compile(r"[A-Za-z0-9+/_-]{16,}")
_COMPUTED_VALUE = re.compile(r"[A-Za-z0-9+/_=-]{16,}|[0-9a-fA-F]*[0-9][0-9a-fA-F]*")


@dataclass(frozen=True, slots=True)
class SignatureProbes:
    corrupted_signature: Replay
    reformatted_body: Replay
    # Whether a name says that a value is a signature; if not, a value merely looks random.
    has_signature_name: bool


def create_probes(responses: Iterable[tuple[int, Response, Sequence[BodyDigest]]]) -> SignatureProbes | None:
    """From each exchange's index, response and known digests. None if no value may be a signature."""
    corrupted, reformatted, has_signature_name = [], [], False
    for exchange, response, digests in responses:
        header_values = tuple(_corrupt_headers(response, digests))
        edits = Edits.of(_corrupt_members(response.body))
        if not (header_values or edits):
            continue
        corrupted.append(Patch(exchange, edits, header_values=header_values))
        if size := len(response.body):
            reformatted.append(Patch(exchange, Edits.of([Edit(size, size, b" ")])))
        names = (response.headers[index][0] for index, _ in header_values)
        has_signature_name |= bool(edits) or any(map(_SIGNATURE_HEADER.search, names))
    return SignatureProbes(tuple(corrupted), tuple(reformatted), has_signature_name) if corrupted else None


def withdraw_catch(outcome: Outcome) -> Outcome:
    """For a failure that may be a signature check's. That check rightly catches a fault in the signature."""
    if outcome.verdict is not Verdict.CAUGHT or _SIGNATURE_FIELD.search(outcome.planned.fault.field):
        return outcome
    detail = "the test fails in the same way when only the response's signature or checksum is invalid"
    return inconclusive(outcome.planned, Doubt.SIGNATURE, detail)


def may_be_signature_failure(
    failure: Failure | None, probes: SignatureProbes, corrupted: ReplayReport, reformatted: ReplayReport
) -> bool:
    """`corrupted` and `reformatted` are the reports of the two probes, and the first did not pass."""
    if reformatted.ending is Ending.PASSED:
        # A signature over parsed content ignores whitespace, and so does an assertion on the header.
        return (
            probes.has_signature_name
            and _has_same_origin(failure, corrupted.failure)
            and _mask_message(failure) == _mask_message(corrupted.failure)
        )
    matches = [_has_same_origin(failure, report.failure) for report in (corrupted, reformatted)]
    if probes.has_signature_name:
        return any(matches) or reformatted.failure is None
    return all(matches)


def _has_same_origin(first: Failure | None, second: Failure | None) -> bool:
    return bool(first and second and (first.type, first.location) == (second.type, second.location))


def _mask_message(failure: Failure | None) -> str:
    return _COMPUTED_VALUE.sub("", failure.message) if failure else ""


def _corrupt_headers(response: Response, digests: Sequence[BodyDigest]) -> Iterable[tuple[int, str]]:
    for index, (name, value) in enumerate(response.headers):
        if _PROTOCOL_HEADER.fullmatch(name):
            continue
        unexplained = value
        for digest in digests:
            unexplained = unexplained.replace(digest.text, " " * len(digest.text))
        is_signature = bool(_SIGNATURE_HEADER.search(name))
        tokens = [
            token
            for token in _OPAQUE_TOKEN.finditer(unexplained)
            if is_signature or not token[0].replace("-", "").isalpha() or token[0].isalnum()
        ]
        if is_signature and not tokens and unexplained == value:
            tokens = list(_TOKEN.finditer(value))[-1:]
        characters = list(value)
        for token in tokens:
            middle = (token.start() + token.end()) // 2
            characters[middle] = _change_character(value[middle])
        if tokens:
            yield index, "".join(characters)


def _corrupt_members(body: bytes) -> Iterable[Edit]:
    for member in _SIGNATURE_MEMBER.finditer(body):
        middle = sum(member.span(1)) // 2
        if body[middle : middle + 1].isascii():
            yield Edit(middle, middle + 1, _change_character(chr(body[middle])).encode())


def _change_character(character: str) -> str:
    """A digit is valid in decimal, hexadecimal and Base64, so the value still parses."""
    return "2" if character == "1" else "1"
