"""A user's own prompt template."""

import re
from collections.abc import Mapping

SPEC_PATH, REQUIREMENTS, FEEDBACK = "{SPEC_PATH}", "{ADDITIONAL_REQUIREMENTS}", "{FEEDBACK}"


def fill_in(template: str, values: Mapping[str, str]) -> str:
    """In one pass, so that a placeholder inside a value stays text. Other braces stay as they are."""
    return re.sub("|".join(map(re.escape, values)), lambda found: values[found[0]], template)
