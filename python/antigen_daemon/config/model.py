"""The keys of antigen.yml."""

from datetime import timedelta
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field

from antigen_daemon.config.auth import Auth, Variable
from antigen_daemon.config.base import NUMERIC, Choice, FilePath, Rate, Section, Text, Texts, one_or_many
from antigen_daemon.config.duration import Duration
from antigen_daemon.config.simulation import Reports, SimulationSettings

BASE_URL_VARIABLE = "ANTIGEN_BASE_URL"
TEST_SOURCES = "src/test/java"


class Feedback(Choice):
    NAMED = "named"
    BLIND = "blind"


class GeneratorName(Choice):
    CLAUDE = "claude"
    SPEC = "spec"


class Timeouts(Section):
    llm: Duration = Field(timedelta(minutes=5), description="One call to a model.")
    build: Duration = Field(timedelta(minutes=5), description="Compiling a candidate.")
    test: Duration = Field(timedelta(minutes=10), description="A candidate's real run.")
    metatest: Duration = Field(timedelta(minutes=30), description="A candidate's simulation.")


class Validation(Section):
    """The gate that a generated suite must pass."""

    enabled: bool = True
    fault_detection_threshold: Rate = Field(1.0, description="The detection rate to reach.")
    invariant_threshold: Rate | None = Field(None, description="The rate to reach on invariants.")
    feedback: Feedback = Field(Feedback.NAMED, description="blind tells the generator only the rate.")


class Reviewer(Section):
    """A second model whose critique goes into the next attempt."""

    enabled: bool = False
    model: Text = "opus"


class Judge(Section):
    """A model that rules on each of the requirements."""

    enabled: bool = True
    model: Text = "haiku"
    min_confidence: Rate = 0.7


def package_folder(text: str) -> str:
    folder = text.replace("\\", "/").removeprefix("./").removeprefix(f"{TEST_SOURCES}/").rstrip("/")
    parts = folder.replace(".", "/").split("/")
    if folder.startswith("src/") or not all(part.isidentifier() for part in parts):
        raise ValueError(
            f'expected a package folder under {TEST_SOURCES}, such as generated or com/acme/api, got "{text}"'
        )
    return "/".join(parts)


def _base_url(text: str) -> str:
    try:
        url = urlsplit(text)
        usable = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError:
        usable = False
    if not usable or any(character in text for character in " ?#"):
        raise ValueError("expected an http or https URL with no query, such as http://localhost:8000")
    return text.rstrip("/")


class Config(Section):
    """Antigen's settings. Paths are relative to the project folder."""

    spec: FilePath | None = Field(None, description="The OpenAPI 3.0, 3.1 or Swagger 2.0 document.")
    output_dir: Annotated[Text, AfterValidator(package_folder)] = Field(
        "generated", description="Where generated tests land, under src/test/java; also their package."
    )
    max_retries: Annotated[int, Field(ge=1), NUMERIC] = Field(
        5, description="Attempts for each batch, the first included."
    )
    prompt_template: FilePath | None = Field(None, description="A file that replaces the built-in prompt.")
    requirements: Texts = Field((), description="What the generated tests must cover, in plain words.")
    timeouts: Timeouts = Field(default_factory=Timeouts)
    validation: Validation = Field(default_factory=Validation)
    generator: GeneratorName = Field(GeneratorName.CLAUDE, description="spec needs no model.")
    model: Text = Field("sonnet", description="The model that writes tests.")
    claude_path: Text | None = Field(None, description="The Claude Code CLI, if it is not on PATH.")
    reviewer: Reviewer = Field(default_factory=Reviewer)
    judge: Judge = Field(default_factory=Judge)
    budget_usd: Annotated[float, Field(gt=0), NUMERIC] = Field(
        10, description="The most that one run may spend on models."
    )
    operations: Texts = Field((), description='Globs such as "POST /orders*"; empty means all.')
    exclude_operations: Texts = Field(
        (), description="Globs that no generated request may match, in set-up and clean-up too."
    )
    base_url: Annotated[Text, AfterValidator(_base_url)] | None = Field(
        None, description="Stands for the spec's server URL, base path included."
    )
    auth: Auth | None = None
    required_env: Annotated[
        tuple[Variable, ...], BeforeValidator(one_or_many, json_schema_input_type=list[str] | str)
    ] = Field((), description="Environment variables that generated tests need.")
    required_commands: Texts = Field((), description="Programs that must be on PATH before generation.")
    simulation: SimulationSettings = Field(default_factory=SimulationSettings)
    reports: Reports = Field(default_factory=Reports)

    @property
    def package(self) -> str:
        return self.output_dir.replace("/", ".")

    @property
    def variables(self) -> tuple[str, ...]:
        """Every environment variable that the settings name. Their values are secrets."""
        return tuple(dict.fromkeys(self.required_env + (self.auth.variables if self.auth else ())))
