"""The file behind --requirements-file."""

import json
import re

_BULLET = re.compile(r"^(?:[-*+]|\d+[.)])\s+")


def parse_requirements(text: str) -> list[str]:
    """One on each line, or JSON: a list, alone or under `requirements`. Raises ValueError."""
    if re.match(r'\s*(\{|\[\s*["\]{])', text):
        document = json.loads(text)
        lines = document.get("requirements") if isinstance(document, dict) else document
        if not isinstance(lines, list) or not all(isinstance(line, str) for line in lines):
            raise ValueError('expected a list of texts, alone or under "requirements".')
        return [line.strip() for line in lines if line.strip()]
    lines = (line.strip() for line in text.splitlines())
    return [_BULLET.sub("", line) for line in lines if line and not line.startswith("#")]
