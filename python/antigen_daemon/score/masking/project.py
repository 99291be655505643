"""What one project's settings, spec and invariants tell the masker and the allow-list."""

from collections.abc import Iterable, Iterator, Mapping

from antigen_daemon.invariants.evaluate import paths_of
from antigen_daemon.model.exchange import Recording, Request
from antigen_daemon.project import Project
from antigen_daemon.score.masking.declared import declared_names, find_declared_strings
from antigen_daemon.score.masking.masker import MIN_LENGTH_INSIDE_WORDS, Masker
from antigen_daemon.score.masking.names import is_secret_name


def masker_for(project: Project, recordings: Iterable[Recording] = ()) -> Masker:
    """It knows what the config names and the recordings hold. `learn` teaches it later recordings."""
    auth = project.config.auth
    names = list(declared_names(project.spec)) if project.spec else []
    if auth and (key := auth.api_key):
        names += filter(None, (key.header, key.query, key.cookie))
    if auth and auth.login:
        names += [auth.login.header, auth.login.token.rpartition(".")[2]]

    def path_parameters(request: Request) -> Mapping[str, str]:
        match = project.match(request.method.upper(), request.url)
        return match.path_parameters if match else {}

    masker = Masker(project.secrets, filter(None, names), path_parameters)
    masker.add(
        value
        for name, value in project.environment.items()
        if is_secret_name(name) and name != "PWD" and len(value) >= MIN_LENGTH_INSIDE_WORDS
    )
    masker.learn_value(project.config.base_url, "")
    if auth and auth.login:
        masker.learn_value([auth.login.body, {**(auth.login.form or {}), **auth.login.headers}], "")
    masker.learn(recordings)
    return masker


def find_project_strings(project: Project) -> Iterator[str]:
    """The strings of the spec, the invariants and the exclusions, and the project's directory names."""
    if project.spec:
        yield from find_declared_strings(project.spec)
    for rule in project.rules:
        yield from (step for path in paths_of(rule) for step in path if isinstance(step, str))
    exclude = project.config.simulation.exclude
    yield from (*exclude.urls, *exclude.operations, *exclude.tests)
    yield from (*project.root.parts, project.config.output_dir)
