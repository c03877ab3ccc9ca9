"""Any fight, in any system, rewinds exactly. Each is played at random from a seed, through the real turn."""

import os
import random
from dataclasses import replace

import pytest

from bot.domain.errors import LongtaleError
from bot.domain.results import RollMade
from bot.engine import branches
from bot.engine.party import membership, moves
from bot.engine.rewind import edits, undo_redo
from bot.engine.rules.systems import SHIPPED, shipped_system
from bot.engine.state import fight_controls
from bot.engine.wording.fight_summary import LINE_WIDTH, MOST_LINES, brief_lines, is_fight_turn
from tests.referee.helpers import (
    PLAYERS,
    attack,
    decisions,
    fight,
    group,
    party,
    press,
    scene,
    set_options,
    told,
)
from tests.referee.random_play import random_calls
from tests.state.helpers import everything
from tests.support.engine import ANA, BEN
from tests.support.model_server import Answer

FIGHTING = [key for key in SHIPPED if shipped_system(key).fight and not shipped_system(key).ruleset]


async def state(game):
    """Everything, but for the ids that each take gives its own new sheets."""
    things = await everything(game)
    text = repr(
        sorted(
            (replace(each, version=0, **_sorted_lines(each)) for each in things), key=lambda each: each.name
        )
    )
    for each in things:
        text = text.replace(each.id, each.name or "scene")
    return text


def _sorted_lines(thing):
    return {"entries": dict(sorted(thing.entries.items()))} if hasattr(thing, "entries") else {}


async def rolls(game):
    return [each for each in (await game.turns())[-1].outcome.results if isinstance(each, RollMade)]


async def play_a_turn(game, rng, system, calls_for=random_calls):
    """Returns the GM's answers, for telling it again."""
    open_now = await decisions(game) if await game.turns() else []
    if open_now and rng.random() < 0.6:
        decision, before = rng.choice(open_now), len(await game.turns())
        try:
            await press(game, decision.character, rng.choice(decision.choices).name)
        except LongtaleError:  # its target has fallen
            assert not decision.holds
        if len(await game.turns()) > before:
            return []
    calls = [] if rng.random() < 0.15 else [Answer(calls=calls_for(rng, system, (await scene(game)).order))]
    if calls:
        await game.play("I act.", *calls, "So it goes.", by=rng.choice([ANA, BEN]))
    else:
        await moves.go_on(game.table, ANA)
        await game.table.idle()
    return calls


@pytest.mark.parametrize("seed", range(10))
async def test_redo_flip_undo_edit_and_branch(game, seed):
    rng, key = random.Random(seed), FIGHTING[seed % len(FIGHTING)]
    game.table.house.random = random.Random(seed)
    await party(game, None, key, Mira="item: knife; item: pistol", Bram="item: axe", Ysolde="")
    await check_rewinds(game, rng, key)


async def check_rewinds(game, rng, key, calls_for=random_calls):
    await set_options(game, lethality=rng.choice(["gentle", "fair", "deadly"]), auto_summary=False)
    await fight_controls.set_preferences(game.table, PLAYERS["Ysolde"], rolls_own=True)
    await game.play("We set out.", "It begins.")
    states = [await state(game)]
    for _ in range(7):
        calls = await play_a_turn(game, rng, shipped_system(key), calls_for)
        turn, now, rolled = (await game.turns())[-1], await state(game), await rolls(game)
        assert (turn.number, game.stage.notices) == (len(states) + 1, [])
        states.append(now)
        if is_fight_turn(turn.outcome):
            assert sum(-(-len(each) // LINE_WIDTH) for each in brief_lines(turn.outcome)) <= MOST_LINES

        game.model.script(*calls, "Told again.")
        await undo_redo.redo(game.table, ANA)
        await game.table.idle()
        assert (await game.turns())[-1].take_key != turn.take_key
        assert (await state(game), await rolls(game)) == (now, rolled)
        await undo_redo.flip(game.table, ANA, turn.key, turn.take_key)
        await edits.edit_passage(game.table, ANA, turn.take_key, turn.number, "In other words.")
        assert await state(game) == now

    told_so_far, main = await game.turns(), game.table
    at = rng.randrange(len(told_so_far))
    game.table = await branches.branch_from(game.game, main, ANA, told_so_far[at].key)
    assert await state(game) == states[at]
    game.table = main
    for earlier in reversed(states[:-1]):
        await undo_redo.undo(game.table, ANA)
        assert await state(game) == earlier


async def test_neither_another_target_nor_talk_after_an_undo_rerolls(game):
    await party(game, None, Mira="item: knife")
    start = fight(enemies=[group("Ogre", hp=90, damage="1"), group("Troll", hp=90, damage="1")])

    async def first_die(target):
        await told(game, fight(attack("Mira", target)))
        return next(each.roll.terms[0].faces for each in await rolls(game) if each.who == "Mira")

    await game.play("We set out.", "It begins.")
    await told(game, start)
    order, seen = (await scene(game)).order, {await first_die("Ogre")}
    for target in ("Troll", "Ogre", "Troll"):
        for _ in range(2):
            await undo_redo.undo(game.table, ANA)
        await game.play("Lovely weather.", "It is.")
        await told(game, start)
        assert (await scene(game)).order == order
        seen.add(await first_die(target))
    assert len(seen) == 1


@pytest.mark.parametrize("seed", range(int(os.environ.get("FIGHT_SEEDS", "5"))))
async def test_whatever_is_done_and_whoever_leaves_go_on_always_moves_a_fight(game, seed):
    rng, key = random.Random(f"stuck {seed}"), FIGHTING[seed % len(FIGHTING)]
    game.table.house.random = random.Random(seed)
    await party(game, None, key, Mira="item: knife", Bram="item: rifle", Ysolde="")
    await check_never_stuck(game, rng, key)


async def check_never_stuck(game, rng, key, calls_for=random_calls):
    await set_options(game, lethality=rng.choice(["gentle", "fair", "deadly"]), auto_summary=False)
    await fight_controls.set_preferences(game.table, PLAYERS["Ysolde"], rolls_own=True)
    for _ in range(14):
        await play_a_turn(game, rng, shipped_system(key), calls_for)
        if rng.random() < 0.1:
            await membership.mark_away(game.table, ANA, PLAYERS["Ysolde"].id)
        before = await scene(game)
        if before.fight and before.fight.order != "none" and not await game.waiting() and rng.random() < 0.4:
            await moves.go_on(game.table, ANA)
            await game.table.idle()
            assert await scene(game) != before
        assert game.stage.notices == []
        for sheet in await everything(game):
            assert all(
                0 <= it.count <= it.maximum or it.name == "XP"
                for it in getattr(sheet, "entries", {}).values()
                if it.maximum
            )
