"""Bodies as no serialiser would write them: whatever is planned must be a patch that the agent can apply."""

import json

from hypothesis import example, given
from hypothesis import strategies as st

from tests.support.planning import Planned, call

spaces = st.sampled_from(["", "", " ", "\r\n\t"])
keys = st.sampled_from(['"a"', '"a"', '"id"', '"1"', '"2"', '"\\u0061"', '""', '"é"', '"\\ud800"', '"\\""'])
scalars = keys | st.sampled_from(["null", "true", "-0", "1.50", "1E+2", "1e-400", '"2024-01-31"', '"0.10"'])


def joined(items, opening, closing):
    return st.builds(lambda each, gap: opening + gap + f"{gap},{gap}".join(each) + closing, items, spaces)


def containers(inner):
    members = st.builds(lambda key, gap, value: f"{key}{gap}:{gap}{value}", keys, spaces, inner)
    return joined(st.lists(inner, max_size=3), "[", "]") | joined(st.lists(members, max_size=4), "{", "}")


bodies = st.builds(
    str.__add__,
    st.sampled_from(["", " ", "\ufeff"]),
    containers(st.recursive(scalars, containers, max_leaves=5)),
)


@given(bodies)
@example('{"1": {"a": 1}, "2": {"a": 2}, "1": {"a": 3}}')
def test_edits_are_in_order_and_leave_json(text):
    body = text.encode()
    planned = Planned(call("PUT /things/1", body, sent=body))
    for change in (*planned.plan.faults, *planned.plan.harmless):
        offsets = [0, *(at for edit in change.patches[0].edits for at in (edit.start, edit.end)), len(body)]
        assert offsets == sorted(offsets)
        json.loads(planned.patched(change))
