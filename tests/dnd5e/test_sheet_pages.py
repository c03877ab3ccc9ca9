"""A 5e sheet on a phone and at the terminal."""

from dataclasses import replace

import pytest

from bot.domain.dnd5e.characters import ClassLevels, Feature, KnownSpell
from bot.domain.dnd5e.powers import Boons, Lingering, Modifier
from bot.domain.state import EntityKind, Entry, Section, Sheet
from bot.engine.rules.dnd5e.building.new_characters import build_character
from bot.engine.rules.dnd5e.character_sheets import sheet_of
from bot.engine.rules.dnd5e.monsters import find_monster
from bot.engine.rules.dnd5e.sheet_text import Tab, sheet_tab
from bot.engine.rules.dnd5e.spells import spells
from bot.engine.state.editor import by_hand
from bot.engine.state.sheets import entries
from cogs.sheets.sheet_pages import pages_of_tab, sheet_pages
from tests.dnd5e.lookup_helpers import cleric, give, person_for, play_5e, typist
from tests.dnd5e.printed_sheets import TYPED
from tests.referee.helpers import fight
from tests.state.helpers import check_limits, choose, form_of, press, shown, submit, text_of, thing
from tests.support.channel import labels
from tests.support.engine import BEN
from tests.support.model_server import Answer


def words_on(page):
    return "\n".join([page.embed.description, *(each.value for each in page.embed.fields)])


def first_page(sheet):
    return words_on(sheet_pages(sheet, "Ben")[0])


def built(class_name, level):
    return sheet_of(build_character(class_name, level))


def lines_of(sheet, tab):
    return {line.label: line.text for block in sheet_tab(sheet, tab).blocks for line in block.lines}


def crowded():
    weapons = ("Dagger", "Club", "Spear", "Sling", "Javelin", "Sickle", "Handaxe")
    return cleric(
        *(Entry(Section.RESOURCE, f"Counter number {it}", 1, 2) for it in range(30)),
        *(Entry(Section.CONDITION, f"a lingering curse, number {it}") for it in range(20)),
        *(Entry(Section.ITEM, f"Trinket *{it}* {'🎲' * 20}", 2) for it in range(120)),
        *(Entry(Section.ITEM, f"Ring of Protection (number {it})", 1) for it in range(30)),
        *(Entry(Section.ITEM, each, 1) for each in weapons),
        Entry(Section.STAT, "Patron", text="The Drowned King", audience="2"),
        classes=(ClassLevels("Cleric", 17), ClassLevels("Warlock", 3)),
        spells=tuple(KnownSpell(each.name) for each in list(spells().values())[:40]),
        features=tuple(Feature(f"Gift {it}", text="_" * 900) for it in range(26)),
    )


async def open_sheet(room, sheet):
    await play_5e(room.table)
    await give(room.table, person_for(room.ben), sheet)
    return await room.slash("sheet view", by=room.ben)


def test_the_first_page_has_what_a_turn_needs():
    text = first_page(cleric())
    for wanted in (
        "AC 16", "HP 31/38", "Speed 30 ft", "Initiative +0", "1st 3/4", "3rd 2/2", "Channel Divinity 2/2",
        "**Mace:** +5, 1d6+2 bludgeoning", "**Sacred Flame:** DEX DC 15, 2d8 radiant", "WIS DC 15, 2d8 necrotic",
        "Spell attack +7", "Spell DC 15",
    ):  # fmt: skip
        assert wanted in text
    assert "Stealth" not in text


def test_a_cantrip_is_shown_as_it_will_be_rolled():
    warlock = cleric(
        classes=(ClassLevels("Warlock", 11),),
        features=(Feature("Agonizing Blast"),),
        spells=(KnownSpell("Eldritch Blast"),),
    )
    assert "**Eldritch Blast:** +5, 1d10+1 force, 3 times" in first_page(warlock)
    assert "Pact (5th) 3/3" in first_page(warlock)


@pytest.mark.parametrize(
    ("class_name", "level", "attacks"),
    [
        ("Wizard", 5, ["Fire Bolt", "Ray of Frost", "Shocking Grasp", "Dagger", "Quarterstaff"]),
        ("Fighter", 1, ["Greatsword", "Flail", "Spear", "Javelin", "Shortbow"]),
    ],
)
def test_the_hardest_attacks_come_first_with_none_twice_and_none_that_does_nothing(
    class_name, level, attacks
):
    blocks = sheet_tab(built(class_name, level), Tab.TURN).blocks
    assert [line.label for each in blocks if each.heading == "Attacks" for line in each.lines] == attacks
    assert "Unarmed Strike" in lines_of(built("Monk", level), Tab.TURN)


def test_a_free_cast_is_told_apart_from_other_counters():
    fields = {each.name: each.value for each in sheet_pages(built("Wizard", 5), None)[0].embed.fields}
    assert fields["Free casts"] == "Shield 1/1"
    assert fields["Counters"] == "Arcane Recovery 1/1 · Inspiration 0/1\nHit dice d6 5/5 · XP 6,500/14,000"


def test_no_spells_summary_is_cut_within_a_word():
    lines = lines_of(cleric(spells=tuple(KnownSpell(each.name) for each in spells().values())), Tab.SPELLS)
    assert lines["Mage Hand"].endswith("up to 30 ft away.")
    for spell in spells().values():
        if (said := lines[spell.name].rpartition(" · ")[2]).endswith("…"):
            assert not spell.summary.removeprefix(said[:-1])[0].isalnum(), said


def test_dice_that_are_not_a_spells_own_attack_are_said_in_words():
    lines = lines_of(cleric(spells=(KnownSpell("True Strike"), KnownSpell("Fire Shield"))), Tab.SPELLS)
    assert lines["True Strike"].startswith("Attack once with a weapon")
    assert lines["Fire Shield"].startswith("Whoever hits you")


def test_a_feature_says_its_uses_once_and_names_any_other_counter_that_it_spends():
    fighter = lines_of(built("Fighter", 1), Tab.FEATURES)
    assert fighter["Second Wind"] == "2/2, one back on a short rest · bonus action · heals 1d10+1"
    assert "spends 1 Channel Divinity" in lines_of(cleric(), Tab.FEATURES)["Turn Undead"]


def test_a_line_or_two_get_no_page_of_their_own():
    gifts = tuple(Feature(f"Gift {it}", text="x" * 88) for it in range(15))
    (page,) = pages_of_tab(cleric(classes=(ClassLevels("Fighter", 1),), features=gifts), None, Tab.FEATURES)
    assert len(words_on(page)) > 1500


async def test_tabs_have_a_row_to_themselves_and_only_a_caster_has_spells(room):
    page = shown(await open_sheet(room, built("Fighter", 1)))
    assert [[each.label for each in row.children] for row in page.components] == [
        ["Skills", "Features", "Gear", "Notes"],
        ["Edit", "History", "Export", "Retire"],
    ]


@pytest.mark.parametrize(
    ("class_name", "buttons"),
    [
        ("Wizard", ["Fire Bolt 2d10", "Shocking Grasp 2d8", "Ray of Frost 2d8"]),
        ("Fighter", ["Greatsword 2d6+4", "Shortbow 1d6+2", "Flail 1d8+4"]),
    ],
)
async def test_the_fights_panel_offers_the_best_attacks_near_and_far(room, class_name, buttons):
    await open_sheet(room, built(class_name, 5))
    await room.play(
        "Go.", Answer(calls=[fight(enemies=[{"name": "Ogre"}], order="sides")]), "Hm.", by=room.ben
    )
    assert labels(shown(await room.slash("fight", by=room.ben)))[:3] == buttons


async def test_a_preview_counts_the_changes_that_it_has_no_room_for(room):
    async def paste(text):
        return await submit(room.ben, await room.slash("sheet import", by=room.ben), sheet=text)

    await open_sheet(room, replace(cleric(), name="Mira Thorn"))
    changed = shown(await paste(TYPED)).content.splitlines()[1]
    assert changed.endswith(" more")
    assert "…" not in changed


def test_the_first_page_says_how_things_stand_now():
    faith = Lingering("Shield of Faith", boons=Boons((Modifier("ac", "+2"),)))
    text = first_page(
        cleric(
            Entry(Section.CONDITION, "Shield of Faith", effect=faith),
            Entry(Section.CONDITION, "concentrating (Bless)"),
            Entry(Section.CONDITION, "marked", audience="2"),
            Entry(Section.RESOURCE, "Temp HP", 5, 8),
            Entry(Section.RESOURCE, "Death failures", 2, 3),
        )
    )
    for wanted in (
        "**AC 18** (usually 16)",
        "concentrating (Bless)",
        "marked 🤫",
        "Temp HP 5",
        "failures 2/3",
    ):
        assert wanted in text


def test_a_crowded_sheet_keeps_its_first_page_short_and_every_line_somewhere():
    sheet = crowded()
    assert len(first_page(sheet)) < 1400
    lines = [line for tab in Tab for block in sheet_tab(sheet, tab).blocks for line in block.lines]
    keys, said = {each.about for each in lines}, {each.label for each in lines}
    unseen = [each.name for key, each in sheet.entries.items() if key not in keys and each.name not in said]
    assert unseen == ["Class"]  # which is the subtitle
    assert "The Drowned King 🤫" in words_on(sheet_pages(sheet, None)[-1])


def test_a_sheet_whose_lines_were_all_deleted_is_still_shown():
    assert "AC 10" in first_page(replace(cleric(), entries={}))


async def test_the_rest_is_one_tap_away(room):
    page = await open_sheet(room, cleric())
    assert labels(shown(page))[:6] == ["Skills", "Spells", "Features", "Gear", "Notes", "Edit"]
    for label, wanted in {
        "Skills": ("WIS 18 (+4)", "WIS save +7", "Insight +7", "Stealth +0"),
        "Spells": ("**Healing Word:** heals 2d4+4 · bonus action", "not prepared"),
        "Gear": ("12 gp", "Rope", "glows near the dead"),
        "Notes": ("Owes the ferryman.", "Common, Elvish"),
        "Features": ("River Oracle:** 1/1, back on a long rest",),
    }.items():
        page = await press(room.ben, page, label)
        assert [each for each in wanted if each not in check_limits(page)] == []
    assert "riddles" not in text_of(page)
    assert "riddles" in text_of(await choose(room.ben, page, "River Oracle"))
    assert "HP 31/38" in text_of(await press(room.ben, page, "Back"))


async def test_every_page_of_a_crowded_sheet_keeps_within_discords_limits(room):
    page = await open_sheet(room, crowded())
    for tab in ("Spells", "Features", "Gear"):
        page = await press(room.ben, page, tab)
        count = int(shown(page).embeds[0].footer.text.rpartition(" of ")[2])
        for _ in range(count - 1):
            check_limits(page)
            page = await press(room.ben, page, "Next ▶")
    assert "Trinket *119*" in form_of(await press(room.ben, page, "Edit"))["items"]


async def test_wearing_and_stowing_moves_the_ac(room):
    spare = (Entry(Section.ITEM, each, 1) for each in ("Leather Armor", "Cloak of Protection (stowed)"))
    page = await press(room.ben, await open_sheet(room, cleric(*spare)), "Gear")
    for choice, ac in [
        ("Stow Shield", 14), ("Wear Leather Armor", 11), ("Wear Cloak of Protection", 12),
        ("Stow Leather Armor", 11), ("Wear Scale Mail", 15), ("Wear Shield", 17),
    ]:  # fmt: skip
        page = await choose(room.ben, page, choice)
        assert f"Gear · AC {ac}" in text_of(page), choice
    carried = [each.name for each in (await thing(room, "Mira")).section(Section.ITEM)]
    assert carried[:3] == ["Mace", "Scale Mail", "Shield"]
    assert "Leather Armor (stowed)" in carried

    second = await press(room.ben, await room.slash("sheet view", by=room.ben), "Gear")
    await choose(room.ben, second, "Stow Shield")
    assert "has changed" in text_of(await choose(room.ben, page, "Stow Shield"))
    onlookers = await press(room.cho, await room.slash("sheet view", character="Mira", by=room.cho), "Gear")
    assert len(shown(onlookers).components) == 1


async def test_the_edit_form_changes_only_what_was_typed(room):
    page = await open_sheet(room, cleric())
    before = await thing(room, "Mira")
    form = await press(room.ben, page, "Edit")
    stats = form_of(form)["stats"]
    assert len(stats.splitlines()) == len(before.section(Section.STAT, Section.RESOURCE))
    typed = stats.replace("HP 31/38", "HP 20/38").replace("Level 2 slots 3/3", "Level 2 slots 1/3")
    assert "2nd 1/3" in text_of(await submit(room.ben, form, stats=typed))
    spent = (Entry(Section.RESOURCE, "HP", 20, 38), Entry(Section.RESOURCE, "Level 2 slots", 1, 3))
    assert await thing(room, "Mira") == entries.put(before, *spent)


async def test_only_the_host_is_shown_a_monsters_stat_block(room):
    await play_5e(room.table)
    ogre = Sheet(id="ogre", kind=EntityKind.NPC, name="Ogre 1", enemy=True, monster=find_monster("Ogre"))
    async with by_hand(room.table, person_for(room.ana)) as editor:
        await editor.save(None, entries.put(ogre, Entry(Section.RESOURCE, "HP", 30, 68)))
    hosts = await room.slash("sheet view", character="Ogre 1")
    assert "2d8+4" in text_of(await press(room.ana, hosts, "Next ▶"))
    players = await room.slash("sheet view", character="Ogre 1", by=room.ben)
    assert "68" not in text_of(players)
    assert labels(shown(players)) == ["History"]


async def test_the_terminal_shows_all_the_numbers_at_once(game, capsys):
    typing = typist(game, capsys)
    await play_5e(game.table)
    await give(game.table, BEN, cleric())
    whole = await typing("/sheet", BEN)
    wanted = (
        "HP 31/38",
        "AC 16",
        "Mace: +5",
        "1st 3/4",
        "WIS save +7",
        "Insight +7",
        "Guiding Bolt",
        "12 gp",
    )
    places = [whole.index(each) for each in wanted]
    assert places == sorted(places)
    assert "answers in riddles" in await typing("/sheet features mira")
    assert "Guiding Bolt: +7, 4d6 radiant" in await typing("/sheet spells", BEN)
