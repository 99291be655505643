"""Finds the header values that are digests of a response's body, whatever the header's name."""

import base64
import hashlib
import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from os.path import commonprefix

from antigen_daemon.model.exchange import Response
from antigen_daemon.replay.crc import compute_crc32c, compute_crc64_nvme

Algorithm = Callable[[bytes], bytes]
Encoding = Callable[[bytes], str]

# A truncated digest is recognized from this length, in characters.
_MIN_PREFIX_LENGTH = 16
# Shorter text, such as a small Adler-32 in decimal, can occur in a header by chance.
_MIN_DIGEST_LENGTH = 6


def _compute_hash(name: str, data: bytes) -> bytes:
    return hashlib.new(name, data, usedforsecurity=False).digest()


_HASH_NAMES = ("md5", "sha1", "sha224", "sha256", "sha384", "sha512", "sha3_256", "sha3_512")
_ALGORITHMS: tuple[Algorithm, ...] = (
    *(partial(_compute_hash, name) for name in _HASH_NAMES),
    lambda data: zlib.crc32(data).to_bytes(4),
    lambda data: zlib.adler32(data).to_bytes(4),
    compute_crc32c,
    compute_crc64_nvme,
)
# The most common first. Two may give the same text for one body and different texts for another.
_ENCODINGS: tuple[Encoding, ...] = (
    bytes.hex,
    lambda digest: digest.hex().upper(),
    lambda digest: base64.b64encode(digest).decode(),
    lambda digest: base64.urlsafe_b64encode(digest).decode().rstrip("="),
    lambda digest: base64.b64encode(digest).decode().rstrip("="),
    lambda digest: base64.urlsafe_b64encode(digest).decode(),
    lambda digest: str(int.from_bytes(digest)),
    lambda digest: str(int.from_bytes(digest, signed=True)),
    lambda digest: f"{int.from_bytes(digest):x}",
)


@dataclass(frozen=True, slots=True)
class BodyDigest:
    """A digest of the body, as it occurs in one or more of the response's header values."""

    text: str
    algorithm: Algorithm
    encodings: tuple[Encoding, ...]  # all that give `text`, the most common first
    covers_encoded_body: bool
    truncated: bool

    def compute_text(self, body: bytes, alternative_encoding: bool = False) -> str:
        text = self.encodings[-1 if alternative_encoding else 0](self.algorithm(body))
        return text[: len(self.text)] if self.truncated else text


def find_digests(response: Response) -> list[BodyDigest]:
    """Longest first, so that replacing them in order never splits one."""
    values = "\n".join(value for _, value in response.headers)
    matches = list(_match_digests(values, response.body, covers_encoded_body=False))
    if response.encoded_body:
        matches += _match_digests(values, response.encoded_body, covers_encoded_body=True)
    digests = []
    for digest in sorted(matches, key=lambda match: (-len(match.text), match.truncated)):
        if digest.text in values:
            equivalent = (match for match in matches if replace(match, encodings=digest.encodings) == digest)
            digests.append(replace(digest, encodings=tuple(match.encodings[0] for match in equivalent)))
            values = values.replace(digest.text, "\n")
    return digests


def _match_digests(values: str, body: bytes, *, covers_encoded_body: bool) -> Iterator[BodyDigest]:
    for algorithm in _ALGORITHMS:
        digest = algorithm(body)
        for encoding in _ENCODINGS:
            text = encoding(digest)
            if len(text) < _MIN_DIGEST_LENGTH or text[:_MIN_PREFIX_LENGTH] not in values:
                continue
            prefix = re.escape(text[:_MIN_PREFIX_LENGTH])
            # A short checksum must be a whole token, and not a part of an id or a timestamp.
            pattern = prefix if len(text) >= _MIN_PREFIX_LENGTH else rf"(?<![^\W_]){prefix}(?![^\W_])"
            for match in re.finditer(pattern, values):
                common = commonprefix([text, values[match.start() : match.start() + len(text)]])  # noqa: RUF071
                yield BodyDigest(common, algorithm, (encoding,), covers_encoded_body, common != text)
