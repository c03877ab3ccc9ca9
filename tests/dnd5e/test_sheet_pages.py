"""A 5e sheet on a phone and at the terminal."""

from dataclasses import replace

from bot.domain.dnd5e.characters import ClassLevels, Feature, KnownSpell
from bot.domain.dnd5e.powers import Boons, Lingering, Modifier
from bot.domain.state import EntityKind, Entry, Section, Sheet
from bot.engine.rules.dnd5e.monsters import find_monster
from bot.engine.rules.dnd5e.sheet_text import Tab, sheet_tab
from bot.engine.rules.dnd5e.spells import spells
from bot.engine.state.editor import by_hand
from bot.engine.state.sheets import entries
from cogs.sheets.sheet_pages import sheet_pages
from tests.dnd5e.lookup_helpers import cleric, give, person_for, play_5e, typist
from tests.state.helpers import check_limits, choose, form_of, press, shown, submit, text_of, thing
from tests.support.channel import labels
from tests.support.engine import BEN


def words_on(page):
    return "\n".join([page.embed.description, *(each.value for each in page.embed.fields)])


def first_page(sheet):
    return words_on(sheet_pages(sheet, "Ben")[0])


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
