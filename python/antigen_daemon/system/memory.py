"""Tuning for the processes that are Antigen's own."""

import gc

_LARGE = 2**20  # bytes of bodies


def collect_less_often() -> None:
    """Specs and bodies are large trees, which Python would scan again and again."""
    gc.set_threshold(100_000, 20, 100)


def free_bodies(size: int) -> None:
    """A body that was read for planning is a tree with cycles, many times its own size."""
    if size > _LARGE:
        gc.collect()
