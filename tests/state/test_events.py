"""The log of changes: rewinding it, private turns, and edits made while the GM writes."""

import asyncio
import json
import threading
from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest

from bot.domain.errors import LongtaleError
from bot.domain.model import ToolCall
from bot.domain.people import EVERYONE, Viewer
from bot.domain.state import EntityKind
from bot.domain.state_fields import entity_of
from bot.engine.narration.briefing import brief
from bot.engine.narration.gm_tools.tool import Draft, run_tool
from bot.engine.narration.gm_tools.toolbox import TOOLS
from bot.engine.party import moves
from bot.engine.state import player_rolls, rewinding
from bot.engine.state.pending_changes import PendingChanges
from bot.engine.state.sheets import sheet_edits
from bot.engine.state.world import world_edits, world_reads
from bot.store.campaign import events, meta
from tests.state.helpers import (
    change,
    count_of,
    enemy,
    everything,
    fight,
    file,
    gm_calls,
    notes,
    roll,
    thing,
    track,
)
from tests.support.engine import ANA, BEN
from tests.support.model_server import Answer


async def rewind(game, how, to):
    async with game.table.db.write() as sql:
        return await how(sql, to)


async def last_take(game):
    return (await game.turns())[-1].take_key


async def call(draft, *calls):
    return [(await run_tool(TOOLS, draft, ToolCall("", *each))).text for each in calls]


async def replayed(game):
    """State from the log alone, by the plainest reading of it."""
    async with game.table.db.read() as sql:
        rows = await sql.all("SELECT entity, field, before, after FROM events WHERE live ORDER BY id")
    things = {}
    for entity, field, before, after in rows:
        fields = things.setdefault(entity, {})
        assert fields.pop(field, None) == json.loads(before or "null")
        if after is not None:
            fields[field] = json.loads(after)
    return {each: made for each, fields in things.items() if fields and (made := entity_of(each, fields))}


def any_call(random):
    who, name, by = random.choice(["Ana", "Ben", "Rat"]), random.choice(["Ash", "Elm"]), random.randint(-4, 4)
    return random.choice(
        [
            change(who, ("resource", "HP", by), ("item", name, random.randint(-1, 2))),
            change(who, ("condition", name, by), ("stat", "DEX", by)),
            enemy("Rat"),
            fight(who, *random.choice([(), ("Ana", "Ben", "Rat")])),
            track("clock", name, size=4, by=by, hidden=by < -2, done=by > 3),
            file(name, f"Text {by}", f"Alias {by}"),
            ("set_scene", {"place": name}),
            ("pin", {"fact": name}),
        ]
    )


async def any_edit(game, random):
    table, things = game.table, await everything(game, EVERYONE)
    person, number = random.choice([ANA, BEN]), str(random.randint(0, 9))
    with suppress(LongtaleError):
        match random.choice([None, *things]):
            case None:
                await sheet_edits.create(table, person, f"Hero {number}")
            case sheet if sheet.kind in (EntityKind.CHARACTER, EntityKind.NPC):
                await sheet_edits.set_field(
                    table, ANA, random.choice(["HP", "item:Ash", "DEX"]), number, name=sheet.id
                )
            case other if other.kind is not EntityKind.SCENE and number < "3":
                await world_edits.delete(table, ANA, other.id)
            case other:
                texts = {"place" if other.kind is EntityKind.SCENE else "text": number}
                await world_edits.edit(table, person, other.id, other.version, texts)


@pytest.mark.parametrize("seed", range(3))
async def test_current_state_always_equals_its_replayed_events(game, seed):
    random, table = Random(seed), game.table
    await sheet_edits.create(table, ANA, "Ana")
    takes = [[]]  # of each turn, the current one last

    async def take():
        async with table.db.read() as sql:
            pending = PendingChanges(
                table, len(takes), await events.newest(sql), random.choice([None, None, None, "2"])
            )
        draft, key = Draft(table, (), False, pending), table.house.new_key()
        for _ in range(4):
            await (call(draft, any_call(random)) if random.random() < 0.85 else any_edit(game, random))
        async with table.db.write() as sql:
            await pending.commit(sql, len(takes) - 1, key)
        takes[-1].append(key)

    for _ in range(70):
        step = random.choice(["turn"] * 4 + ["edit", "edit", "redo", "flip", "undo", "branch"])
        if step == "edit":
            await any_edit(game, random)
        elif step == "turn" or len(takes) == 1:
            takes.append([])
            await take()
        elif step in ("redo", "flip"):
            await rewind(game, rewinding.take_back, takes[-1][-1])
            random.shuffle(takes[-1])
            await (take() if step == "redo" else rewind(game, rewinding.put_back, takes[-1][-1]))
        else:
            del takes[max(len(takes) - random.randint(1, 2), 1) :]
            await rewind(
                game, rewinding.remove_after if step == "undo" else rewinding.reset_to, len(takes) - 1
            )
        assert {each.id: each for each in await everything(game)} == await replayed(game)


async def test_a_take_is_taken_back_and_put_back(game):
    await sheet_edits.create(game.table, ANA, "Mira")
    before = await everything(game)
    await gm_calls(
        game,
        change("Mira", ("resource", "HP", -3), ("item", "rope", 1)),
        file("Bram", "A smith."),
        ("set_scene", {"place": "Here"}),
    )
    after, take = await everything(game), await last_take(game)
    assert await rewind(game, rewinding.take_back, take) == []
    assert await everything(game) == before
    assert await rewind(game, rewinding.put_back, take) == []
    assert await everything(game) == after


@pytest.mark.parametrize("erase", [False, True])
async def test_changes_by_hand_outlive_a_rewind_and_conflicts_are_told(game, erase):
    table = game.table
    await gm_calls(
        game,
        change("Ana", ("resource", "HP", -3), ("money", "coins", -5)),
        file("Bram", "Zyx."),
        file("Mole", "Hush.", hidden=True),
    )
    await sheet_edits.set_field(table, ANA, "HP", "5")
    await world_edits.remember(table, BEN, "Boats leak.")
    for name in ("Bram", "Mole"):
        await world_edits.flag(table, ANA, (await thing(game, name)).id, "locked", True, spoiled=True)
    how = (rewinding.remove_after, 0) if erase else (rewinding.take_back, await last_take(game))
    assert await rewind(game, *how) == [
        "Ana's HP was changed by hand since, so it stays at HP 5/12.",
        "“Bram” came from a reply that is gone, so the edits made to it by hand went too.",
    ]
    assert [each.kind for each in await everything(game)] == [EntityKind.CHARACTER, EntityKind.PIN]
    assert [await count_of(game, "Ana", key) for key in ("resource:hp", "money:coins")] == [5, 10]
    async with table.db.read() as sql:
        kept = [tuple(row) for row in await sql.all("SELECT * FROM events")]
    assert ("Zyx" in repr(kept)) != erase
    assert ({row[1] for row in kept} == {0}) == erase


async def test_a_branch_has_state_as_it_was_then(game):
    await gm_calls(game, change("Ana", ("resource", "HP", -3)))
    await world_edits.remember(game.table, BEN, "Before the next turn.")
    then = await everything(game)
    await gm_calls(game, change("Ana", ("resource", "HP", -3)), enemy("Rat"))
    await sheet_edits.create(game.table, BEN, "Later")
    await sheet_edits.set_field(game.table, ANA, "name", "Mira")
    await rewind(game, rewinding.reset_to, 1)
    assert await everything(game) == then


async def test_a_retelling_works_on_the_state_before_the_turn_and_cannot_fish_for_a_roll(game):
    await game.play("I begin.")
    wide = roll("Ana", "3d10000")
    first = await gm_calls(game, wide, wide, change("Ana", ("resource", "HP", -3)), roll("Rat", "3d10000"))
    take = await last_take(game)

    async def before_the_turn(sql):
        await rewinding.take_back(sql, take)
        return 1

    async def again(*calls, **options):
        return await call((await brief(game.table, (), rewind=before_the_turn, **options)).draft, *calls)

    assert len(set(first)) == 4
    assert await again(roll("Rat", "3d10000"), change("Ana", ("resource", "HP", -3)), wide, wide) == [
        first[n] for n in (3, 2, 0, 1)
    ]
    assert await again(wide, audience=ANA.id) != first[:1]
    assert await gm_calls(game, wide) != first[:1]
    async with game.table.db.write() as sql:
        await meta.put(sql, "secret", "another campaign")
    assert await again(wide) != first[:1]


async def test_a_check_falls_the_same_if_its_roll_is_deleted_and_made_again(game):
    ask = {"who": "Ana", "dice": "3d10000", "label": "Luck", "difficulty": 9, "stakes": "Ruin."}
    await gm_calls(game, ("ask_check", ask), ("ask_check", ask | {"label": "Nerve"}))
    first = await player_rolls.roll_check(game.table, ANA)
    async with game.table.db.write() as sql:
        await sql.run("DELETE FROM moves WHERE turn IS NULL")
    assert (await player_rolls.roll_check(game.table, ANA)).roll == first.roll
    assert (await player_rolls.roll_check(game.table, ANA)).roll.working != first.roll.working


async def test_edits_made_while_the_gm_writes_survive_its_commit(game):
    table = game.table
    await sheet_edits.create(table, ANA, "Mira")
    await gm_calls(game, file("Bram", "A smith."))
    calls = [
        change("Mira", ("resource", "HP", -3)),
        change("Mira", ("money", "coins", -8)),
        file("Bram", "A spy.", "Holt"),
    ]
    gate, asked = threading.Event(), len(game.model.requests)
    game.model.script(Answer(calls=calls), Answer("Done.", gate=gate))
    await moves.submit(table, ANA, "I act.")
    while len(game.model.requests) < asked + 2:  # noqa: ASYNC110
        await asyncio.sleep(0.005)
    assert await count_of(game, "Mira", "resource:hp") == 12
    for field, value in {"HP": "20/20", "coins": "2", "name": "Vale"}.items():
        await sheet_edits.set_field(table, ANA, field, value)
    bram = await thing(game, "Bram")
    await world_edits.edit(table, BEN, bram.id, bram.version, {"text": "A farrier."})
    gate.set()
    await table.idle()
    assert [await count_of(game, "Vale", key) for key in ("resource:hp", "money:coins")] == [17, 2]
    assert await thing(game, "Bram") == replace(bram, text="A farrier.", aliases=("Holt",))
    said = await notes(game)
    assert said[0] == "Vale HP 20 → 17"
    assert "left out" in said[-1]


async def test_a_private_turn_shows_in_nothing_that_another_player_can_read(game):
    table = game.table
    await sheet_edits.create(table, BEN, "Mira")
    await gm_calls(game, file("Bram", "A smith."))
    draft = (await brief(table, (), audience=BEN.id)).draft
    told = await call(
        draft,
        change("Mira", ("item", "Zyx venom", 1), ("money", "coins", -4), reason="Zyx deal"),
        track("promise", "Zyx", owed_by="Mira", owed_to="Bram"),
        ("pin", {"fact": "Zyx is ours"}),
        file("Bram", "Sells Zyx."),
        change("Mira", ("note", "Serves Zyx", 0)),
        ("set_scene", {"place": "Zyx's den"}),
    )
    assert ["This turn is private" in each for each in told] == [False] * 3 + [True] * 3
    async with table.db.write() as sql:
        assert (await draft.state.commit(sql, 2, "whisper"))[0] == "Mira coins 10 → 6 · +1 Zyx venom"
    await gm_calls(game, change("Mira", ("item", "Zyx venom", 1)))
    assert "Mira privately has Zyx venom" in game.prompt
    assert "Zyx" not in repr(
        [part for part in (await brief(table, ())).package.reading.parts if not part.hidden]
    )

    async def readable(viewer):
        things = await everything(game, viewer)
        return repr(
            [things, [await world_reads.history(table, viewer, each) for each in things], await notes(game)]
        )

    assert "Zyx" not in await readable(Viewer(ANA.id, sees_hidden=True))
    assert "Zyx deal" in await readable(Viewer(BEN.id))
    assert await count_of(game, "Mira", "money:coins") == 6


async def test_open_objectives_are_those_everyone_knows_of(game):
    await gm_calls(
        game,
        track("objective", "Open"),
        track("objective", "Secret", hidden=True),
        track("objective", "Won"),
        track("objective", "Won", done=True),
    )
    async with game.table.db.read() as sql:
        assert [each.name for each in await world_reads.open_objectives(sql)] == ["Open"]


@pytest.mark.parametrize(("window", "uses_tools"), [(4096, False), (8192, True), (200_000, True)])
async def test_state_does_not_swamp_the_prompt(game, monkeypatch, window, uses_tools):
    table = game.table
    for person in (ANA, BEN):
        await sheet_edits.create(table, person, f"{person.name}'s hero")
    await gm_calls(game, change("Ana", *(("item", f"curious trinket {n}", 1) for n in range(300))))
    for n in range(120):
        await world_edits.add(
            table,
            ANA,
            EntityKind.OBJECTIVE,
            {"name": f"Errand {n}", "text": "Far away. " * 20},
            hidden=n % 2 == 0,
        )
    known = replace(
        await table.house.model.describe(table.house.narrator),
        window=window,
        uses_tools=uses_tools,
        billed=False,
    )
    monkeypatch.setattr(table.house.model, "describe", lambda name: asyncio.sleep(0, known))
    package = (await brief(table, ())).package
    state = [part for part in package.reading.parts if part.kind in ("stats", "inventory", "trackers")]
    assert package.fits
    assert sum(part.tokens for part in state) < package.budget.room / 5
    assert sum("more (look_up)" in part.text for part in state) == 3
