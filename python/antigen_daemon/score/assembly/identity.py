"""Gives different names to same-named tests of different modules, and to operations of different services.

A name is qualified only where it would otherwise be ambiguous.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from antigen_daemon.score.assembly.services import Service, group_by_service
from antigen_daemon.score.model import Result, ResultFault, ResultOperation, ResultTest
from antigen_daemon.score.naming import qualify_operation, qualify_test, toggle_service_in_id


def resolve_identities(parts: Sequence[Result]) -> list[Result]:
    """Renames the tests and operations of each part, so that equal names mean the same thing in all."""
    test_names, services = _assign_test_names(parts), _assign_services(parts)
    return [
        rename_operations(rename_tests(part, test_names[index]), services[index])
        for index, part in enumerate(parts)
    ]


def get_plain_test_name(test: ResultTest) -> str:
    return test.name.removeprefix(qualify_test("", test.module or ""))


def get_plain_operation(operation: str, service: str) -> str:
    return operation.removesuffix(qualify_operation("", service))


def rename_tests(result: Result, new_names: Mapping[str, str]) -> Result:
    if all(old == new for old, new in new_names.items()):
        return result

    def rename(name: str) -> str:
        return new_names.get(name, name)

    def rename_in_fault(fault: ResultFault) -> ResultFault:
        messages = {rename(test): message for test, message in fault.evidence.messages.items()}
        return replace(
            fault,
            tests=tuple(replace(each, test=rename(each.test)) for each in fault.tests),
            evidence=replace(fault.evidence, test=rename(fault.evidence.test), messages=messages),
            might_catch=tuple(map(rename, fault.might_catch)),
        )

    return replace(
        result,
        tests=tuple(replace(test, name=rename(test.name)) for test in result.tests),
        faults=tuple(map(rename_in_fault, result.faults)),
        findings=tuple(replace(each, tests=tuple(map(rename, each.tests))) for each in result.findings),
        calls=tuple(replace(call, test=rename(call.test)) for call in result.calls),
    )


def rename_operations(result: Result, new_services: Mapping[str, str]) -> Result:
    """`new_services` is keyed by the operations' present names."""
    renamed: dict[str, tuple[str, ResultOperation]] = {}
    for each in result.operations:
        if (service := new_services.get(each.operation, each.service)) != each.service:
            name = qualify_operation(get_plain_operation(each.operation, each.service), service)
            renamed[each.operation] = each.service, replace(each, operation=name, service=service)
    if not renamed:
        return result

    def rename_in_fault(fault: ResultFault) -> ResultFault:
        if fault.operation not in renamed:
            return fault
        old_service, operation = renamed[fault.operation]
        fault_id = toggle_service_in_id(toggle_service_in_id(fault.id, old_service), operation.service)
        return replace(fault, id=fault_id, operation=operation.operation)

    def rename_operation(operation: ResultOperation) -> Iterator[ResultOperation]:
        if operation.operation not in renamed:
            yield operation
            return
        # What the spec and the config declare stays with the plain name.
        yield replace(renamed[operation.operation][1], in_spec=False, excluded=False, statuses=())
        if operation.in_spec or operation.excluded:
            yield replace(operation, responses=(), evidence=None)

    return replace(
        result,
        operations=tuple(new for old in result.operations for new in rename_operation(old)),
        faults=tuple(map(rename_in_fault, result.faults)),
        calls=tuple(
            replace(call, operation=renamed[call.operation][1].operation)
            if call.operation in renamed
            else call
            for call in result.calls
        ),
    )


def _assign_test_names(parts: Sequence[Result]) -> defaultdict[int, dict[str, str]]:
    tests = [(index, test) for index, part in enumerate(parts) for test in part.tests]
    modules_by_class: defaultdict[str, set[str]] = defaultdict(set)
    for _, test in tests:
        if test.module is not None:
            modules_by_class[_get_class_name(test)].add(test.module)
    names: defaultdict[int, dict[str, str]] = defaultdict(dict)
    for index, test in tests:
        if len(modules_by_class[_get_class_name(test)]) > 1:
            names[index][test.name] = qualify_test(get_plain_test_name(test), test.module or "")
    return names


def _get_class_name(test: ResultTest) -> str:
    return get_plain_test_name(test).rpartition(".")[0]


def _assign_services(parts: Sequence[Result]) -> defaultdict[int, dict[str, str]]:
    by_plain_name: defaultdict[str, list[tuple[int, ResultOperation]]] = defaultdict(list)
    for index, part in enumerate(parts):
        for each in part.operations:
            by_plain_name[get_plain_operation(each.operation, each.service)].append((index, each))
    assigned: defaultdict[int, dict[str, str]] = defaultdict(dict)
    for operations in by_plain_name.values():
        services = group_by_service(operations)
        for service, name in zip(services, _name_services(services), strict=True):
            for index, operation in service.members:
                assigned[index][operation] = name
    return assigned


def _name_services(services: Sequence[Service]) -> Iterator[str]:
    """By the first class that calls each, since hosts and ports change from run to run."""
    name_counts: Counter[str] = Counter()
    has_several_modules = len({service.first_caller[1] for service in services}) > 1
    for index, service in enumerate(services):
        class_name, module, *_ = service.first_caller
        name = qualify_test(class_name.rpartition(".")[2], module if has_several_modules else "")
        if index:
            name_counts[name] += 1
        yield "" if not index else name if name_counts[name] == 1 else f"{name}#{name_counts[name]}"
