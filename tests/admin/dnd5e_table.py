"""A closed 5e table for the tests of permissions, and what some of their rows need beforehand."""

from bot.domain.people import Person
from bot.engine.party import hosting, membership
from bot.engine.rules.dnd5e.wearables import wearables
from bot.engine.state.dnd5e import building, levelling, own_monsters, wearing
from bot.engine.state.dnd5e.building import Building
from bot.engine.state.dnd5e.levelling import Task
from bot.engine.state.sheets import sheet_edits
from bot.engine.state.systems import choosing
from bot.engine.transfer.importing import sheet_import
from bot.formats.sheets.reading import read_sheet
from tests.dnd5e.printed_sheets import TYPED
from tests.state.helpers import thing

HAG = "Name: Bog Hag\nAC 14\nHP 52\nClaw: +5 to hit, 2d6+3 slashing"
SHEET = TYPED


def person(member):
    return Person(str(member.id), member.name)


async def lay_a_5e_table(room, member):
    """Ben's Bram and Ana's Sella each have a new level, and everyone has a draft and an import to confirm.

    Returns what the rows' arguments are filled from: under `bram` and `sella`, their sheets' values.
    """
    table, ana, known = room.table, person(room.ana), {}
    await choosing.choose(table, ana, "dnd5e")
    for name, player in (("Bram", person(room.ben)), ("Sella", ana)):
        sheet = (await building.build_at_once(table, player, Building("Paladin", 3, name), {})).sheet
        await sheet_edits.set_field(table, player, "Level", "4")
        known[name.lower()] = {
            "id": sheet.id,
            "level": (await levelling.pending(table, player, sheet.id, Task.LEVEL)).stamp,
            "prepare": (await levelling.pending(table, player, sheet.id, Task.PREPARE)).stamp,
            "armour": wearing.choice_of(wearables(await thing(room, name))[0]),
        }
    if member is room.max:
        await membership.add(table, ana, person(member))
    await building.describe(table, person(member), class_name="Wizard", name="Wick")
    other = room.ana if member is room.ben else room.ben
    for key, each in (("own_import", member), ("others_import", other)):
        plan = await sheet_import.offer(table, person(each), read_sheet(SHEET.encode()))
        known[key] = f"{each.id}:{plan.mark}"
    await own_monsters.save(table, ana, HAG)
    await hosting.set_options(table, ana, closed_table=True)
    return known


async def secret_monsters(room, member):
    await hosting.set_options(room.table, person(room.ana), secret_monsters=True)


async def removed(room, member):
    """Cho joins, and the host removes them."""
    if member is room.cho:
        await membership.add(room.table, person(room.ana), person(member))
        await membership.remove(room.table, person(room.ana), str(member.id))
