"""--dry-run: the scope, the files and the prompt. It runs nothing and writes nothing."""

from collections.abc import Iterator, Sequence

from antigen_daemon.config.model import GeneratorName
from antigen_daemon.generation.claude.briefing import Briefing, project_conventions
from antigen_daemon.generation.core.contracts.options import Options
from antigen_daemon.generation.core.gate.wording import section
from antigen_daemon.generation.core.guard.address import base_url_of
from antigen_daemon.generation.core.jobs.job import Job, Order


def preview(order: Order, jobs: Sequence[Job], options: Options) -> str:
    conventions = project_conventions(order.project)
    return "\n\n".join(part for job in jobs for part in _parts(order, job, conventions, options))


def _parts(order: Order, job: Job, conventions: str, options: Options) -> Iterator[str]:
    operations, config = job.batch.operations, order.project.config
    yield from section(f"Operations for {job.source_folder}:", operations, len(operations))
    yield from _listed(
        "Prerequisites that set-up and clean-up may call:", [each.name for each in order.scope.prerequisites]
    )
    if job.is_done(options.accept_best):
        yield "Its tests are up to date, so nothing would be written."
        return
    yield from _listed("Files that would be replaced:", list(job.place.earlier))
    yield from _listed(
        "Files that would be kept, as a person wrote or edited them:", sorted(job.place.neighbours)
    )
    if config.generator is GeneratorName.SPEC:
        from antigen_daemon.generation.generators.spec import SpecGenerator

        base_url = base_url_of(order.project) or ""
        scope = order.scope
        generator = SpecGenerator(
            order.spec,
            config,
            base_url,
            scope.named,
            is_permitted=lambda each: each not in scope.restrictions,
        )
        draft = generator.write(job.batch, ())
        yield from _listed("Files that would be written:", list(job.place.new_files(draft.files)))
    else:
        briefing = Briefing(order, job, conventions)
        yield from _listed("Files that Claude would see:", list(briefing.staged_files()))
        yield f"The prompt, for {config.model}:\n{briefing.task()}"


def _listed(title: str, names: Sequence[str]) -> list[str]:
    return section(title, names, len(names))
