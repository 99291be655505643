"""Turns a project's scope into jobs: each a batch, with its place and its fingerprint."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from antigen_daemon.config.model import TEST_SOURCES, GeneratorName
from antigen_daemon.generation.core.contracts.generator import Batch
from antigen_daemon.generation.core.jobs import batches
from antigen_daemon.generation.core.jobs.hashed_settings import select_hashed_settings
from antigen_daemon.generation.core.jobs.header import digest
from antigen_daemon.generation.core.jobs.placement import Place, Tree, place_of, suite_folder
from antigen_daemon.generation.core.jobs.scope import Scope
from antigen_daemon.model.run import Run
from antigen_daemon.openapi.operation import Operation
from antigen_daemon.openapi.resources import Resources
from antigen_daemon.openapi.slice import slice_digest
from antigen_daemon.openapi.spec import Spec
from antigen_daemon.project import Project
from antigen_daemon.score.model import ResultFault

# Ends the fingerprint of a suite that --accept-best took, so that a run without that option tries again.
UNACCEPTED = "_unaccepted"


@dataclass(frozen=True)
class Gaps:
    """What the project's existing suite leaves open."""

    run: Run
    escapes: tuple[ResultFault, ...]  # invariants apart
    operations: frozenset[str]  # those with an escape, or never reached


@dataclass(frozen=True)
class Order:
    """What all the jobs of one run have in common."""

    project: Project
    spec: Spec
    resources: Resources
    scope: Scope
    suite: str
    requirements: tuple[str, ...] = ()
    template: str | None = None
    gaps: Gaps | None = None


@dataclass(frozen=True)
class Job:
    batch: Batch
    place: Place
    operations: tuple[Operation, ...]  # the batch's own, then its prerequisites
    known_escapes: tuple[ResultFault, ...]
    fingerprint: str

    def is_done(self, accept_best: bool) -> bool:
        taken = accept_best and self.place.is_current(self.fingerprint + UNACCEPTED)
        return taken or self.place.is_current(self.fingerprint)

    @property
    def source_folder(self) -> str:
        return f"{TEST_SOURCES}/{self.batch.package.replace('.', '/')}"


def plan_jobs(order: Order, tree: Tree) -> list[Job]:
    config = order.project.config
    wanted = [each for each in order.scope.operations if not order.gaps or each.name in order.gaps.operations]
    if not wanted:
        return []
    package = ".".join(filter(None, (config.package, suite_folder(tree, order.suite))))
    if config.generator is GeneratorName.SPEC:
        planned = [batches.one_batch(wanted, order.scope, package)]
    else:
        planned = batches.split(order.spec, order.resources, wanted, order.scope, package)
    return [_job(order, batch, tree) for batch in planned]


def _job(order: Order, batch: Batch, tree: Tree) -> Job:
    below = batch.package.removeprefix(order.project.config.package).split(".")[1:]
    operations = tuple(filter(None, map(order.spec.operation, batch.operations + batch.prerequisites)))
    escapes = tuple(f for f in (order.gaps.escapes if order.gaps else ()) if f.operation in batch.operations)
    place = place_of(tree, "".join(f"{step}/" for step in below), order.suite, batch.name)
    return Job(batch, place, operations, escapes, _fingerprint(order, batch, operations, escapes))


def _fingerprint(
    order: Order, batch: Batch, operations: Sequence[Operation], escapes: Sequence[ResultFault]
) -> str:
    """Covers what a suite was asked to be, not how it came about: no model, budget or address."""
    project = order.project
    asked = [
        slice_digest(order.spec, operations),
        sorted(batch.operations),
        sorted(fault.id for fault in escapes),
        [order.requirements, order.template, project.prompt_addition],
        select_hashed_settings(project.config),
    ]
    if order.project.config.exclude_operations:
        asked.append(sorted(order.project.config.exclude_operations))
    return digest(json.dumps(asked, sort_keys=True))
