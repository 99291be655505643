"""Runs replays so that no integrity check of a response, by digest or by signature, passes for a catch."""

from collections.abc import Callable, Generator, Iterator, Sequence

from antigen_daemon.model.exchange import Recording
from antigen_daemon.replay.derived_headers import DerivedHeaders, restore_echoed_digests
from antigen_daemon.replay.report import Batch, Ending, Replay, ReplayReport
from antigen_daemon.replay.signatures import SignatureProbes, create_probes, may_be_signature_failure

# Yields batches, is sent their reports, and returns one report for each replay.
ReplaySteps = Generator[Batch, Sequence[ReplayReport], list[ReplayReport]]

# Bounds the hashing that a JVM waits for, and the encoded bodies that one batch holds.
MAX_HASHED_BYTES = 8 << 20


class IntegrityAwareRunner:
    def __init__(self, recording: Recording, run_replays: Callable[[Sequence[Replay]], ReplaySteps]) -> None:
        self._headers = DerivedHeaders(recording)
        self._run_replays = run_replays
        self._probes: dict[tuple[int, ...], SignatureProbes | None] = {}
        self._probe_reports: dict[tuple[int, ...], list[ReplayReport]] = {}

    def run_replays(self, replays: Sequence[Replay]) -> ReplaySteps:
        """With recomputed digests. Where a digest's encoding is ambiguous, a failure must occur with both."""
        reports = []
        for chunk in self._split_by_hashed_bytes(replays):
            reports += yield from self._run_chunk(chunk)
        return reports

    def find_signature_failures(
        self, replays: Sequence[Replay], reports: Sequence[ReplayReport]
    ) -> Generator[Batch, Sequence[ReplayReport], set[int]]:
        """The indexes of the `replays` whose failure may be that of a signature check."""
        indexes = set()
        for index, (replay, report) in enumerate(zip(replays, reports, strict=True)):
            if report.ending is not Ending.FAILED:
                continue
            exchanges = tuple(patch.exchange for patch in replay)
            if exchanges not in self._probes:
                yield from self._run_probes(exchanges)
            probes = self._probes[exchanges]
            if probes and may_be_signature_failure(report.failure, probes, *self._probe_reports[exchanges]):
                indexes.add(index)
        return indexes

    def _run_probes(self, exchanges: tuple[int, ...]) -> Generator[Batch, Sequence[ReplayReport], None]:
        """Stores None in `_probes` if the test verifies no signature of these exchanges."""
        self._probes[exchanges] = None
        probes = create_probes(
            (index, self._headers.responses[index], self._headers.get_digests(index)) for index in exchanges
        )
        if not probes:
            return
        (corrupted,) = yield from self.run_replays([probes.corrupted_signature])
        if corrupted.ending is not Ending.PASSED:
            (reformatted,) = yield from self.run_replays([probes.reformatted_body])
            self._probes[exchanges] = probes
            self._probe_reports[exchanges] = [corrupted, reformatted]

    def _run_chunk(self, replays: Sequence[Replay]) -> ReplaySteps:
        updates = [self._headers.update_replay(replay) for replay in replays]
        reports = yield from self._run_replays([replay for replay, _ in updates])
        alternatives = {}
        for index, report in enumerate(reports):
            if report.ending is Ending.FAILED:
                alternative = self._headers.update_replay(replays[index], alternative_encoding=True)
                if alternative != updates[index]:
                    alternatives[index] = alternative
        second_reports = yield from self._run_replays([replay for replay, _ in alternatives.values()])
        for index, report in zip(alternatives, second_reports, strict=True):
            if report.ending is not Ending.FAILED:
                reports[index], updates[index] = report, alternatives[index]
        return [
            restore_echoed_digests(report, texts) for report, (_, texts) in zip(reports, updates, strict=True)
        ]

    def _split_by_hashed_bytes(self, replays: Sequence[Replay]) -> Iterator[list[Replay]]:
        chunk: list[Replay] = []
        hashed_bytes = 0
        for replay in replays:
            if hashed_bytes >= MAX_HASHED_BYTES:
                yield chunk
                chunk, hashed_bytes = [], 0
            chunk.append(replay)
            hashed_bytes += sum(
                len(self._headers.responses[patch.exchange].body)
                for patch in replay
                if self._headers.get_digests(patch.exchange)
            )
        yield chunk
