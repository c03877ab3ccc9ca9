"""Every command, button, menu and form, tried by a stranger, a player, the host and an admin.

The table is closed, Cho is not in the party, and Ben is. Each control is tried whether or not that person
would be shown it, since a panel stays open after a change of host.
"""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from enum import IntEnum
from hashlib import blake2b
from types import SimpleNamespace

import discord
import pytest

from bot.app import open_game
from bot.domain.cards import Card
from bot.domain.facts import Fact
from bot.domain.people import GM, Person
from bot.domain.state import EntityKind
from bot.domain.story import MoveKind, Post
from bot.engine import branches, proxies
from bot.engine.admin import server_settings
from bot.engine.context import cards
from bot.engine.narration import whispers
from bot.engine.party import hosting, membership, moves, rounds, safety, wishes
from bot.engine.rewind import undo_redo
from bot.engine.state.referee.player_choices import short_id
from bot.engine.state.sheets import creation
from bot.engine.state.systems import drafting
from bot.engine.transfer.importing.importer import Destination
from bot.engine.transfer.importing.turns import PastTurn, import_turns
from bot.formats.transfer import Parcel, import_adventure
from bot.store.campaign import facts
from bot.store.campaign import moves as stored_moves
from cogs.core import errors
from cogs.delivery.stage import ChannelStage
from cogs.ui import form_recovery
from cogs.ui.answers import answer
from cogs.ui.controls import control_names
from tests.admin.dnd5e_table import HAG, SHEET, lay_a_5e_table, person, removed, secret_monsters
from tests.admin.helpers import OPUS, PLANS
from tests.admin.human_gm_table import (
    as_yet_unseated,
    handed_to_the_bot,
    lay_a_human_gms_table,
    someone_is_up,
)
from tests.adventures.importing import MILL, passages_of
from tests.referee.helpers import check, decisions, fight, group
from tests.state.helpers import everything, file, press, text_of, track
from tests.state.test_sheets_in_discord import DRAFT
from tests.support.channel import send_control
from tests.support.model_server import Answer
from tests.table.helpers import post_saying

pytestmark = pytest.mark.settings(plans=PLANS, metered_models={OPUS: 1}, extra_models=[OPUS])

Standing = IntEnum("Standing", "ANYONE PLAYER HOST ADMIN OPERATOR NOBODY")
ANYONE, PLAYER, HOST, ADMIN, OPERATOR, NOBODY = Standing
REFUSALS = (
    "Only ",
    "This table is closed",
    "It takes another player",
    "Join the party",
    "That player is not in the party",
    "That is another player's sheet",
    "The host keeps monsters secret",
    "The host has removed you",
    "Ogre is kept from the table",
)
MEMBERS = [("cho", ANYONE), ("ben", PLAYER), ("ana", HOST), ("max", ADMIN)]


async def at_rest(room):
    """simcord does not wait for work that a test began by calling the engine."""
    for table in room.bot.game.open_tables():
        await table.idle()
    await room.env.settle()


# What some rows need beforehand. Each may return more values for the row's argument.


async def joined(room, member):
    if member is not room.cho:
        await membership.add(room.table, person(room.ana), person(member))
        await at_rest(room)


async def with_own_sheet(room, member):
    if member is room.cho:
        return {}
    await room.slash("sheet create", name="Own", by=member)
    return {"sheet": next(each.id for each in await everything(room) if each.name == "Own")}


async def unopened(room, member):
    await room.bot.game.delete(room.table, person(room.ana))
    await room.slash("campaign start")
    await room.slash("sheet create", name="Bram", by=room.ben)
    await hosting.set_options(room.table, person(room.ana), closed_table=True)
    await joined(room, member)


async def no_campaign(room, member):
    await room.bot.game.delete(room.table, person(room.ana))


async def ended(room, member):
    await hosting.end(room.table, person(room.ana))


async def scene_paused(room, member):
    await safety.pause_scene(room.table)


async def with_backlog(room, member):
    await unopened(room, member)
    await import_turns(room.table, [PastTurn(n, (), "Rain falls. " * 100) for n in range(1, 60)])


async def with_facts(room, member):
    """One fact, and turns that wait for the host."""
    await with_backlog(room, member)
    room.table.house.fact_model = room.table.house.scribe
    async with room.table.db.write() as sql:
        noted = Fact(subject="Wren", kind=EntityKind.PERSON, text="Wren sings.", turns=(1,))
        return {"fact": await facts.add(sql, noted, (), batch=1)}


async def with_chapter(room, member):
    await room.fill(150, words=230)


async def with_adventure(room, member):
    to = Destination(room.bot.game, str(room.guild.id), str(room.channel.id), person(room.ana))
    await import_adventure(to, [Parcel("mill.md", MILL)])
    return {
        "entry": (await passages_of(room.table))[0].key,
        "mark": blake2b(b"mill.md", digest_size=8).hexdigest(),
    }


async def a_typed_wish(room, member):
    if member is not room.cho:
        await wishes.add_typed(room.table, person(member), "Dragons", Post(str(room.channel.id), 77))


async def metered(room, member):
    await server_settings.choose_model(room.table, Person("0", "Max", manages_server=True), OPUS)


async def a_round(room, member):
    await hosting.set_options(room.table, person(room.ana), pace="rounds")
    await room.table.idle()
    return {"round": (await rounds.under_way(room.table)).key}


async def a_failed_turn(room, member):
    async with room.table.db.write() as sql:
        move = await moves.add(room.table, sql, person(room.ben), "I wait.", MoveKind.SAY, None, urgent=False)
        await stored_moves.hold(sql, [move], calm=True)
    return {"failed": move.id}


async def handed_over(room, member):
    await room.table.save_campaign(
        host_id=str((member if member is room.max else room.ana).id), host_agreed=False
    )


async def a_lost_campaign(room, member):
    await room.bot.game.delete(room.table, person(room.ana))
    lost = await room.bot.game.start(str(room.guild.id), "404", person(room.ana), "Lost")
    await hosting.end(lost, person(room.ana))
    return {"lost": lost.branch.id}


async def a_failed_whisper(room, member):
    async with room.table.narrator.interrupted():
        await whispers.whisper(room.table, person(room.ben if member is room.cho else member), "I hide.")
        async with room.table.db.write() as sql:
            await stored_moves.hold(sql, await stored_moves.pending(sql, GM), calm=True)


async def a_proposal(room, member):
    dev = Person("4", "Dev")
    await membership.add(room.table, person(room.ana), dev)
    async with room.table.narrator.interrupted():
        for each in (person(room.ben), dev):
            await moves.submit(room.table, each, "I listen.")
    await room.table.idle()
    return {"proposal": (await undo_redo.undo(room.table, dev)).proposal}


async def a_drafting_scribe(room, member):
    if member is not room.cho:
        room.model.script_scribe(json.dumps(DRAFT))


async def a_draft(room, member):
    await a_drafting_scribe(room, member)
    if member is not room.cho:
        await creation.draft(room.table, person(member), "Wick", "A lamplighter.")


async def a_system_scribe(room, member):
    if member in (room.ana, room.max):
        room.model.script_scribe(json.dumps({"base": "moves", "title": "Ours", "rules": "Roll 2d6."}))


async def a_system_draft(room, member):
    host = room.max if member is room.max else room.ana
    await a_system_scribe(room, host)
    return {
        "mark": drafting.mark_of(
            await drafting.draft(
                room.table, Person(str(host.id), host.name, manages_server=True), "Like moves."
            )
        )
    }


async def a_proxy(room, member):
    message = await room.cho.send(room.channel, "((A stand-in for the proxy's post.))")
    await proxies.should_ask(room.table, "Mira", Post(str(room.channel.id), message.id))
    return {"proxy": message.id}


async def a_fight(room, member):
    """Bram is up, and has been asked to roll. Whoever else may play is in it too."""
    ruling = {"who": "Bram", "roll": "", "edge": 1, "ruling": "Charm is advantage."}
    calls = [fight(enemies=[group(damage="1")], order="none"), check("Bram", "CHA"), ("correct_roll", ruling)]
    if member is room.max:
        await with_own_sheet(room, member)
    await server_settings.give_plan(room.table.house, room.table.server, str(room.ana.id), "patron")
    await room.play("We fight.", Answer(calls=[*calls, check("Bram", "STR", stakes="A fall.")]), "Steel.")
    asked = next(each for each in await decisions(room) if each.holds)
    return {"choice": f"{short_id(asked.id)}:{short_id('Roll')}", "take": (await room.turns())[-1].take_key}


def row(name, least, /, argument="", *values, given=None, most=NOBODY, **options):
    """`options` are a command's, or the fields of a form. `values` are what a menu has chosen."""
    return SimpleNamespace(
        name=name, least=least, most=most, argument=argument, values=values, given=given, options=options
    )


MESSAGE_MENUS = [
    row("Inspect turn", ANYONE),
    row("Remember this", PLAYER),
    row("Edit passage", HOST),
    row("Branch from here", HOST),
    row("Delete from here", HOST),
]
COMMANDS = [
    *(row(name, ANYONE) for name in ("fight", "help", "party", "recap", "safety", "whisper", "world")),
    *(row(f"campaign {name}", ANYONE) for name in ("branches", "rules", "settings", "status")),
    *(row(f"context {name}", ANYONE) for name in ("length", "memory", "show")),
    row("campaign start", ANYONE, given=no_campaign),
    row("campaign adopt", ANYONE, gm="{Ana}", given=no_campaign),
    row("sheet view", ANYONE, character="Bram"),
    row("act", PLAYER, action="I knock."),
    row("gm", PLAYER, question="Who is Wren?"),
    row("recall", PLAYER, question="Who is Wren?"),
    row("redo", PLAYER),
    row("remember", PLAYER, fact="Wren owes us."),
    row("roll", PLAYER, dice="d20"),
    row("sheet create", PLAYER, name="Wick"),
    row("sheet set", PLAYER, field="HP", value="-1", character="Bram"),
    row("undo", PLAYER),
    row("whisper", PLAYER, text="I hide."),
    *(row(f"campaign {name}", HOST) for name in ("delete", "edit", "end", "export", "pause", "system")),
    row("campaign chapters", HOST, given=with_backlog),
    row("campaign host", HOST, member="{Ben}"),
    row("campaign import", HOST, file=("notes.md", b"# The well\nIt is deep.")),
    row("campaign resume", HOST, given=ended),
    row("usage", HOST),
    row("context length", HOST, tokens=12_000),
    row("context memory", HOST, style="recent"),
    row("context reply", HOST, tokens=100),
    row("roll", HOST, dice="d20", character="Sella"),
    row("sheet set", HOST, field="HP", value="-1", character="Sella"),
    row("admin", ADMIN),
    row("operator credits", OPERATOR, host="{Ana}", amount=5),
    row("operator erase", OPERATOR, player="{Ben}"),
    row("operator plan", OPERATOR, plan="patron"),
]
OPEN, SPOILED = "files:0:0", "files:0:1"
FILES, BROWSING = "adventure:0:0:files::0", "adventure:0:1:part::0"
CONTROLS = [
    *(row(name, ANYONE) for name in ("cancel", "my_sheet", "party_show", "recap_open", "scene", "world")),
    *(row(name, ANYONE) for name in ("describe_character", "edit_rules", "safety_pause", "safety_topic")),
    row("safety_save", ANYONE, topic="wasps"),
    *(row(name, ANYONE) for name in ("fight_panel", "fight_weapon", "my_choices")),
    row("details", ANYONE, "1"),
    row("cards", ANYONE, "0,all,"),
    row("card_open", ANYONE, "", "{card}"),
    row("card_ask", ANYONE, "try"),
    row("card_find", ANYONE, find="well"),
    row("card_try", ANYONE, text="the well"),
    row("inspect_part", ANYONE, "{turn},", "moves"),
    row("inspect_page", ANYONE, "{turn},,moves,0"),
    row("recap_page", ANYONE, "0,0"),
    row("recap_share", ANYONE, "0,0"),
    row("sheet_page", ANYONE, "{sheet}:0"),
    row("sheet_history", ANYONE, "{sheet}:0"),
    row("whisper_page", ANYONE, "0"),
    row("handout_note", ANYONE, "{first_take}"),
    row("world_go", ANYONE, OPEN),
    row("world_section", ANYONE, OPEN, "scene"),
    row("world_open", ANYONE, OPEN, "{file}"),
    row("world_history", ANYONE, OPEN + ":{file}:0"),
    row("world_add", ANYONE, OPEN, "lore"),
    row("world_edit", ANYONE, OPEN + ":{file}"),
    #
    *(row(name, PLAYER) for name in ("go_on", "party_away", "party_join", "party_leave", "party_ping")),
    row("agree", PLAYER, "{proposal}", given=a_proposal),
    row("begin", PLAYER, given=unopened),
    row("catch_up", PLAYER, "1"),
    row("choose", PLAYER, "{choice}", given=a_fight),
    row("fight_order", PLAYER, "", "Halve it", given=with_own_sheet),
    row("fight_ping", PLAYER),
    row("fight_rolls_own", PLAYER, "1", given=with_own_sheet),
    row("fight_tap", PLAYER, "defend::", given=a_fight),
    row("claim_proxy", PLAYER, "{proxy}", given=a_proxy),
    row("confirm_character", PLAYER, given=a_draft),
    row("draft_character", PLAYER, description="A lamplighter.", given=a_drafting_scribe),
    row("edit_sheet", PLAYER, "{sheet}:0"),
    row("flip", PLAYER, "{turn},{first_take}"),
    row("pick_character", PLAYER, "", "warden"),
    row("pin", PLAYER, fact="Wren owes us."),
    row("play_as", PLAYER, "", "{sheet}", given=with_own_sheet),
    row("recall", PLAYER, "Who is Wren?"),
    row("redo", PLAYER, "{turn}"),
    row("retire", PLAYER, "{sheet}:1"),
    row("roll_check", PLAYER, "{take}:0"),
    row("round_go_on", PLAYER, "{round}", given=a_round),
    row("round_pass", PLAYER, "{round}", given=a_round),
    row("round_ping", PLAYER),
    row("save_move", PLAYER, "{move}", text="I knock twice."),
    row("save_sheet", PLAYER, "{sheet}:0:{sheet_version}", notes="Tall."),
    row("setup_character", PLAYER, "", "warden"),
    row("try_again", PLAYER, given=a_failed_turn),
    row("whisper_again", PLAYER, given=a_failed_whisper),
    *(row(name, PLAYER) for name in ("evening_end", "evening_keep", "evening_no_limit", "evening_wrap")),
    row("wish_open", PLAYER),
    row("wish_save", PLAYER, wish="Dragons"),
    row("wish_was_move", PLAYER, "77", given=a_typed_wish),
    row("world_added", PLAYER, OPEN + ":lore", name="The tide", text="It turns."),
    row("world_flag", PLAYER, OPEN + ":{tracker}:done:1"),
    row("world_save", PLAYER, OPEN + ":{file}:{file_version}", name="Wren", text="She sings."),
    #
    *(row(name, HOST) for name in ("afford_context", "reset_context", "chapters_later", "keep_purged")),
    row("agree_to_host", HOST, given=handed_over),
    row("drop_ask", HOST, given=a_failed_turn),
    row("drop_move", HOST, "", "{failed}", given=a_failed_turn),
    row("branch", HOST, "{turn},here"),
    row("card_delete", HOST, "{card}"),
    row("card_edit", HOST, "{card}"),
    row("card_logic", HOST, "{card}", "all"),
    row("card_really_delete", HOST, "{card}"),
    row("card_save", HOST, "{card}", text="It is dry."),
    row("card_switch", HOST, "{card},hidden"),
    row("confirm_system", HOST, "{mark}", given=a_system_draft),
    row("describe_system", HOST),
    row("draft_system", HOST, description="Like moves.", given=a_system_scribe),
    row("setup_system", HOST, "", "fate", given=unopened),
    row("setting_choose", HOST, "system", "fate"),
    row("system_page", HOST, "{mark}", given=a_system_draft),
    row("try_system", HOST, "{mark}:", given=a_system_draft),
    row("delete_branch", HOST, "", "{other}"),
    row("delete_campaign", HOST),
    row("delete_from", HOST, "{turn},{turn}"),
    row("delete_purged", HOST, "{turn}"),
    row("edit_scenario", HOST),
    row("fight_end", HOST, given=a_fight),
    row("fight_fix", HOST, "", "{sheet}"),
    row("fight_save_fix", HOST, "{sheet}", line="HP", value="3"),
    row("keep_ruling", HOST, "{take}", given=a_fight),
    row("edit_sheet", HOST, "{sella}:0"),
    row("inspect_page", HOST, "{turn},spoil,moves,0"),
    row("inspect_spoil", HOST, "{turn}"),
    row("party_add", HOST, "", "{cho}"),
    row("party_away", HOST, "{ana}"),
    row("party_deadline", HOST, "", "24"),
    row("party_door", HOST, "open"),
    row("party_hand_over", HOST, "{ben}"),
    row("party_pace", HOST, "", "manual"),
    row("party_pick", HOST, "", "{ben}"),
    row("party_remove", HOST, "{ben}"),
    row("premise", HOST, premise="A flood.", given=unopened),
    row("really_delete_branch", HOST),
    row("retire", HOST, "{sella}:1"),
    row("rewrite_chapter", HOST, "1", given=with_chapter),
    row("safety_allow", HOST, "", "{topic}"),
    row("safety_resume", HOST, given=scene_paused),
    row("save_passage", HOST, "{take},2", text="Wren nods."),
    row("save_rules", HOST, rules="No dice."),
    row("save_scenario", HOST, plot_essentials="A flood."),
    row("scenario", HOST, "", "bell", given=unopened),
    row("setting_choose", HOST, "tone", "grim"),
    row("setting_pick", HOST, "", "tone"),
    row("setting_type", HOST, "name", value="Deep Water"),
    row("setup_option", HOST, "tone", "grim"),
    row("setup_option", HOST, "pace,tone,lethality", "rounds"),
    row("standard_model", HOST, given=metered),
    row("switch_branch", HOST, "", "{other}"),
    row("world_delete", HOST, OPEN + ":{file}:sure"),
    row("world_flag", HOST, OPEN + ":{file}:locked:1"),
    row("world_go", HOST, SPOILED),
    row("world_open", HOST, SPOILED, "{file}"),
    row("subject_open", ANYONE, OPEN + ":{fact}:0:0", given=with_facts),
    row("fact_correct", ANYONE, OPEN, "{fact}", given=with_facts),
    row(
        "fact_save", PLAYER, OPEN + ":{fact}", text="Wren hums.", claimed_by="", aliases="", given=with_facts
    ),
    row("facts_offer", HOST, given=with_facts),
    row("facts_agree", HOST, "100", given=with_facts),
    row("facts_stop", HOST, OPEN, given=with_facts),
    row("write_chapters", HOST, given=with_backlog),
    row("world_go", HOST, "plot:0:0"),
    row("world_go", HOST, "plot:0:1"),
    *(row(f"adventure_{name}", HOST, FILES) for name in ("offer", "read", "later", "go", "carry_on", "stop")),
    row("adventure_shelf", HOST, BROWSING, "place"),
    row("adventure_open", HOST, BROWSING, "{entry}", given=with_adventure),
    row("adventure_remove", HOST, FILES, "{mark}", given=with_adventure),
    row("adventure_removed", HOST, FILES + ":{mark}", given=with_adventure),
    #
    row("setting_choose", ADMIN, "model", OPUS),
    row("setting_pick", ADMIN, "", "monthly_usd"),
    row("setting_type", ADMIN, "monthly_usd", value="5"),
]
SERVER_CONTROLS = [
    *(row(name, ANYONE) for name in ("privacy", "erase_ask", "erase_cancel", "erase")),
    row("reopen", HOST, "", "{lost}", given=a_lost_campaign),
    row("admin_campaign", ADMIN, "", "1"),
    row("admin_home", ADMIN),
    row("admin_limit", ADMIN, "host_roles"),
    row("default_choose", ADMIN, "tone", "grim"),
    row("default_pick", ADMIN, "", "tone"),
    row("default_type", ADMIN, "monthly_usd", value="5"),
    row("defaults", ADMIN),
    row("operator_erase", OPERATOR, "{ben}"),
]


def changing_a_5e_sheet(character, least):
    sheet, level, prepare, armour = (
        f"{{{character}[{key}]}}" for key in ("id", "level", "prepare", "armour")
    )
    return [
        *(row(name, least, sheet) for name in ("level_up", "level_other_class", "prepare_spells")),
        row("add_own", least, sheet),
        row("export_sheet", least, sheet),
        row("level_choose", least, f"l:{sheet}:0:feat4:0", "Alert"),
        row("level_choose", least, f"p:{sheet}:0:prepared:0", "Command"),
        row("level_go_up", least, f"{sheet}:{level}:usual"),
        row("level_menus", least, f"l:{sheet}:0"),
        row("level_move", least, f"{sheet}:{level}", "Fighter"),
        row("level_own", least, f"{sheet}:0:feat4", name="Tough"),
        row("level_take", least, f"l:{sheet}:{level}"),
        row("level_take", least, f"p:{sheet}:{prepare}"),
        row("save_own", least, sheet, name="Tough"),
        row("sheet_wear", least, f"{sheet}:0", armour),
    ]


# These are tried at a 5e table. A secret is the host's alone, and so is kept from an admin too.
HOSTS_SECRET = {"given": secret_monsters, "most": HOST}
COMMANDS_5E = [
    row("lookup", ANYONE, name="Ogre"),
    row("lookup", ANYONE, name="Fireball", given=secret_monsters),
    row("sheet build", PLAYER, level=3),
    row("sheet export", PLAYER, character="Bram"),
    row("sheet import", PLAYER),
    row("sheet import", PLAYER, file=("mira.txt", SHEET.encode())),
    row("lookup", HOST, name="Ogre", **HOSTS_SECRET),
    row("monsters", HOST),
    row("monsters", HOST, **HOSTS_SECRET),
    row("sheet export", HOST, character="Sella"),
]
MONSTER_CONTROLS = [
    ("monster_delete", ["Bog Hag"], {}),
    ("monster_list", ["0"], {}),
    ("monster_open", ["", "Bog Hag"], {}),
    ("monster_open", ["0:on:Ogre"], {}),
    ("monster_save", [], {"block": HAG.replace("52", "60")}),
    ("monster_write", [], {}),
    ("monster_write", ["Ogre"], {}),
]
CONTROLS_5E = [
    row("discard_import", ANYONE, "{own_import}:"),
    row("import_preview", ANYONE, "{own_import}::1"),
    row("import_sheet", ANYONE),
    row("sheet_read", ANYONE, "{sella[id]}", "spell:Divine Smite"),
    row("sheet_tab", ANYONE, "{sella[id]}:gear:0"),
    #
    *(row(f"build_{name}", PLAYER) for name in ("back", "character", "play", "rename", "reset")),
    row("build_choose", PLAYER, "SPECIES:0:species:0", "Elf"),
    row("build_class", PLAYER, "", "Bard"),
    row("build_level", PLAYER, "", "3"),
    row("build_name", PLAYER, name="Ash"),
    row("build_own", PLAYER, "SPECIES:0:species", name="Tabaxi"),
    row("build_topic", PLAYER, "", "SPECIES"),
    row("confirm_import", PLAYER, "{own_import}:"),
    row("paste_sheet", PLAYER, sheet=SHEET),
    *changing_a_5e_sheet("bram", PLAYER),
    #
    *changing_a_5e_sheet("sella", HOST),
    *(row(name, HOST, *said, **form) for name, said, form in MONSTER_CONTROLS),
    *(row(name, HOST, *said, **form, **HOSTS_SECRET) for name, said, form in MONSTER_CONTROLS),
    #
    row("confirm_import", NOBODY, "{others_import}:"),
    row("discard_import", NOBODY, "{others_import}:"),
    row("import_preview", NOBODY, "{others_import}::1"),
    row("sheet_read", NOBODY, "{sella[id]}", "monster:Ogre"),
]
SERVER_CONTROLS_5E = [
    row("lookup_open", ANYONE, "0:monster:Ogre"),
    row("lookup_show", ANYONE, "0:monster:Ogre"),
    row("lookup_show", PLAYER, "0:spell:Fireball", given=removed),
    row("lookup_open", HOST, "0:monster:Ogre", **HOSTS_SECRET),
    row("lookup_show", NOBODY, "0:monster:Ogre", given=secret_monsters),
]

# These are tried where the host is a human GM. What is the GM's own is kept from an admin too.
GMS_OWN = {"most": HOST}
COMMANDS_HUMAN_GM = [
    row("gm", PLAYER),
    row("fight", ANYONE),
    row("whisper", HOST, text="Duck.", to="{Ben}", **GMS_OWN),
]
CONTROLS_HUMAN_GM = [
    *(row(name, ANYONE) for name in ("gm_screen", "gm_seat")),
    row("gm_asked_roll", PLAYER, "{call}"),
    row("since_last_post", PLAYER),
    row("gm_next_turn", PLAYER, "{mark}", given=someone_is_up, **GMS_OWN),
    row("gm_add", HOST, "", "{cho}"),
    row("gm_hand_over", HOST),
    row("gm_keep", HOST, "{cho}", given=as_yet_unseated),
    row("gm_remove", HOST, "", "{ana}"),
    row("gm_take_back", HOST, given=handed_to_the_bot),
    *(
        row(f"gm_{name}", HOST, **GMS_OWN)
        for name in (
            "ask",
            "fight",
            "note_write",
            "notes",
            "order",
            "recap",
            "recap_edit",
            "recap_post",
            "secret",
        )
    ),
    row("gm_ask_post", HOST, dice="d20", **GMS_OWN),
    row("gm_fight_end", HOST, given=someone_is_up, **GMS_OWN),
    row("gm_fighter", HOST, "", "{sheet}", **GMS_OWN),
    row("gm_fighter_save", HOST, "{sheet}", health="-1", **GMS_OWN),
    row("gm_note_open", HOST, "", "{note}", **GMS_OWN),
    row("gm_note_save", HOST, "{note}", text="Wren is honest.", **GMS_OWN),
    row("gm_offers_confirm", HOST, "", "{offer}", **GMS_OWN),
    row("gm_offers_dismiss", HOST, "", "{offer}", **GMS_OWN),
    row("gm_order_save", HOST, order="Bram", **GMS_OWN),
    row("gm_recap_save", HOST, text="It rained.", **GMS_OWN),
    row("gm_secret_throw", HOST, dice="d20", **GMS_OWN),
    row("gm_whisper_send", HOST, "{ben}", text="Duck.", **GMS_OWN),
    row("gm_whisper_write", HOST, "{ben}", **GMS_OWN),
    row("gm_whispers", HOST, "0", **GMS_OWN),
    row("recap_edit", HOST, "0,0", **GMS_OWN),
    row("recap_share_edited", HOST, "0", text="It rained.", **GMS_OWN),
]


async def lay_the_table(room, member):
    """Returns what the rows' arguments are filled from."""
    table, ana = room.table, person(room.ana)
    await room.slash("sheet create", name="Bram", by=room.ben)
    await room.slash("sheet create", name="Sella")
    await joined(room, member)
    await room.play(
        "We arrive.", Answer(calls=[file("Wren", "She minds the well."), track("note", "Rope")]), "Hi."
    )
    asked = {"who": "Bram", "dice": "d20", "label": "Charm", "difficulty": 10, "stakes": "She leaves."}
    room.model.script("Wren shrugs.", Answer(calls=[("ask_check", asked)]), "Wren waits.")
    move = (await room.slash("act", action="I knock.", by=room.ben)).response.message
    first_take = (await room.turns())[-1].take_key
    await room.slash("redo")
    turn, things = (await room.turns())[-1], {each.name: each for each in await everything(room)}
    await safety.keep_out(table, "spiders")
    await hosting.set_options(table, ana, closed_table=True)
    return {
        **{each.name.lower(): each.id for each in (room.ana, room.ben, room.cho)},
        "turn": turn.key,
        "take": turn.take_key,
        "first_take": first_take,
        "move": move.id,
        "sheet": things["Bram"].id,
        "sheet_version": things["Bram"].version,
        "sella": things["Sella"].id,
        "file": things["Wren"].id,
        "file_version": things["Wren"].version,
        "tracker": things["Rope"].id,
        "card": (await cards.save_card(table, ana, Card("The well", "It is deep.", keys=("well",)))).id,
        "topic": next(iter(await safety.topics(table))),
        "other": (await branches.branch_from(room.bot.game, table, ana, turn.key)).branch.id,
    }


async def use_control(room, member, each, known):
    owner = "" if each in (*SERVER_CONTROLS, *SERVER_CONTROLS_5E) else room.table.branch.id
    owner = known["other"] if each.name == "really_delete_branch" else owner
    data = {"custom_id": f"lt:{owner}:{each.name}:{each.argument.format(**known)}"}
    if each.options:
        fields = [{"type": 4, "custom_id": name, "value": value} for name, value in each.options.items()]
        kind = discord.InteractionType.modal_submit
        data["components"] = [{"type": 18, "component": field} for field in fields]
    else:
        kind = discord.InteractionType.component
        data |= {"component_type": 3, "values": [value.format(**known) for value in each.values]}
    await send_control(room, member, kind, data)


async def use(room, member, each, known):
    if each in MESSAGE_MENUS:
        await member.context_menu(room.channel, each.name, known["reply"])
    elif any(each is command for command in (*COMMANDS, *COMMANDS_5E, *COMMANDS_HUMAN_GM)):
        people = {"{Ana}": room.ana, "{Ben}": room.ben}
        await room.slash(each.name, by=member, **{key: people.get(v, v) for key, v in each.options.items()})
    else:
        await use_control(room, member, each, known)


def stored(folder):
    """Every row of every file, but for the search index, which catches up by itself."""
    rows = []
    for path in sorted(folder.rglob("*.db")):
        with closing(sqlite3.connect(path)) as connection:
            tables = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'search*'"
            for (name,) in connection.execute(tables).fetchall():
                rows.append((path.name, name, connection.execute(f"SELECT * FROM {name}").fetchall()))
    return rows


async def swap_data(room, source, target):
    bot, clock = room.bot, room.bot.game.house.clock
    await bot.game.close(grace=0)
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(source, target)
    bot.game = open_game(room.settings, lambda table: ChannelStage(bot, table), clock)
    await bot.game.server(str(room.guild.id))


async def wrong_outcomes(room, monkeypatch, saved, member, standing, rows, known):
    """Try each row on the table as it was laid, and list those that were wrongly refused or allowed."""
    data = room.settings.data_dir
    room.bot.owner_id = 1
    for command in await room.bot.tree.fetch_commands():  # a server can show any command to anyone
        room.guild.set_command_permissions(command, {member: True})
    await swap_data(room, data, saved)
    complaints = []
    for module in (errors, form_recovery):
        monkeypatch.setattr(module, "answer", lambda to, text: complaints.append(text) or answer(to, text))

    wrong, laid = [], stored(data)
    for each in rows:
        more = each.given and await each.given(room, member)
        await at_rest(room)
        before = (stored(data) if each.given else laid, len(room.model.requests))
        complaints.clear()
        await use(room, member, each, known | (more or {}))
        await at_rest(room)
        after = (stored(data), len(room.model.requests))
        if each.least <= standing <= each.most:
            is_right = not complaints
        else:
            is_right = after == before and len(complaints) == 1 and complaints[0].startswith(REFUSALS)
        if not is_right:
            wrong.append(
                f"{each.name} {each.argument}: {complaints}, {'nothing ' * (after == before)}changed"
            )
        if after[0] != laid:
            await swap_data(room, saved, data)
    return wrong


@pytest.mark.parametrize(("name", "standing"), MEMBERS)
async def test_each_may_do_what_their_standing_allows_and_nothing_more(
    room, monkeypatch, tmp_path, name, standing
):
    member, rows = getattr(room, name), (*MESSAGE_MENUS, *COMMANDS, *CONTROLS, *SERVER_CONTROLS)
    known = await lay_the_table(room, member) | {"reply": post_saying(room, "Wren waits.")}
    wrong = await wrong_outcomes(room, monkeypatch, tmp_path / "saved", member, standing, rows, known)
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize(("name", "standing"), MEMBERS)
async def test_the_same_holds_at_a_5e_table(room, monkeypatch, tmp_path, name, standing):
    member, rows = getattr(room, name), (*COMMANDS_5E, *CONTROLS_5E, *SERVER_CONTROLS_5E)
    known = await lay_a_5e_table(room, member)
    await at_rest(room)
    wrong = await wrong_outcomes(room, monkeypatch, tmp_path / "saved", member, standing, rows, known)
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize(("name", "standing"), MEMBERS)
async def test_the_same_holds_under_a_human_gm(room, monkeypatch, tmp_path, name, standing):
    member, rows = getattr(room, name), (*COMMANDS_HUMAN_GM, *CONTROLS_HUMAN_GM)
    known = await lay_a_human_gms_table(room, member)
    await at_rest(room)
    wrong = await wrong_outcomes(room, monkeypatch, tmp_path / "saved", member, standing, rows, known)
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize("name", ["cho", "ben", "max"])
async def test_a_secret_monsters_numbers_are_on_no_screen_and_in_no_completion(room, name):
    member = getattr(room, name)
    await lay_a_5e_table(room, member)
    await secret_monsters(room, member)
    await server_settings.give_plan(room.table.house, room.table.server, str(room.ana.id), "patron")
    enemies = [{"name": "Grukk", "monster": "Ogre", "changes": ["AC 23", "HP 977"]}]
    await room.play("We fight.", Answer(calls=[fight(enemies=enemies, order="sides")]), "Steel.")
    await room.slash("sheet set", character="Grukk", field="AC", value="24")
    reply, sheet = post_saying(room, "Steel."), await room.slash("sheet view", character="Grukk", by=member)
    screens = [
        text_of(sheet),
        text_of(await press(member, sheet, "History")),
        text_of(await room.slash("sheet export", character="Grukk", by=member)),
        text_of(await room.slash("lookup", name="bog hag", by=member)),
        text_of(await member.click(reply, label="Scene")),
        text_of(await member.context_menu(room.channel, "Inspect turn", reply)),
        *map(text_of, room.posts),
    ]
    offered = [
        *await member.autocomplete(room.channel, "sheet set", "field", "", character="Grukk"),
        *await member.autocomplete(room.channel, "lookup", "name", "bog"),
        *await member.autocomplete(room.channel, "lookup", "name", "ogre"),
        *await member.autocomplete(room.channel, "lookup", "name", "monster:"),
    ]
    secret = re.compile(r"AC\W+2[34]|\b977\b|2d8\+4|Bog Hag|monster\)")
    assert [each for each in (*screens, *(it["name"] for it in offered)) if secret.search(each)] == []


async def test_the_table_has_every_command_and_control(room):
    tree = room.bot.tree
    commands = {each.qualified_name for each in tree.walk_commands() if not hasattr(each, "commands")}
    assert {each.name for each in (*COMMANDS, *COMMANDS_5E)} == commands
    assert {each.name for each in MESSAGE_MENUS} == {
        each.name for each in tree.get_commands(type=discord.AppCommandType.message)
    }
    controls = (*CONTROLS, *SERVER_CONTROLS, *CONTROLS_5E, *SERVER_CONTROLS_5E, *CONTROLS_HUMAN_GM)
    assert {each.name for each in controls} == control_names()
