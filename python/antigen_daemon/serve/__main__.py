"""The daemon that the Gradle plugin starts. It prints its port and token, and serves until stdin closes."""

import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Timer

from antigen_daemon.serve.build_service import BuildService
from antigen_daemon.serve.server import MAX_THREADS, Daemon
from antigen_daemon.system.memory import collect_less_often

TIDY_SECONDS = 3.0


def main() -> None:
    collect_less_often()
    # Ctrl-C is the build's to handle. SIG_IGN would be inherited by our children.
    signal.signal(signal.SIGINT, lambda *_: None)
    daemon = Daemon()
    with ThreadPoolExecutor(MAX_THREADS) as workers:
        build = BuildService(daemon, workers)
        daemon.add_service("Build", Simulate=build.simulate, Generate=build.generate)
        with daemon:
            sys.stdout.write(f"antigen-daemon {daemon.port} {daemon.token}\n")
            sys.stdout.flush()
            sys.stdin.buffer.read()
            # Stopping the server cancels what is under way, which gets this long to tidy up.
            Timer(TIDY_SECONDS, os._exit, [1]).start()
    # The build is waiting, and tearing the interpreter down would only add to that.
    os._exit(0)


main()
