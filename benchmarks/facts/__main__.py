"""python -m benchmarks.facts IMPLICIT BACKGROUND --keep DIR

The first run calls the scribe that the environment names, to note each campaign's facts.
"""

import argparse
import asyncio
import json
import re
from pathlib import Path
from random import Random
from statistics import mean

from benchmarks.common import real_turns
from benchmarks.facts.campaigns import CHANGES, changing_story, noted
from bot.cli.tables import local_game, local_person
from bot.domain.people import EVERYONE
from bot.domain.state import SCENE_ID
from bot.domain.story import Move
from bot.engine.context.prompt_facts import FactRequest, chosen_facts
from bot.engine.memory.facts.markup import fact_text
from bot.engine.memory.recall import recall
from bot.engine.memory.search import search
from bot.engine.memory.search.evidence import gather
from bot.engine.text import quote
from bot.logs import start_logging
from bot.settings import Settings
from bot.store.campaign import facts
from bot.store.campaign.summaries import END

TOKENS = 400
TUNED_ON = ("implicit-26", "implicit-49")
UNPROMPTED = ("facts", "at half", "random", "weighty", "turns", "any fact")
CHANGED = ("first", "in eight", "turns", "answer")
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


async def unprompted(table, triggers):
    """For each trigger, whether its cue is among the tokens that each of `UNPROMPTED` brings."""
    async with table.db.read() as sql:
        current = [each for each in await facts.every(sql, EVERYONE) if each.is_current]
    random, rows = Random(0), []

    def drawn(order):
        shuffled = (sorted(random.sample(current, len(current)), key=order) for _ in range(RANDOM_DRAWS))
        return [within_budget(table, ((fact_text(fact), fact.turns) for fact in each)) for each in shuffled]

    async def brought(move, tokens):
        asked = FactRequest([Move("", "", move, 0, 0, 0)], (), EVERYONE, END, SCENE_ID, tokens)
        return {turn for fact, _ in await chosen_facts(table, asked) for turn in fact.turns}

    at_random, weightiest = drawn(lambda _: 0), drawn(lambda fact: -fact.weight)
    for trigger in triggers:
        move, cue = trigger["query"], set(trigger["turns"])
        hits = await search(table, move, viewer=EVERYONE, limit=20)
        ways = (
            [await brought(move, TOKENS)],
            [await brought(move, TOKENS // 2)],
            at_random,
            weightiest,
            [within_budget(table, ((quote("memory", hit.text, turn=hit.turn), [hit.turn]) for hit in hits))],
            [{turn for fact in current for turn in fact.turns}],
        )
        rows.append([mean(bool(cue & each) for each in draws) for draws in ways])
    return rows


async def changed(table, questions, *, asks):
    """For each question, whether each of `CHANGED` is from the turn that set the current value."""
    rows = []
    for question, turn in questions.items():
        found = await gather(table, [question], (), viewer=EVERYONE, last=END, most_turns=15)
        cites = [turn in each.now.turns for each in found.facts]
        rows.append([any(cites[:1]), any(cites), turn in [*found.turns][:1]])
        if asks:
            answer = (await recall(table, local_person(), question)).text
            first = re.search(r"\[[^\]]*\]", answer)
            rows[-1].append(bool(first) and str(turn) in re.findall(r"\d+", first[0]))
    return rows


def heading(name, columns):
    print(f"\n{name:16}{'queries':>8}", *(f"{each:>9}" for each in columns))


def show(name, rows):
    print(
        f"{name:16}{len(rows):8}", *(f"{mean(column):9.2f}" for column in zip(*rows, strict=True)), flush=True
    )


async def run(asked):
    settings = Settings(_env_file=None, data_dir=asked.keep, planner_model="none")
    async with local_game(settings) as game:
        heading("Unprompted", UNPROMPTED)
        rows = {}
        for path in sorted(asked.implicit.glob("*/triggers.jsonl")):
            table = await noted(game, name := path.parent.name, real_turns(path.parent))
            rows[name] = await unprompted(table, map(json.loads, path.read_bytes().splitlines()))
            show(name, rows[name])
        show("all", [row for each in rows.values() for row in each])
        show("held out", [row for name in rows if name not in TUNED_ON for row in rows[name]])

        heading("Changed", CHANGED)
        for name in CHANGES:
            turns, questions = changing_story(name, real_turns(asked.background)[SKIPPED_TURNS:])
            show(name, await changed(await noted(game, name, turns), questions, asks=name == asked.recall))


parser = argparse.ArgumentParser(
    prog="python -m benchmarks.facts", description="Measure how facts are found."
)
parser.add_argument("implicit", type=Path, help="a folder of campaigns, each with its triggers.jsonl")
parser.add_argument("background", type=Path, help="a campaign among whose turns the changes are scattered")
parser.add_argument(
    "--keep", type=Path, metavar="DIR", required=True, help="where the facts are kept between runs"
)
parser.add_argument("--recall", choices=CHANGES, help="also have the scribe answer this set's questions")
start_logging("error")
asyncio.run(run(parser.parse_args()))
