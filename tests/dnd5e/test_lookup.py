"""/lookup: what a name is taken to mean, what is shown, and what is kept from players."""

import pytest

from bot.domain.dnd5e.characters import Feature
from bot.domain.dnd5e.names import CONDITIONS
from bot.domain.errors import LongtaleError
from bot.domain.state import Entry, Section
from bot.engine.rules.dnd5e.articles import as_text
from bot.engine.rules.dnd5e.equipment import find_item, items
from bot.engine.rules.dnd5e.monster_reference import monster_article
from bot.engine.rules.dnd5e.monsters import monsters
from bot.engine.rules.dnd5e.reference import item_note, own_words
from bot.engine.rules.dnd5e.topics import open_topics
from bot.engine.state.dnd5e import own_monsters
from bot.engine.state.dnd5e.lookup import Shelf, look_up_for_gm
from cogs.sheets.article_pages import article_pages
from cogs.ui.splitting import length
from tests.admin.helpers import change
from tests.dnd5e.lookup_helpers import cleric, give, person_for, play_5e, typist
from tests.state.helpers import check_limits, press, shown, text_of
from tests.support.channel import labels
from tests.support.engine import ANA, BEN


async def offered(room, member, typed):
    return [each["name"] for each in await member.autocomplete(room.channel, "lookup", "name", typed)]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("  OGRE ", "Ogre (monster)"),
        ("orge", "Ogre (monster)"),
        ("wolves", "Wolf (monster)"),
        ("thug", "Tough (monster)"),
        ("goblins", "Goblin Warrior (monster)"),
        ("tarras", "Tarrasque (monster)"),
        ("fire ball", "Fireball (spell)"),
        ("magic missle", "Magic Missile (spell)"),
        ("Melf’s Acid Arrow", "Acid Arrow (spell)"),
        ("shield", "Shield (spell)"),
        ("Shield (item)", "Shield (item)"),
        ("+2 longsword", "Longsword +2 (item)"),
        ("plate armour", "Plate Armor (item)"),
        ("paralysed", "Paralyzed (condition)"),
        ("light", "Light (spell)"),
        ("weapon property: light", "Light (weapon property)"),
        ("topple", "Topple (mastery)"),
    ],
)
def test_a_name_is_found_as_people_type_it(typed, meant):
    assert Shelf().require(typed)[0].label == meant


def test_a_name_that_fits_several_or_none_gets_near_ones():
    with pytest.raises(LongtaleError, match=r"Did you mean .*Adult Red Dragon"):
        Shelf().require("red dragon")
    with pytest.raises(LongtaleError, match=r"find “qqqqzzzz”\.$"):
        Shelf().require("qqqqzzzz")
    with pytest.raises(LongtaleError, match="Give the name"):
        Shelf().require(" ?! ")
    with pytest.raises(LongtaleError, match="100 characters at most"):
        Shelf().require("a" * 5000)


def test_completion_puts_beginnings_first_and_forgives_spelling():
    def names(typed):
        return [each.name for each in Shelf().complete(typed, 25)]

    assert names("ogre")[:2] == ["Ogre", "Ogre Zombie"]
    assert "Gauntlets of Ogre Power" in names("ogre")
    assert names("ad red")[0] == "Adult Red Dragon"
    assert "Lightning Bolt" in names("lightening b")[:2]
    assert names("tasha's hideo") == ["Hideous Laughter"]
    assert names("thug")[0] == "Tough"


def test_everything_is_one_page_within_discords_limits_and_is_found_by_its_reference():
    shelf = Shelf()
    for topic in open_topics():
        (page,) = article_pages(topic.write())
        assert 0 < length(page.embed.description) <= len(page.embed) <= 4096
        assert all(length(each.value) <= 1024 for each in page.embed.fields)
        assert shelf.require(topic.reference)[0] is topic


def test_every_monster_shows_each_actions_bonus_dc_and_dice():
    for monster in monsters().values():
        text = as_text(monster_article(monster))
        assert f"AC {monster.ac} · HP {monster.hp}" in text
        for power in monster.powers:
            wanted = [power.name, *(f"DC {each.dc}" for each in power.effects if each.dc)]
            wanted += [each.dice for effect in power.effects for each in effect.damage]
            wanted += [f"{power.to_hit:+} to hit" for each in power.effects if each.attack]
            assert [each for each in wanted if each not in text] == [], monster.name


def test_every_condition_mastery_and_magic_item_has_words_and_all_words_have_a_thing():
    words, weapons = own_words(), [each.weapon for each in items().values() if each.weapon]
    assert [each.lower() for each in words["conditions"]] == list(CONDITIONS)
    assert {each.lower() for each in words["masteries"]} == {each.mastery for each in weapons}
    assert [each.name for each in items().values() if each.rarity and not item_note(each)] == []
    assert set(words["items"].values()) == set(map(item_note, items().values())) - {""}
    assert "2d6 fire" in item_note(find_item("Flame Tongue Rapier +1"))


def test_a_spells_range_and_area_are_said_once():
    text = as_text(Shelf().require("Fireball")[0].write())
    assert "Range: 150 ft\nArea: 20 ft sphere" in text
    assert text.endswith("Numbers:\n  DEX save: 8d6 fire, half on a save · each higher slot: +1d6 fire")


async def test_a_player_looks_up_a_name_of_two_things_and_shows_the_table(room):
    await play_5e(room.table)
    assert (await offered(room, room.ben, "shie"))[:2] == ["Shield (spell)", "Shield (item)"]
    spell = await room.slash("lookup", name="sheild", by=room.ben)
    assert shown(spell).flags.ephemeral
    assert "+5 to AC" in check_limits(spell)
    assert "CC BY 4.0" in text_of(spell)
    item = await press(room.ben, spell, "Shield (item)")
    assert "AC +2" in text_of(item)
    await press(room.ben, item, "Show the table")
    assert "10 gp" in text_of(room.posts[-1])
    near = await room.slash("lookup", name="red dragon", by=room.ben)
    dragon = await press(room.ben, near, "Adult Red Dragon (monster)")
    assert "DEX save DC 21: 17d6 fire" in text_of(dragon)
    assert labels(shown(dragon)) == ["Show the table"]


async def test_it_answers_with_no_campaign_and_at_another_systems_table(empty_room):
    assert "AC 11" in text_of(await empty_room.slash("lookup", name="Ogre"))
    await empty_room.slash("campaign start")
    result = await empty_room.slash("lookup", name="Ogre")
    assert "which this table does not play" in text_of(result)
    assert labels(shown(result)) == ["Show the table"]
    assert "/lookup" not in text_of(await empty_room.slash("campaign settings"))


async def test_a_5e_tables_host_can_choose_milestones(room):
    assert "Levelling up" not in text_of(await room.slash("campaign settings"))
    await play_5e(room.table)
    await change(room.ana, (await room.slash("campaign settings")).response, "milestones", "True")
    assert room.table.options.milestones


async def test_secret_monsters_reach_players_by_no_route(room):
    await play_5e(room.table)
    opened = await room.slash("lookup", name="Ogre", by=room.ben)
    near = await room.slash("lookup", name="red dragon", by=room.ben)
    hosts = await room.slash("lookup", name="Ogre")
    await give(room.table, person_for(room.ben), cleric())
    await change(room.ana, (await room.slash("campaign settings")).response, "secret_monsters", "True")
    posts = len(room.posts)

    for typed in ("", "ogre", "thug", "monster:", "dragon", "orge"):
        assert not any("(monster)" in each for each in await offered(room, room.ben, typed))
    elsewhere = room.guild.create_text_channel("chatter")
    refusals = [
        *[await room.slash("lookup", name=each, by=room.ben) for each in ("Ogre", "ogres", "monster:Ogre")],
        await room.slash("lookup", name="Ogre", by=room.max),
        await room.ben.slash(elsewhere, "lookup", name="Ogre"),
        await press(room.ben, opened, "Show the table"),
        await press(room.ben, near, "Adult Red Dragon (monster)"),
    ]
    assert {text_of(each) for each in refusals} == {"The host keeps monsters secret in this campaign."}
    assert "Red Dragon" not in text_of(await room.slash("lookup", name="red dragon", by=room.ben))
    assert "kept from the table" in text_of(await press(room.ana, hosts, "Show the table"))
    assert len(room.posts) == posts
    assert labels(shown(await room.slash("lookup", name="Ogre"))) == ["Change or copy"]
    assert "8d6" in text_of(await room.slash("lookup", name="Fireball", by=room.ben))


async def test_it_finds_what_is_on_the_askers_own_sheet(room):
    await play_5e(room.table)
    ben = person_for(room.ben)
    saga = Feature("Saga", text="*@everyone* and on. " * 400)
    sheet = cleric(Entry(Section.ITEM, "Stolen seal", 1, audience=ben.id))
    await give(room.table, ben, cleric(*sheet.entries.values(), features=(*sheet.build.features, saga)))

    async def look(name, by=room.ben):
        return await room.slash("lookup", name=name, by=by)

    assert await offered(room, room.ben, "grave") == ["Grave Bell (spell)"]
    bell = text_of(await look("grave bel"))
    assert r"only the \*target\* hears" in bell
    assert "1d8 necrotic" in bell
    assert "SRD" not in bell
    assert "answers in riddles" in text_of(await look("River Oracle"))
    assert "glows near the dead" in text_of(await look("lantern of the drowned"))
    assert "AC +2" in text_of(await look("shield"))  # which is the one that they have
    assert labels(shown(await look("stolen seal"))) == []
    assert "Page 2 of" in check_limits(await press(room.ben, await look("Saga"), "More ▶"))
    assert "cannot find" in text_of(await look("River Oracle", room.cho))


async def test_the_terminal_and_the_narrator_look_things_up(game, capsys):
    typing = typist(game, capsys)
    await play_5e(game.table)
    ogre = await typing("/lookup Ogre", BEN)
    assert "AC 11 · HP 68" in ogre
    assert "Greatclub: +6 to hit, reach 5 ft: 2d8+4 bludgeoning" in ogre
    assert "Stands for the 2014 Goblin" in await typing("/lookup goblin")
    assert "Also: /lookup Shield (item)" in await typing("/lookup shield")
    await typing("/monsters secret on")
    with pytest.raises(LongtaleError, match="secret"):
        await typing("/lookup Ogre", BEN)

    await own_monsters.save(game.table, ANA, "HP 50", base="Tough")
    await give(game.table, BEN, cleric())
    async with game.table.db.read() as sql:
        assert "HP 50" in await look_up_for_gm(sql, "thugs")
        assert "answers in riddles" in await look_up_for_gm(sql, "river oracle")
        with pytest.raises(LongtaleError, match="Young Red Dragon"):
            await look_up_for_gm(sql, "red dragon")
