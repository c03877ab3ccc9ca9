"""Mixes play with every kind of rewind, and compares the engine with a simple model after each step."""

import asyncio
import functools
import re
import tempfile
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from types import SimpleNamespace

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from bot.app import open_game
from bot.domain.people import GM
from bot.domain.state import EntityKind
from bot.domain.story import Post
from bot.engine import branches
from bot.engine.memory import scribe_jobs
from bot.engine.memory.search import search
from bot.engine.narration.briefing import brief
from bot.engine.party import moves
from bot.engine.rewind import edits, truncate, undo_redo
from bot.engine.state.sheets import sheet_edits
from bot.engine.state.world import world_edits
from bot.settings import Settings
from tests.state.helpers import change, everything
from tests.support.engine import ANA, EngineTable, NotingStage
from tests.support.scribe import markers
from tests.support.scripted import ScriptedModel, text_of

SOME_TURN = st.integers(0, 40)


@dataclass
class Told:
    move: str | None
    message_id: int
    takes: list[list]  # each take's marker, and the gems it gave
    chosen: int = 0


@dataclass
class Story:
    turns: list[Told] = field(default_factory=list)
    pins: dict[str, int] = field(default_factory=dict)  # with the turn that was then the latest

    @property
    def live(self):
        return {each for turn in self.turns for each in (turn.move, turn.takes[turn.chosen][0]) if each}


def step(method):
    @functools.wraps(method)
    def run(self, *args, **kwargs):
        self.runner.run(method(self, *args, **kwargs))

    return run


class Rewinds(RuleBasedStateMachine):
    turns, chapters, summary = EngineTable.turns, EngineTable.chapters, EngineTable.summary
    seen = SimpleNamespace(chapters=0, corrections=0, summaries=0)

    def __init__(self):
        super().__init__()
        self.folder, self.runner = tempfile.TemporaryDirectory(), asyncio.Runner()
        self.numbers, self.now, self.story = count(1), 0.0, Story()
        self.model = ScriptedModel(self.narrate)
        self.game = self.open()
        self.table = self.runner.run(self.game.start("1", "10", ANA, "Test"))
        self.runner.run(sheet_edits.create(self.table, ANA, "Mira"))
        self.stories = {self.table.branch.id: self.story}
        self.play(turns=6)

    def open(self):
        game = open_game(
            Settings(data_dir=Path(self.folder.name), gather_seconds=0), NotingStage, lambda: self.now
        )
        game.house.model = self.model
        return game

    def teardown(self):
        self.runner.run(self.game.close(grace=0))
        self.runner.close()
        self.folder.cleanup()

    def marker(self):
        return f"@m{next(self.numbers)}@"

    def narrate(self, request):
        self.asked.append(text_of(request))
        marker, gems = self.take
        if request.steps:
            return f"The lantern shows {marker}."
        return [change("Mira", ("item", "gem", gems)), ("research", {"queries": ["lantern"]})]

    async def told(self, begin):
        """One take, whose prompts may hold nothing that the story lacks at this moment."""
        self.asked, self.take = [], [self.marker(), next(self.numbers)]
        await begin
        await self.table.narrator.idle()
        assert len(self.asked) == 2, self.table.stage.notices
        return self.take

    def nothing_dead_in(self, prompt, live):
        for chapter in re.findall(r"<chapter n=.*?</chapter>", prompt, re.DOTALL):
            if "<correction>" in chapter:
                prompt = prompt.replace(chapter, "")
        assert set(markers(prompt)) <= live

    @rule(turns=st.integers(1, 5))
    @step
    async def play(self, turns):
        for _ in range(turns):
            move, message_id = self.marker(), next(self.numbers)
            take = await self.told(
                moves.submit(self.table, ANA, f"I lift the lantern {move}", post=Post("10", message_id))
            )
            self.nothing_dead_in(self.asked[-1], self.story.live | {move})
            self.story.turns.append(Told(move, message_id, [take]))

    @precondition(lambda self: self.story.turns)
    @rule()
    @step
    async def redo(self):
        turn = self.story.turns[-1]
        live, chapters = self.story.live - {turn.takes[turn.chosen][0]}, await self.chapters()
        turn.takes.append(await self.told(undo_redo.redo(self.table, ANA)))
        turn.chosen = len(turn.takes) - 1
        self.nothing_dead_in(self.asked[-1], live)
        assert [each.last for each in await self.chapters()][: len(chapters)] == [
            each.last for each in chapters
        ]

    @precondition(lambda self: self.story.turns and len(self.story.turns[-1].takes) > 1)
    @rule()
    @step
    async def flip(self):
        turn, stored = self.story.turns[-1], (await self.turns())[-1]
        turn.chosen = (turn.chosen + 1) % len(turn.takes)
        async with self.table.db.read() as sql:
            takes = await undo_redo.turns.take_keys(sql, stored.number)
        await undo_redo.flip(self.table, ANA, stored.key, takes[turn.chosen])

    @precondition(lambda self: self.story.turns)
    @rule()
    @step
    async def undo(self):
        await undo_redo.undo(self.table, ANA)
        self.cut_to(len(self.story.turns) - 1)

    def cut_to(self, kept):
        del self.story.turns[kept:]
        self.story.pins = {pin: min(turn, kept) for pin, turn in self.story.pins.items()}

    @precondition(lambda self: self.story.turns)
    @rule(back=st.integers(1, 6))
    @step
    async def delete_from(self, back):
        stored = await self.turns()
        kept = max(len(stored) - back, 0)
        await truncate.delete_from(self.table, ANA, stored[kept].key, stored[-1].key)
        self.cut_to(kept)

    @precondition(lambda self: self.story.turns)
    @rule(at=SOME_TURN, of_move=st.booleans(), deletes=st.booleans())
    @step
    async def edit(self, at, of_move, deletes):
        at %= len(self.story.turns)
        turn, marker = self.story.turns[at], None if deletes else self.marker()
        text = f"A lantern, and {marker}." if marker else ""
        if of_move:
            await edits.edit_move(self.table, turn.message_id, text)
            turn.move = turn.move and marker
        else:
            await edits.revise_reply(self.table, (await self.turns())[at].take_key, at + 1, text)
            turn.takes[turn.chosen][0] = marker

    @rule()
    @step
    async def pin(self):
        fact = f"Fact {next(self.numbers)}"
        await world_edits.remember(self.table, ANA, fact)
        self.story.pins[fact] = len(self.story.turns)

    @precondition(lambda self: self.story.turns and len(self.stories) < 4)
    @rule(at=SOME_TURN)
    @step
    async def branch(self, at):
        kept = at % len(self.story.turns) + 1
        made = await branches.branch_from(self.game, self.table, ANA, (await self.turns())[kept - 1].key)
        pins = {pin: turn for pin, turn in self.story.pins.items() if turn <= kept}
        self.stories[made.branch.id] = Story(deepcopy(self.story.turns[:kept]), pins)
        await self.switch_to(made)

    @precondition(lambda self: len(self.stories) > 1)
    @rule()
    @step
    async def switch(self):
        await self.switch_to(next(each for each in self.game.open_tables() if each is not self.table))

    async def switch_to(self, table):
        await branches.play_at(table, ANA, "10")
        await branches.take_up(table)
        self.table, self.story = table, self.stories[table.branch.id]

    @rule()
    @step
    async def restart(self):
        await self.game.close(grace=0)
        self.game = self.open()
        self.table = (await self.game.server("1")).table_at("10")
        self.table.nudge_chores()

    @rule()
    def hold_the_scribe(self):
        self.model.scribe_may_answer.clear()

    @rule()
    @step
    async def let_the_scribe_catch_up(self):
        self.model.scribe_may_answer.set()
        self.now += 60
        self.table.nudge_chores()
        await self.table.idle()
        assert self.story.live <= set(markers(text_of(await self.next_prompt())))

    async def next_prompt(self):
        package = (await brief(self.table, ())).package
        assert package.reading.gauge.gaps == ()
        return SimpleNamespace(system=package.system, messages=package.messages, steps=())

    @invariant()
    @step
    async def the_engine_agrees(self):
        story, live = self.story, self.story.live
        stored = [
            markers(" ".join([*(m.text for m in each.moves), each.narration])) for each in await self.turns()
        ]
        assert stored == [list(filter(None, [each.move, each.takes[each.chosen][0]])) for each in story.turns]

        things = await everything(self)
        gems = next(each for each in things if each.name == "Mira").entries.get("item:gem")
        assert (gems.count if gems else 0) == sum(each.takes[each.chosen][1] for each in story.turns)
        assert {each.text for each in things if each.kind is EntityKind.PIN} == set(story.pins)

        self.nothing_dead_in(text_of(await self.next_prompt()), live)
        summary = await self.summary()
        assert set(markers(summary.text if summary else "")) <= live
        for hit in await search(self.table, "lantern", viewer=GM, limit=100):
            assert set(markers(hit.text)) <= live
        for chapter in await self.chapters():
            assert chapter.last < len(story.turns)
            corrected = {turn.number for turn in chapter.corrections}
            assert all(
                set(markers(point.text)) <= live or point.turns[0] in corrected for point in chapter.points
            )
            self.seen.chapters += 1
            self.seen.corrections += len(corrected)
        self.seen.summaries += bool(summary)


def test_every_layer_follows_every_rewind(monkeypatch):
    monkeypatch.setattr(scribe_jobs, "CHAPTER_TOKENS", 250)
    run_state_machine_as_test(Rewinds, settings=settings(max_examples=8, stateful_step_count=25))
    assert min(vars(Rewinds.seen).values()) > 0
