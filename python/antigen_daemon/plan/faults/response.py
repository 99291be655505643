"""Faults in a response's status and headers."""

from collections.abc import Iterator

from antigen_daemon.java.assertions import has_content_type, has_status
from antigen_daemon.model.fault import Basis
from antigen_daemon.openapi.operation import is_json, media_type
from antigen_daemon.plan.changes.drafts import Draft
from antigen_daemon.plan.reading.calls import Call
from antigen_daemon.plan.reading.history import Story

_WRONG_STATUS = {2: 500, 4: 200}
_HTML = "text/html"


def wrong_status(call: Call, _: Story) -> Iterator[Draft]:
    if status := _WRONG_STATUS.get(call.status // 100):
        yield Draft(
            basis=Basis.OBSERVED,
            change=f"answer {status} instead of {call.status}",
            status=status,
            before=call.status,
            after=status,
            suggestion=has_status(call.status),
        )


def wrong_content_type(call: Call, _: Story) -> Iterator[Draft]:
    declared = call.target.declared and call.target.declared.response(call.status)
    allowed = declared and any(media_type(content.media_type) == _HTML for content in declared.contents)
    if call.body and is_json(call.content_type) and not allowed:
        # The charset stays, or a test could fail on mangled text and seem to have checked the label.
        wrong = _HTML + "".join(call.content_type.partition(";")[1:])
        yield Draft(
            basis=Basis.OBSERVED,
            change=f"label the JSON as {_HTML}",
            content_type=wrong,
            before=call.content_type,
            after=wrong,
            suggestion=has_content_type(call.media_type),
        )
