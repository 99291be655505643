from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from antigen_daemon.model.run import Shard, Verdict
from antigen_daemon.score.analysis.baseline import baseline_of
from antigen_daemon.score.analysis.gates import apply_gates
from antigen_daemon.score.assembly.merge import merge
from tests.support.runs import outcome, result_of, trial, unreplayable_trial

UNREPLAYABLE = unreplayable_trial("opensSocket", "total")
UNREPLAYABLE_NAME = UNREPLAYABLE.recording.name


@pytest.mark.parametrize(
    ("verdicts", "expected"),
    [
        ([], "inconclusive"),
        (["escaped"], "escaped"),
        (["escaped", "diverged"], "inconclusive"),
        (["escaped", "unreplayable"], "inconclusive"),
        (["escaped", "caught"], "caught"),
    ],
)
def test_unreplayable_test_hides_no_escape_and_is_named(verdicts, expected):
    scored = [trial(f"test{index}", outcome("total", verdict)) for index, verdict in enumerate(verdicts)]
    (fault,) = result_of(UNREPLAYABLE, *scored).faults
    assert fault.verdict == expected
    assert fault.might_catch == (() if expected == "caught" else (UNREPLAYABLE_NAME,))


def test_escape_evidence_comes_from_scored_test():
    (fault,) = result_of(UNREPLAYABLE, trial("weak", outcome("total", "escaped"))).faults
    assert fault.evidence.test == "demo.OrdersTest.weak"


def test_stored_result_with_hidden_escape_is_corrected_by_merge_and_its_baseline_passes():
    current = result_of(UNREPLAYABLE, trial("weak", outcome("total", "escaped"), outcome("id", "caught")))
    faults = tuple(
        replace(fault, verdict=Verdict.INCONCLUSIVE, might_catch=()) if fault.might_catch else fault
        for fault in current.faults
    )
    stored = replace(current, faults=faults)
    assert merge([stored]) == current
    assert apply_gates(current, None, baseline_of(stored)).failures == ()


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(["caught", "escaped", "timeout", None]), st.integers(1, 2))))
def test_merged_shards_roll_up_like_full_run(tests):
    trials = [
        (trial(f"t{n}", outcome("a", verdict)) if verdict else unreplayable_trial(f"t{n}", "a"), shard_index)
        for n, (verdict, shard_index) in enumerate(tests)
    ]
    shards = [result_of(*(t for t, index in trials if index == n), shard=Shard(n, 2)) for n in (1, 2)]
    assert merge(shards) == result_of(*(t for t, _ in trials))
