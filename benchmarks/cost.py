"""Replays real turns through the engine, and prices what the strict model server says they used.

python -m benchmarks.cost FOLDER [--turns 1000] [--only chapters/minute ...]
"""

import argparse
import asyncio
import sys
from collections import Counter
from dataclasses import dataclass, replace
from itertools import cycle
from pathlib import Path
from random import Random

from benchmarks.common import lifelike_server_scribe, real_turns, replay, scratch_game
from bot.domain.model import Usage
from bot.domain.people import Person
from bot.domain.state import EntityKind, Tracker
from bot.engine.party import hosting
from bot.engine.state.editor import by_hand
from bot.engine.state.sheets import characters, creation
from bot.settings import LIST_PRICES
from bot.store.server import ledger
from tests.support.engine import ANA
from tests.support.model_server import Answer, ModelServer

MINUTE, DAY = 60, 86_400
PARTY, TRACKERS = 6, 10
ROLL = Answer(calls=[("roll", {"who": "A bystander", "dice": "d20", "label": "Luck", "difficulty": 10})])

# Seconds before the turn with this number.
PACES = {
    "minute": lambda number, random: MINUTE,
    "20-minutes": lambda number, random: random.expovariate(1 / (20 * MINUTE)),
    "weekly": lambda number, random: random.expovariate(1 / (3 * MINUTE)) if number % 50 else 7 * DAY,
    "day": lambda number, random: DAY,
}
# The model calls of each turn, in rotation.
ONE_CALL, WITH_TOOLS = (1,), (2, 1, 2, 3)
TARGETS = {"chapters/minute": 0.22, "chapters/20-minutes": 0.33, "chapters/day": 1.02}
RUNS = {
    f"{style}/{pace}{suffix}": (style, pace, calls)
    for suffix, calls in (("", ONE_CALL), ("/tools", WITH_TOOLS))
    for style in ("chapters", "recent")
    for pace in PACES
}


@dataclass
class Bill:
    turns: int
    calls: list[ledger.LedgerRow]  # the narrator's
    usd: float  # of every call
    chapters: int

    @property
    def prompt(self):
        return sum(each.usage.prompt for each in self.calls) / len(self.calls)

    @property
    def ratio(self):
        """What the narrator's input cost, over what the same prompts would have cost uncached."""
        price = LIST_PRICES[self.calls[0].model]
        paid = sum(price.of(replace(each.usage, output=0)) for each in self.calls)
        return paid / sum(price.of(Usage(input=each.usage.prompt)) for each in self.calls)

    @property
    def scribe_usd(self):
        return self.usd - sum(each.usd for each in self.calls)


async def bill_for(played, style, pace, calls=ONE_CALL, *, turns_a_scene=0, **settings):
    """The players make each turn's real moves, and the model answers with its real narration.

    With tools, and given `turns_a_scene`, the party moves on that often.
    """
    random = Random(0)
    with ModelServer() as model:
        async with scratch_game(model, **settings) as game:
            model.clock, model.scribe = lambda: game.now, lifelike_server_scribe
            await _lay_table(game.table, played, style)
            for number, (turn, rounds) in enumerate(zip(played, cycle(calls))):
                game.now += PACES[pace](number, random)
                tools = [ROLL] * (rounds - 1)
                if tools and turns_a_scene and number % turns_a_scene == 0:
                    tools[0] = Answer(calls=[*ROLL.calls, ("set_scene", {"place": f"Place {number}"})])
                model.script(*tools, turn.narration)
                await replay(game, turn)
                model.requests.clear()
            told = await game.turns()
            if len(told) != len(played) or model.rejected:
                sys.exit(f"Only {len(told)} turns were played. {model.rejected} {game.stage.notices[-1:]}")
            async with game.table.server.db.read() as sql:
                entries = [entry for turn in told for entry in await ledger.of_take(sql, turn.take_key)]
                usd = sum(total.usd for total in await ledger.totals_since(sql, 0))
            return Bill(len(told), entries, usd, len(await game.chapters()))


async def _lay_table(table, played, style):
    """State follows the cached turns and is paid for in full, so an empty table would flatter the cache."""
    await hosting.choose_scenario(table, ANA, "bell")
    await hosting.set_options(table, ANA, style=style)
    speakers = Counter(action.speaker for turn in played for action in turn.actions)
    for (name, _), sheet in zip(speakers.most_common(PARTY), cycle(creation.ready_made(table).values())):
        async with by_hand(table, Person(name, name)) as editor:
            await characters.add_character(editor, name, replace(sheet, name=name))
    async with by_hand(table, ANA) as editor:
        for number, turn in enumerate(played[:TRACKERS]):
            text = turn.narration[:150]
            await editor.save(
                None, Tracker(id=editor.new_id(), kind=EntityKind.NOTE, name=f"Lead {number}", text=text)
            )


async def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="a campaign of the recall data, such as crd3")
    parser.add_argument("--turns", type=int, default=1000)
    parser.add_argument("--only", nargs="+", choices=RUNS, default=RUNS, metavar="STYLE/PACE[/tools]")
    asked = parser.parse_args()
    played = [turn for turn in real_turns(asked.folder) if turn.narration.strip()][: asked.turns]
    print(f"{len(played):,} turns. Dollars are for 100 turns, computed from list prices.")
    print(f"{'':27}{'prompt':>8}{'chapters':>10}{'ratio':>8}{'dollars':>9}{'scribe':>8}")
    missed = False
    for name in asked.only:
        bill = await bill_for(played, *RUNS[name])
        dollars, scribe = (100 * usd / bill.turns for usd in (bill.usd, bill.scribe_usd))
        over = name in TARGETS and bill.ratio > TARGETS[name]
        target = f"  {'OVER' if over else 'within'} {TARGETS[name]}" if name in TARGETS else ""
        print(
            f"{name:27}{bill.prompt:8,.0f}{bill.chapters:10}{bill.ratio:8.3f}{dollars:9.2f}{scribe:8.3f}{target}",
            flush=True,
        )
        missed |= over
    return int(missed)


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
