"""What planning adds to the cost of play: the same real turns, with the planner and without.

python -m benchmarks.planning FOLDER [--turns 100]
"""

import argparse
import asyncio
import sys
from functools import partial
from pathlib import Path

from benchmarks.common import real_turns
from benchmarks.cost import RUNS, bill_for
from bot.engine.plot.planner import LEAST_TURNS_BETWEEN_PLANS

TARGET = 0.15
COMPARED = (
    "chapters/minute/tools",
    "chapters/minute",
    "recent/minute/tools",
    "chapters/20-minutes/tools",
    "chapters/day/tools",
)


async def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="a campaign of the recall data, such as crd3")
    parser.add_argument("--turns", type=int, default=100)
    asked = parser.parse_args()
    played = [turn for turn in real_turns(asked.folder) if turn.narration.strip()][: asked.turns]
    print(f"{len(played):,} turns. Dollars are for 100 turns, computed from list prices.")
    print(f"{'':27}{'without':>9}{'with':>8}{'plans':>8}{'briefs':>8}{'added':>8}")
    # The party moves as often as a plan can be made.
    bill = partial(bill_for, played, turns_a_scene=LEAST_TURNS_BETWEEN_PLANS)
    missed = False
    for name in COMPARED:
        without = await bill(*RUNS[name], planner_model="none")
        planned = await bill(*RUNS[name])
        plans, added = planned.scribe_usd - without.scribe_usd, planned.usd / without.usd - 1
        dollars = (without.usd, planned.usd, plans, planned.usd - without.usd - plans)
        a, b, c, d = (100 * each / len(played) for each in dollars)
        print(
            f"{name:27}{a:9.3f}{b:8.3f}{c:8.3f}{d:8.3f}{added:8.1%}  {'OVER' if added > TARGET else 'within'}",
            flush=True,
        )
        missed |= added > TARGET
    return int(missed)


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
