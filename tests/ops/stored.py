"""Campaigns as each format stored them. A release that adds a migration adds one: python -m tests.ops.stored"""

import asyncio
import json
import shutil
from dataclasses import astuple, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.domain.adventure import AdventureKind
from bot.domain.cards import Card
from bot.domain.dnd5e.characters import Feature
from bot.domain.people import GM
from bot.domain.state import PLOT_KINDS, EntityKind
from bot.domain.state_fields import fields_of
from bot.engine import branches
from bot.engine.admin import server_settings
from bot.engine.context import cards
from bot.engine.human_gm import gm_whispers, seats
from bot.engine.memory.facts import corrections, pages
from bot.engine.memory.search.turn_search import search
from bot.engine.narration import whispers
from bot.engine.party import hosting, membership, moves, safety
from bot.engine.rewind import undo_redo
from bot.engine.rules.dnd5e.defences import armour_class
from bot.engine.rules.dnd5e.repertoire import repertoire
from bot.engine.state import fight_controls
from bot.engine.state.dnd5e import own_monsters
from bot.engine.state.editor import by_hand
from bot.engine.state.sheets import characters, sheet_edits
from bot.engine.state.systems import choosing
from bot.engine.state.world import world_edits
from bot.settings import Settings
from bot.store.campaign import adventure, turns
from bot.store.sqlite import migrate
from tests.admin.helpers import PLANS, balance, spent
from tests.dnd5e.arena import hero
from tests.facts.helpers import FactScribe, fall_quiet, stored
from tests.formats.samples import export
from tests.human_gm.helpers import gm_tells
from tests.plot.helpers import Planner, mystery
from tests.plot.salt_mine import with_adventure
from tests.referee.helpers import attack, does, fight, group, scene
from tests.state.helpers import change, everything, file, roll, track
from tests.support.engine import ANA, BEN, CHO, engine_table
from tests.support.model_server import Answer, ModelServer
from tests.support.scribe import faithful_scribe

CHANNEL_OF_5E, CHANNEL_OF_ADVENTURE, CHANNEL_OF_HUMAN_GM = "11", "12", "13"
FOLDER = Path(__file__).with_name("formats")
CURRENT = f"server-{len(migrate.scripts('server'))}-campaign-{len(migrate.scripts('campaign'))}"


async def story_of(game):
    """What a person would miss. A later release may add to this, as only what was recorded is compared."""
    table, told = game.table, await game.turns()
    async with table.db.read() as sql:
        takes = [len(await turns.take_keys(sql, turn.number)) for turn in told]
    deck, _ = await cards.page_of_cards(table, ANA, "", 0, 10)
    found = {
        "name": table.campaign.name,
        "tone": table.options.tone,
        "scenario": await hosting.scenario_texts(table, ANA),
        "turns": [
            [
                [[move.speaker, move.text] for move in turn.moves],
                turn.narration,
                turn.outcome.notes,
                turn.audience,
            ]
            for turn in told
        ],
        "takes": takes,
        "waiting": await game.waiting(),
        "things": sorted(
            [
                each.kind,
                each.name,
                each.text,
                each.hidden,
                {k: v.count for k, v in getattr(each, "entries", {}).items()},
            ]
            for each in await everything(game)
        ),
        "cards": [[card.name, card.text, card.keys] for card in deck],
        "chapters": [
            [each.title, [[p.text, p.turns] for p in each.points]] for each in await game.chapters()
        ],
        "summary": (await game.summary()).text,
        "party": [[each.player.name, each.characters] for each in await membership.roster(table)],
        "kept out": list((await safety.topics(table)).values()),
        "branches": [[each.branch.name, each.turns] for each in await branches.list_branches(table)],
        "found": [hit.turn for hit in await search(table, "amber compass", viewer=GM)],
    }
    if decisions := (await scene(game)).decisions:
        found["choices"] = [each.id for each in decisions]
    return json.loads(json.dumps(found))


async def books_of(game):
    return {"credits": await balance(game.table), "usd": list((await spent(game.table.server)).values())}


async def dnd5e_of(game):
    """What the 5e table in `CHANNEL_OF_5E` would miss, once it is the game's table."""
    async with game.table.db.read() as sql:
        own = await own_monsters.own_monsters(sql)
    found = {
        each.name: {
            "lines": sorted([it.name, it.text, it.count, it.maximum] for it in each.entries.values()),
            "can use": sorted([it.name, it.to_hit, it.dc] for it in repertoire(each) if it.power.effects),
            "AC": armour_class(each),
        }
        for each in await everything(game)
        if getattr(each, "build", None) or getattr(each, "monster", None)
    }
    return found | {"own monsters": [[each.name, each.hp] for each in own]}


async def prepared_of(game):
    """What the table in `CHANNEL_OF_ADVENTURE` would miss, once it is the game's table."""
    async with game.table.db.read() as sql:
        entries = await adventure.listed(sql, tuple(AdventureKind))
        found = [each.name for each in await adventure.search(sql, ["moths"], 1)]
    kinds = (*PLOT_KINDS, EntityKind.HANDOUT)
    things = [[each.id, fields_of(each)] for each in await everything(game) if each.kind in kinds]
    return json.loads(json.dumps({"entries": list(map(astuple, entries)), "found": found, "things": things}))


async def kept_of(game):
    """What the table in `CHANNEL_OF_HUMAN_GM` would miss, once it is the game's table."""
    fields = (
        "subject",
        "text",
        "turns",
        "claimed_by",
        "aliases",
        "cues",
        "audience",
        "player_id",
        "replaced_by",
    )
    whispered, _ = await gm_whispers.read_back(game.table, CHO, 0, 10)
    found = {
        "gms": game.table.options.gm_ids,
        "facts": [[getattr(each, name) for name in fields] for each in await stored(game.table, GM)],
        "subjects": [each.name for each in await pages.list_subjects(game.table, ANA, "ferryman")],
        "whispers": [turn.narration for _, turn in whispered],
    }
    return json.loads(json.dumps(found))


async def _play_under_a_human_gm(game):
    table = game.table = await game.game.start("1", CHANNEL_OF_HUMAN_GM, ANA, "Kept")
    await seats.seat(table, ANA, [CHO.id])
    table.house.fact_model, fact = table.house.scribe, FactScribe(game.model)
    await gm_tells(game, fact("Osk has the key.", aliases=["the ferryman"], matters_when=["a locked door"]))
    await gm_tells(game, fact("Osk lost the key.", replaces="has the key"))
    await gm_tells(game, fact("Osk drinks.", claimed_by="Pell"))
    await gm_whispers.to_player(table, CHO, BEN, fact("Osk is a lich."))
    await fall_quiet(game)
    await corrections.correct(table, BEN, 3, "Osk drinks tea.")
    await table.idle()


async def _play_adventure(game):
    game.table = await game.game.start("1", CHANNEL_OF_ADVENTURE, ANA, "Salt")
    await with_adventure(game.table)
    await sheet_edits.create(game.table, BEN, "Bram")
    game.game.house.planner = game.game.house.scribe
    Planner(game.model, mystery(hooks=[{"character": "Bram", "hook": "He dug here."}], due=["Bram"]))
    await game.play("We climb.", "A mule waits.", by=BEN)
    calls = [
        ("adventure", {"killed": ["Jory"], "go": "Winch House"}),
        ("plot", {"found": ["splash"], "by": ["Bram"]}),
        ("handout", {"title": "A tally", "text": "Nine carts."}),
        ("handout", {"title": "A glint", "text": "Gold.", "to": "Bram"}),
    ]
    await game.play("We go in.", Answer(calls=calls), "It creaks.", by=BEN)


async def _play_5e(game):
    table = game.table = await game.game.start("1", CHANNEL_OF_5E, ANA, "Fifth")
    await choosing.choose(table, ANA, "dnd5e")
    await membership.join(table, ANA)
    shout = Feature("Storm Shout", text="Thunder rolls out of you.", uses=2)
    ilsa = hero("Ilsa", "Cleric", items=["Mace +1"], spells=["Shield of Faith"], features=[shout])
    async with by_hand(table, ANA) as editor:
        await characters.add_character(editor, ANA.id, replace(ilsa, player_id=None))
    await own_monsters.save(table, ANA, "HP 90", name="Grukk", base="Ogre")
    ward = {"who": "Ilsa", "using": "Shield of Faith"}
    calls = [fight(ward, enemies=[{"name": "Grukk"}], order="sides", surprised="enemies")]
    await game.play("I pray.", Answer(calls=calls), "Light gathers.")


async def _play(game):
    table = game.table
    await server_settings.grant_credits(table.house, table.server, ANA.id, 40)
    await hosting.choose_scenario(table, ANA, "bell")
    await hosting.set_options(table, ANA, tone="eerie")
    await sheet_edits.create(table, BEN, "Zoë")
    await cards.save_card(table, ANA, Card("The ferry", "It sails at dusk.", keys=("ferry", "渡し")))
    calls = [
        roll("Zoë"),
        change("Zoë", ("resource", "HP", -3), ("item", "lantern", 1)),
        track("promise", "the amber compass", owed_by="Osk", owed_to="Zoë"),
        file("Osk", "A ferryman.", "the ferryman"),
    ]
    await game.play("I save the @child@.", Answer(calls=calls), "Osk promises his amber compass.", by=BEN)
    await world_edits.remember(table, BEN, "Zoë cannot swim.")
    await safety.keep_out(table, "spiders")
    game.model.script("Nobody sees.")
    await whispers.whisper(table, ANA, "I pocket a coin.")
    await table.idle()
    await game.fill(302, words=1)
    await game.play("We rest.", "Night falls.")
    await undo_redo.redo(table, ANA)
    await table.idle()
    await server_settings.give_plan(
        table.house, table.server, ANA.id, "patron"
    )  # room for the system's tools
    await fight_controls.set_preferences(table, BEN, rolls_own=True)
    ward = does("Eel", "effect", "Eel", condition="slippery (Defence +1, 3 rounds)")
    calls = [
        track("clock", "The tide", size=4, due="2 days"),
        fight(attack("Zoë", "Eel"), ward, enemies=[group("Eel", damage="1")]),
    ]
    await game.play("I club the eel.", Answer(calls=calls), "It rears up.", by=BEN)
    await branches.branch_from(game.game, table, ANA, (await game.turns())[0].key)
    await hosting.set_options(table, ANA, pace="manual")
    await moves.submit(table, BEN, "I keep watch.")
    await table.idle()


async def _store():
    with ModelServer() as model, TemporaryDirectory() as folder:
        model.scribe, root = faithful_scribe, Path(folder)
        keys = {"ANTHROPIC_API_KEY": model.key, "ANTHROPIC_BASE_URL": model.url}
        given = {"data_dir": root / "data", "embedding_model": "none", "gather_seconds": 0, "plans": PLANS}
        settings = Settings(_env_file=None, planner_model="none", facts_model="none", **given, **keys)
        async with engine_table(settings, model) as game:
            await _play(game)
            (root / "archive.zip").write_bytes(await export(game.table, "archive"))
            recorded = {"story": await story_of(game)}
            await _play_5e(game)
            recorded["dnd5e"] = await dnd5e_of(game)
            await _play_adventure(game)
            recorded["prepared"] = await prepared_of(game)
            await _play_under_a_human_gm(game)
            recorded |= {"kept": await kept_of(game), "books": await books_of(game)}
        (root / "recorded.json").write_text(json.dumps(recorded), encoding="utf-8")
        shutil.make_archive(str(FOLDER / CURRENT), "zip", root)


if __name__ == "__main__":
    if (FOLDER / f"{CURRENT}.zip").exists():
        raise SystemExit(f"{CURRENT} is stored already, and must stay as it is.")
    asyncio.run(_store())
