"""Verdicts of a test that verifies a digest or a signature. A Python function stands in for the test."""

import base64
import gzip
import hashlib
import hmac
import json
import zlib
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from antigen_daemon.model.exchange import Exchange, Failure, Request, Response, header
from antigen_daemon.model.run import Doubt, Verdict
from antigen_daemon.replay import integrity
from antigen_daemon.replay.crc import compute_crc32c, compute_crc64_nvme
from antigen_daemon.replay.digests import find_digests
from antigen_daemon.replay.report import Deviation, Ending, ReplayReport
from antigen_daemon.replay.schedule import try_test
from tests.support.planning import Planned, call

BODY = b'{"name": "a", "count": 3, "tags": ["x"], "note": "n"}'


def encode_base64(digest):
    return base64.b64encode(digest).decode()


def sign_body(body):
    return hmac.new(b"key", body, "sha256").hexdigest()


DIGEST_HEADERS = {
    "Content-Digest": lambda body: (
        f"sha-256=:{encode_base64(hashlib.sha256(body).digest())}:, "
        f"sha-512=:{encode_base64(hashlib.sha512(body).digest())}:"
    ),
    "Digest": lambda body: f"SHA={encode_base64(hashlib.sha1(body).digest())}",
    "Content-MD5": lambda body: encode_base64(hashlib.md5(body).digest()),
    "x-amz-crc32": lambda body: str(zlib.crc32(body)),
    "x-amz-checksum-crc64nvme": lambda body: encode_base64(compute_crc64_nvme(body)),
    "x-goog-hash": lambda body: (
        f"crc32c={encode_base64(compute_crc32c(body))},md5={encode_base64(hashlib.md5(body).digest())}"
    ),
    "ETag": lambda body: f'"0{hashlib.md5(body).hexdigest()}"',
    "X-Truncated": lambda body: f'W/"{hashlib.sha256(body).hexdigest()[:32]}"',
    "X-Upper": lambda body: hashlib.sha384(body).hexdigest().upper(),
    "X-Url-Safe": lambda body: base64.urlsafe_b64encode(hashlib.md5(body).digest()).decode(),
    "X-Signed-Int": lambda body: str(int.from_bytes(zlib.crc32(body).to_bytes(4), signed=True)),
    "X-Unpadded": lambda body: f"{zlib.crc32(body):x}",
}


class CheckError(Exception):
    pass


def check(condition, location, message=""):
    if not condition:
        raise CheckError(Failure("AssertionError", message, True, location))


def check_name(response):
    check(json.loads(response.body).get("name") == "a", "name")


def apply_patch(patch, response):
    values = dict(patch.header_values)
    return Response(
        patch.status or response.status,
        tuple((name, values.get(index, value)) for index, (name, value) in enumerate(response.headers)),
        patch.apply(response.body),
        patch.encoded_body if patch.edits else response.encoded_body,
    )


def simulate(test, *exchanges):
    """`test` gets each response, and returns its deviations. Returns the trial and the batches."""
    planned = Planned(*exchanges)

    def run_replay(replay):
        responses = [exchange.response for exchange in exchanges]
        for patch in replay:
            responses[patch.exchange] = apply_patch(patch, responses[patch.exchange])
        try:
            return ReplayReport(Ending.PASSED, bool(replay), deviations=test(*responses) or ())
        except CheckError as error:
            return ReplayReport(Ending.FAILED, bool(replay), error.args[0])

    steps, reports, batches = try_test(planned.recording, planned.plan), None, []
    try:
        while True:
            batches.append(steps.send(reports))
            reports = [run_replay(replay) for replay in batches[-1].replays]
    except StopIteration as done:
        return done.value, batches


def get_verdicts(trial, field):
    return {each.doubt or each.verdict for each in trial.outcomes if each.planned.fault.field == field}


def assert_only_name_is_caught(trial):
    assert get_verdicts(trial, "name") == {Verdict.CAUGHT}
    for field in "count", "tags", "note":
        assert get_verdicts(trial, field) == {Verdict.ESCAPED}
    assert not trial.brittle


@pytest.mark.parametrize("name", DIGEST_HEADERS)
def test_digest_header_is_recomputed(name):
    compute_value = DIGEST_HEADERS[name]

    def test(response):
        check(header(response.headers, name) == compute_value(response.body), "digest")
        check_name(response)

    # For some of these bodies, two encodings give the same text.
    for padding in range(12):
        body = BODY + b" " * padding
        assert_only_name_is_caught(simulate(test, call(body=body, headers=[(name, compute_value(body))]))[0])


@pytest.mark.parametrize(
    ("coding", "compress", "decompress"),
    [("gzip", gzip.compress, gzip.decompress), ("deflate", zlib.compress, zlib.decompress)],
)
def test_digest_of_encoded_body_is_recomputed(coding, compress, decompress):
    compute_value, encoded_body = DIGEST_HEADERS["Content-MD5"], compress(BODY)
    headers = [("Content-Encoding", coding), ("Content-MD5", compute_value(encoded_body))]
    exchange = call(body=BODY, headers=[*headers, ("X-Plain", compute_value(BODY))])

    def test(response):
        check(header(response.headers, "Content-MD5") == compute_value(response.encoded_body), "encoded")
        check(
            header(response.headers, "X-Plain") == compute_value(decompress(response.encoded_body)), "plain"
        )
        check_name(response)

    exchange = replace(exchange, response=replace(exchange.response, encoded_body=encoded_body))
    assert_only_name_is_caught(simulate(test, exchange)[0])


def test_echoed_etag_is_no_divergence_and_304_repeats_it():
    etag = DIGEST_HEADERS["ETag"](BODY)
    conditional = Request("GET", "http://localhost:8000/things", (("If-None-Match", etag),))

    def test(first, second):
        check_name(first)
        check(header(second.headers, "ETag") == header(first.headers, "ETag"), "etag")
        echo = replace(conditional, headers=(("If-None-Match", header(first.headers, "ETag")),))
        return () if echo == conditional else (Deviation(echo, 1, after_delivery=True),)

    not_modified = Exchange(conditional, Response(304, (("ETag", etag),)))
    assert_only_name_is_caught(simulate(test, call(body=BODY, headers=[("ETag", etag)]), not_modified)[0])


def test_batches_are_bounded_by_hashed_bytes(monkeypatch):
    monkeypatch.setattr(integrity, "MAX_HASHED_BYTES", 2 * len(BODY))

    trial, batches = simulate(check_name, call(body=BODY, headers=[("ETag", DIGEST_HEADERS["ETag"](BODY))]))

    assert_only_name_is_caught(trial)
    assert max(len(batch.replays) for batch in batches) == 2


def test_checksum_inside_longer_token_is_no_digest():
    assert find_digests(Response(200, (("X-Request-Id", f"7{zlib.crc32(BODY)}1"),), BODY)) == []


@pytest.mark.parametrize("name", ["X-Hub-Signature-256", "X-Proof"])
@pytest.mark.parametrize(("verifies_first", "expected"), [(True, Doubt.SIGNATURE), (False, Verdict.CAUGHT)])
def test_failure_of_signature_check_is_inconclusive(name, verifies_first, expected):
    def test(response):
        if not verifies_first:
            check_name(response)
        check(header(response.headers, name) == sign_body(response.body), "signature")
        check_name(response)
        check(response.status == 200, "status")

    trial, _ = simulate(test, call(body=BODY, headers=[(name, sign_body(BODY))]))

    assert get_verdicts(trial, "name") == {expected}
    assert get_verdicts(trial, "count") == {Doubt.SIGNATURE}
    assert get_verdicts(trial, "$") == {Verdict.CAUGHT, Verdict.ESCAPED}
    assert not trial.brittle


def test_signature_field_over_parsed_content_is_inconclusive():
    def sign_document(document):
        return sign_body(repr([document.get(key) for key in ("name", "count")]).encode())

    def test(response):
        document = json.loads(response.body)
        expected = sign_document(document)
        check(document.get("signature") == expected, "signature", f"expected {expected}")

    document = {"name": "a", "count": 3}
    trial, _ = simulate(test, call(body=document | {"signature": sign_document(document)}))

    assert get_verdicts(trial, "count") == {Doubt.SIGNATURE}
    assert get_verdicts(trial, "signature") == {Verdict.CAUGHT}


def test_unverified_signature_keeps_catches_of_exact_comparison():
    trial, _ = simulate(
        lambda response: check(response.body == BODY, "body"),
        call(body=BODY, headers=[("Signature", sign_body(BODY))]),
    )

    assert get_verdicts(trial, "count") == {Verdict.CAUGHT}
    assert trial.brittle


def test_assertion_on_signature_header_keeps_catches_on_same_line():
    def test(response):
        check(header(response.headers, "Signature") == sign_body(BODY), "line", "wrong header")
        check(json.loads(response.body).get("name") == "a", "line", "wrong name")

    assert_only_name_is_caught(simulate(test, call(body=BODY, headers=[("Signature", sign_body(BODY))]))[0])


@pytest.mark.parametrize(
    ("compute_crc", "reflected_polynomial", "check_value"),
    [(compute_crc32c, 0x82F63B78, "e3069283"), (compute_crc64_nvme, 0x9A6C9329AC4BC9B5, "ae8b14860a799888")],
)
@given(data=st.binary(max_size=300))
def test_crc_equals_bitwise_definition(compute_crc, reflected_polynomial, check_value, data):
    size = len(check_value) // 2
    crc = mask = (1 << 8 * size) - 1
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (reflected_polynomial if crc & 1 else 0)

    assert compute_crc(data) == (crc ^ mask).to_bytes(size)
    assert compute_crc(b"123456789").hex() == check_value
