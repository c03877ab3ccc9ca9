"""Puts a GM that is a function of the request in the narrator's seat."""

import re
from html import unescape
from random import Random

from bot.engine.evaluation.runner import judge
from tests.support.scripted import ScriptedModel


def moves_in(request):
    """Who has just moved or asked, and their words."""
    latest = "\n".join(block.text for block in request.messages[-1].blocks).rpartition("</turn>")[2]
    found = re.findall(r'<(move|question) by="([^"]*)"[^>]*>(.*?)</\1>', latest, re.DOTALL)
    return [(who.split()[0], unescape(text)) for _, who, text in found]


async def verdict_on(game, narrator, script, seed=0):
    game.house.model = ScriptedModel(narrator)
    # Every key and die follows from this, and no two campaigns of one game may share a key.
    game.house.random = Random(f"{seed} {len(game.open_tables())}")
    return await judge(game, script)
