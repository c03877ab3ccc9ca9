"""What a game with code of its own decides in the referee's place. It is loaded only for a table that plays it."""

from collections.abc import Sequence
from importlib import import_module
from random import Random
from typing import TYPE_CHECKING, Protocol, cast

from bot.domain.decisions import Alternative, Blow, Decision, Throw
from bot.domain.fights import Intent
from bot.domain.game_system import GameSystem
from bot.domain.state import Entry, Sheet

if TYPE_CHECKING:
    from bot.engine.state.referee.board import Board
    from bot.engine.state.referee.conditions import Modifiers
    from bot.engine.state.referee.weapons import Arms


class MustChoose(Exception):
    """A turn cannot go on until a player has chosen. It is dropped, and played again with their answer."""

    def __init__(self, decision: Decision) -> None:
        self.decision = decision


class Ruleset(Protocol):
    """The module `bot.engine.state.<ruleset>.referee.ruleset`."""

    def modifiers(self, sheet: Sheet, stat: str, random: Random) -> "Modifiers":
        """Add up what changes a check that a player rolls unasked."""

    def prepare(self, board: "Board", throw: Throw) -> Throw:
        """Apply to a check all that changes it, and use up what helps only once."""

    def stopped_by(self, sheet: Sheet) -> Entry | None:
        """Find the condition that keeps a character from acting."""

    def may_recover(self, board: "Board", who: str) -> bool:
        """Whether a fighter who is down, or stopped for no set number of rounds, may yet fight on unaided."""

    def afflict(self, board: "Board", who: str, typed: str, by: int) -> bool:
        """Give or ease a condition that the GM has named. False if it is to be done in the general way."""

    def attacks_of(self, sheet: Sheet) -> "list[Arms]":
        """List the attacks that a player can tap, with bare hands last."""

    def standing_orders(self) -> list[str]:
        """List the reactions that a player can leave as a standing order."""

    def wound(self, board: "Board", blow: Blow) -> None:
        """Deal damage that comes of a check. The blow's `using` is its kind."""

    def heal(self, board: "Board", who: str, amount: int, by: str = "") -> None:
        """Give health back."""

    def is_dying(self, sheet: Sheet) -> bool:
        """Whether a character who is down rolls on their turn."""

    def cling_on(self, board: "Board", who: str, key: str) -> None:
        """Make that roll."""

    def initiative(self, board: "Board", who: str, *, is_surprised: bool) -> int:
        """Roll a fighter's place in the order."""

    def accept(self, board: "Board", intents: Sequence[Intent]) -> list[Intent]:
        """Refuse intents that could never be carried out, and give those that are to be kept for a turn."""

    def use(self, board: "Board", intent: Intent, key: str) -> None:
        """Carry out an intent at once, outside the order of any fight."""

    def needs_roll(self, board: "Board", intents: Sequence[Intent]) -> bool:
        """Whether a turn with these intents has its fighter roll."""

    def begin_turn(self, board: "Board", who: str) -> None:
        """Do what happens as a turn begins, unless that has been done."""

    def take_turn(self, board: "Board", who: str, intents: Sequence[Intent]) -> bool:
        """Carry out intents, or with none choose for one of the GM's characters. False if the turn goes on."""

    def end_turn(self, board: "Board", who: str) -> None:
        """Do what happens as a turn ends."""

    def between_turns(self, board: "Board", after: str) -> None:
        """Do what others do once a fighter's turn has ended."""

    def answer(self, board: "Board", decision: Decision, choice: Alternative) -> None:
        """Carry on from a decision about a power."""

    def settle(self, board: "Board") -> None:
        """Bring in line what hangs on something else, which may have been changed in any way."""

    def reward(self, board: "Board") -> None:
        """Give what a fight that is ending has earned."""

    def pass_time(self, board: "Board", minutes: int) -> None:
        """Do what the passing of time does, besides ending conditions."""

    def recover(self, board: "Board", who: str, rest: str, key: str, dice: int | None) -> None:
        """Give back what a rest does, besides what the system's fields say. `dice` is how many to spend."""

    def briefing(self, board: "Board") -> list[str]:
        """Tell the GM what each character can use."""

    def standing(self, board: "Board", who: str) -> list[str]:
        """Tell the GM more of how a fighter stands."""


def ruleset_of(system: GameSystem) -> Ruleset | None:
    """Load a system's ruleset, if it has one."""
    if not system.ruleset:
        return None
    return cast(Ruleset, import_module(f"bot.engine.state.{system.ruleset}.referee.ruleset"))
