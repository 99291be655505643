"""Everything that can be checked before money is spent."""

import re
import shutil
import ssl
from http.client import HTTPException
from pathlib import Path
from threading import Event

from antigen_daemon.config.model import GeneratorName
from antigen_daemon.errors import AntigenError
from antigen_daemon.generation.bench import http, java
from antigen_daemon.generation.buildtools import gradle, maven
from antigen_daemon.generation.buildtools.tool import Tool
from antigen_daemon.generation.claude.installation import Installation, find_claude
from antigen_daemon.generation.core.gate.independence import masked_spec
from antigen_daemon.generation.core.guard.address import base_url_of
from antigen_daemon.generation.core.toolchain.build_file import missing_lines
from antigen_daemon.generation.core.toolchain.setup import TestSetup
from antigen_daemon.model.exchange import Request
from antigen_daemon.project import Project
from antigen_daemon.score.masking.project import masker_for
from antigen_daemon.system import process

OLDEST_JAVA = 17


def check_environment(project: Project) -> Installation | None:
    """Gives Claude Code if the generator needs it. Raises one AntigenError that names every problem."""
    config, environment = project.config, project.environment
    problems = []
    if unset := [name for name in config.variables if not environment.get(name)]:
        problems.append(f"These environment variables are needed and not set: {', '.join(unset)}.")
    path = process.search_path(environment)
    if absent := [name for name in config.required_commands if not shutil.which(name, path=path)]:
        problems.append(f"These requiredCommands are not on PATH: {', '.join(absent)}.")
    claude = None
    if config.generator is GeneratorName.CLAUDE:
        try:
            claude = find_claude(config.claude_path, project.root, environment)
        except AntigenError as error:
            problems.append(str(error))
        login = config.auth.login.model_dump(mode="json") if config.auth and config.auth.login else {}
        if masked_spec(login, masker_for(project)) != login:
            problems.append(
                "auth.login holds a credential, which no prompt may show. Put it into an environment "
                "variable, and write ${NAME} in its place."
            )
    elif not base_url_of(project):
        problems.append(
            "Set baseUrl in antigen.yml, or ANTIGEN_BASE_URL, to the API's address. "
            "A server from the spec is used only if it is on this machine."
        )
    if problem := api_problem(project):
        problems.append(problem)
    if problems:
        raise AntigenError("\n".join(problems))
    return claude


def api_problem(project: Project) -> str | None:
    """Any status will do."""
    if not (url := base_url_of(project)):
        return None
    try:
        http.get_status(Request("GET", url))
    except ssl.SSLCertVerificationError:
        pass  # It answered, and the JVM has a trust store of its own.
    except (OSError, HTTPException, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        shown = masker_for(project).mask(url)
        return f"The API at {shown} does not answer ({reason}). Start it, or set baseUrl or ANTIGEN_BASE_URL."
    return None


def ask_build_tool(project: Project, libraries: Path, cancel: Event) -> TestSetup:
    root = project.root
    tool = Tool(root, project.environment, project.config.timeouts.build.total_seconds(), cancel)
    if any((root / name).is_file() for name in gradle.BUILD_FILES):
        return gradle.describe(tool)
    if (root / "pom.xml").is_file():
        return maven.describe(tool, libraries)
    raise AntigenError(
        f"{root} has no Gradle or Maven build file, so there is nothing to compile tests with."
    )


def check_build(project: Project, setup: TestSetup) -> None:
    if not java.tool(setup, "javac").is_file():
        raise AntigenError(f"{setup.java_home} has no compiler. Generation needs a JDK, not a JRE.")
    release = Path(setup.java_home, "release")
    version = re.search(r'JAVA_VERSION="(\d+)', release.read_text("utf-8")) if release.is_file() else None
    if version and int(version[1]) < OLDEST_JAVA:
        raise AntigenError(f"The tests run on {setup.java_home}. Antigen needs Java {OLDEST_JAVA} or later.")
    config = project.config
    own_template = bool(config.prompt_template) and config.generator is GeneratorName.CLAUDE
    if lines := missing_lines(setup, own_template):
        file = "the <dependencies> of pom.xml" if setup.build_tool == "maven" else "the build file"
        raise AntigenError("\n  ".join([f"Generated tests need these lines in {file}:", *lines]))
