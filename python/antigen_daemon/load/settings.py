"""One `Config` from every place that sets something."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic.alias_generators import to_camel

from antigen_daemon.config.folder import Values
from antigen_daemon.config.model import Config
from antigen_daemon.load.document import Document
from antigen_daemon.load.messages import validate


@dataclass(frozen=True)
class Layer:
    document: Document
    values: Values

    @classmethod
    def of(cls, document: Document) -> "Layer":
        """From a document with the keys of antigen.yml."""
        return cls(document, validate(Config, document).model_dump(exclude_unset=True))


def merge(layers: Sequence[Layer]) -> Config:
    """Strongest first. Sections merge key by key; a list, and `auth`, come whole from one place.

    `excludeOperations` is the union of all layers, so that an option cannot lift an exclusion.
    """
    values: Values = {}
    for layer in reversed(layers):
        values = _overlay(values, layer.values)
    exclusions = [glob for layer in layers for glob in layer.values.get("exclude_operations", ())]
    if exclusions:
        values["exclude_operations"] = tuple(dict.fromkeys(exclusions))
    return Config.model_validate(values)


def origin(layers: Sequence[Layer], *attributes: str) -> str | None:
    """Where the winning value of a setting was written; None if it is the default."""
    for layer in layers:
        value: Any = layer.values
        for attribute in attributes:
            value = (value or {}).get(attribute)
        if value is not None:
            return layer.document.where([to_camel(attribute) for attribute in attributes])
    return None


def _overlay(weak: Mapping[str, Any], strong: Mapping[str, Any]) -> Values:
    return dict(weak) | {
        key: _overlay(weak.get(key, {}), value) if isinstance(value, dict) and key != "auth" else value
        for key, value in strong.items()
    }
