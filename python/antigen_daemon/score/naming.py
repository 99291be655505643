"""The names of tests, faults and fields."""

import hashlib
import re
from collections.abc import Mapping

from antigen_daemon.model.fault import WHOLE_RESPONSE, Basis
from antigen_daemon.score.model import NamedFault

BASIS_MEANINGS = {
    Basis.SPEC: "the OpenAPI document says otherwise",
    Basis.INVARIANT: "it breaks one of your rules",
    Basis.REQUEST: "it contradicts what the test sent or did",
    Basis.OBSERVED: "the spec is silent, and the real response was otherwise",
}
_INVOCATION = re.compile(r"(\[\d+\])+$")


def kind_of(fault: NamedFault) -> str:
    return f"{fault.type} ({fault.variant})" if fault.variant else fault.type


def title_of(fault: NamedFault) -> str:
    """`GET /orders/{id} 200: null_field at total`. It holds no data, so it is the same in every run."""
    place = "" if fault.field == WHOLE_RESPONSE else f" at {fault.field}"
    return f"{fault.operation} {fault.status}: {kind_of(fault)}{place}"


def method_of(test: str) -> str:
    """The name that all invocations of a parameterized test share."""
    return _INVOCATION.sub("", test) if test.endswith("]") else test


def qualify_test(test: str, module: str) -> str:
    """As a stack trace names a module. No class or method name holds a slash."""
    return f"{module}/{test}" if module else test


def split_module(test: str) -> tuple[str, str]:
    module, _, plain_name = test.rpartition("/")
    return module, plain_name


def qualify_operation(operation: str, service: str) -> str:
    return f"{operation} @{service}" if service else operation


def split_service(operation: str) -> tuple[str, str]:
    plain_name, _, service = operation.partition(" @")
    return plain_name, service


def toggle_service_in_id(fault_id: str, service: str) -> str:
    """Adds `service` to a plain fault id, or removes it again.

    An id cannot be computed anew from a result, whose names are masked, so this has to be reversible.
    """
    if not service:
        return fault_id
    digest = hashlib.sha256(service.encode(errors="backslashreplace")).hexdigest()[: len(fault_id)]
    return f"{int(fault_id, 16) ^ int(digest, 16):0{len(fault_id)}x}"


def short_name(test: str) -> str:
    """Without the package."""
    module, plain_name = split_module(test)
    return qualify_test(".".join(plain_name.rsplit(".", 2)[-2:]), module)


def format_counts(counts: Mapping[str, int]) -> str:
    """`3 MockMvc, 1 excluded`, the largest count first."""
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return ", ".join(f"{count:,} {name}" for name, count in ranked)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def parents_of(field: str) -> list[str]:
    """The paths that lead to a field, nearest first. The body itself is the empty path."""
    return [field[:end] for end in range(len(field) - 1, 0, -1) if field[end] in ".["] + [""]
