"""A 5e fight, played at random from a seed, rewinds exactly and never sticks."""

import os
import random

import pytest

from bot.engine.party import membership
from bot.engine.rules.dnd5e.building.new_characters import build_character
from bot.engine.rules.dnd5e.character_sheets import sheet_of
from bot.engine.rules.dnd5e.classes import classes
from bot.engine.rules.dnd5e.monsters import monsters
from bot.engine.rules.dnd5e.repertoire import repertoire
from bot.engine.state.editor import by_hand
from bot.engine.state.sheets import characters
from bot.engine.state.systems import choosing
from tests.referee.helpers import PLAYERS, fight
from tests.referee.test_rewinding import check_never_stuck, check_rewinds
from tests.support.engine import ANA

BASIC = [
    "",
    "",
    "",
    "Dodge",
    "Dash",
    "Hide",
    "Help",
    "Grapple",
    "Shove",
    "Escape",
    "Stabilise",
    "Nothing",
    "taunt",
]


async def random_party(game, rng):
    """Returns what makes a turn's calls for them."""
    await choosing.choose(game.table, ANA, "dnd5e")
    level, known = rng.choice([1, 5, 9, 17]), {}
    for name in ("Mira", "Bram", "Ysolde"):
        sheet = sheet_of(build_character(rng.choice(list(classes().values())).name, level, name))
        known[name] = [each.name for each in repertoire(sheet) if each.power.effects or each.power.spends]
        await membership.join(game.table, PLAYERS[name])
        async with by_hand(game.table, PLAYERS[name]) as editor:
            await characters.add_character(editor, PLAYERS[name].id, sheet)
    foes = [each.name for each in monsters().values() if level / 3 <= each.challenge <= level + 1]

    def calls_for(rng, _, order):
        def part(who):
            using = rng.choice(rng.choice([BASIC, known[who], known[who]]))
            targets = rng.sample(list(order or known), rng.randint(0, 2))
            return {"who": who, "using": using, "targets": targets, "move": rng.choice(["", "", "", "away"])}

        if order:
            return [fight(*(part(who) for who in known for _ in range(rng.choice([0, 1, 1, 1, 2]))))]
        enemies = [
            {"name": rng.choice(foes), "count": rng.randint(1, 2), "range": rng.choice(["near", "far"])}
        ]
        before = rng.choice(
            [("use", {"uses": [part("Mira")]}), ("pass_time", {"rest": "short"}), ("advance", {})]
        )
        return [before, fight(enemies=enemies, order=rng.choice(["rolled", "rolled", "sides", "none"]))]

    return calls_for


@pytest.mark.parametrize("check", [check_rewinds, check_never_stuck])
@pytest.mark.parametrize("seed", range(int(os.environ.get("FIGHT_SEEDS", "2"))))
async def test_a_random_fight(game, seed, check):
    game.table.house.random = random.Random(seed)
    rng = random.Random(f"{seed} {check.__name__}")
    await check(game, rng, "dnd5e", await random_party(game, rng))
