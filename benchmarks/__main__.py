"""Runs the benchmarks. Each yields its figures, and its docstring is its method."""

import inspect
import os
import platform
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from antigen_daemon.system.memory import collect_less_often
from benchmarks import builds, daemon, replays

BENCHMARKS = {
    benchmark.__name__: benchmark
    for benchmark in [
        replays.warm_replay,
        builds.added_time,
        replays.scaling,
        builds.fixed_cost,
        replays.slow_tests,
        builds.generation,
        builds.example,
        builds.interfaces,
        builds.maven,
        replays.styles,
        replays.large_bodies,
        daemon.large_spec,
        builds.hidden_spec,
        daemon.spec_generator,
        daemon.reports,
        daemon.cli_start,
    ]
}


def main() -> None:
    parser = ArgumentParser(prog="benchmarks/run")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    names = parser.parse_args().names or list(BENCHMARKS)
    if unknown := set(names) - set(BENCHMARKS):
        parser.error(f"no such benchmark: {', '.join(sorted(unknown))}")
    collect_less_often()
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    for name in names:
        print(f"\n{name}: {inspect.getdoc(BENCHMARKS[name])}", flush=True)
        with TemporaryDirectory() as folder:
            for figure in BENCHMARKS[name](Path(folder)):
                print(f"  * {figure}", flush=True)


main()
