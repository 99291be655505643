"""What Claude is told about one batch, and the files that it is given."""

import json
from functools import cached_property
from pathlib import Path

import yaml

from antigen_daemon.config.model import TEST_SOURCES, Feedback
from antigen_daemon.generation import prompts
from antigen_daemon.generation.core.dialogue import template
from antigen_daemon.generation.core.dialogue.conventions import conventions
from antigen_daemon.generation.core.gate import quoting, wording
from antigen_daemon.generation.core.gate.independence import masked_spec
from antigen_daemon.generation.core.guard.address import base_url_of
from antigen_daemon.generation.core.jobs import header
from antigen_daemon.generation.core.jobs.job import Job, Order
from antigen_daemon.generation.core.toolchain.build_file import java_release, library_versions, maps_objects
from antigen_daemon.generation.core.toolchain.naming import instruction, naming_for
from antigen_daemon.generation.core.toolchain.setup import TestSetup
from antigen_daemon.generation.workspace import read_files
from antigen_daemon.java.naming import Naming
from antigen_daemon.openapi.slice import slice_spec
from antigen_daemon.project import Project
from antigen_daemon.score.masking.project import masker_for

SPEC_FILE = "openapi.yaml"


def project_conventions(project: Project) -> str:
    sources = read_files(Path(project.root, TEST_SOURCES), "*.java")
    own = {name: text for name, text in sources.items() if not header.read(text).stamp}
    return conventions(own, {rule.name for rule in project.rules})


class Briefing:
    def __init__(self, order: Order, job: Job, known_conventions: str) -> None:
        self.order = order
        self.job = job
        self._conventions = known_conventions
        self._masker = masker_for(order.project)

    @cached_property
    def spec_text(self) -> str:
        part = masked_spec(slice_spec(self.order.spec, self.job.operations), self._masker)
        part.pop("servers", None)  # The prompt gives the address, and no other is allowed.
        if description := self.order.spec.description:
            part["info"]["description"] = quoting.brief(description, self._masker, 8000)
        # Going through JSON leaves no shared objects, which YAML would write as aliases.
        return yaml.safe_dump(json.loads(json.dumps(part)), sort_keys=False, allow_unicode=True, width=120)

    def staged_files(self) -> dict[str, str]:
        earlier = {f"{self.job.source_folder}/{name}": text for name, text in self.job.place.earlier.items()}
        # Claude's search honours ignore files, and that of .antigen ignores everything.
        return {SPEC_FILE: self.spec_text, ".ignore": "!*\n", **earlier}

    def system_prompt(self, setup: TestSetup) -> str:
        return prompts.render(
            "system",
            folder=self.job.source_folder,
            package=self.job.batch.package,
            libraries=library_versions(setup),
            release=java_release(setup),
            maps_objects=maps_objects(setup),
            naming=instruction(naming_for(setup.selections, self.job.batch.package) or Naming()),
            named=sorted(self.order.scope.named),
        )

    def retry(self, feedback: str) -> str:
        if self.order.template and template.FEEDBACK in self.order.template:
            return self.task(feedback, brief=True)
        return prompts.render("retry", folder=self.job.source_folder, feedback=feedback)

    def task(self, feedback: str = "", brief: bool = False) -> str:
        """What a user's template has no placeholder for follows it."""
        order, job, project = self.order, self.job, self.order.project
        config, own = project.config, order.template or ""
        requirements = "\n".join(f"- {text}" for text in order.requirements)
        values = {
            template.SPEC_PATH: SPEC_FILE,
            template.REQUIREMENTS: requirements,
            template.FEEDBACK: feedback,
        }
        named = job.known_escapes if config.validation.feedback is Feedback.NAMED else ()
        auth = config.auth.model_dump(mode="json", by_alias=True, exclude_none=True) if config.auth else None
        return prompts.render(
            "task",
            template=template.fill_in(own, values).strip(),
            spec_path=SPEC_FILE,
            folder=job.source_folder,
            batch=job.batch,
            forbidden=[each.name for each in job.operations if each in order.scope.restrictions],
            exclusions=config.exclude_operations,
            base_url=self._masker.mask(base_url_of(project) or ""),
            base_path=next(iter(order.spec.base_paths), ""),
            auth=auth and json.dumps(masked_spec(auth, self._masker)),
            variables=config.required_env,
            gaps=order.gaps is not None,
            escapes=wording.escapes("It lets these faults escape:", named),
            earlier=list(job.place.earlier),
            taken=sorted(name for name in job.place.kept if "/" not in name),
            conventions="" if brief else self._conventions,
            requirements="" if template.REQUIREMENTS in own else requirements,
            addition=template.fill_in(project.prompt_addition, values).strip(),
            feedback="" if template.FEEDBACK in own else feedback,
        )
