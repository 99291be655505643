"""Every built-in fault type. To add one, name it in `FaultType`, write its function and list it here."""

from collections.abc import Callable, Iterable, Mapping

from antigen_daemon.model.fault import FaultType
from antigen_daemon.plan.changes.drafts import Draft
from antigen_daemon.plan.changes.per_field import per_field
from antigen_daemon.plan.faults import bounds, content, outdated, request, response, shape
from antigen_daemon.plan.reading.calls import Call
from antigen_daemon.plan.reading.history import Story

FAULT_TYPES: Mapping[FaultType, Callable[[Call, Story], Iterable[Draft]]] = {
    FaultType.NULL_FIELD: per_field(shape.null_field),
    FaultType.MISSING_FIELD: per_field(shape.missing_field),
    FaultType.WRONG_TYPE: per_field(shape.wrong_type),
    FaultType.EMPTY_LIST: per_field(content.empty_list),
    FaultType.EMPTY_STRING: per_field(content.empty_string),
    FaultType.BOUNDARY_VALUE: per_field(bounds.boundary_value),
    FaultType.INVALID_ENUM: per_field(content.invalid_enum),
    FaultType.INVALID_FORMAT: per_field(content.invalid_format),
    FaultType.WRONG_VALUE: request.wrong_value,
    FaultType.STALE_READ: outdated.stale_read,
    FaultType.UNDELETED: outdated.undeleted,
    FaultType.WRONG_STATUS: response.wrong_status,
    FaultType.WRONG_CONTENT_TYPE: response.wrong_content_type,
}
