"""Starts the trading API on loopback: python examples/trading/server --port 8000"""

import argparse
import socket
import sys
from pathlib import Path

import uvicorn
import yaml
from trading.app import create_app


def main() -> None:
    parser = argparse.ArgumentParser(prog="server", description="A paper-trading API, kept in memory.")
    parser.add_argument("--port", type=int, default=8000, help="0 picks a free one")
    parser.add_argument("--request-log", type=Path, help="append each request to this file, as a JSON line")
    parser.add_argument("--print-spec", action="store_true", help="print the OpenAPI document and exit")
    options = parser.parse_args()

    app = create_app(options.request_log)
    if options.print_spec:
        yaml.safe_dump(app.openapi(), sys.stdout, sort_keys=False)
        return

    try:
        listener = socket.create_server(("127.0.0.1", options.port))
    except (OSError, OverflowError) as error:
        parser.error(f"cannot listen on port {options.port}: {error}")
    # Accepted sockets inherit this; without it each kept-alive request waits for a delayed ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # The socket already queues connections, so the URL is usable as soon as it is read.
    sys.stdout.write(f"http://127.0.0.1:{listener.getsockname()[1]}\n")
    sys.stdout.flush()
    uvicorn.Server(uvicorn.Config(app, log_level="warning", lifespan="off")).run([listener])


main()
