"""Reads what the user asked for, beyond the settings."""

from antigen_daemon.config.model import GeneratorName
from antigen_daemon.errors import AntigenError
from antigen_daemon.generation.core.contracts.options import Options
from antigen_daemon.generation.core.jobs.job import Order
from antigen_daemon.generation.core.jobs.placement import suite_name
from antigen_daemon.generation.core.jobs.requirements import parse_requirements
from antigen_daemon.generation.core.jobs.scope import select
from antigen_daemon.load.document import Files
from antigen_daemon.openapi.resources import Resources
from antigen_daemon.project import Project


def read_order(project: Project, options: Options) -> Order:
    config, spec, files = project.config, project.spec, Files(project.root)
    if not spec:
        raise AntigenError("Generation needs an OpenAPI document. Set `spec` in antigen.yml, or pass --spec.")
    if options.gaps and not config.validation.enabled:
        raise AntigenError("--gaps is about faults that escape, so it cannot be used with validation off.")
    requirements = list(config.requirements)
    if options.requirements_file:
        try:
            requirements += parse_requirements(files.text(options.requirements_file))
        except ValueError as error:
            raise AntigenError(f"{files.name(options.requirements_file)}: {error}") from error
    template = None
    if project.prompt_template_path and config.generator is GeneratorName.CLAUDE:
        template = files.text(project.prompt_template_path).replace("\r\n", "\n")
        if not template.strip():
            raise AntigenError(f"The promptTemplate {config.prompt_template} is empty.")
    resources = Resources(spec)
    scope = select(spec, resources, config)
    suite = suite_name(config.operations, options.gaps)
    return Order(project, spec, resources, scope, suite, tuple(dict.fromkeys(requirements)), template)
