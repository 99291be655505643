"""The settings files of src/test/resources/antigen/, each translated to the keys of `Config`."""

from datetime import timedelta
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from antigen_daemon.config.base import NUMERIC, FilePath, FolderSection, Rate, Text, Texts
from antigen_daemon.config.duration import Minutes
from antigen_daemon.config.model import package_folder
from antigen_daemon.config.simulation import Quantifier
from antigen_daemon.model.fault import FaultType
from antigen_daemon.model.spelling import did_you_mean

Values = dict[str, Any]  # attributes of Config, nested; only those that were set

UNUSED = Field(None, description="Accepted and unused.")


class _Timeouts(FolderSection):
    llm: Minutes = timedelta()
    build: Minutes = timedelta()
    test: Minutes = timedelta()
    antigen: Minutes = timedelta()


class GenerationFile(FolderSection):
    version: Any = UNUSED
    spec: FilePath | None = None
    output_dir: Annotated[Text, AfterValidator(package_folder)] | None = None
    max_retries: Annotated[int, Field(ge=1), NUMERIC] | None = None
    model: Text | None = None
    fault_detection_threshold: Rate | None = None
    requirements: Texts = ()
    timeouts: _Timeouts = Field(default_factory=_Timeouts)

    def values(self) -> Values:
        threshold = "fault_detection_threshold"
        return self.given("spec", "output_dir", "max_retries", "model", "requirements") | {
            "timeouts": self.timeouts.given("llm", "build", "test", metatest="antigen"),
            "validation": self.given(threshold, invariant_threshold=threshold),
        }


class _Settings(FolderSection):
    default_quantifier: Quantifier | None = None
    stop_on_first_catch: Any = UNUSED


class _Switch(FolderSection):
    enabled: bool = True


def _just_the_switch(value: object) -> object:
    return {"enabled": value} if isinstance(value, bool) or value is None else value


# The Java-only Antigen accepts these names too. Antigen has no fault types of the kind.
_RETIRED = (
    "invalid_value",
    "invalid_data_type",
    "http_method_change",
    "status_code_change",
    "delay_injection",
)


def _fault_type(name: str) -> str:
    if name not in (*FaultType, *_RETIRED):
        raise ValueError(f'unknown fault type "{name}".{did_you_mean(name, FaultType)}')
    return name


_TypeName = Annotated[str, AfterValidator(_fault_type)]


class Switches(FolderSection):
    """What can be set for all tests, for a class, or for a method."""

    settings: _Settings = Field(default_factory=_Settings)
    contract: dict[_TypeName, Annotated[_Switch, BeforeValidator(_just_the_switch)]] = Field(
        default_factory=dict
    )

    @property
    def faults(self) -> dict[FaultType, bool]:
        return {FaultType(name): each.enabled for name, each in self.contract.items() if name not in _RETIRED}


class _Exclusions(FolderSection):
    urls: Texts = ()
    endpoints: Texts = ()
    tests: Texts = ()


class _Filters(FolderSection):
    only_success_responses: bool = False
    skip_collections_response: bool = False
    min_response_fields: Annotated[int, Field(ge=0), NUMERIC] = 0
    skip_if_contains_fields: Texts = ()


class SimulationFile(Switches):
    version: Any = UNUSED
    api: Any = UNUSED
    cloud: Any = UNUSED
    exclusions: _Exclusions = Field(default_factory=_Exclusions)
    simulation: _Filters = Field(default_factory=_Filters)

    def values(self) -> Values:
        return {
            "simulation": self.simulation.given(*_Filters.model_fields)
            | self.settings.given("default_quantifier")
            | {
                "faults": self.faults,
                "exclude": self.exclusions.given("urls", "tests", operations="endpoints"),
            }
        }


class _GapAnalysis(FolderSection):
    enabled: bool = True
    openapi_spec_path: FilePath | None = None
    output_file: Text | None = None


class _Coverage(FolderSection):
    enabled: bool = True
    output_file: Text | None = None
    urls: Texts = ()
    exclude_endpoints: Texts = ()
    include_request_body: bool = False
    include_response_body: bool = False
    aggregate_by_pattern: Any = UNUSED
    gap_analysis: _GapAnalysis = Field(default_factory=_GapAnalysis)


class CoverageFile(FolderSection):
    version: Any = UNUSED
    coverage: _Coverage = Field(default_factory=_Coverage)

    @property
    def spec(self) -> str | None:
        gaps = self.coverage.gap_analysis
        return gaps.openapi_spec_path if gaps.enabled else None

    def values(self) -> Values:
        calls = self.coverage.given(
            "enabled",
            "urls",
            file="output_file",
            exclude="exclude_endpoints",
            request_bodies="include_request_body",
            response_bodies="include_response_body",
        )
        gaps = self.coverage.gap_analysis.given(gap_analysis="enabled", gap_file="output_file")
        return {"reports": {"coverage": calls | gaps}}
