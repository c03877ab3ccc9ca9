"""Plays a real channel's log to the real process, and checks that every move is in exactly one turn.

python -m benchmarks.channel LOG [--speed 50] [--list]

Each line of the log is JSON with `second`, `author`, `bot` and `content`. Discord and the model are loopback servers.
"""

import argparse
import asyncio
import json
import sys
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from discord.utils import snowflake_time

from bot.app import open_game
from bot.domain.people import GM
from bot.engine.party.move_filter import Overheard
from bot.logs import start_logging
from bot.settings import Settings
from bot.store.campaign import moves, turns
from cogs.delivery.preview import CARET
from tests.support import discord_payloads as payloads
from tests.support.bot_process import BotProcess
from tests.support.engine import NotingStage
from tests.support.loopback_discord import GUILD, LoopbackDiscord
from tests.support.model_server import ModelServer, prompt_text
from tests.support.scribe import faithful_scribe

QUIET_SECONDS = 40  # of the log's time
_LONG_ENOUGH = 30


@dataclass
class Replay:
    heard: list  # each message of the log, with the move that it should be or ""
    turns: int
    faults: dict  # by kind; every list should be empty

    def __str__(self):
        made = sum(bool(move) for _, move in self.heard)
        faults = ", ".join(f"{len(found)} {kind}" for kind, found in self.faults.items())
        return f"{len(self.heard)} messages: {made} moves in {self.turns} turns. {faults}."


def replay(path, folder, speed=50, prelude=""):
    """The log's waits, the quiet window and the flood limit are all sped up alike."""
    rows = [
        json.loads(line) for line in Path(path).read_text(encoding="utf-8-sig").split("\n") if line.strip()
    ]
    variables = {
        "LONGTALE_EMBEDDING_MODEL": "none",
        "LONGTALE_GATHER_SECONDS": str(QUIET_SECONDS / speed),
        "LONGTALE_ACTIONS_PER_MINUTE": str(int(Settings.model_fields["actions_per_minute"].default * speed)),
    }
    with ModelServer() as model, LoopbackDiscord() as discord:
        model.scribe = faithful_scribe
        with BotProcess(folder, discord, model, prelude=prelude, **variables) as bot:
            bot.wait_until(lambda: discord.logins)
            discord.command("Host", "campaign start")
            bot.wait_until(lambda: any(each["components"] for each in discord.bot_messages()))
            _say_all(discord, rows, speed)
            _wait_for_quiet(bot, discord, 2 + 2 * QUIET_SECONDS / speed)
            bot.process.terminate()
            status = bot.finish()
        heard = _moves_among(discord.messages())
        story, waiting = asyncio.run(_read_story(folder, model))
        posts = Counter(each["content"] for each in discord.bot_messages())
        prompts = "\n".join(map(prompt_text, model.requests))
    times = Counter(str(move.post.message_id) for turn in story for move in turn.moves)
    meant = {message["id"] for message, move in heard if move}
    told = "\n".join(move.text for turn in story for move in turn.moves)
    rest = [message["content"] for message, move in heard if not move and len(message["content"]) > 5]
    faults = {
        "in no turn": [each for each in meant if not times[each]],
        "in several": [each for each in meant if times[each] > 1],
        "unanswered": waiting,
        "others taken for moves": [each for each in times if each not in meant],
        "others in a prompt": [text for text in rest if text in prompts and text not in told],
        "replies not posted once": [turn.number for turn in story if posts[turn.narration] != 1],
        "left half written": [text for text in posts if CARET in text],
        "requests refused": [*discord.broken, *discord.unknown, *model.rejected],
        "crashes": [bot.output] if status or "Traceback" in bot.output else [],
    }
    return Replay(heard, len(story), faults)


def _say_all(discord, rows, speed):
    clock = rows[0]["second"]
    for row in rows:
        if (wait := row["second"] - clock) > 0:
            time.sleep(wait / speed)
            discord.skip(wait)
            clock = row["second"]
        discord.say(f"Member {row['author']}", row["content"], bot=row["bot"])


def _wait_for_quiet(bot, discord, seconds):
    """Until the GM has posted since the last move, or has had long enough to, and has then fallen silent."""
    began = time.monotonic()
    last = max((int(message["id"]) for message, move in _moves_among(discord.messages()) if move), default=0)
    bot.wait_until(
        lambda: (
            int(discord.bot_messages()[-1]["id"]) > last or time.monotonic() - began > seconds + _LONG_ENOUGH
        )
    )
    bot.wait_until(lambda: time.monotonic() - discord.times[-1] > seconds)


def _moves_among(channel):
    """By the engine's own rule for what a move is: this checks what becomes of moves, and `--list` shows the rule."""
    overheard, heard = Overheard(), []
    for message in channel:
        author, at, move = message["author"], snowflake_time(int(message["id"])).timestamp(), ""
        if author == payloads.BOT:
            overheard.gm_spoke()
            continue
        if author["bot"]:
            overheard.other_bot_spoke(at)
        else:
            move = overheard.sift(author["id"], message["content"], at)
        heard.append((message, move))
    return heard


async def _read_story(folder, model):
    keys = {"ANTHROPIC_API_KEY": model.key, "ANTHROPIC_BASE_URL": model.url}
    game = open_game(
        Settings(_env_file=None, data_dir=folder / "data", embedding_model="none", **keys), NotingStage
    )
    try:
        (table,) = (await game.server(str(GUILD))).tables.values()
        async with table.db.read() as sql:
            return await turns.between(sql, GM, 1, await turns.last_number(sql, GM)), await moves.pending(
                sql, GM
            )
    finally:
        await game.close()


def main(*arguments):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log")
    parser.add_argument("--speed", type=float, default=50, help="times faster than it was played")
    parser.add_argument("--list", action="store_true", help="show what each message was taken for")
    options = parser.parse_args(arguments)
    start_logging("error")
    with TemporaryDirectory() as folder:
        result = replay(options.log, Path(folder), options.speed)
    for message, move in result.heard * options.list:
        print(
            "move" if move else "bot " if message["author"]["bot"] else "    ", repr(message["content"][:100])
        )
    print(result)
    for kind, found in result.faults.items():
        for each in found:
            print(f"{kind}: {each}")
    return any(result.faults.values())


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
