"""A closed table whose host is a human GM, for the test of who may do what."""

from bot.engine.human_gm import gm_rolls, initiative, notebook, noticing, offers, recap_drafts, seats
from bot.engine.party import hosting, membership
from tests.admin.dnd5e_table import person
from tests.human_gm.helpers import noticed
from tests.state.helpers import thing


async def lay_a_human_gms_table(room, member):
    table, ana = room.table, person(room.ana)
    await room.slash("sheet create", name="Bram", by=room.ben)
    if member is room.max:
        await membership.add(table, ana, person(member))
    await seats.seat(table, ana, [ana.id])
    await hosting.set_options(table, ana, closed_table=True)
    await room.ana.send(room.channel, "The hag rakes Bram for 3.")
    room.model.script_scribe(noticed((1, "Bram", "resource", "HP", -3)))
    await room.env.advance_time(noticing.WAIT_SECONDS)
    await recap_drafts.draft(table, ana)
    return {
        **{each.name.lower(): each.id for each in (room.ana, room.ben, room.cho)},
        "call": (await gm_rolls.ask(table, ana, "d20")).key,
        "note": await notebook.write(table, ana, "Wren lies."),
        "sheet": (await thing(room, "Bram")).id,
        "offer": (await offers.waiting(table))[0].offer.id,
    }


async def someone_is_up(room, member):
    await initiative.set_order(room.table, person(room.ana), "Bram\nHag hp 9")
    return {"mark": initiative.mark(await initiative.lineup(room.table))}


async def handed_to_the_bot(room, member):
    await seats.hand_to_bot(room.table, person(room.ana))


async def as_yet_unseated(room, member):
    await room.table.save_options(human_gm=False, gm_ids=())
