"""What to try next, after an answer that was not the one wanted."""

from collections.abc import Iterator
from dataclasses import replace

from antigen_daemon.openapi.operation import Operation
from antigen_daemon.specgen.learning.hints import amended
from antigen_daemon.specgen.learning.journal import Answer
from antigen_daemon.specgen.requests.bodies import Fullness, Recipe
from antigen_daemon.specgen.requests.builder import Builder
from antigen_daemon.specgen.requests.calls import Call

# No other body, and nothing done beforehand, would change these.
_FINAL = (401, 403, 405, 406, 429, 501, 502, 503)


def variations(
    recipe: Recipe, builder: Builder, call: Call, refusal: Answer, others: list[Operation]
) -> Iterator[Recipe]:
    if refusal.status in _FINAL or recipe.made_up:
        return
    if refusal.status == 404 and call.on_own_data and recipe.key_rank is None:
        yield from (replace(recipe, key_rank=rank) for rank in range(3))
    if hinted := amended(recipe, call, builder.left_out, refusal):
        yield hinted
    if recipe == Recipe(after=recipe.after):
        yield from (replace(recipe, fullness=each) for each in Fullness)
        yield from (Recipe(after=each) for each in others if refusal.status != 422)
