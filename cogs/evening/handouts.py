"""How a handout looks under a reply, and the button by which a player reads a private one."""

from bot.domain.handouts import Handout
from bot.domain.people import Viewer
from bot.domain.results import HandoutGiven
from bot.domain.story import Turn
from bot.engine.state import handouts
from bot.engine.table.table import Table
from cogs.core.admission import READING
from cogs.ui.answers import answer, plain, small
from cogs.ui.controls import Item, Press, control


def quoted(handout: Handout | HandoutGiven, icon: str = "✉️") -> str:
    """Write out a handout as a quotation under its title, with its own line breaks."""
    lines = [f"{icon} **{plain(handout.name)}**", *plain(handout.text).splitlines()]
    return "\n".join(f"> {line}" for line in lines)


def private_text(handout: Handout) -> str:
    """Write out a private handout for its player."""
    return f"{quoted(handout, '🤫')}\n\n{small('Only you can read this.')}"


def note_button(table: Table, turn: Turn) -> list[Item]:
    """Make the button under a reply that gave anyone a private handout."""
    is_wanted = handouts.passes_a_note(turn)
    return [NOTE.button(table, "Private note", turn.take_key, emoji="🤫")] if is_wanted else []


@control("handout_note", admits=READING)
async def NOTE(press: Press) -> None:
    """Show the person what a reply gave them in private, if anything."""
    theirs = await handouts.passed_in(press.table, Viewer(press.person.id), press.argument)
    text = "\n\n".join(map(private_text, theirs))
    await answer(press.interaction, text or "There is nothing for you in that turn.")
