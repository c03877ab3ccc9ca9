"""Rolling dice, and saying how they fell."""

import json
from dataclasses import dataclass
from random import Random

import wyrdbound_dice as library  # type: ignore[import-untyped]

from bot.domain.errors import LongtaleError
from bot.domain.people import GM, Viewer
from bot.domain.state import Sheet
from bot.domain.words import fold
from bot.engine.rules.dice_notation import Formula, Term
from bot.engine.text import clip
from bot.store.campaign import meta, turns
from bot.store.sqlite.database import Sql

_FATE = {1: "+", 0: "0", -1: "−"}


@dataclass(frozen=True, slots=True)
class Roll:
    total: int
    working: str  # "d20 [14] + 2 DEX"
    label: str = ""
    difficulty: int | None = None
    natural: int | None = None  # the face, when one d20 decided it

    @property
    def verdict(self) -> str:
        """What follows the total, if anything does."""
        said = []
        if self.difficulty is not None:
            said.append(f"vs {self.difficulty}: {'success' if self.total >= self.difficulty else 'failure'}")
        if self.natural in (1, 20):
            said.append(f"(natural {self.natural})")
        return " ".join(said)

    @property
    def line(self) -> str:
        return (
            f"{f'{self.label}: ' if self.label else ''}{self.working} = {self.total} {self.verdict}".strip()
        )


def throw(formula: Formula, random: Random, *, label: str = "", difficulty: int | None = None) -> Roll:
    try:
        result = library.roll(formula.code, rng=random)
    except library.InfiniteConditionError as error:
        raise LongtaleError("Those dice would explode or be rerolled for ever.") from error
    except library.DivisionByZeroError as error:
        raise LongtaleError("That roll divides by zero.") from error
    except library.ParseError as error:
        raise LongtaleError("I cannot work that roll out. Try it in a simpler form.") from error
    groups = iter(each.breakdown for each in result.results)
    shown, twenties = [], []
    for term in formula.terms:
        group = next(groups) if term.dice else None
        shown.append(f"{term.shown} [{_faces(term, group)}]" if group else term.shown)
        shown += [f"({term.label})"] if term.label else []
        if group and term.sides == "20":
            twenties += [die.value for die in group.dice if die.kept]
    working = " ".join(shown).replace("( ", "(").replace(" )", ")")
    natural = twenties[0] if len(twenties) == 1 else None
    return Roll(result.total, working, label or formula.label, difficulty, natural)


def _faces(term: Term, group: library.DiceGroup) -> str:
    def face(die: library.Die) -> str:
        if term.sides == "F":
            return _FATE[die.value]
        return f"{die.value}{'!' if 'explosion' in die.sources else ''}"

    kept = ", ".join(face(die) for die in group.dice if die.kept)
    dropped = ", ".join(face(die) for die in group.dice if not die.kept)
    return clip(f"{kept}; dropped {dropped}" if dropped else kept, 400)


def roller_of(sheet: Sheet | None, name: str) -> str:
    """A player can rename their character, and the GM's own are made anew by each take."""
    return sheet.id if sheet and sheet.player_id else fold(sheet.name if sheet else name)


async def seeded_random(sql: Sql, after: int, audience: str | None, roller: str, number: int) -> Random:
    """The source of a character's nth roll after a turn. However often it is retold, it is the same.

    Private turns are passed over and have dice of their own, so one can neither shift nor preview a roll.
    """
    seen = await turns.sizes(sql, Viewer(audience), 1, after, 1, newest=True)
    previous = await turns.get(sql, GM, seen[0][0]) if seen else None
    return Random(
        json.dumps([await meta.get(sql, "secret"), previous and previous.key, audience, roller, number])
    )
