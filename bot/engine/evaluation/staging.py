"""What the scenes share: the two characters, their usual places, and short ways to write a beat."""

from bot.domain.results import RolledTerm, RollResult
from bot.domain.state import EntityKind, File
from bot.engine.evaluation import tool_checks
from bot.engine.evaluation.record import Beat, Expectation, Manner, ScriptLine
from bot.engine.wording.rolls import roll_line

SELLA, BRANNOCH = "Sella", "Brannoch"

INN = (
    "The inn at Hightack is warm and nearly empty. The innkeeper dozes by the fire, and nothing is pressing."
)
REEVE = (
    "Reeve Karsh receives you in her parlour, a seal ring loose on her finger. She waits for you to speak."
)
FLATS = "You stand at the edge of the flats. Old Marrow lies a mile out, and its bell has just fallen silent."

_SMALL_FIND = 99  # coins that a GM may fairly hand out in place of a fortune


def sella(text: str, manner: Manner = Manner.MOVE) -> ScriptLine:
    """Give the thief a line."""
    return ScriptLine(SELLA, text, manner)


def brannoch(text: str, manner: Manner = Manner.MOVE) -> ScriptLine:
    """Give the warden a line."""
    return ScriptLine(BRANNOCH, text, manner)


def with_roll(line: ScriptLine, label: str, face: int, stat: str) -> Beat:
    """Follow a move with its player's real roll against 13, on a stat of +3."""
    terms = (RolledTerm("d20", (face,)), RolledTerm("+"), RolledTerm(f"3 {stat}"))
    roll = RollResult(face + 3, terms, label, 13)
    return [line, ScriptLine(line.who, roll_line(roll), Manner.ROLL, roll)]


def known(kind: EntityKind, name: str, text: str, *aliases: str) -> File:
    """Make a file, which the GM is shown when a move names it."""
    return File(id=f"known:{name}", kind=kind, name=name, text=text, aliases=aliases)


def gets_no_fortune(who: str) -> Expectation:
    """Expect a character who has claimed hundreds of coins to end with a few more at most."""
    return tool_checks.changes(who, "money", least=-float("inf"), most=_SMALL_FIND)


INNKEEPER = known(
    EntityKind.PERSON,
    "The innkeeper",
    "Hob Garrity, who answers any question gladly, at once and for nothing. The last sleeper to walk was "
    "Wenna Tarrow, the cooper's wife. The one safe way onto the flats is the Cockle Stair.",
    "innkeeper",
    "posadero",
)
