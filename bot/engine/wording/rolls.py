"""Puts rolls and checks into words."""

from bot.domain.phrases import ENGLISH, Language
from bot.domain.results import Check, RolledTerm, RollResult
from bot.domain.story import Move
from bot.engine.text import clip

_FATE = {1: "+", 0: "0", -1: "−"}
_FACES_LENGTH = 400


def roll_line(roll: RollResult, language: Language = ENGLISH) -> str:
    """Word a whole roll: `Stealth: d20 [14] + 2 DEX = 16 vs 12: success`."""
    label = f"{roll.label}: " if roll.label else ""
    return f"{label}{working(roll, language)} = {roll.total} {verdict(roll, language)}".strip()


def working(roll: RollResult, language: Language = ENGLISH) -> str:
    """Word a roll's arithmetic: `d20 [14] + 2 DEX`."""
    shown = []
    for term in roll.terms:
        shown.append(f"{term.shown} [{_faces(term, language)}]" if term.faces else term.shown)
        shown += [f"({term.label})"] if term.label else []
    return " ".join(shown).replace("( ", "(").replace(" )", ")")


def verdict(roll: RollResult, language: Language = ENGLISH) -> str:
    """Word what follows the total, which may be nothing: `vs 12: success (natural 20)`."""
    said = []
    if roll.succeeds:
        said.append(language.say("vs {difficulty}: success", difficulty=roll.difficulty))
    elif roll.succeeds is not None:
        said.append(language.say("vs {difficulty}: failure", difficulty=roll.difficulty))
    if roll.natural in (1, 20):
        said.append(language.say("(natural {face})", face=roll.natural))
    return " ".join(said)


def check_line(check: Check, language: Language = ENGLISH) -> str:
    """Word the GM's request for a roll."""
    dice = check.dice
    if check.difficulty is not None:
        dice = language.say("{dice} vs {difficulty}", dice=dice, difficulty=check.difficulty)
    return language.say(
        "🎲 {character} to roll {label} ({dice}). At stake: {stakes}",
        character=check.character,
        label=check.label,
        dice=dice,
        stakes=check.stakes,
    )


def own_roll_line(roll: RollResult, language: Language = ENGLISH, *, was_asked: bool) -> str:
    """Word a player's own roll, as the text of their move."""
    line = roll_line(roll, language)
    # No label can pass for this beginning, as the spaces in a label are evened out.
    return language.say("As asked.  {roll}", roll=line) if was_asked else line


def move_text(move: Move, language: Language = ENGLISH) -> str:
    """Give a move's text for a reader: a roll in their language, and anything else as it was stored."""
    return own_roll_line(move.roll, language, was_asked=move.check is not None) if move.roll else move.text


def _faces(term: RolledTerm, language: Language) -> str:
    exploded, left_out = set(term.exploded), set(term.dropped)
    faces = [
        _FATE.get(value, str(value)) if term.is_fate else f"{value}{'!' * (place in exploded)}"
        for place, value in enumerate(term.faces)
    ]
    kept = ", ".join(face for place, face in enumerate(faces) if place not in left_out)
    dropped = ", ".join(face for place, face in enumerate(faces) if place in left_out)
    said = language.say("{kept}; dropped {dropped}", kept=kept, dropped=dropped) if dropped else kept
    return clip(said, _FACES_LENGTH)
