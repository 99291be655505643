"""What a writer may see of the project's own tests: signatures and imports, never bodies or literals."""

import re
from collections.abc import Collection, Mapping
from pathlib import PurePosixPath

from antigen_daemon.generation.core.toolchain.source import outline

MAX_CHARACTERS = 12_000
MAX_EXAMPLE_LINES = 30
EXAMPLES = 2
_IS_TEST = re.compile(r"@(?:Test|ParameterizedTest|RepeatedTest|TestFactory)\b")


def conventions(sources: Mapping[str, str], withheld: Collection[str] = ()) -> str:
    """Base classes and helpers, the most used first, then two test classes as examples of naming.

    Lines that hold one of the `withheld` words are left out.
    """
    outlines = {
        name: [line for line in outline(source) if _shown(line, withheld)]
        for name, source in sorted(sources.items())
    }
    words = [set(re.findall(r"\w+", source)) for source in sources.values()]
    tests = [name for name, lines in outlines.items() if any(map(_IS_TEST.search, lines))]
    helpers = sorted(
        outlines.keys() - set(tests),
        key=lambda name: (-sum(PurePosixPath(name).stem in used for used in words), name),
    )
    tests.sort(key=lambda name: not any("restassured" in line for line in outlines[name]))
    examples = ["\n".join(_example(outlines[name])) for name in tests[:EXAMPLES]]
    room = MAX_CHARACTERS - sum(map(len, examples))
    shown = []
    for name in helpers:
        text = "\n".join(line for line in outlines[name] if not line.startswith("import "))
        if text and len(text) <= room:
            shown.append(text)
            room -= len(text)
    return "\n\n".join(shown + examples)


def _shown(line: str, withheld: Collection[str]) -> bool:
    private_member = re.search(r"\bprivate\b", line) and line.endswith(";")
    return not private_member and not any(word in line for word in withheld)


def _example(lines: list[str]) -> list[str]:
    imports = [line for line in lines if line.startswith(("package ", "import "))]
    return imports + lines[len(imports) :][:MAX_EXAMPLE_LINES]
