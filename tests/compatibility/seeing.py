"""What people see of a stored campaign: in Discord, at the terminal, in the book and in the GM's prompt.

The release's answers were recorded with these same functions. They may change how they look, but must go on
returning what is shown, never how it is stored.
"""

import io
import json
import re
import shutil
from contextlib import asynccontextmanager, contextmanager, redirect_stdout
from functools import partial
from itertools import chain
from unittest.mock import patch

import simcord
from structlog.testing import capture_logs

from bot.app import create_bot
from bot.cli.play_commands import obey
from bot.cli.tables import find_table, local_game, local_person
from bot.cli.terminal import TerminalStage
from bot.domain.context import TITLES
from bot.domain.people import Person
from bot.engine import proxies
from bot.engine.narration import inspection, whispers
from bot.engine.party import hosting, membership, safety
from bot.engine.state.sheets import creation
from bot.store.campaign import deliveries
from tests.admin.helpers import OPUS, PLANS, spent
from tests.formats.samples import export
from tests.ops.stored import story_of
from tests.state.helpers import change, choose, fight, press, shown, text_of
from tests.support.channel import SETTLE_SECONDS, Room, labels
from tests.support.engine import ANA, BEN, CHO
from tests.support.model_server import Answer

DOV = Person("4", "Dov")
SETTINGS = {
    "plans": PLANS,
    "metered_models": {OPUS: 0.5},
    "extra_models": [OPUS],
    "actions_per_minute": 0,
    "gather_seconds": 0,
}
CHANNELS = {"the-bell": 10, "by-post": 11, "ended": 12, "cut-off": 13, "paused": 14}
FILLER = "Rain falls."  # the narration of the turns that are there only to fill a chapter
ORDER = ("Zoë", "Crab", "Bram", "Wight")  # of the fight, as it was stored
UNDOS = 5  # from the latest turn to before the fight
REOPENED_AFTER = 5 * 24 * 3600  # from the start of the simulated clock, and just after the last stored move
_SHEETS = ("Zoë", "Bram", "Dov", "Eel", "Crab", "Wight")
_PROMPT_PIECE = re.compile(r"<(\w+)( [^<>]*)?>(?:(?!<\1[ >]).)*?</\1>", re.DOTALL)


class KnownRoom(Room):
    """A simulated server whose ids are those in the stored files."""

    def __init__(self, env, bot, settings, model):
        self.env, self.bot, self.settings, self.model = env, bot, settings, model
        self.guild = env.create_guild(id=1)
        self.channels = {
            name: self._made(number, self.guild.create_text_channel, name)
            for name, number in CHANNELS.items()
        }
        self.channel = self.channels["the-bell"]
        self.ana, self.ben, self.cho, self.dov = (
            self.guild.add_member(self._made(int(each.id), env.create_user, each.name))
            for each in (ANA, BEN, CHO, DOV)
        )

    def _made(self, number, make, name):
        with patch.object(self.env.backend, "snowflake", return_value=number):
            return make(name)


@asynccontextmanager
async def known_room(settings, model, *, data=None, after=REOPENED_AFTER):
    """The bot in that server, started on a copy of the folder `data` if there is one."""
    bot = create_bot(settings)
    async with simcord.run(bot, settle_timeout=SETTLE_SECONDS) as env:
        # simcord looks every 50 ms whether the bot is done, which adds up over hundreds of presses.
        env._settle_internal = partial(env._settle_internal, idle=0.002)
        await env.advance_time(after)
        room = KnownRoom(env, bot, settings, model)
        try:
            await env.settle()
            if data:
                await room.bot.game.close(grace=0)
                shutil.copytree(data, settings.data_dir, dirs_exist_ok=True)
                await room.restart()
            yield room
        finally:
            await room.bot.game.close(grace=0)


@contextmanager
def _printing():
    with capture_logs(), redirect_stdout(io.StringIO()) as printed:
        yield printed


async def typed(table, line, by=ANA):
    """What the terminal prints for a command."""
    with _printing() as printed:
        await obey(table, by, line)
    return printed.getvalue().strip().splitlines()


async def campaign_as_seen(room):
    """Everything that can be looked at without playing. The replies are posted again."""
    table = room.table
    await table.idle()
    story = await story_of(room)
    # The words of moves and rolls are compared where they are shown.
    del story["waiting"]
    story["turns"] = [
        [[speaker for speaker, _ in moves], narration, audience]
        for moves, narration, _, audience in story["turns"]
    ]
    commands = ["/world", "/world secrets", "/recap", "/recap 1"]
    commands += [f"/sheet {verb}{name}" for name in _SHEETS for verb in ("", "history ")]
    return {
        "story": story,
        "replies at the terminal": await _replies_at_the_terminal(room),
        "replies in Discord": await _replies_in_discord(room),
        "tracker": tracker(room),
        "terminal": {line: await typed(table, line) for line in commands},
        "world": await _world(room),
        "own whisper": text_of(await room.slash("whisper", by=room.ben)).splitlines(),
        "own sheet": text_of(await room.slash("sheet view", by=room.ben)).splitlines(),
        "book": await book(table),
        "book as a page": _in_body(await export(table, "html")),
    }


async def played_on(room):
    """The pending check is rolled and the fight goes on. Then that turn is redone, and the fight undone."""
    room.model.script(
        Answer(calls=[change("Wight", ("resource", "HP", -2), reason="a kick"), fight("Wight", *ORDER)]),
        "The wight reels from the blow.",
    )
    seen = {"roll": text_of(await room.slash("roll", dice="d20+dex Balance", by=room.cho))}
    await room.table.idle()
    seen["prompt"] = _prompt(room.model)
    seen["next turn"] = await _standing(room)
    await room.slash("undo")
    room.model.script(
        Answer(calls=[change("Zoë", ("resource", "HP", -1), reason="a graze")]), "A rope snaps."
    )
    await room.slash("redo")
    await room.table.idle()
    seen["redo"] = await _standing(room)
    for number in range(1, UNDOS + 1):
        said = text_of(await room.slash("undo"))
        seen[f"undo {number}"] = {"said": said, **await _standing(room)}
    seen["scene's history"] = await _history(room, await room.slash("world"))
    return seen


async def servers_as_seen(game):
    """Every server's rules and money, and the outline of each branch."""
    seen = {}
    for server_id in ("1", "2", "local"):
        server = await game.server(server_id)
        seen[server_id] = {
            "rules": server.rules.model_dump(mode="json", exclude_unset=True),
            "plans": server.accounts.plans,
            "credits": {host: server.accounts.available(host) for host in (ANA.id, BEN.id)},
            "usd": {campaign: round(usd, 8) for campaign, usd in (await spent(server)).items()},
            "branches": {number: await _branch(table) for number, table in server.tables.items()},
        }
    return json.loads(json.dumps(seen))


async def takes_as_inspected(game):
    """What Inspect says that each of some turns read and cost."""
    server, seen = await game.server("1"), []
    for channel, number in (("10", 2), ("10", 305), ("10", 316), ("13", 317)):
        table = server.table_at(channel)
        turn = await inspection.turn_numbered(table, number)
        found = await inspection.inspect(table, ANA, turn.key, spoil=True)
        gauge = found.reading.gauge
        read = [[TITLES[part.kind], part.label, part.text] for part in found.reading.parts]
        seen.append([read, gauge.total, gauge.left_out(), gauge.gaps, found.models, round(found.usd, 8)])
    return json.loads(json.dumps(seen))


async def played_at_the_terminal(settings, model):
    """The terminal's own campaign: its pending check is rolled, and its two fights are undone."""
    model.script("Luck has its say.")
    lines = ["/world", "/sheet history Mira Vale", "/sheet Rat", "/roll", *["/undo", "/world"] * 2]
    # Past the renaming, the release garbled the order of the fight. That is not to be kept.
    lines += ["/undo", "/sheet Rat"] * 2
    with _printing() as printed:
        async with local_game(settings) as game:
            table = await find_table(game, "Adventure")
            for line in lines:
                print(">", line)
                await obey(table, local_person(), line)
                await table.idle()
    return [line for line in printed.getvalue().splitlines() if line and "by hand since" not in line]


def tracker(room):
    """The lines of the pinned tracker."""
    return text_of([each for each in room.posts if "World" in labels(each)][-1]).splitlines()


async def _branch(table):
    campaign, branch = table.campaign, table.branch
    host = Person(campaign.host_id, "Host")
    return {
        "campaign": [campaign.name, campaign.host_id, campaign.model, campaign.monthly_usd],
        "branch": [branch.name, branch.channel_id, branch.status],
        "options": table.options.model_dump(mode="json", exclude_unset=True),
        "scenario": await hosting.scenario_texts(table, host),
        "party": [
            [
                each.player.name,
                each.player.presence,
                each.player.missed,
                each.player.wants_ping,
                each.characters,
            ]
            for each in await membership.roster(table)
        ],
        "kept out": list((await safety.topics(table)).values()),
        "proxy": await proxies.owner_of(table, "Zed"),
        "draft": await creation.last_described(table, DOV),
        "unheard": [turn.narration for turn in await whispers.unheard(table, BEN.id)],
        "world": await typed(table, "/world secrets", host),
        "book": await book(table, host),
    }


async def book(table, by=ANA):
    """The lines of its Markdown."""
    lines = (await export(table, "markdown", by)).decode().splitlines()
    return [line for line in lines if line and line != FILLER]


def _in_body(page):
    text = re.sub(r"<[^>]+>", "\n", page.decode().partition("<body")[2].partition(">")[2])
    return [line for line in map(str.strip, text.splitlines()) if line and line != FILLER]


async def _make_replies_due(room):
    told = [turn for turn in await room.turns() if turn.narration != FILLER and not turn.audience]
    async with room.table.db.write() as sql:
        for turn in told:
            await deliveries.want(sql, turn.key, afresh=True)


async def _replies_at_the_terminal(room):
    await _make_replies_due(room)
    with _printing() as printed:
        await TerminalStage(room.table).sync()
    return printed.getvalue().splitlines()


async def _replies_in_discord(room):
    before = {each.id for each in room.posts}
    await _make_replies_due(room)
    await room.table.stage.sync()
    await room.env.settle()
    new = [each for each in room.posts if each.id not in before and each.content]
    return [[each.content, [label for label in labels(each) if label.startswith("Roll")]] for each in new]


async def _world(room):
    """Every page of `/world` with its secrets, and each thing on it with its history."""
    seen = {"Scene": await _history(room, await room.slash("world"))}
    for section in ("Trackers", "Files", "Pins", "Sheets"):

        async def opened(section=section):
            return await press(
                room.ana, await choose(room.ana, await room.slash("world"), section), "Spoil me"
            )

        listing = await opened()
        seen[section] = text_of(listing).splitlines()
        for option in shown(listing).components[1].children[0].options:
            panel = await choose(room.ana, await opened(), option.label)
            seen[f"{section}: {option.label}"] = [*text_of(panel).splitlines(), *await _history(room, panel)]
    return seen


async def _history(room, panel):
    page = await press(room.ana, panel, "History")
    pages = [text_of(page)]
    count = re.search(r"Page 1 of (\d+)", pages[0])
    for _ in range(int(count[1]) - 1 if count else 0):
        page = await press(room.ana, page, "Next ▶")
        pages.append(text_of(page))
    return list(chain.from_iterable(each.splitlines() for each in pages))


def _prompt(model):
    """The campaign's own part of the narrator's latest prompt: no instructions, tools or directions."""
    request = next(each for each in reversed(model.requests) if "haiku" not in each["model"])
    lines = []
    for message in [{"role": "system", "content": request["system"]}, *request["messages"]]:
        for text in (block["text"] for block in message["content"] if block["type"] == "text"):
            pieces = [found[0] for found in _PROMPT_PIECE.finditer(text) if found[1] != "direction"]
            lines += "\n".join([text] if message["role"] == "assistant" else pieces).splitlines()
    return lines


async def _standing(room):
    table = room.table
    await table.idle()
    scene = await room.slash("world")
    return {
        "latest": (await room.turns())[-1].narration,
        "scene": text_of(scene).splitlines(),
        "tracker": tracker(room),
        "terminal": await typed(table, "/world secrets"),
        "sheet": await typed(table, "/sheet Zoë"),
    }
