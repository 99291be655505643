"""Finds the user's Claude Code, and checks its version and login."""

import json
import os
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from antigen_daemon.errors import AntigenError
from antigen_daemon.generation.core.dialogue.transcript import parse_event
from antigen_daemon.generation.core.guard.environment import for_claude, from_claude_settings
from antigen_daemon.system import process

OLDEST = (2, 1, 290)
QUICK_SECONDS = 60
HOME_PLACES = (".local/bin", ".claude/local", ".npm-global/bin", ".volta/bin", ".bun/bin")
WINDOWS_PLACES = (("APPDATA", "npm"), ("LOCALAPPDATA", "Microsoft/WinGet/Links"))
SYSTEM_PLACES = ("/opt/homebrew/bin", "/usr/local/bin", "/home/linuxbrew/.linuxbrew/bin")
_NPM_BINARY = "node_modules/@anthropic-ai/claude-code/bin/claude.exe"
_LOGIN_KEYS = (
    *("apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh", "proxyAuthHelper"),
    "modelOverrides",  # A cloud provider's own names for models.
)
_PAYERS = {
    "CLAUDE_CODE_USE_ANTHROPIC_AWS": "Claude Platform on AWS",
    "CLAUDE_CODE_USE_BEDROCK": "Amazon Bedrock",
    "CLAUDE_CODE_USE_VERTEX": "Google Vertex AI",
    "CLAUDE_CODE_USE_FOUNDRY": "Microsoft Foundry",
    "ANTHROPIC_AUTH_TOKEN": "the token in ANTHROPIC_AUTH_TOKEN",
    "ANTHROPIC_API_KEY": "the API key in ANTHROPIC_API_KEY",
}


@dataclass(frozen=True)
class Installation:
    program: Path
    environment: Mapping[str, str]
    login_settings: Mapping[str, object]
    description: str  # the version, and which login pays

    @contextmanager
    def private_folder(self) -> Iterator[tuple[Path, list[str]]]:
        """A folder for one call's files, and the flags that bring back what --restricted ignores."""
        with TemporaryDirectory(prefix="antigen-") as folder:
            file = Path(folder, "settings.json")
            file.write_text(json.dumps(self.login_settings))
            yield Path(folder), ["--settings", str(file)] if self.login_settings else []


def find_claude(setting: str | None, root: Path, environment: Mapping[str, str]) -> Installation:
    program = locate(setting, root, environment)
    allowed = for_claude(environment)

    def ask(*arguments: str) -> process.Completed:
        # Away from the project, whose own Claude settings the real calls do not see either.
        with TemporaryDirectory(prefix="antigen-") as folder:
            return process.run([program, *arguments], cwd=Path(folder), env=allowed, timeout=QUICK_SECONDS)

    answer = ask("--version")
    version = re.match(r"\s*(\d+)\.(\d+)\.(\d+)", answer.stdout)
    if not version:
        said = (answer.stderr or answer.stdout).strip()[:300]
        raise AntigenError(f"{program} does not answer --version as Claude Code does: {said}")
    if tuple(map(int, version.groups())) < OLDEST:
        raise AntigenError(
            f"Claude Code {version[0].strip()} at {program} is too old to be confined to its folder. "
            f"Run `claude update` to get {'.'.join(map(str, OLDEST))} or later."
        )
    settings = _login_settings(environment)
    status = parse_event(ask("auth", "status").stdout)
    variables = allowed | dict(extra if isinstance(extra := settings.get("env"), dict) else {})
    payer = next((payer for name, payer in _PAYERS.items() if _is_on(variables.get(name))), None)
    if not payer and "apiKeyHelper" in settings:
        payer = "the key from its apiKeyHelper"
    if not payer and not status.get("loggedIn"):
        raise AntigenError(
            "Claude Code is not logged in. Run `claude auth login` or set ANTHROPIC_API_KEY, "
            "or use `generator: spec`, which needs no model."
        )
    payer = payer or f"its own login ({status.get('authMethod')})"
    return Installation(program, allowed, settings, f"Claude Code {version[0].strip()}, paid by {payer}")


def locate(setting: str | None, root: Path, environment: Mapping[str, str]) -> Path:
    path = process.search_path(environment)
    home = _home(environment)
    if setting:
        named = home / setting[2:] if setting.startswith(("~/", "~\\")) else root / setting
        found = shutil.which(named) or shutil.which(setting, path=path)
        if not found:
            raise AntigenError(f'claudePath is "{setting}", and there is no such program.')
    else:
        places = [home / place for place in HOME_PLACES]
        places += [Path(environment[name], place) for name, place in WINDOWS_PLACES if name in environment]
        found = shutil.which("claude", path=os.pathsep.join([path, *map(str, places), *SYSTEM_PLACES]))
        if not found:
            raise AntigenError(
                "The claude command was not found on PATH or in its usual places. Install Claude Code "
                "(npm install -g @anthropic-ai/claude-code) or set claudePath, "
                "or use `generator: spec`, which needs no model."
            )
    program = Path(found).absolute()
    # On Windows npm installs a batch file, and cmd.exe would mangle our arguments.
    behind = program.parent / _NPM_BINARY
    return behind if program.suffix.lower() == ".cmd" and behind.is_file() else program


def _is_on(value: object) -> bool:
    return str(value or "").lower() not in ("", "0", "false")


def _home(environment: Mapping[str, str]) -> Path:
    return Path(environment.get("USERPROFILE" if os.name == "nt" else "HOME") or Path.home())


def _login_settings(environment: Mapping[str, str]) -> dict[str, object]:
    file = Path(environment.get("CLAUDE_CONFIG_DIR") or _home(environment) / ".claude", "settings.json")
    settings = parse_event(file.read_text("utf-8-sig", "replace")) if file.is_file() else {}
    kept = {key: settings[key] for key in _LOGIN_KEYS if key in settings}
    if isinstance(variables := settings.get("env"), dict):
        kept["env"] = from_claude_settings(variables)
    return kept
