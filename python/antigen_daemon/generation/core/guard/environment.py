"""Which environment variables each child process gets. Each list says what is allowed; the rest stays."""

from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase

from antigen_daemon.config.model import BASE_URL_VARIABLE

_BASIC = (
    *("HOME", "PATH", "USER", "LOGNAME", "TMPDIR", "TEMP", "TMP", "LANG", "LANGUAGE", "LC_*", "TZ"),
    *("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "USERNAME", "USERPROFILE"),
    *("HOMEDRIVE", "HOMEPATH", "APPDATA", "LOCALAPPDATA", "PROGRAMDATA", "PROGRAMFILES*"),
)
_CLAUDE = (
    *("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "SSL_CERT_*", "NODE_EXTRA_CA_CERTS", "XDG_*"),
    *("ANTHROPIC_*", "CLAUDE_CONFIG_DIR", "CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CODE_CLIENT_*"),
    *("CLAUDE_CODE_GIT_BASH_PATH", "CLAUDE_CODE_MAX_RETRIES", "CLAUDE_CODE_MAX_OUTPUT_TOKENS"),
    *("API_TIMEOUT_MS", "CLAUDE_CODE_USE_*", "CLAUDE_CODE_SKIP_*_AUTH"),
    *(
        "CLAUDE_CODE_API_KEY_HELPER_TTL_MS",
        "CLAUDE_CODE_CERT_STORE",
        "CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS",
    ),
)
_CLOUD = ("AWS_*", "GOOGLE_*", "GCLOUD_*", "CLOUDSDK_*", "CLOUD_ML_REGION", "VERTEX_*", "AZURE_*")
_CLAUDE_DEFAULTS = {"CLAUDE_CODE_MAX_RETRIES": "3"}
_CLAUDE_FIXED = {
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
    "CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS": "1",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
}


def for_claude(environment: Mapping[str, str]) -> dict[str, str]:
    return _CLAUDE_DEFAULTS | _matching(environment, (*_BASIC, *_CLAUDE, *_CLOUD)) | _CLAUDE_FIXED


def from_claude_settings(variables: Mapping[str, str]) -> dict[str, str]:
    """A login helper may need any of the user's variables, but Claude's own can change its tools."""
    own = _matching(variables, ("CLAUDE*",)).keys() - _matching(variables, _CLAUDE).keys()
    return {name: value for name, value in variables.items() if name not in own}


def for_candidate(
    environment: Mapping[str, str], named: Iterable[str], base_url: str | None
) -> dict[str, str]:
    allowed = _matching(environment, _BASIC) | {
        name: environment[name] for name in named if name in environment
    }
    return allowed | ({BASE_URL_VARIABLE: base_url} if base_url else {})


def _matching(environment: Mapping[str, str], patterns: tuple[str, ...]) -> dict[str, str]:
    return {
        name: value
        for name, value in environment.items()
        if any(fnmatchcase(name.upper(), pattern) for pattern in patterns)
    }
