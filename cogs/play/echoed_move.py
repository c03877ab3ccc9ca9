"""How a move that was made by a command or a button is shown to the table."""

from bot.domain.story import Move
from cogs.ui.answers import plain


def echo(move: Move) -> str:
    """Write out a move that was made by command, as the table is shown it."""
    return f"**{plain(move.speaker)}:** {plain(move.text)}"
