"""The turn of one of the GM's characters who has no choice in it: commanded, turned, or driven off by Fear."""

from bot.domain.dnd5e.powers import Lingering
from bot.domain.fights import AWAY, Act, Intent
from bot.domain.results import Deed
from bot.engine.rules.dnd5e.afflictions import effects_on
from bot.engine.state.dnd5e.referee import basic_actions, lingering, movement
from bot.engine.state.referee.board import Board

_COMMAND = "Command"
_DRIVE_OFF = ("Fear", "Turn Undead", "Turn the Unholy")


def compelled(board: Board, who: str) -> list[Intent]:
    """Give the intents that take the place of a creature's own, if it is under such an effect."""
    for line, effect in effects_on(board.sheets[who]):
        if effect.cause not in (_COMMAND, *_DRIVE_OFF) or line.source == who:
            continue
        order = effect.name.split()[-1] if effect.cause == _COMMAND else "flee"
        if order == "flee":
            board.tell(f"{board.name(who)} spends their turn running, because of {effect.cause}.")
            return [Intent(who, Act.OTHER, using=movement.DASH, move=AWAY)]
        board.note(Deed.CANNOT_ACT, who, what=line.name)
        if order == "grovel":
            lingering.give(board, who, Lingering("prone"), line.source)
        return [Intent(who, Act.OTHER, using=basic_actions.NOTHING, move=line.source * (order == "approach"))]
    return []
