"""A scribe that notes the sentences that a test has marked as facts, and ways to play and to read them."""

import json
import re

import pytest

from bot.domain.people import EVERYONE
from bot.engine.memory.facts.noting import QUIET_SECONDS
from bot.engine.narration import whispers
from bot.engine.text import escape
from bot.store.campaign import facts
from tests.support.model_server import prompt_text
from tests.support.scribe import faithful_scribe

WITH_FACTS = pytest.mark.settings(facts_model="claude-haiku-5-5")
_TURN = re.compile(r'<turn n="(\d+)">(.*?)</turn>', re.DOTALL)


def is_for_facts(body):
    return "<to_read>" in body["messages"][0]["content"][0]["text"]


class FactScribe:
    def __init__(self, model):
        self.model, self.marked = model, {}
        model.scribe = self._answer

    def __call__(self, text, about=None, *, replaces=None, **fields):
        """Mark a sentence, and return it. It `replaces` each fact that the scribe is shown with those words."""
        self.marked[text] = (
            {"about": about or text.split()[0], "kind": "person", "fact": text, **fields},
            replaces,
        )
        return text

    @property
    def asked(self):
        return [prompt_text(each) for each in self.model.requests if is_for_facts(each)]

    def _answer(self, body):
        if not is_for_facts(body):
            return faithful_scribe(body)
        known, _, turns = body["messages"][0]["content"][0]["text"].partition("<to_read>")
        numbered = [(int(n), line) for n, line in re.findall(r"^(\d+)\. (.*)", known, re.MULTILINE)]
        written = []
        for number, told in _TURN.findall(turns):
            for text, (fields, replaces) in self.marked.items():
                if escape(text) in told:
                    old = [n for n, line in numbered if replaces and replaces in line]
                    numbered.append((len(numbered) + 1, text))
                    written.append({"n": len(numbered), "turns": [int(number)], "replaces": old, **fields})
        return json.dumps({"facts": written})


async def fall_quiet(game):
    """Let enough time pass for every turn to be read."""
    game.now += QUIET_SECONDS + 1
    game.table.nudge_chores()
    await game.table.idle()


async def told(game, *narrations):
    for each in narrations:
        await game.play("We go on.", each)
    await fall_quiet(game)


async def whispered(game, person, text, answer):
    game.model.script(answer)
    await whispers.whisper(game.table, person, text)
    await game.table.idle()
    await fall_quiet(game)


async def stored(table, viewer=EVERYONE):
    async with table.db.read() as sql:
        return await facts.every(sql, viewer)


async def current(table, viewer=EVERYONE):
    return [each.text for each in await stored(table, viewer) if each.is_current]
