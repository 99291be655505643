"""What the sections of the settings have in common."""

from enum import StrEnum
from typing import Annotated, Any, ClassVar, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    model_validator,
)
from pydantic.alias_generators import to_camel


class Section(BaseModel):
    """Users write `maxRetries`; code reads `max_retries`."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        alias_generator=to_camel,
        validate_by_name=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,
    )

    keeps_null: ClassVar[frozenset[str]] = frozenset()

    @model_validator(mode="before")
    @classmethod
    def _drop_blanks(cls, data: Any) -> Any:
        """A key with nothing after it, as when its entries are commented out, keeps its default."""
        if not isinstance(data, dict) or None not in data.values():
            return data
        blankable = {field.alias or name for name, field in cls.model_fields.items()} - cls.keeps_null
        return {key: value for key, value in data.items() if value is not None or key not in blankable}


class FolderSection(Section):
    """The files of the folder layout, and rule files, spell their keys in snake_case."""

    model_config = ConfigDict(alias_generator=None)

    def given(self, *names: str, **renamed: str) -> dict[str, Any]:
        """Those of the attributes that the user set; `new="old"` renames one."""
        wanted = {name: name for name in names} | renamed
        return {new: getattr(self, old) for new, old in wanted.items() if old in self.model_fields_set}


class Choice(StrEnum):
    """One of a few words, in any letter case."""

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        return next((each for each in cls if each == str(value).strip().lower()), None)


def _not_a_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError(f"expected a number, got {str(value).lower()}")
    return value


def one_or_many(value: object) -> object:
    return [value] if isinstance(value, str) else value


NUMERIC = BeforeValidator(_not_a_boolean)

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(one_or_many, json_schema_input_type=list[str] | str)]
# Settings are shared between systems, and Windows reads forward slashes too.
FilePath = Annotated[Text, AfterValidator(lambda path: path.replace("\\", "/"))]
Rate = Annotated[float, Field(ge=0, le=1), NUMERIC]
