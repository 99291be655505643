"""Refuses a call that lacks the run's token, before any of its messages is read."""

import secrets
from collections.abc import Callable, Iterable
from typing import Any, NoReturn

import grpc


class TokenCheck(grpc.ServerInterceptor):
    def __init__(self, token: str) -> None:
        self._token = token.encode()

    def intercept_service(
        self, continuation: Callable[[grpc.HandlerCallDetails], Any], details: grpc.HandlerCallDetails
    ) -> Any:
        if secrets.compare_digest(header(details.invocation_metadata, "antigen-token").encode(), self._token):
            return continuation(details)
        return grpc.stream_unary_rpc_method_handler(_refuse)


def header(metadata: Iterable[Any], name: str) -> str:
    return next((str(value) for key, value in metadata if key == name), "")


def _refuse(_: object, context: grpc.ServicerContext) -> NoReturn:
    context.abort(grpc.StatusCode.UNAUTHENTICATED, "This call lacks the token of this Antigen run.")
