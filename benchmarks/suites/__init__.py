"""Test suites of any size, in the styles that people write."""

from pathlib import Path

from jinja2 import Template

TESTS_PER_CLASS = 10
_TEMPLATE = Template(Path(__file__).with_name("Test.java.jinja").read_text(), trim_blocks=True)


def write_suite(project: Path, style: str, tests: int, path: str = "/orders/7") -> Path:
    folder = project / "src/test/java/bench"
    folder.mkdir(parents=True)
    for first in range(0, tests, TESTS_PER_CLASS):
        numbers = range(first, min(first + TESTS_PER_CLASS, tests))
        source = _TEMPLATE.render(number=first, tests=numbers, style=style, path=path)
        (folder / f"Orders{first}Test.java").write_text(source)
    return folder
