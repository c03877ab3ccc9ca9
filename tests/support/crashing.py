"""Plays three tables on the real process, kills it with SIGKILL, and checks what the next process makes of it."""

import asyncio
import itertools
import random
import re
import shutil
import signal
import sqlite3
import time
from collections import Counter
from contextlib import closing
from tempfile import TemporaryDirectory

from bot.app import open_game
from bot.engine.admin import server_settings
from bot.engine.table import delivery_state
from bot.settings import Settings
from bot.store.maintenance.integrity import Findings, check_server
from bot.store.sqlite.data_folder import SERVER_FILE, branch_file
from cogs.delivery.preview import CARET
from tests.support.bot_process import HURRIED, BotProcess
from tests.support.engine import ANA, NotingStage
from tests.support.loopback_discord import CHANNEL, GUILD
from tests.support.model_server import Answer
from tests.support.scribe import faithful_scribe

CHANNELS = {CHANNEL: GUILD, CHANNEL + 1: GUILD, CHANNEL + 2: GUILD + 1}
WAYS = ("at a moment", "before a commit", "after a commit", "before a request", "after a request")
_VARIABLES = {
    "LONGTALE_PLANNER_MODEL": None,  # on, as by default
    "LONGTALE_FACTS_MODEL": None,
    "LONGTALE_METERED_MODELS": '{"claude-sonnet-5-6": 1}',
    "LONGTALE_ACTIONS_PER_MINUTE": "0",
    "LONGTALE_GATHER_SECONDS": "0.1",
    "LONGTALE_EMBEDDING_MODEL": "none",
    "LONGTALE_MONTHLY_USD": "1e9",
    "LONGTALE_SERVER_MONTHLY_USD": "1e9",
}
_RECOVERY_SECONDS = 60
_PARAGRAPH = re.compile(r"Reply \d+, part \d+\.")
# SIGUSR1 starts the count.
_DIES_AT_A_COMMIT = """
import aiosqlite, os, signal
armed, commits, commit = [{armed}], [], aiosqlite.Connection.commit
signal.signal(signal.SIGUSR1, lambda *_: armed.append(True))

async def fatal_commit(self):
    if armed[-1]:
        commits.append(self)
    is_last = len(commits) == {count}
    if {after} or not is_last:
        await commit(self)
    if is_last:
        os.kill(os.getpid(), signal.SIGKILL)

aiosqlite.Connection.commit = fatal_commit
"""


class Crashes:
    """Every turn adds one to a tally with a tool and costs credits, so one that counts twice shows."""

    def __init__(self, folder, discord, model, seed=0):
        self.folder, self.discord, self.model = folder, discord, model
        self.random = random.Random(seed)
        self.said = {channel: [] for channel in CHANNELS}
        self.left = Counter()  # what the kills left for the next process to mend
        self._replies = itertools.count(1)
        self._files = {}
        model.narrator, model.scribe = self._narrate, faithful_scribe
        asyncio.run(self._start_campaigns())

    def run(self, way, count, *, while_recovering=False):
        """Start the bot and kill it at the `count`th commit, request or twentieth of a second.

        Unless that is to be `while_recovering`, it must first have mended all that earlier kills left.
        """
        at_commit = way.endswith("commit")
        dying = _DIES_AT_A_COMMIT.format(armed=while_recovering, count=count, after="after" in way)
        with self._start(dying if at_commit else "") as bot:
            if not while_recovering:
                self._await_recovery(bot)
                if at_commit:
                    bot.process.send_signal(signal.SIGUSR1)
            self._play_until_killed(bot, way, count)
            assert bot.finish() == -signal.SIGKILL, bot.output
            assert "Traceback" not in bot.output, bot.output
        self._look_at_the_wreck()
        self._go_on_talking()

    def finish(self):
        """Recover from the last kill. Returns how many turns were played in all."""
        with self._start() as bot:
            self._await_recovery(bot)
        assert self.discord.unknown == self.model.rejected == []
        return sum(_rows(story, "SELECT count(*) FROM turns")[0][0] for _, story, _ in self._files.values())

    def faults(self, data=None):
        """How the files and channels differ from a game in which every move was answered once."""
        found = set()
        for channel, (server, story, branch_id) in self._files.items():
            if data:
                server, story = (data / each.relative_to(self.folder / "data") for each in (server, story))
            posts = [each["content"] for each in self.discord.bot_messages(channel)]
            text = "JOIN revisions ON revisions.id = revision_id"
            moves = _rows(story, f"SELECT text, turn FROM moves {text} ORDER BY moves.id")
            takes = dict(_rows(story, f"SELECT key, text FROM takes {text} ORDER BY turn"))
            tally = _rows(story, "SELECT fields ->> 'value' FROM entities WHERE kind = 'standing'") or [(0,)]
            paid = "FROM ledger JOIN branches USING (campaign_id) WHERE branches.id = ?"
            calls = Counter(key for (key,) in _rows(server, f"SELECT take_key {paid}", branch_id))
            charges = _rows(
                server,
                f"SELECT take_key, awaits_branch FROM credits WHERE take_key IN (SELECT take_key {paid})",
                branch_id,
            )
            shown, told = (_PARAGRAPH.findall(" ".join(each)) for each in (posts, takes.values()))
            checks = {
                "a move not saved, or saved twice": [text for text, _ in moves] == self.said[channel],
                "a move unanswered": all(turn for _, turn in moves),
                "a turn applied twice or in part": tally[0][0] == len(takes),
                "a reply not posted, or posted twice": shown == told,
                "a half-streamed reply": not any(CARET in post for post in posts),
                "a charge unsettled, missing or for no turn": sorted(charges, key=lambda row: row[0])
                == [(key, None) for key in sorted(takes)],
                "a turn's two calls not in the ledger once": all(calls[key] == 2 for key in takes),
            }
            found |= {name for name, holds in checks.items() if not holds}
        return found

    async def _start_campaigns(self):
        given = {"ANTHROPIC_API_KEY": self.model.key, "ANTHROPIC_BASE_URL": self.model.url}
        settings = Settings(_env_file=None, data_dir=self.folder / "data", embedding_model="none", **given)
        game = open_game(settings, NotingStage)
        for channel, guild in CHANNELS.items():
            table = await game.start(str(guild), str(channel), ANA, "Crashes")
            await server_settings.grant_credits(table.house, table.server, ANA.id, 1_000_000)
            await delivery_state.skip_to(table, int(self.discord.say("Ana", "((Ready?))", channel)["id"]))
            home = table.server.db.path.parent
            self._files[channel] = home / SERVER_FILE, branch_file(home, table.branch.id), table.branch.id
        await game.close()

    def _start(self, prelude=""):
        self._logins = self.discord.logins
        return BotProcess(self.folder, self.discord, self.model, prelude=HURRIED + prelude, **_VARIABLES)

    def _narrate(self, body):
        if body["messages"][-1]["content"][0]["type"] != "tool_result":
            return Answer(calls=[("track", {"kind": "standing", "name": "Tally", "by": 1})])
        number = next(self._replies)
        # Some are too quick to be streamed, and some need two messages.
        parts, delay = (1, 3, 2)[number % 3], (0.0, 0.02)[number % 2]
        filler = "Extraordinary circumstances notwithstanding. " * 17
        return Answer(
            "\n\n".join(f"Reply {number}, part {n}. {filler}".strip() for n in range(parts)), delay=delay
        )

    def _move(self):
        channel = self.random.choice(list(CHANNELS))
        self.said[channel].append(f"I take step {len(self.said[channel])}.")
        self.discord.say(self.random.choice(("Ana", "Ben")), self.said[channel][-1], channel)

    def _await_recovery(self, bot):
        bot.wait_until(lambda: self.discord.logins > self._logins)
        deadline = time.monotonic() + _RECOVERY_SECONDS
        while faults := self.faults():
            assert time.monotonic() < deadline, f"Left after a restart: {faults}\n{bot.output}"
            time.sleep(0.25)

    def _play_until_killed(self, bot, way, count):
        requests = itertools.count(1)

        def watch(request, done):
            if "/messages" in request and done == ("after" in way) and next(requests) == count:
                bot.process.kill()
                bot.process.wait()

        if way.endswith("request"):
            self.discord.watch = watch
        bot.wait_until(lambda: self.discord.logins > self._logins)
        for tick in range(_RECOVERY_SECONDS * 20):
            if way == "at a moment" and tick == count:
                bot.process.kill()
            if bot.process.poll() is not None:
                break
            if self.random.random() < 0.2:
                self._move()
            time.sleep(0.05)
        self.discord.watch = lambda request, done: None

    def _look_at_the_wreck(self):
        """In a copy, because opening a file replays its journal, which is for the bot to do."""
        with TemporaryDirectory(dir=self.folder) as scratch:
            copy, findings = shutil.copytree(self.folder / "data", self.folder / scratch / "data"), Findings()
            for server in (copy / "servers").iterdir():
                check_server(server, findings)
            assert findings == Findings(sound=len(CHANNELS) + len(set(CHANNELS.values())))
            self.left.update(self.faults(copy))

    def _go_on_talking(self):
        """While the bot is down, which is sometimes for long."""
        for _ in range(self.random.randrange(4)):
            self._move()
        if self.random.random() < 0.5:
            self.discord.forget_nonces()
        if self.random.random() < 0.2:
            for channel in list(CHANNELS) * 120:
                self.discord.say("Ben", "((Is the bot down?))", channel)
            self._move()


def _rows(path, query, *values):
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, timeout=30)) as connection:
        return connection.execute(query, values).fetchall()
