"""Settings of simulation and of its reports."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field

from antigen_daemon.config.base import NUMERIC, Choice, FilePath, Rate, Section, Text, Texts
from antigen_daemon.model.fault import FaultType

FOLDER = "src/test/resources/antigen"
INVARIANTS = f"{FOLDER}/simulation/invariants"


class Quantifier(Choice):
    ALL = "all"
    ANY = "any"
    NONE = "none"


class Exclude(Section):
    urls: Texts = Field((), description="Globs over a request's URL or path.")
    operations: Texts = Field((), description='Globs such as "GET /health", or over the path alone.')
    tests: Texts = Field((), description="Globs over Class.method, with or without the package.")


class Ignore(Section):
    """Faults that are not tried. They stay visible in the result, with the reason."""

    operation: Text = Field("*", description="A glob over the operation.")
    field: Text = Field("*", description="A glob over the field.")
    type: Text = Field("*", description="A glob over the fault type.")
    reason: Text = Field(description="Why these faults do not matter.")


class SimulationSettings(Section):
    min_detection_rate: Rate | None = Field(None, description="Fail the build below this rate.")
    faults: dict[FaultType, bool] = Field(
        default_factory=dict, description="Switch a type off: {empty_string: false}."
    )
    exclude: Exclude = Field(default_factory=Exclude)
    ignore: tuple[Ignore, ...] = ()
    invariants: FilePath = Field(INVARIANTS, description="The folder of invariant files, or one file.")
    default_quantifier: Quantifier = Field(Quantifier.ALL, description="For rules that name none.")
    only_success_responses: bool = Field(False, description="Leave out responses other than 2xx.")
    skip_collections_response: bool = Field(False, description="Leave out responses that are lists.")
    min_response_fields: Annotated[int, Field(ge=0), NUMERIC] = Field(
        0, description="Leave out object responses with fewer fields."
    )
    skip_if_contains_fields: Texts = Field((), description="Leave out responses that have one of these keys.")


class Coverage(Section):
    enabled: bool = Field(True, description="Write the coverage file.")
    file: Text = Field("schema_coverage.json", description="Its path, from reports.dir.")
    urls: Texts = Field((), description="List only the calls whose URL starts with one of these.")
    exclude: Texts = Field((), description="Globs over the paths and URLs of calls that are not listed.")
    request_bodies: bool = Field(False, description="Keep the masked request body of each call.")
    response_bodies: bool = Field(False, description="Keep the masked response body of each call.")
    gap_analysis: bool = Field(True, description="List the operations and statuses that no test reached.")
    gap_file: Text | None = Field(None, description="Also write that list here, from reports.dir.")


class Reports(Section):
    dir: FilePath = Field(".", description="Where reports go, from the project folder.")
    values: bool = Field(
        False,
        description="Show values that are not in the spec or the test sources. Credentials stay masked.",
    )
    bodies: bool = Field(
        False, description="Keep masked request and response bodies in reports. Implies values."
    )
    coverage: Coverage = Field(default_factory=Coverage)

    @property
    def shows_values(self) -> bool:
        return self.values or self.bodies

    @property
    def request_bodies(self) -> bool:
        return self.bodies or self.coverage.request_bodies

    @property
    def response_bodies(self) -> bool:
        return self.bodies or self.coverage.response_bodies


@dataclass(frozen=True)
class Override:
    """What a per-class file changes, for its whole class or for the methods that match a glob."""

    class_name: str
    method: str = "*"
    faults: Mapping[FaultType, bool] = field(default_factory=dict)
    default_quantifier: Quantifier | None = None
    excluded: bool = False
