"""The run from which the samples `*-hidden-names.json` were written, before reports hid any name."""

from tests.support.planning import call
from tests.support.reporting import create_trial

TOKENS = ("XkfQmZrTbWqLvNzt", "HwzKdRqJnVxPcBgm")
CARTS = {"carts": {"Jane Roe": {"total": 3}, "John Poe": {"total": 4}, "count": 2}}


def create_trials(project, tokens=TOKENS, checks_state=True):
    def catches_state(fault):
        return checks_state and fault.field == "state"

    def catches_one_cart(fault):
        return "Jane" in fault.field or fault.field == "carts.count"

    first, second = (call(f"GET /invites/{token}", {"state": "OPEN", "n": 1}) for token in tokens)
    secured = call("GET /downloads/s3cret!pass", {"state": "OPEN"}, headers=[("X-Token", "s3cret!pass")])
    return (
        create_trial(project, "readsInvite", first, catches=catches_state),
        create_trial(project, "readsOtherInvite", second, secured, catches=catches_state),
        create_trial(project, "readsCarts", call("GET /carts", CARTS), catches=catches_one_cart),
    )
