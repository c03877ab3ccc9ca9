"""Puts rolls and checks into words."""

import re

from bot.domain.phrases import ENGLISH, Count, Language
from bot.domain.results import Check, Reading, RolledTerm, RollResult
from bot.domain.story import Move
from bot.engine.text import clip

_FATE = {1: "+", 0: "0", -1: "−"}
_FACES_LENGTH = 400
_PLURAL_ENDING = re.compile(r"(?<=ss|ch|sh)es$|(?<!s)s$")


def roll_line(roll: RollResult, language: Language = ENGLISH) -> str:
    """Word a whole roll: `Stealth: d20 [14] + 2 DEX = 16 vs 12: success`."""
    label = f"{roll.label}: " if roll.label else ""
    return f"{label}{working(roll, language)} = {outcome(roll, language)}".strip()


def outcome(roll: RollResult, language: Language = ENGLISH, *, mark: str = "") -> str:
    """Word how a roll came out, without its working: `16 vs 12: success`. `mark` goes around the total."""
    total, said = f"{mark}{total_text(roll, language)}{mark}", verdict(roll, language)
    is_only_read = roll.difficulty is None and roll.reading and roll.reading.name
    return f"{total}{':' if is_only_read else ''} {said}".strip()


def total_text(roll: RollResult, language: Language = ENGLISH) -> str:
    """Word a roll's total: `16`, `3 successes` or `4 (Great)`."""
    if roll.counts_successes:
        return Count(roll.total, "success", "successes").worded(language)
    return f"{roll.total} ({roll.reading.rung})" if roll.reading and roll.reading.rung else str(roll.total)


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
    if roll.reading:
        band = _band(roll.reading)
        if band and roll.difficulty is not None:
            band = language.say("vs {difficulty}: {band}", difficulty=roll.difficulty, band=band)
        said += [band] if band else []
    elif roll.succeeds:
        said.append(language.say("vs {difficulty}: success", difficulty=_target(roll, language)))
    elif roll.succeeds is not None:
        said.append(language.say("vs {difficulty}: failure", difficulty=_target(roll, language)))
    if roll.natural in (1, 20):
        said.append(language.say("(natural {face})", face=roll.natural))
    return " ".join(said)


def loss_line(resource: str, amount: int, roll: RollResult | None, language: Language = ENGLISH) -> str:
    """Word what a check has cost: `Loses 4 Sanity (d6 [4]).`"""
    if roll is None:
        return language.say("Loses {amount} {resource}.", amount=amount, resource=resource)
    return language.say(
        "Loses {amount} {resource} ({dice}).", amount=amount, resource=resource, dice=working(roll, language)
    )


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


def _band(reading: Reading) -> str:
    """The system's word for the result, and the margin where the system counts one."""
    if not (reading.name and reading.margin_name and reading.margin > 0):
        return reading.name
    unit = _PLURAL_ENDING.sub("", reading.margin_name) if reading.margin == 1 else reading.margin_name
    return f"{reading.name}, {reading.margin} {unit}"


def _target(roll: RollResult, language: Language) -> str:
    """A bare number is one to reach, so any other comparison is spelt out."""
    match roll.comparison:
        case "<=":
            return language.say("{number} or less", number=roll.difficulty)
        case "<":
            return language.say("less than {number}", number=roll.difficulty)
        case ">":
            return language.say("more than {number}", number=roll.difficulty)
        case "=":
            return language.say("exactly {number}", number=roll.difficulty)
    return str(roll.difficulty)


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
