"""What the host or a human GM does to a fight by hand: changing a fighter's number, and ending it."""

from bot.domain.people import Viewer
from bot.domain.state import Sheet
from bot.engine.permissions import is_human_gm, require
from bot.engine.state import fight_controls
from bot.engine.state.enemy_health import vital_line
from bot.engine.state.sheets import sheet_edits
from bot.engine.state.world import world_reads
from cogs.ui.answers import answer, plain
from cogs.ui.controls import Press, control, text_field


@control("fight_fix")
async def FIX(press: Press) -> None:
    """Open the form for one of a fighter's numbers, filled with their health."""
    require(press.person, press.table.campaign, "fix a number")
    sheet = await world_reads.get(press.table, Viewer(press.person.id), press.chosen[0], Sheet)
    health = vital_line(sheet)
    now = f"{health.count}/{health.maximum}" if health else ""
    if is_human_gm(press.person, press.table.campaign):  # who types a blow far more often than a total
        now = ""
    fields = [
        text_field(
            "line",
            "What",
            health.name if health else "",
            hint="HP, Defence, condition…",
            limit=80,
            required=True,
        ),
        text_field("value", "New value", now, hint="Such as 7, -3, prone or none", limit=80, required=True),
    ]
    await press.interaction.response.send_modal(SAVE_FIX.form(press.table, sheet.name, fields, sheet.id))


@control("fight_save_fix")
async def SAVE_FIX(press: Press) -> None:
    """Set the number."""
    require(press.person, press.table.campaign, "fix a number")
    line, value = press.fields["line"], press.fields["value"]
    said = await sheet_edits.set_field(press.table, press.person, line, value, name=press.argument)
    await answer(press.interaction, plain(said))


@control("fight_end")
async def END(press: Press) -> None:
    """End the fight, and tell the table."""
    await fight_controls.end_fight(press.table, press.person)
    await answer(press.interaction, f"⚔️ {plain(press.person.name)} has ended the fight.", private=False)
