"""Choosing a game system: on the card, by command, in the settings and at the terminal, and what sheets keep."""

import io
from dataclasses import replace

import pytest

from bot.domain.errors import LongtaleError, NotAllowed
from bot.domain.people import Person
from bot.domain.state import EntityKind, Fighter, Section, Sheet
from bot.engine import branches
from bot.engine.admin import server_settings
from bot.engine.admin.erasure import erase_on
from bot.engine.party import membership, table_rules
from bot.engine.rules.systems import shipped_system, system_key
from bot.engine.state.editor import by_hand
from bot.engine.state.sheets import characters, creation, sheet_edits
from bot.engine.state.systems import choosing
from bot.store.campaign import entities
from cogs.sheets.sheet_pages import sheet_pages
from tests.admin.helpers import change
from tests.state.helpers import (
    check_limits,
    choose,
    everything,
    form_of,
    press,
    shown,
    submit,
    text_of,
    thing,
)
from tests.support.channel import labels
from tests.support.engine import ANA, BEN


async def sheets(game):
    return [each for each in await everything(game) if isinstance(each, Sheet)]


def card_of(room):
    return next(each for each in room.posts if "Begin" in labels(each))


@pytest.mark.parametrize("typed", ["action-pool", "Action Pool", " ACTION_POOL ", "actionpool"])
def test_a_key_is_forgiving(typed):
    assert system_key(typed) == "action-pool"


async def test_before_the_story_only_what_nobody_has_touched_is_replaced(game):
    table, cho = game.table, Person("3", "Cho")
    await sheet_edits.create(table, ANA, "Mira")
    await creation.pick(table, BEN, "warden")
    await sheet_edits.create(table, cho, "Wick")
    await sheet_edits.set_field(table, cho, "HP", "5")

    said = (await choosing.choose(table, ANA, "action-pool")).worded()
    mira, wick, crew = await sheets(game)
    assert mira.entries == characters.starter("", shipped_system("action-pool")).entries
    assert (wick.health.count, wick.entries["resource:stress"].maximum) == (5, 9)
    assert (crew.name, crew.shared, crew.player_id) == ("The Crew", True, None)
    assert "Brannoch Teague was made for the other system" in said
    assert "Wick gains Stress, Trauma" in said

    await choosing.choose(table, ANA, "fate")
    assert [each.name for each in await sheets(game)] == ["Mira", "Wick"]
    assert "resource:stress" not in (await thing(game, "Mira")).entries


async def test_later_a_sheet_loses_nothing_and_gains_only_what_it_lacks(game):
    before = await creation.pick(game.table, ANA, "warden")
    await game.play("I knock.")
    other = await branches.branch_from(game.game, game.table, ANA, (await game.turns())[-1].key)
    said = (await choosing.choose(game.table, ANA, "percentile")).worded()
    after = await thing(game, before.name)
    assert before.entries.items() <= after.entries.items()
    assert after.text == before.text
    assert {each.section for key, each in after.entries.items() if key not in before.entries} == {
        Section.RESOURCE,
        Section.STAT,
    }
    assert "gains Sanity, Luck, SIZ" in said
    assert "old values of STR, CON, DEX" in said
    assert "resource:sanity" in (await sheet_edits.own(other, ANA))[0].entries
    assert (await choosing.choose(game.table, ANA, "percentile")).done == []


async def test_it_is_refused_in_a_fight_and_to_a_player(game):
    mira = await sheet_edits.create(game.table, ANA, "Mira")
    with pytest.raises(NotAllowed):
        await choosing.choose(game.table, BEN, "fate")
    async with by_hand(game.table, ANA) as editor:
        fighter = Fighter(mira.id, mira.name)
        await editor.save(None, (await entities.scene(editor.sql)).with_fight([fighter], fighter))
    with pytest.raises(LongtaleError, match="during a fight"):
        await choosing.choose(game.table, ANA, "fate")
    assert game.table.options.system is None
    await choosing.choose(game.table, ANA, "longtale")


async def test_the_card_takes_a_system_and_a_pace_and_shows_who_needs_a_character(room):
    await membership.add(room.table, Person(str(room.ana.id), "Ana"), Person(str(room.ben.id), "Ben"))
    for label in ("Percentile", "Pace: rounds", "Tone: grim", "Lethality: deadly", "Nora"):
        await choose(room.ana, card_of(room), label)
    options, text = room.table.options, check_limits(card_of(room))
    assert (options.system, options.pace, options.tone, options.lethality) == (
        "percentile",
        "rounds",
        "grim",
        "deadly",
    )
    assert len(card_of(room).components) == 5
    for words in (
        "System: Percentile",
        "Pace: rounds",
        "Ana (host): **Nora Halloran**",
        "Ben needs a character",
    ):
        assert words in text
    await room.slash("sheet create", name="Bram", by=room.ben)
    assert "Ben: **Bram**" in text_of(card_of(room))
    assert "Percentile" in text_of(await room.slash("campaign status"))

    await room.ana.click(card_of(room), label="Begin")
    assert "has begun" in text_of(await choose(room.ana, card_of(room), "Fate"))


async def test_the_settings_change_the_system_and_tell_the_table(room):
    await room.slash("sheet create", name="Mira")
    await change(room.ana, (await room.slash("campaign settings")).response, "system", "moves")
    assert "Mira has this system's starting sheet" in room.told[-1]
    assert "System: Moves" in text_of(card_of(room))
    await choose(room.ben, card_of(room), "Hesper")


async def test_a_crew_is_reached_from_my_sheet_and_any_player_edits_it(empty_room):
    room = empty_room
    await room.slash("campaign start", system="action-pool")
    assert "The Crew" in labels(shown(await room.slash("sheet view", by=room.cho)))
    crew = await press(room.ben, await room.slash("sheet create", name="Bram", by=room.ben), "The Crew")
    assert "Shared by the party" in text_of(crew)
    assert labels(shown(crew)) == ["Edit", "History", "Bram"]
    await submit(room.ben, await press(room.ben, crew, "Edit"), money="5 coin")
    sheet = await thing(room, "The Crew")
    assert sheet.entries["money:coin"].count == 5
    with pytest.raises(NotAllowed):
        await sheet_edits.retire(room.table, Person(str(room.ben.id), "Ben"), sheet.id)


async def test_a_servers_default_system_brings_its_crew(empty_room):
    game = empty_room.bot.game
    server = await game.server(str(empty_room.guild.id))
    await server_settings.set_rules(
        game.house, server, Person("0", "Max", manages_server=True), system="action-pool"
    )
    await empty_room.slash("campaign start")
    assert (await thing(empty_room, "The Crew")).shared


def test_a_sheet_is_laid_out_by_its_system():
    system = shipped_system("percentile")
    sheet = sheet_edits._with_field(characters.starter("Mira", system), "stat", "Fighting (Brawl): 60")
    sheet = sheet_edits._with_field(sheet, "Occupation", "Clerk")
    fields = {each.name: each.value for each in sheet_pages(sheet, "Ana", system.layout)[0].embed.fields}
    assert list(fields)[:5] == ["Resources", "Characteristics", "Combat", "Skills", "Stats"]
    assert "Brawl" in fields["Combat"]
    assert fields["Stats"] == "Occupation\u00a0**Clerk**"


async def test_the_rules_are_the_systems_page_and_then_the_house_rules(empty_room):
    room = empty_room
    await room.slash("campaign start", system="fate")
    form = await press(room.ana, await room.slash("campaign rules"), "Edit")
    assert form_of(form) == {"rules": ""}
    page, house = shown(await submit(room.ana, form, rules="No *magic*.")).embeds
    assert page.description == shipped_system("fate").rules
    assert (house.title, house.description) == ("House rules", r"No \*magic\*.")
    long = await submit(
        room.ana, await press(room.ana, await room.slash("campaign rules"), "Edit"), rules="* " * 2000
    )
    assert sum(len(each) for each in shown(long).embeds) <= 6000


async def test_a_ruling_is_kept_once_and_leaves_the_default_system_on(game):
    for ruling in ("Flanking gives\nadvantage.", "flanking gives advantage", "Ties go to players."):
        await table_rules.keep_ruling(game.table, ANA, ruling)
    book = await table_rules.rulebook(game.table)
    assert (book.system.title, book.text) == ("Longtale", "Flanking gives advantage.\nTies go to players.")
    with pytest.raises(NotAllowed):
        await table_rules.keep_ruling(game.table, BEN, "I win.")


async def test_a_ruling_leaves_a_table_with_its_own_rules_on_the_general_tools(game):
    await table_rules.replace_rules(game.table, ANA, "We play 5e.")
    await table_rules.keep_ruling(game.table, ANA, "Potions are free actions.")
    book = await table_rules.rulebook(game.table)
    assert (book.system, book.text) == (None, "We play 5e.\nPotions are free actions.")
    assert "house rules" in (await choosing.choose(game.table, ANA, "longtale")).worded()


async def test_only_the_host_sees_an_enemys_health_in_numbers(room):
    ana = Person(str(room.ana.id), "Ana")
    thug = replace(characters.starter("Thug"), id="thug", kind=EntityKind.NPC, enemy=True)
    async with by_hand(room.table, ana) as editor:
        await editor.save(None, sheet_edits._with_field(thug, "HP", "5"))

    async def seen_by(member):
        offered = await member.autocomplete(room.channel, "sheet set", "field", "HP", character="Thug")
        return text_of(await room.slash("sheet view", character="Thug", by=member)), str(offered)

    assert all("5/12" in each for each in await seen_by(room.ana))
    assert all("5/12" not in each and "bloodied" in each for each in await seen_by(room.ben))
    await room.table.save_options(enemy_numbers=True)
    assert all("5/12" in each for each in await seen_by(room.ben))


async def test_erasing_the_host_leaves_what_a_change_of_system_gave_to_others(game):
    await sheet_edits.create(game.table, BEN, "Bram")
    await choosing.choose(game.table, ANA, "fate")
    before = await thing(game, "Bram")
    await erase_on(game.game, game.table.server.id, ANA.id)
    assert await thing(game, "Bram") == before


@pytest.fixture
def play(longtale, model, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", model.key)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", model.url)

    async def run(typed, *flags):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        return await longtale("play", *flags)

    return run


async def test_at_the_terminal_a_flag_starts_a_system_and_never_changes_a_story(play, longtale):
    status, _, error = await play("", "--system", "gurps")
    assert status and "action-pool, moves" in error
    assert "There are: none" in (await longtale("export", "--campaign", "Adventure"))[2]

    status, out, _ = await play("/sheet create Mira\nI knock.\n", "--system", "Success Pool")
    assert (status, "Willpower 4/4" in out) == (0, True)
    assert await play("", "--system", "success_pool") == (0, "", "")
    status, _, error = await play("", "--system", "fate")
    assert status and "plays Success pool" in error and "/system fate" in error
    _, out, _ = await play("/system fate\n/system\n")
    assert "Mira gains Stress boxes" in out and "Aspects." in out

    await play("I knock.\n", "--campaign", "Old")
    assert await play("", "--campaign", "Old", "--system", "longtale") == (0, "", "")
