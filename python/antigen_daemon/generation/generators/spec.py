"""The generator that needs no model."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from antigen_daemon.config.model import Config
from antigen_daemon.generation.core.contracts.generator import Batch, Draft, Lesson
from antigen_daemon.java.naming import Naming
from antigen_daemon.openapi.operation import Operation
from antigen_daemon.openapi.spec import Spec
from antigen_daemon.specgen.author import Author, Rehearse
from antigen_daemon.specgen.learning.ground import Ground
from antigen_daemon.specgen.learning.journal import Journal
from antigen_daemon.specgen.requests.relations import Relations
from antigen_daemon.specgen.writing.suite import Writer


class SpecGenerator:
    """For one batch. It is given nothing of the invariants, and no environment."""

    def __init__(
        self,
        spec: Spec,
        config: Config,
        base_url: str,
        named: Collection[str] = (),
        rehearse: Rehearse | None = None,
        naming: Naming | None = None,
        is_permitted: Callable[[Operation], bool] = lambda _: True,
    ) -> None:
        self._ground = Ground(spec, config.auth, Relations(spec, named, is_permitted), Journal(spec))
        self._base_url = base_url
        self._rehearse = rehearse
        self._naming = naming or Naming()
        self._author: Author | None = None

    def write(self, batch: Batch, lessons: Sequence[Lesson]) -> Draft:
        if self._author is None:
            operations = list(filter(None, map(self._ground.spec.operation, batch.operations)))
            writer = Writer(self._ground, batch.package, self._base_url, self._naming, _render)
            self._author = Author(writer, operations, self._rehearse)
        elif lessons and lessons[-1].run:
            self._author.learn(
                lessons[-1].run, {(each.class_name, each.method) for each in lessons[-1].leaks}
            )
        files, notes = self._author.write()
        return Draft(files, tuple(notes))


def _render(name: str, values: Mapping[str, object]) -> str:
    return _templates().get_template(f"{name}.java.j2").render(values).strip() + "\n"


@cache
def _templates() -> Environment:
    loader = PackageLoader("antigen_daemon.specgen.writing")
    return Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
