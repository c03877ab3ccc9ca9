"""The campaigns, with their facts written through the product's own prompt."""

import json
import sys
from dataclasses import replace
from pathlib import Path
from random import Random

from benchmarks.recall.data import indexed
from bot.cli.tables import local_person
from bot.engine.memory.facts import catching_up
from bot.engine.memory.facts.noting import noting_is_failing
from bot.engine.table.table import Wake
from bot.engine.transfer.importing.turns import PastMove, PastTurn

CHANGES = ("changes-tuned", "changes-untuned")  # nothing may be fitted on the second
BACKGROUND_TURNS = 120


async def noted(game, name, turns):
    """Import a campaign and catch its facts up, as a host would. What an earlier run did is not done again."""
    table = await indexed(game, name, turns)
    await table.save_options(wakes=Wake.NONE, auto_summary=False)
    if (waiting := await catching_up.backlog(table)).held:
        print(f"{name}: {waiting.sentence}", flush=True)
        await catching_up.agree(table, local_person())
    table.wake(Wake.BACKGROUND)
    await table.idle()
    if noting_is_failing(table):
        sys.exit(f"The scribe failed on {name}. Run this again, with the same --keep, to carry on.")
    return table


def changing_story(name, background):
    """Scatter the turns of each change, in order, among real ones.

    Returns the turns, and each question with the turn that gives its current answer.
    """
    random, items = (
        Random(0),
        [*map(json.loads, Path(__file__).with_name(f"{name}.jsonl").read_bytes().splitlines())],
    )
    placed = [(at / BACKGROUND_TURNS, turn, None) for at, turn in enumerate(background[:BACKGROUND_TURNS])]
    for item in items:
        for step, turn in enumerate(item["turns"]):
            told = PastTurn(0, tuple(PastMove(**each) for each in turn["actions"]), turn["narration"])
            at = (step + random.uniform(0.1, 0.9)) / len(item["turns"])
            placed.append((at, told, item["query"] if step == item["current"] else None))
    story = list(enumerate(sorted(placed, key=lambda each: each[0]), start=1))
    turns = [replace(turn, number=number) for number, (_, turn, _) in story]
    return turns, {query: number for number, (_, _, query) in story if query}
