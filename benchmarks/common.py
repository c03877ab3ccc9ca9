"""What several benchmarks share: real turns, a scribe that writes at a realistic length, and a game to play them in."""

import json
import re
import time
from contextlib import asynccontextmanager
from pathlib import Path
from statistics import quantiles
from tempfile import TemporaryDirectory

from bot.domain.people import Person
from bot.engine.party import moves
from bot.engine.prompts import prompt
from bot.formats.transcript import read_transcript
from bot.logs import start_logging
from bot.settings import Settings
from tests.support.engine import ANA, engine_table

_TAG = re.compile(r"<[^>]*>")


def real_turns(folder):
    """`folder` is a campaign of the recall data."""
    return read_transcript((Path(folder) / "turns.jsonl.gz").read_bytes())


def lifelike_scribe(instructions, material):
    """Words taken evenly from its material, as many as it was asked for."""

    def sample(text, count):
        words = _TAG.sub(" ", text).split()
        return " ".join(words[:: max(len(words) // count, 1)][:count]) or "Nothing."

    if instructions == prompt("planner"):
        return json.dumps(_lifelike_plan(material, sample))
    if instructions == prompt("facts"):
        return json.dumps(_lifelike_facts(material, sample))
    if asked := re.search(r"at most (\d+) words", instructions):
        return sample(material, int(asked[1]))
    turns = re.findall(r'<turn n="(\d+)">(.*?)</turn>', material, re.DOTALL)
    count = int(re.search(r"about (\d+), in story order", instructions)[1])
    cited = turns[:: max(len(turns) // count, 1)][:count]
    points = [{"text": sample(text, 35), "turns": [int(number)]} for number, text in cited]
    return json.dumps({"title": sample(material, 4), "synopsis": sample(material, 35), "points": points})


def _lifelike_facts(material, sample):
    """A fact of the greatest length from every turn, with the most cues. A model writes fewer."""
    turns = re.findall(r'<turn n="(\d+)">(.*?)</turn>', material.partition("<to_read>")[2], re.DOTALL)
    blank = {"kind": "person", "aliases": [], "others": [], "claimed_by": "", "weight": 3, "replaces": []}
    return {
        "facts": [
            {
                "n": place,
                "about": f"Subject {int(number) % 40}",
                "fact": sample(text, 15),
                "turns": [int(number)],
            }
            | {"answers": [sample(text, 8)] * 2, "matters_when": [sample(text, 7)] * 6, **blank}
            for place, (number, text) in enumerate(turns)
        ]
    }


def _lifelike_plan(material, sample):
    """A whole plot every time, though a model gives only what changes, and as much due as the prompt allows."""
    told = material.partition("<turn ")[2]
    turn = re.findall(r'<turn n="(\d+)"', material)[-1]
    clues = [
        [{"name": f"clue {turn} {n} {m}", "text": sample(told, 25), "where": "Nowhere"} for m in range(3)]
        for n in range(3)
    ]
    return {
        "new_arc": {"title": "The arc", "truth": "Secret " * 150, "if_they_fail": sample(told, 25)},
        "factions": [
            {"name": f"Faction {n}", "aim": sample(told, 20), "next_step": sample(told, 25), "in_hours": 24}
            for n in range(3)
        ],
        "threads": [{"name": f"Thread {n}", "text": sample(told, 25)} for n in range(4)],
        "conclusions": [
            {"name": f"Question {n}", "answer": "Hidden " * 25, "clues": clues[n]} for n in range(3)
        ],
        "brief": sample(told, 70),
        "due": ["Thread 0", "Thread 1", "Faction 0"],
    }


def lifelike_server_scribe(body):
    """For `ModelServer.scribe`."""
    return lifelike_scribe(body["system"][0]["text"], body["messages"][0]["content"][0]["text"])


@asynccontextmanager
async def scratch_game(model, **changes):
    """A campaign in a temporary folder, with keyword search and no cap. `model` is scripted, or a ModelServer."""
    start_logging("error")
    with TemporaryDirectory() as folder:
        given = {
            "ANTHROPIC_API_KEY": getattr(model, "key", "unused"),
            "ANTHROPIC_BASE_URL": getattr(model, "url", "http://127.0.0.1:1"),
            "data_dir": folder,
            "embedding_model": "none",
            "gather_seconds": 0,
            "actions_per_minute": 0,
            "monthly_usd": 1e9,
            "server_monthly_usd": 1e9,
        }
        async with engine_table(Settings(_env_file=None, **given | changes), model) as game:
            if hasattr(model, "respond"):
                game.game.house.model = model
            yield game


async def replay(game, past):
    """Make a real turn's moves, and wait for the reply and the background work. Returns when gathering ended."""
    async with game.table.narrator.interrupted():
        said = [action for action in past.actions if action.text.strip()]
        for action in said:
            await moves.submit(
                game.table, Person(action.speaker, action.speaker), action.text[: moves.MOVE_LIMIT]
            )
        await moves.go_on(game.table, ANA)
    gathered = time.perf_counter()
    await game.table.idle()
    return gathered


def percentile(values, share):
    return quantiles(values, n=100, method="inclusive")[share - 1]
