"""Fits a turn of a fight into the few small lines that a phone has room for. The rest is behind a button."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from bot.domain.phrases import ENGLISH, Language
from bot.domain.results import (
    CheckAsked,
    DecisionOpen,
    Deed,
    FightTurn,
    Happened,
    Result,
    RollMade,
    SceneChanged,
)
from bot.domain.story import Outcome
from bot.engine.text import clip
from bot.engine.wording.fights import decision_question, fight_turn_line, happened_line, health_text
from bot.engine.wording.results import is_told, outcome_lines, result_lines, without_repeats

MOST_LINES = 6
LINE_WIDTH = 40  # characters of small print that fit across a phone
_MINOR = (Deed.LOSES, Deed.ACTS, Deed.SAVES, Deed.THREATENS, Deed.JOINS, Deed.MOVES_AWAY, Deed.CLOSES)
_TOLD_BY_HEALTH = (Deed.HITS, Deed.CRITS, Deed.HURT, Deed.HEALS, Deed.COMES_ROUND)
_GRAVE = (
    Deed.DIES,
    Deed.LEVELS_UP,
    Deed.SLIPS,
    Deed.EARNS,
    Deed.FLEES,
    Deed.SURRENDERS,
    Deed.CORRECTED,
    Deed.KEPT,
    Deed.COUNTERED,
    Deed.CASTS,
    Deed.GAINS,
)


def is_fight_turn(outcome: Outcome) -> bool:
    """Whether a take was part of a fight, its last turn included."""
    return any(
        isinstance(each, FightTurn) or (isinstance(each, SceneChanged) and each.fight_ended)
        for each in outcome.results
    )


def brief_lines(outcome: Outcome, language: Language = ENGLISH) -> Sequence[str]:
    """Word a take for a phone: all of it outside a fight, and in one what matters most, within `MOST_LINES`.

    That is each deed if they fit, or else how everyone is left. Last come what waits for a player, and who is up.
    """
    if not outcome.results:
        return outcome.notes
    results = without_repeats(outcome.results)
    if not is_fight_turn(outcome):  # the choices are on their buttons
        shown = (replace(each, choices=()) if isinstance(each, DecisionOpen) else each for each in results)
        return result_lines(filter(is_told, shown), language)
    events = [each for each in results if isinstance(each, Happened) and each.deed is not Deed.USES]
    if not events and _height(whole := outcome_lines(outcome, language)) <= MOST_LINES:
        return whole
    closing = _fitted(_closing(results, language), MOST_LINES - 2)
    room = MOST_LINES - _height(closing)
    others = result_lines((each for each in results if _is_besides(each, has_deeds=bool(events))), language)
    ways = (
        [happened_line(each, language) for each in events if each.deed is not Deed.THREATENS],
        [happened_line(each, language) for each in events if each.deed not in _MINOR],
    )
    fitting = next((way for way in ways if _height(way) + bool(others) <= room), None)
    return [*_fitted([*(fitting or _how_they_are_left(events, language)), *others], room), *closing]


def _closing(results: Sequence[Result], language: Language) -> list[str]:
    lines = []
    for each in reversed(results):
        if isinstance(each, DecisionOpen) and each.holds:
            lines.append(decision_question(replace(each, stakes="", bargain=""), language))
        elif isinstance(each, CheckAsked):
            lines.append(
                language.say("🎲 {name} to roll {about}", name=each.check.character, about=each.check.label)
            )
    for each in results:
        if isinstance(each, FightTurn):
            whole = fight_turn_line(each, language)
            is_short = len(whole) <= LINE_WIDTH and not lines
            lines.insert(0, whole if is_short else fight_turn_line(replace(each, following=""), language))
        elif isinstance(each, SceneChanged) and each.fight_ended:
            lines.insert(0, language.say("⚔️ The fight is over"))
    return lines


def _is_besides(result: Result, *, has_deeds: bool) -> bool:
    """Whether it is something that neither the deeds nor the closing lines tell.

    In a fight that the general tools run, changes matter more than the rolls that led to them.
    """
    if isinstance(result, SceneChanged):
        return not result.fight_ended
    if isinstance(result, RollMade):
        return has_deeds and not result.is_working
    return not isinstance(result, Happened | FightTurn | DecisionOpen | CheckAsked)


def _how_they_are_left(events: Sequence[Happened], language: Language) -> list[str]:
    """Each one's health, those in numbers first, and then what else must not be missed."""
    left = {
        each.target or each.who: each.health
        for each in events
        if each.deed in _TOLD_BY_HEALTH and each.health
    }
    names = sorted(left, key=lambda name: left[name].count is None)
    grave = (happened_line(each, language) for deed in _GRAVE for each in events if each.deed is deed)
    missed = ", ".join(dict.fromkeys(each.who for each in events if each.deed is Deed.MISSES))
    return _packed(
        [
            *(f"{name} {health_text(left[name], language)}" for name in names),
            *grave,
            *([language.say("Missed: {names}", names=missed)] if missed else []),
        ]
    ) or [happened_line(each, language) for each in events]


def _packed(pieces: Iterable[str]) -> list[str]:
    lines: list[str] = []
    for piece in pieces:
        if lines and len(lines[-1]) + len(piece) + 3 <= LINE_WIDTH:
            lines[-1] += f" · {piece}"
        else:
            lines.append(piece)
    return lines


def _height(lines: Iterable[str]) -> int:
    """How many lines they take on a phone. One that wraps does so between words, and loses some room."""
    return sum(1 if len(each) <= LINE_WIDTH else -(-len(each) // (LINE_WIDTH - 4)) for each in lines)


def _fitted(lines: Sequence[str], room: int) -> list[str]:
    """The first lines, the last of them cut short if there are more."""
    kept: list[str] = []
    for place, line in enumerate(lines):
        left = room - _height(kept)
        is_last = place == len(lines) - 1
        if _height([line]) > left - (not is_last):
            width = LINE_WIDTH if left == 1 else left * (LINE_WIDTH - 4)
            return [*kept, clip(line if is_last else f"{line} …", width)]
        kept.append(line)
    return kept
