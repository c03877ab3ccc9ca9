"""The shipped systems' pages and sheets agree with their mechanics, and every way to a sheet follows the system."""

import json
import re

import pytest

from bot.domain.errors import LongtaleError
from bot.domain.state import Section
from bot.engine.party import hosting
from bot.engine.prompts import scenarios
from bot.engine.rules.ratings import find_rating
from bot.engine.rules.systems import DEFAULT, SHIPPED, shipped_system
from bot.engine.state.editor import by_hand
from bot.engine.state.sheets import characters, creation, sheet_edits
from bot.engine.state.sheets.written_sheets import sheet_from
from bot.engine.wording.display import entry_line
from tests.support.engine import ANA, BEN

every_system = pytest.mark.parametrize("key", SHIPPED)


def pools(sheet):
    return [each.name for each in sheet.section(Section.RESOURCE)]


@every_system
def test_every_line_is_read_as_what_it_says(key):
    system = shipped_system(key)
    for written in filter(None, [system.starter, system.crew, *system.characters.values()]):
        sheet = sheet_from(written)
        meant = [each for line in written.stats for each in ([line] if ":" in line else line.split(", "))]
        read = sheet.section(Section.RESOURCE, Section.STAT)
        assert [entry_line(each).replace(":", "") for each in read] == [
            each.replace(":", "") for each in meant
        ]
        assert [each.section is Section.RESOURCE for each in read] == ["/" in each for each in meant]
        assert [f"{each.count} {each.name}" for each in sheet.section(Section.MONEY)] == list(written.money)
        assert [
            each.name + f" x{each.count}" * (each.count > 1) for each in sheet.section(Section.ITEM)
        ] == list(written.items)


@every_system
def test_characters_have_the_starters_resources_and_stats_that_the_system_knows(key):
    system = shipped_system(key)
    starter = sheet_from(system.starter)
    known = {*system.check.skills, *(each.name for each in starter.entries.values())}
    laid_out = {name for names in system.layout.values() for name in names}
    assert key == DEFAULT or set(system.check.skills) <= laid_out
    assert len(system.rules) < 2600
    for sheet in map(sheet_from, system.characters.values()):
        assert pools(sheet) == pools(starter)
        assert {each.name for each in sheet.section(Section.STAT)} <= known | laid_out
        if system.fight and key != DEFAULT:
            carried = " ".join(each.name for each in sheet.section(Section.ITEM))
            words = [word for each in system.fight.weapons for word in each.words]
            assert any(re.search(rf"\b{word}\b", carried) for word in words), sheet.name
            assert find_rating(system, sheet, system.fight.speed)


def test_the_starter_with_no_system_is_the_released_one():
    assert [entry_line(each) for each in characters.starter("Mira").entries.values()] == [
        "HP 12/12",
        "Grit 2/2",
        *(f"{name}: +1" for name in ("STR", "DEX", "CON", "INT", "WIS", "CHA")),
        "Defence: 12",
        "Level: 1",
        "10 coins",
    ]


@every_system
async def test_each_scenario_offers_four_characters(game, key):
    for plot in (None, *scenarios()):
        await hosting.set_options(game.table, ANA, system=key, scenario=plot)
        assert len(creation.ready_made(game.table)) == (12 if key == "dnd5e" else 4)  # one of each class


async def test_every_way_to_a_sheet_follows_a_system_without_hit_points(game):
    table = game.table
    await hosting.set_options(table, ANA, system="action-pool")
    made = [await sheet_edits.create(table, ANA, "Mira"), await creation.pick(table, ANA, "burglar")]
    async with by_hand(table, BEN) as editor:
        made.append(await characters.sheet_of_player(editor, BEN.id))
    game.model.script_scribe(
        json.dumps({"name": "Ash", "stats": ["Prowl 2"], "money": [], "items": [], "notes": ""})
    )
    made.append(await creation.draft(table, ANA, "", "A sneak."))
    assert "Trauma 0/4" in json.dumps(game.model.requests[-1])
    game.model.script_scribe("I cannot.")
    made.append(await creation.draft(table, ANA, "", "Ash Vane\nProwl: 3\nSway: 2"))
    assert [pools(each) for each in made] == [["Stress", "Trauma", "XP"]] * 5
    assert made[-1].entries["stat:prowl"].text == "3"
    with pytest.raises(LongtaleError, match="another game system"):
        await creation.pick(table, BEN, "warden")
