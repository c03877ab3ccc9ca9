"""The engine with no Discord: a stage that only takes notes."""

from contextlib import asynccontextmanager
from dataclasses import replace

from bot.app import open_game
from bot.domain.people import GM, Person
from bot.domain.story import Outcome, Turn
from bot.engine.party import moves
from bot.engine.prompt_markup import turn_tokens
from bot.engine.table import delivery_state
from bot.store.campaign import moves as stored_moves
from bot.store.campaign import summaries, turns
from tests.support.model_server import prompt_text

ANA, BEN, CHO = Person("1", "Ana"), Person("2", "Ben"), Person("3", "Cho")


class NotingStage:
    def __init__(self, table):
        self.table = table
        self.streamed, self.seen, self.notices = [], [], []
        self.shown = {}  # narration by turn key

    @asynccontextmanager
    async def writing(self, turn_key, audience):
        yield self.streamed.append

    async def sync(self):
        for delivery in await delivery_state.due(self.table):
            if delivery.turn:
                self.shown[delivery.turn_key] = delivery.turn.narration
            else:
                self.shown.pop(delivery.turn_key, None)
            await delivery_state.settle(self.table, delivery, has_buttons=False)

    async def mark_seen(self, moves):
        self.seen += moves

    async def tell(self, notice):
        self.notices.append(notice)


class EngineTable:
    def __init__(self, settings, model):
        self.settings, self.model = settings, model
        self.now = 1_800_000_000.0
        self.game = open_game(settings, NotingStage, lambda: self.now)
        self.table = None

    @property
    def stage(self):
        return self.table.stage

    @property
    def request(self):
        """The narrator's latest."""
        return next(each for each in reversed(self.model.requests) if "haiku" not in each["model"])

    @property
    def prompt(self):
        return prompt_text(self.request)

    def section(self, name):
        """What the latest prompt has in this tag. The instructions name the tags too, but never close them."""
        before, closed, _ = self.prompt.rpartition(f"</{name}>")
        assert closed, f"The prompt has no <{name}>."
        return before.rpartition(f"<{name}>")[2]

    async def play(self, text, *answers, by=ANA, **options):
        """Make a move, and wait for the turn and the background work. `answers` script the narrator."""
        self.model.script(*answers)
        move = await moves.submit(self.table, by, text, **options)
        await self.table.idle()
        return move

    async def fill(self, count, words=20, *, place=None, marked=()):
        """Add turns straight to the store. Those whose numbers are `marked` hold a marker such as @7@."""
        house = self.table.house
        async with self.table.db.write() as sql:
            first = await turns.last_number(sql, GM) + 1
            for number in range(first, first + count):
                text = f"{f'@{number}@ ' if number in marked else ''}{'rain ' * words}falls."
                turn = Turn(
                    number, house.new_key(), house.new_key(), (), text, Outcome(place=place), house.clock()
                )
                await turns.add(
                    sql, replace(turn, tokens=turn_tokens(house.count, turn)), house.measure(text)
                )
        self.table.nudge_chores()
        await self.table.idle()

    async def chapters(self):
        async with self.table.db.read() as sql:
            return await summaries.chapters(sql)

    async def summary(self):
        async with self.table.db.read() as sql:
            return await summaries.summary(sql)

    async def turns(self):
        async with self.table.db.read() as sql:
            return await turns.between(sql, GM, 1, await turns.last_number(sql, GM))

    async def waiting(self):
        async with self.table.db.read() as sql:
            return [move.text for move in await stored_moves.pending(sql, GM)]

    async def reopen(self):
        await self.game.close(grace=0)
        self.game = open_game(self.settings, NotingStage, lambda: self.now)

    async def restart(self):
        await self.reopen()
        self.table = (await self.game.server("1")).table_at("10")
        self.table.narrator.nudge()
        self.table.nudge_chores()


@asynccontextmanager
async def engine_table(settings, model):
    driver = EngineTable(settings, model)
    try:
        driver.table = await driver.game.start("1", "10", ANA, "Test")
        yield driver
    finally:
        await driver.game.close(grace=0)
