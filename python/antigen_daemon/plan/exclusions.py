"""What the settings leave out. Each function gives the reason, or None."""

from collections.abc import Collection
from urllib.parse import urlsplit

from antigen_daemon.body.document import Kind
from antigen_daemon.config.glob import any_glob_matches, class_matches, glob_matches
from antigen_daemon.config.simulation import SimulationSettings
from antigen_daemon.model.exchange import Recording
from antigen_daemon.model.fault import HIDDEN_NAME, Fault
from antigen_daemon.openapi.routes import PARAMETER
from antigen_daemon.plan.reading.calls import Call
from antigen_daemon.project import Project


def excluded_test(project: Project, recording: Recording) -> str | None:
    if project.excluded_by_class_file(recording.class_name, recording.method):
        return "excluded by its class's .antigen.yml"
    simple = recording.name.removeprefix(recording.class_name.rpartition(".")[0] + ".")
    for pattern in project.config.simulation.exclude.tests:
        owner, _, method = pattern.replace("#", ".").rpartition(".")
        if (
            any_glob_matches([pattern], recording.name, simple, recording.method)
            or class_matches(pattern, recording.class_name)
            or (
                owner
                and class_matches(owner, recording.class_name)
                and glob_matches(method, recording.method)
            )
        ):
            return f'exclude.tests has "{pattern}"'
    return None


def excluded_operation(settings: SimulationSettings, name: str) -> str | None:
    found = (pattern for pattern in settings.exclude.operations if names_operation(pattern, name))
    return next((f'exclude.operations has "{pattern}"' for pattern in found), None)


def excluded_call(settings: SimulationSettings, call: Call) -> str | None:
    url = call.request.url
    path = urlsplit(url).path
    for pattern in settings.exclude.urls:
        if any_glob_matches([pattern], url, url.partition("?")[0], path):
            return f'exclude.urls has "{pattern}"'
    concrete = f"{call.method} {path}"
    return excluded_operation(settings, call.operation) or excluded_operation(settings, concrete)


def skipped_response(settings: SimulationSettings, call: Call) -> str | None:
    if settings.only_success_responses and not call.succeeded:
        return "only_success_responses is set"
    if not call.body:
        return None
    root = call.body.root
    if root.kind is Kind.ARRAY:
        return "skip_collections_response is set" if settings.skip_collections_response else None
    if len(root.value) < settings.min_response_fields:
        return f"it has fewer fields than min_response_fields, {settings.min_response_fields}"
    found = (key for key in settings.skip_if_contains_fields if key in root.value)
    return next((f'skip_if_contains_fields has "{key}"' for key in found), None)


def ignored_fault(settings: SimulationSettings, disabled: Collection[str], fault: Fault) -> str | None:
    if fault.type in disabled:
        return f"{fault.type} is switched off"
    for entry in settings.ignore:
        if (
            names_operation(entry.operation, fault.operation)
            and any_glob_matches([entry.field.replace(HIDDEN_NAME, "*")], fault.field, f"$.{fault.field}")
            and glob_matches(entry.type, fault.type)
        ):
            return entry.reason
    return None


def names_operation(pattern: str, name: str) -> bool:
    """With or without the method, which may be in any case, and whatever its parameters are called."""
    method, space, path = pattern.strip().replace(HIDDEN_NAME, "*").partition(" ")
    pattern = f"{method.upper()} {path.strip()}" if space else method
    pattern, name = PARAMETER.sub("{}", pattern), PARAMETER.sub("{}", name)
    return any_glob_matches([pattern], name, name.partition(" ")[2])
