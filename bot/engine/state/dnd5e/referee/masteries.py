"""What a mastered weapon does on a hit. Graze is with a miss, and Nick with the attacks of a turn."""

from dataclasses import replace

from bot.domain.dnd5e.names import SIZES
from bot.domain.dnd5e.powers import Boons, Ends, Lingering, Modifier
from bot.engine.rules.dnd5e.afflictions import conditions_of
from bot.engine.rules.dnd5e.creatures import size_of
from bot.engine.state.dnd5e.referee import costs, d20, effects, lingering
from bot.engine.state.dnd5e.referee.use import Use
from bot.engine.state.referee import positions
from bot.engine.state.referee.board import Board

_LEAVES = {
    "vex": Lingering(lingering.VEXED, ends=Ends.SOURCE_END, cause="Vex"),
    "sap": Lingering(
        "sapped",
        boons=Boons((Modifier("attack", edge=-1),)),
        ends=Ends.SOURCE_START,
        ends_on=("use",),
        cause="Sap",
    ),
    "slow": Lingering(
        "slowed", boons=Boons((Modifier("speed", "-10"),)), ends=Ends.SOURCE_START, cause="Slow"
    ),
}


def on_hit(board: Board, use: Use, target: str, key: str) -> None:
    """Apply the weapon's mastery. Push can do harm to a plan, so it is used only if it is the intent's choice."""
    who, mastery, sheet = use.who, use.power.mastery, board.sheets[target]
    if mastery == "cleave" and who in board.stances and not costs.has_spent(board, who, mastery):
        if second := next((each for each in positions.engaged_with(board, who) if each != target), None):
            costs.spend(board, who, mastery)
            board.tell(f"The blow cleaves on into {board.name(second)}.")
            effects.take_steps(
                board, replace(use, adds_modifier=False), use.power.effects, second, f"{key}/cleave"
            )
    elif sheet.down:
        return
    elif mastery in _LEAVES:
        lingering.give(board, target, _LEAVES[mastery], who)
    elif mastery == "topple" and "prone" not in conditions_of(sheet):
        if not d20.save(board, target, "CON", use.usable.dc, f"{key}/topple", "Topple", ["prone"]):
            lingering.give(board, target, Lingering("prone", cause="Topple"), who)
    elif mastery == "push" and "push" in use.intent.choice.lower() and size_of(sheet) in SIZES[:4]:
        board.tell(f"{sheet.name} is pushed 10 feet away.")
        if target in board.stances:
            board.change_stance(target, spot=positions.new_spot(board))
