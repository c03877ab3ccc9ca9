"""What a character takes with them to another campaign."""

from dataclasses import replace

from bot.domain.errors import LongtaleError
from bot.domain.people import Person, Viewer
from bot.domain.phrases import Phrase
from bot.domain.state import EntityKind, Section, Sheet
from bot.engine.permissions import is_behind_the_screen, require
from bot.engine.rules.systems import chosen_system
from bot.engine.state.editor import existing
from bot.engine.state.enemy_health import is_veiled
from bot.engine.state.sheets import sheet_edits
from bot.engine.table.table import Table
from bot.engine.transfer.importing.brought_sheets import OWNER, BroughtSheet


async def character_to_share(
    table: Table, person: Person, name: str | None = None, *, complete: bool = False
) -> BroughtSheet:
    """Give a character, by default the person's own, without anything that ties them to this campaign.

    Only their player or the host may. The operator's export is `complete`: it has the player's private lines.
    """
    async with table.db.read() as sql:
        sheet = await sheet_edits.find_in(sql, person, name)
        if complete and sheet.player_id:
            sheet = await existing(sql, Viewer(sheet.player_id), sheet.id, Sheet)
    if not sheet.shared:
        action = Phrase("export {name}'s sheet", name=sheet.name)
        require(person, table.campaign, action, owners=sheet_edits.owners_of(sheet))
    if is_veiled(sheet, table.options) and not (complete or is_behind_the_screen(person.id, table.campaign)):
        raise LongtaleError("{name} is an enemy, whose numbers only the host may export.", name=sheet.name)
    if sheet.lent_hp and (health := sheet.health):  # the spell that lent them stays behind
        most = max(health.maximum - sheet.lent_hp, 1)
        health = replace(health, maximum=most, count=min(health.count, most))
        sheet = replace(sheet, entries={**sheet.entries, health.key: health})
    lines = [
        replace(each, audience=each.audience and OWNER, until=0, until_round=0, source="", effect=None)
        for each in sheet.section(*Section)
    ]
    alone = Sheet(
        id="",
        kind=EntityKind.CHARACTER,
        name=sheet.name,
        text=sheet.text,
        entries={each.key: each for each in lines},
        dead=sheet.dead,
        marked=sheet.marked,
        rolls_own=sheet.rolls_own,
        standing_order=sheet.standing_order,
        build=sheet.build,
        derived=sheet.derived,
    )
    return BroughtSheet("Longtale character", alone, chosen_system(table.options))
