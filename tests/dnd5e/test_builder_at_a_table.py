"""The builder and levelling up as players use them, in Discord and at the terminal."""

import json

import pytest

from bot.cli import builder_commands
from bot.domain.errors import LongtaleError
from bot.engine.rules.dnd5e.building.levels import open_choices
from bot.engine.rules.dnd5e.scores import level_of, score
from bot.engine.state.dnd5e import described, levelling
from bot.engine.state.sheets import creation, sheet_edits
from cogs.sheets.builder import BUILD
from cogs.sheets.level_up import ADD_OWN, LEVEL_UP, PREPARE
from cogs.ui.controls import view_of
from tests.state.helpers import check_limits, choose, press, shown, text_of, thing
from tests.support.engine import ANA, BEN


async def tap(room, member, control, argument=""):
    """Press a control as if a panel had placed it."""
    view = view_of(control.button(room.table, "Open", argument))
    return await member.click(await room.bot.get_channel(room.channel.id).send(view=view), label="Open")


async def made(room, member, name, level, called="Ilsa"):
    await press(
        member,
        await room.slash("sheet build", by=member, level=level, name=called, **{"class": name}),
        "Play this character",
    )
    return await thing(room, called)


def menus(result):
    return [each for row in shown(result).components for each in row.children if hasattr(each, "options")]


async def test_three_taps_make_a_character_and_the_next_starts_at_their_level(tavern):
    screen = await choose(tavern.ben, await tap(tavern, tavern.ben, BUILD), "Wizard")
    screen = await choose(tavern.ben, screen, "Level 5")
    assert "Ilsa Quillon" in check_limits(screen)
    assert await thing(tavern, "Ilsa Quillon") is None
    await press(tavern.ben, screen, "Play this character")
    sheet = await thing(tavern, "Ilsa Quillon")
    assert (sheet.player_id, sheet.health.count, sheet.entries["resource:level 3 slots"].count) == (
        str(tavern.ben.id),
        32,
        2,
    )
    await press(
        tavern.cho,
        await choose(tavern.cho, await tavern.slash("sheet build", by=tavern.cho), "Wizard"),
        "Play this character",
    )
    assert level_of(await thing(tavern, "Cho")) == 5  # the default name was taken


async def test_changed_defaults_outlast_a_restart(tavern):
    ana = tavern.ana
    screen = await choose(ana, await tavern.slash("sheet build", **{"class": "rogue"}), "Species")
    screen = await choose(ana, await choose(ana, screen, "Species: Elf"), "Lineage: Drow")
    await tavern.restart()
    screen = await press(ana, screen, "Done")
    screen = await ana.submit_modal(await press(ana, screen, "Name"), {"name": "**Vex**"})
    await press(ana, screen, "Play this character")
    assert (await thing(tavern, "**Vex**")).build.species == "Elf (Drow)"


@pytest.mark.parametrize("name", ["Bard", "Warlock", "Wizard"])
async def test_every_menu_of_a_level_20_caster_fits_discord(tavern, name):
    ana, screen = tavern.ana, await tavern.slash("sheet build", level=20, **{"class": name})
    for topic in [each.label for each in menus(screen)[-1].options]:
        screen = await choose(ana, screen, topic)
        check_limits(screen)
        for _ in range(int(text_of(screen).partition("Page 1 of ")[2] or 1) - 1):
            check_limits(screen := await press(ana, screen, "Next ▶"))
        screen = await press(ana, screen, "Done")


async def test_another_systems_table_is_told_so(room):
    assert "That is for D&D 5e" in text_of(await room.slash("sheet build"))


async def test_going_up_shows_the_gains_and_one_tap_takes_the_defaults(tavern):
    ana, sheet = tavern.ana, await made(tavern, tavern.ana, "Wizard", 4)
    screen = await press(ana, await tap(tavern, ana, LEVEL_UP, sheet.id), "Go up to level 5")
    assert "HP +6, Proficiency +1, Level 3 slots +2" in check_limits(screen)
    assert {each.label for menu in menus(screen) for each in menu.options if each.default} >= {
        "Fireball",
        "Counterspell",
    }
    await press(ana, screen, "Take these")
    sheet = await thing(tavern, "Ilsa")
    assert (
        "Fireball" in [each.name for each in sheet.build.spells if each.prepared],
        open_choices(sheet),
    ) == (True, [])


async def test_a_new_level_takes_another_books_feat(tavern):
    ben, sheet = tavern.ben, await made(tavern, tavern.ben, "Monk", 3)
    await tavern.slash("sheet set", by=ben, field="Level", value="4")
    form = await choose(ben, await tap(tavern, ben, LEVEL_UP, sheet.id), "another book")
    screen = await ben.submit_modal(
        form, {"name": "Speedy", "text": "Increase your Dexterity by 1.", "uses": ""}
    )
    await press(ben, screen, "Take these")
    sheet = await thing(tavern, "Ilsa")
    assert (score(sheet, "DEX"), sheet.derived["Speed"]) == (18, 50)


async def test_a_new_level_can_be_moved_to_another_class(tavern):
    ana, sheet = tavern.ana, await made(tavern, tavern.ana, "Fighter", 4)
    await tavern.slash("sheet set", field="Level", value="5")
    screen = await press(ana, await tap(tavern, ana, LEVEL_UP, sheet.id), "Other class")
    await press(ana, await choose(ana, screen, "Rogue"), "Take these")
    assert (await thing(tavern, "Ilsa")).entries["stat:class"].text == "Fighter 4 (Champion) / Rogue 1"


async def test_only_the_owner_or_the_host_changes_a_build(tavern):
    sheet = await made(tavern, tavern.ben, "Cleric", 1)
    for control in (LEVEL_UP, PREPARE, ADD_OWN):
        assert "edit Ilsa's sheet" in text_of(await tap(tavern, tavern.cho, control, sheet.id))
    assert "level 1" in text_of(await tap(tavern, tavern.ana, LEVEL_UP, sheet.id))


async def test_preparing_and_adding_a_spell(tavern):
    ana, sheet = tavern.ana, await made(tavern, tavern.ana, "Cleric", 1)
    await press(ana, await choose(ana, await tap(tavern, ana, PREPARE, sheet.id), "Sanctuary"), "Take these")
    text = "The target must succeed on a Wisdom saving throw or take 1d8 necrotic damage."
    form = await tap(tavern, ana, ADD_OWN, sheet.id)
    said = await ana.submit_modal(form, {"name": "Toll the Dead", "kind": ["0"], "text": text, "uses": ""})
    assert "1d8 necrotic" in text_of(said)
    assert {"Sanctuary", "Toll the Dead"} <= {
        each.name for each in (await thing(tavern, "Ilsa")).build.spells
    }


async def test_the_spells_tab_adds_a_spell_and_says_the_casters_own_dc(tavern):
    ana = tavern.ana
    await made(tavern, ana, "Cleric", 1)
    form = await press(ana, await press(ana, await tavern.slash("sheet view"), "Spells"), "Add my own")
    kinds = form.modal["components"][1]["component"]["options"]
    assert [(each["value"], each["default"]) for each in kinds] == [(str(it), False) for it in range(10)]
    typed = {"name": "Frost Lance", "kind": ["1"], "text": "DEX save DC 19: 3d6 cold", "uses": ""}
    assert "DEX save DC 13: 3d6 cold" in text_of(await ana.submit_modal(form, typed))


async def test_a_headings_screen_says_what_its_picks_come_to(tavern):
    ana, screen = tavern.ana, await tavern.slash("sheet build", level=5, **{"class": "wizard"})
    for topic, wanted in {
        "Ability scores": "STR **8** · DEX **14** · CON **14**\nINT **19**",
        "Equipment": "Dagger kit (Dagger, ",
        "Spells": "Prepared spells (9):",
    }.items():
        screen = await choose(ana, screen, topic)
        assert wanted in text_of(screen)
        last = menus(screen)
        screen = await press(ana, screen, "Done")
    # A choice's menus stay together, and a long title does not push the pick out of sight.
    assert [each.placeholder.split()[0] for each in last] == ["Prepared", "Magic", "Magic"]
    assert [each.label for each in last[-1].options if each.default] == [
        "Shield · Magic Initiate (Wizard) spell"
    ]


async def test_a_second_press_of_go_up_does_nothing(table):
    sheet = await creation.pick(table, ANA, "5e-fighter")
    stamp = (await levelling.pending(table, ANA, sheet.id, levelling.Task.LEVEL)).stamp
    await levelling.go_up(table, ANA, sheet.id, stamp)
    with pytest.raises(LongtaleError, match="have changed since"):
        await levelling.go_up(table, ANA, sheet.id, stamp)


async def test_ready_made_characters_join_at_the_partys_level_and_a_starter_is_built(table):
    cast = creation.ready_made(table)
    assert len({each.name for each in cast.values()}) == 12
    assert all(len(each.text) <= 100 for each in cast.values())
    await builder_commands.build(table, ANA, "bard 7")
    assert level_of(await creation.pick(table, BEN, "5e-druid")) == 7
    starter = await sheet_edits.create(table, BEN, "Bo")
    assert (starter.entries["stat:class"].text, starter.health.count) == ("Fighter 1", 12)


async def test_a_description_is_built_as_the_model_outlines_it(game, table):
    outline = {"class_name": "Ranger", "species": "Tabaxi", "level": 3, "name": "Soot"}
    game.model.scribe = lambda _: json.dumps(outline)
    await creation.draft(table, BEN, "", "A cat who tracks things")
    sheet = await creation.confirm(table, BEN)
    assert (sheet.name, sheet.build.species, sheet.text) == ("Soot", "Tabaxi", "A cat who tracks things")
    assert sheet.entries["stat:class"].text == "Ranger 3 (Hunter)"


@pytest.mark.parametrize("outline", ["", '{"class_name": "Chef", "species": "", "level": 0, "name": ""}'])
def test_without_a_usable_outline_the_words_decide(outline):
    sheet = described.built_from("A halfling thief called Nim", outline, 2)
    assert (sheet.name, sheet.build.species, sheet.entries["stat:class"].text) == (
        "Nim",
        "Halfling",
        "Rogue 2",
    )


async def test_a_pasted_sheet_is_read_and_no_model_is_asked(game, table):
    text = "Name: Brom\nClass: Fighter 4\nSTR 18 DEX 12 CON 16 INT 8 WIS 10 CHA 10\nAC 19\nHP 44"
    sheet = await creation.draft(table, BEN, "", text)
    assert (sheet.name, sheet.health.maximum, game.model.requests) == ("Brom", 44, [])


async def test_the_terminal_builds_levels_and_prepares(game, table, capsys):
    await builder_commands.build(table, ANA, "Ilsa 3 wood elf wizard cantrips=chill touch, message")
    await builder_commands.level_up(table, ANA, "up")
    await builder_commands.level_up(table, ANA, "scores4")
    said = capsys.readouterr().out
    assert "Ilsa: Wood Elf Wizard 3 (Evoker)" in said
    assert "Level 4 feat (feat4): Ability Score Improvement" in said
    assert "INT +2: INT 17 → 19" in said
    await builder_commands.level_up(table, ANA, "feat4=+Tough spellbook=Knock")
    await builder_commands.prepare(table, ANA, "prepared=knock")
    sheet = await thing(game, "Ilsa")
    assert sheet.health.maximum == 26 + 8
    assert {"Chill Touch", "Knock"} <= {each.name for each in sheet.build.spells if each.prepared}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "Name a class"),
        ("wizard 21", "from 1 to 20"),
        ("wizard 0", "from 1 to 20"),
        ("monk x=1", "no choice"),
    ],
)
async def test_the_terminal_refuses_with_the_cause(table, words, cause):
    with pytest.raises(LongtaleError, match=cause):
        await builder_commands.build(table, ANA, words)
    assert await sheet_edits.own(table, ANA) == []
