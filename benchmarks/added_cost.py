"""What one kind of background work adds to the cost of play: the same real turns, with it and without."""

import argparse
from functools import partial
from pathlib import Path

from benchmarks.common import real_turns
from benchmarks.cost import RUNS, bill_for
from bot.engine.plot.planner import LEAST_TURNS_BETWEEN_PLANS

COMPARED = (
    "chapters/minute/tools",
    "chapters/minute",
    "recent/minute/tools",
    "chapters/20-minutes/tools",
    "chapters/day/tools",
)


async def compare(setting, target):
    """`setting` names the work's model. Returns 1 if it adds more than the `target` share."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="a campaign of the recall data, such as crd3")
    parser.add_argument("--turns", type=int, default=100)
    asked = parser.parse_args()
    played = [turn for turn in real_turns(asked.folder) if turn.narration.strip()][: asked.turns]
    print(f"{len(played):,} turns. Dollars are for 100 turns, computed from list prices.")
    print(f"{'':27}{'without':>9}{'with':>8}{'written':>8}{'read':>8}{'added':>8}")
    # The party moves as often as a plan can be made.
    bill = partial(bill_for, played, turns_a_scene=LEAST_TURNS_BETWEEN_PLANS)
    missed = False
    for name in COMPARED:
        without = await bill(*RUNS[name], **{setting: "none"})
        whole = await bill(*RUNS[name])
        written, added = whole.scribe_usd - without.scribe_usd, whole.usd / without.usd - 1
        dollars = (without.usd, whole.usd, written, whole.usd - without.usd - written)
        a, b, c, d = (100 * each / len(played) for each in dollars)
        print(
            f"{name:27}{a:9.3f}{b:8.3f}{c:8.3f}{d:8.3f}{added:8.1%}  {'OVER' if added > target else 'within'}",
            flush=True,
        )
        missed |= added > target
    return int(missed)
