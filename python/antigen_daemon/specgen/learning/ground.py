"""What stays the same from one survey to the next."""

from dataclasses import dataclass

from antigen_daemon.config.auth import Auth
from antigen_daemon.openapi.spec import Spec
from antigen_daemon.specgen.learning.journal import Journal
from antigen_daemon.specgen.requests.relations import Relations


@dataclass(frozen=True)
class Ground:
    spec: Spec
    auth: Auth | None
    relations: Relations
    journal: Journal
