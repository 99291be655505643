"""Diagnostic logging. What users read goes through events instead.

It ends in the standard `antigen` logger, so a program that calls Antigen decides where it goes.
"""

import logging

import structlog

_LOGGER = logging.getLogger("antigen")

log: structlog.stdlib.BoundLogger = structlog.wrap_logger(
    _LOGGER,
    processors=[
        structlog.stdlib.filter_by_level,
        structlog.processors.TimeStamper(fmt="iso"),
        structlog.processors.LogfmtRenderer(key_order=["timestamp", "event"]),
    ],
    wrapper_class=structlog.stdlib.BoundLogger,
)


def show_on_stderr() -> None:
    _LOGGER.addHandler(logging.StreamHandler())
    _LOGGER.setLevel(logging.DEBUG)
