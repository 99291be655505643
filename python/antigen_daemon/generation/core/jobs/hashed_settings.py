"""The settings that a suite's fingerprint covers.

The keys are part of header format 1, and independent of the config model's field names. Changing one marks
every generated suite as outdated, so add a key only when its setting differs from the default.
"""

from antigen_daemon.config.auth import Auth
from antigen_daemon.config.model import Config


def select_hashed_settings(config: Config) -> dict[str, object]:
    validation = config.validation
    return {
        "generator": config.generator.value,
        "auth": config.auth and _select_auth_settings(config.auth),
        "validation": {
            "enabled": validation.enabled,
            "fault_detection_threshold": validation.fault_detection_threshold,
            "invariant_threshold": validation.invariant_threshold,
            "feedback": validation.feedback.value,
        },
    }


def _select_auth_settings(auth: Auth) -> dict[str, object]:
    settings: dict[str, object] = {"bearer": auth.bearer, "basic": None, "api_key": None, "login": None}
    if basic := auth.basic:
        settings["basic"] = {"username": basic.username, "password": basic.password}
    if key := auth.api_key:
        settings["api_key"] = {
            "variable": key.variable,
            "header": key.header,
            "query": key.query,
            "cookie": key.cookie,
            "prefix": key.prefix,
        }
    if login := auth.login:
        settings["login"] = {
            "request": login.request,
            "body": login.body,
            "form": login.form,
            "headers": login.headers,
            "token": login.token,
            "header": login.header,
            "prefix": login.prefix,
        }
    return settings
