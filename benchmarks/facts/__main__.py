"""python -m benchmarks.facts IMPLICIT BACKGROUND --keep DIR

The first run calls the scribe that the environment names, to note each campaign's facts.
"""

import argparse
import asyncio
import re
from pathlib import Path
from random import Random
from statistics import mean

from benchmarks.common import real_turns
from benchmarks.facts.campaigns import changing_story, noted
from benchmarks.recall.data import read_campaigns, read_queries
from bot.cli.tables import local_game
from bot.domain.people import EVERYONE
from bot.domain.state import SCENE_ID
from bot.domain.story import Move
from bot.engine.context.prompt_facts import FactRequest, chosen_facts
from bot.engine.memory.facts.markup import fact_text
from bot.engine.memory.search import search
from bot.engine.memory.search.evidence import gather
from bot.engine.text import quote
from bot.logs import start_logging
from bot.settings import Settings
from bot.store.campaign import facts
from bot.store.campaign.summaries import END

TOKENS = 400
RANDOM_DRAWS = 100
SKIPPED_TURNS = 40  # of the background, which begins with introductions


def within_budget(table, texts_and_turns):
    """The turns behind the first texts that fit."""
    left, found = TOKENS, set()
    for text, turns in texts_and_turns:
        if (left := left - table.house.count(text) - 1) < 0:
            break
        found.update(turns)
    return found


async def unprompted(table, queries):
    """For each way of bringing 400 tokens, the share of cues that are among them."""
    async with table.db.read() as sql:
        current = [each for each in await facts.every(sql, EVERYONE) if each.is_current]
    random, rows = Random(0), []

    def drawn(order):
        shuffled = (sorted(random.sample(current, len(current)), key=order) for _ in range(RANDOM_DRAWS))
        return [within_budget(table, ((fact_text(fact), fact.turns) for fact in each)) for each in shuffled]

    at_random, weightiest = drawn(lambda _: 0), drawn(lambda fact: -fact.weight)
    for query in queries:
        asked = FactRequest([Move("", "", query.text, 0, 0, 0)], (), EVERYONE, END, SCENE_ID, TOKENS)
        chosen = await chosen_facts(table, asked)
        hits = await search(table, query.text, viewer=EVERYONE, limit=20)
        memories = [(quote("memory", hit.text, turn=hit.turn), [hit.turn]) for hit in hits]
        rows.append(
            (
                any(query.turns.intersection(fact.turns) for fact, _ in chosen),
                mean(bool(query.turns & each) for each in at_random),
                mean(bool(query.turns & each) for each in weightiest),
                bool(query.turns & within_budget(table, memories)),
                any(query.turns.intersection(each.turns) for each in current),
                len(chosen),
                len(current),
            )
        )
    return rows


async def changed(table, questions):
    """The shares of questions whose first fact, and whose first turn, is from the turn that set the current value."""
    rows = []
    for question, turn in questions.items():
        found = await gather(table, [question], (), viewer=EVERYONE, last=END, most_turns=15)
        cites = [turn in each.now.turns for each in found.facts]
        rows.append((any(cites[:1]), any(cites), turn in [*found.turns][:1]))
    return rows


def show(name, rows):
    print(
        f"{name:14}{len(rows):8}", *(f"{mean(column):9.2f}" for column in zip(*rows, strict=True)), flush=True
    )


async def run(asked):
    settings = Settings(_env_file=None, data_dir=asked.keep, planner_model="none")
    campaigns = {
        name: turns for name, turns in read_campaigns(asked.implicit).items() if re.match(asked.only, name)
    }
    queries = [each for each in read_queries(asked.implicit) if each.set == "triggers"]
    async with local_game(settings) as game:
        headings = ("facts", "random", "weighty", "turns", "noted", "brought", "of")
        print(f"{'Unprompted':14}{'queries':>8}", *(f"{each:>9}" for each in headings))
        everything = []
        for name in sorted({each.campaign for each in queries} & campaigns.keys()):
            table = await noted(game, name, campaigns[name])
            show(name, rows := await unprompted(table, [each for each in queries if each.campaign == name]))
            everything += rows
        if everything:
            show("all", everything)
        if re.match(asked.only, "changes"):
            turns, questions = changing_story(real_turns(asked.background)[SKIPPED_TURNS:])
            print(
                f"\n{'Changed':14}{'queries':>8}", *(f"{each:>9}" for each in ("first", "in eight", "turns"))
            )
            show("all", rows := await changed(await noted(game, "changes", turns), questions))
            show("held out", rows[1::2])  # every second question, which nothing was fitted on


parser = argparse.ArgumentParser(
    prog="python -m benchmarks.facts", description="Measure how facts are found."
)
parser.add_argument("implicit", type=Path, help="a folder of campaigns, each with its triggers.jsonl")
parser.add_argument("background", type=Path, help="a campaign among whose turns the changes are scattered")
parser.add_argument(
    "--keep", type=Path, metavar="DIR", required=True, help="where the facts are kept between runs"
)
parser.add_argument("--only", default="", metavar="PATTERN", help="how the campaigns' names begin")
start_logging("error")
asyncio.run(run(parser.parse_args()))
