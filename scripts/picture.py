"""Draws the README's picture: the real bot, in a simulated Discord, with a scripted GM.

python -m scripts.picture    (needs the `screenshots` extra, and chromium on PATH)
"""

import asyncio
import shutil
from functools import partialmethod
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from playwright.async_api import BrowserType

from bot.settings import Settings
from bot.store.campaign import meta
from tests.state.helpers import change, choose, roll, track
from tests.support.channel import channel_table
from tests.support.model_server import Answer, ModelServer

PICTURE = Path(__file__).parents[1] / "docs" / "picture.png"
BrowserType.launch = partialmethod(BrowserType.launch, executable_path=shutil.which("chromium"))


async def shoot(room, viewer, path, height):
    """Save a screenshot of the channel as that viewer sees it."""
    async with room.env.preview(
        room.channel, viewers=[viewer], layout="channel", width=760, height=height
    ) as preview:
        await preview.screenshot(path, mode="viewport")


async def scene(room):
    """Play the few turns that the picture shows."""
    room.bot.game.house.random = Random(2)  # one for which the roll succeeds
    room.env.backend.bot_user.name = "Longtale"
    async with room.table.db.write() as sql:
        await meta.put(sql, "secret", "picture")
    card = room.posts[0]
    for member, choice in ((room.ana, "The Drowned"), (room.ana, "Brannoch"), (room.ben, "Sella")):
        await choose(member, card, choice)
    opening = [
        (
            "set_scene",
            {"place": "The flats below Hightack", "time": "Day 1, dawn", "present": ["Tobren Vale"]},
        ),
        track("objective", "Bring the seven sleepers home"),
        track("clock", "The tide returns", size=6, by=1),
    ]
    await room.play(
        "We go down the cliff stair.",
        Answer(calls=opening),
        "A boy walks past you, asleep, into the quicksand.",
    )
    await room.play(
        "Vale! Your boat for a day, and I'll open any lock you name.",
        Answer(calls=[("wait", {})]),
        by=room.ben,
    )
    calls = [
        roll("Brannoch", "d20+str", "Athletics", difficulty=10),
        change("Brannoch", ("resource", "HP", -3), ("item", "rope", -1)),
        track("promise", "one lock, no questions", owed_by="Sella", owed_to="Tobren Vale"),
    ]
    told = (
        "The sand gives the boy up and keeps the rope, along with most of the skin of Brannoch's palms. "
        "Vale watches it all without lifting a hand, then spits in his palm and holds it out to Sella. "
        '"Any lock," he says. "It is under the bell." Out on the flats, it rings again.'
    )
    await room.play("I tie off my rope and go in after the boy.", Answer(calls=calls), told)


async def main():
    """Play the scene and save its picture."""
    with ModelServer() as model, TemporaryDirectory() as folder:
        keys = {"ANTHROPIC_API_KEY": model.key, "ANTHROPIC_BASE_URL": model.url}
        settings = Settings(_env_file=None, data_dir=folder, embedding_model="none", gather_seconds=0, **keys)
        async with channel_table(settings, model) as room:
            await scene(room)
            assert "success" in room.told[-1], room.told[-1]
            await shoot(room, room.cho, PICTURE, 640)


if __name__ == "__main__":
    asyncio.run(main())
