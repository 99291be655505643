"""Every word that goes to a model is in the templates beside this file."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined


def render(name: str, **values: object) -> str:
    return _environment().get_template(f"{name}.md").render(values).strip() + "\n"


@cache
def _environment() -> Environment:
    loader = PackageLoader(__name__, "")
    return Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
