"""Keeps a patched response's digest headers true of its body, as the faulty server's own would be."""

import gzip
import re
import zlib
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

from antigen_daemon.model.exchange import Recording, Request, Response, header
from antigen_daemon.model.fault import Patch
from antigen_daemon.replay.digests import BodyDigest, find_digests
from antigen_daemon.replay.report import Replay, ReplayReport

# From the text of a digest to the text that replaces it.
Substitutions = Mapping[str, str]


class DerivedHeaders:
    """Digests are computed as each replay is sent, so that a plan holds no copy of a body."""

    def __init__(self, recording: Recording) -> None:
        self.responses = {
            index: exchange.response
            for index, exchange in enumerate(recording.exchanges)
            if exchange.response
        }
        self._digests: dict[int, list[BodyDigest]] = {}

    def get_digests(self, exchange: int) -> list[BodyDigest]:
        if exchange not in self._digests:
            self._digests[exchange] = find_digests(self.responses[exchange])
        return self._digests[exchange]

    def update_replay(
        self, replay: Replay, *, alternative_encoding: bool = False
    ) -> tuple[Replay, Substitutions]:
        """Returns the replay with its header edits, and the substitutions that undo them."""
        patches = {patch.exchange: patch for patch in replay}
        recorded_texts: dict[str, str] = {}
        repeated_values: dict[str, str] = {}
        for patch in replay:
            if not (patch.edits and self.get_digests(patch.exchange)):
                continue
            patches[patch.exchange], new_texts = self._update_patch(patch, alternative_encoding)
            recorded_texts |= {new: recorded for recorded, new in new_texts.items()}
            headers = self.responses[patch.exchange].headers
            for index, value in patches[patch.exchange].header_values:
                repeated_values[headers[index][1]] = value
        # A 304, or the response to a HEAD, repeats the ETag of a body that it does not carry.
        for recorded_value, value in repeated_values.items():
            for exchange, index in self._bodyless_headers.get(recorded_value, ()):
                patch = patches.get(exchange, Patch(exchange))
                patches[exchange] = replace(patch, header_values=(*patch.header_values, (index, value)))
        return tuple(patches.values()), recorded_texts

    def _update_patch(self, patch: Patch, alternative_encoding: bool) -> tuple[Patch, Substitutions]:
        response, digests = self.responses[patch.exchange], self.get_digests(patch.exchange)
        body = patch.apply(response.body)
        needs_encoding = any(digest.covers_encoded_body for digest in digests)
        encoded_body = _encode_body(response, body) if needs_encoding else b""
        new_texts = {
            digest.text: digest.compute_text(
                encoded_body if digest.covers_encoded_body else body, alternative_encoding
            )
            for digest in digests
        }
        values = dict(patch.header_values)
        for index, (_, value) in enumerate(response.headers):
            if (updated := _substitute_texts(values.get(index, value), new_texts)) != value:
                values[index] = updated
        return replace(patch, header_values=tuple(values.items()), encoded_body=encoded_body), new_texts

    @cached_property
    def _bodyless_headers(self) -> dict[str, list[tuple[int, int]]]:
        """By header value, the exchange index and header index of each occurrence."""
        occurrences: dict[str, list[tuple[int, int]]] = {}
        for exchange, response in self.responses.items():
            for index, (_, value) in enumerate(() if response.body else response.headers):
                occurrences.setdefault(value, []).append((exchange, index))
        return occurrences


def restore_echoed_digests(report: ReplayReport, recorded_texts: Substitutions) -> ReplayReport:
    """A server accepts the ETag that it sent, so echoing a recomputed one is not a divergence."""
    if not recorded_texts:
        return report
    deviations = (
        replace(deviation, request=_substitute_in_request(deviation.request, recorded_texts))
        for deviation in report.deviations
    )
    return replace(report, deviations=tuple(deviations))


def _substitute_in_request(request: Request, texts: Substitutions) -> Request:
    return replace(
        request,
        url=_substitute_texts(request.url, texts),
        headers=tuple((name, _substitute_texts(value, texts)) for name, value in request.headers),
        body=_substitute_texts(request.body.decode("latin-1"), texts).encode("latin-1"),
    )


def _substitute_texts(value: str, texts: Substitutions) -> str:
    present = sorted((text for text in texts if text in value), key=len, reverse=True)
    if not present:
        return value
    return re.sub("|".join(map(re.escape, present)), lambda match: texts[match[0]], value)


def _encode_body(response: Response, body: bytes) -> bytes:
    if (header(response.headers, "content-encoding") or "").strip().lower() == "deflate":
        return zlib.compress(body, level=1)
    return gzip.compress(body, compresslevel=1, mtime=0)
