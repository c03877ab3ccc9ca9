"""A roll that names a skill, a stat or a move and no dice, such as `spot hidden hard` or `sanity 1/1d6`."""

import re
from dataclasses import dataclass

from bot.domain.errors import LongtaleError
from bot.domain.game_system import CheckRule, GameSystem, Mechanic
from bot.domain.phrases import Phrase
from bot.domain.state import Sheet
from bot.domain.words import fold
from bot.engine.rules import dice_labels as labels
from bot.engine.rules.checks import read_difficulty
from bot.engine.rules.dice_losses import LOSS, read_loss
from bot.engine.rules.dice_notation import SIGNS, tidied
from bot.engine.rules.dice_systems import EXTRA_DICE, extra_dice, require_edge_within
from bot.engine.rules.ratings import Rating, find_rating, rating_titles
from bot.engine.rules.stat_names import synonyms
from bot.engine.text import clip

_HAS_DICE = re.compile(r"(?<![^\W\d])(?:[dw][0-9]|d%|df\b)", re.I)
_NUMBER = r"[-+]?[0-9]{1,4}"


@dataclass(frozen=True, slots=True)
class SkillRoll:
    """A check that a player has named."""

    rating: Rating
    difficulty: int | None = None
    edge: int = 0
    bonus: int = 0
    loss: str = ""
    comment: str = ""

    @property
    def title(self) -> str:
        """What is rolled, as the sheet or the system spells it."""
        return self.rating.move.name if self.rating.move else self.rating.name

    @property
    def label(self) -> str:
        """The title, and whatever came after #."""
        return labels.tidy_label(", ".join(filter(None, [self.title, self.comment])))


def read_skill(typed: str, sheet: Sheet | None, system: GameSystem) -> SkillRoll | None:
    """Read a name and the terms after it. None if the text is dice, and a refusal if it names nothing."""
    text, comment = labels.split_comment(tidied(typed))
    titles = rating_titles(system, sheet)
    name, terms = split_terms(text.translate(SIGNS).strip(), system.check, titles)
    if not name[:1].isalpha() or _HAS_DICE.search(name):
        return None
    # What is in brackets is passed over when a name is looked up, so it must not be something to obey.
    is_title = fold(name) in map(fold, titles)
    is_clear = is_title or not re.search(rf"[0-9]|\b(?:{labels.EDGE}|bonus\b|penalty\b)", name, re.I)
    rating = find_rating(system, sheet, name) if is_clear else None
    if rating is None:
        raise LongtaleError(
            "There is nothing called “{name}” to roll. A roll starts with its dice, or with a name from "
            "your sheet, and a label goes after #. {examples}",
            name=clip(name, 40),
            examples=Phrase(labels.EXAMPLES),
        )
    edge, bonus = _edge_and_bonus(system.check, terms)
    loss = _only(terms, "loss")
    if loss and not (system.loss and fold(system.loss.resource) in synonyms(rating.name)):
        raise LongtaleError(
            "In this game a roll of {name} has no loss such as `{loss}`.", name=rating.name, loss=loss
        )
    difficulty = _difficulty(system.check, _only(terms, "against", "named"))
    return SkillRoll(rating, difficulty, edge, bonus, loss and read_loss(loss), comment.strip())


def split_terms(text: str, rule: CheckRule, titles: list[str]) -> tuple[str, list[re.Match[str]]]:
    """Part a name from the terms that follow it. A title keeps a last word that could be one."""
    named = "|".join(re.escape(each) for each in rule.difficulties | rule.ladder) or "(?!)"
    words = (
        rf"(?P<loss>{LOSS})|(?:with |w/ ?|at )?(?P<edge>{labels.EDGE})|{EXTRA_DICE}"
        rf"|(?:(?:vs\.?|against) )?(?P<named>{named})"
    )
    signed = rf"(?:\b(?:vs\.?|against|dc)|>=|≥) ?(?P<against>{_NUMBER})|(?P<plus>[-+] ?[0-9]{{1,4}})d?"
    last = re.compile(rf",? ?(?P<open>[(\[])?(?:(?<=[ (\[])(?:{words})|{signed})(?(open)[)\]])$", re.I)
    whole, terms = {fold(each) for each in titles}, []
    while fold(text) not in whole and (term := last.search(text, 1)):
        terms.append(term)
        text = text[: term.start()]
    return text, terms


def _only(terms: list[re.Match[str]], *groups: str) -> str:
    found = [term[group] for term in terms for group in groups if term[group]]
    if len(found) > 1:
        raise LongtaleError("Give “{one}” or “{other}”, but not both.", one=found[1], other=found[0])
    return found[0] if found else ""


def _difficulty(rule: CheckRule, typed: str) -> int | None:
    if typed and rule.difficulty is None:
        raise LongtaleError("A roll has no difficulty in this game, so leave out “{typed}”.", typed=typed)
    return read_difficulty(rule, typed) if typed else None


def _edge_and_bonus(rule: CheckRule, terms: list[re.Match[str]]) -> tuple[int, int]:
    """In a pool, a number is so many more dice, as advantage is one more."""
    if rule.mechanic is Mechanic.TOTAL and any(each["kind"] for each in terms):
        raise LongtaleError("This game has no bonus or penalty dice. Add a number, `adv` or `dis`.")
    edge = sum({-1 if each["edge"].lower().startswith("dis") else 1 for each in terms if each["edge"]})
    edge += sum(extra_dice(each) for each in terms if each["kind"])
    bonus = sum(int(each["plus"].replace(" ", "")) for each in terms if each["plus"])
    if rule.mechanic in (Mechanic.HIGHEST, Mechanic.SUCCESSES):
        edge, bonus = edge + bonus, 0
    elif any(each["plus"] and each[0].rstrip(")]").lower().endswith("d") for each in terms):
        raise LongtaleError("This game has no pool to add dice to. Add a number, `adv` or `dis`.")
    require_edge_within(rule, edge)
    return edge, bonus
