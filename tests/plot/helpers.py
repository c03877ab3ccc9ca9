"""A planner that answers as a test tells it to, and a small mystery for it to plan."""

import asyncio
import json
from collections import deque

import pytest

from bot.engine.plot import planner
from bot.engine.plot.plot_state import read_plot
from bot.engine.table.table import Wake
from tests.support.model_server import Answer, prompt_text
from tests.support.scribe import faithful_scribe
from tests.support.scripted import ScriptedModel

PLANNED = pytest.mark.settings(planner_model="claude-haiku-5-5")
TRUTH = "Miller Odo drowned the tax clerk in the weir to hide the short weights in his sacks."
ANSWER = "Odo held the clerk under the water at the weir on Tuesday night."


def clue(name, where, text=None):
    return {"name": name, "where": where, "text": text or f"What the {name} shows."}


def mystery(**changes):
    return {
        "new_arc": {"title": "Short Weight", "truth": TRUTH, "if_they_fail": "A beggar hangs for it."},
        "factions": [
            {
                "name": "Odo",
                "aim": "To stay unsuspected.",
                "next_step": "The tithe barn burns.",
                "in_hours": 10,
            }
        ],
        "threads": [{"name": "The ferryman", "text": "The ferryman was never paid."}],
        "conclusions": [
            {
                "name": "Who killed the clerk?",
                "answer": ANSWER,
                "clues": [
                    clue("floury boot", "the weir"),
                    clue("false scale", "Mill"),
                    clue("splash", "Widow Pell"),
                ],
            }
        ],
        "brief": "The reeve wants it settled by market day.",
    } | changes


def is_planner(body):
    return "You prepare a tabletop" in prompt_text(body)[:200]


class Planner:
    """Gives the plans that are queued, and then one that changes only the brief."""

    def __init__(self, model, *plans):
        self.model, self.plans = model, deque(plans)
        model.scribe = self

    def __call__(self, body):
        if not is_planner(body):
            return faithful_scribe(body)
        plan = self.plans.popleft() if self.plans else {"brief": "Carry on."}
        return json.dumps(plan) if isinstance(plan, dict) else plan

    @property
    def asked(self):
        return [prompt_text(each) for each in self.model.requests if is_planner(each)]


async def plot_of(game):
    async with game.table.db.read() as sql:
        return await read_plot(sql)


def go(place, *present, **more):
    return "set_scene", {"place": place, "present": list(present), **more}


async def talk(game, turns, reply="They talk."):
    for _ in range(turns):
        await game.play("I talk.", reply)


async def replan(game, plans, plan):
    """Play until a plan is next due, and have it be this one."""
    plans.plans.append(plan)
    await talk(game, planner.LEAST_TURNS_BETWEEN_PLANS)
    game.now += planner.BREAK_SECONDS
    game.table.wake(Wake.BACKGROUND)
    await game.table.idle()
    assert not plans.plans


async def begun(game, plan=None):
    plans = Planner(game.model, plan or mystery())
    await game.play("We arrive.", Answer(calls=[go("Market", time="Day 1, 08:00")]), "A body is found.")
    return plans


def slow_planner(game, *, billed=True):
    """A model in this process whose plan is held until the test lets it go."""
    model = game.game.house.model = ScriptedModel(lambda _: "So it goes.")
    model.scribe = lambda _: json.dumps(mystery())
    model.scribe_may_answer.clear()
    model.billed = billed
    return model


async def until(condition):
    async with asyncio.timeout(10):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)
