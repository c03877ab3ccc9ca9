"""Puts what a turn rolled and changed into words: the small lines under a reply."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import assert_never

from bot.domain.phrases import ENGLISH, Language
from bot.domain.results import (
    ChangeLeftOut,
    CheckAsked,
    DecisionOpen,
    Deed,
    EntryChange,
    FightTurn,
    FileWritten,
    HandoutGiven,
    Happened,
    NotePassed,
    PinWritten,
    PlainLine,
    Result,
    RollMade,
    RulingMade,
    SceneChanged,
    SheetChanged,
    SheetJoined,
    SheetResult,
    ThingChange,
    TrackerWritten,
    WorldResult,
)
from bot.domain.state import EntityKind, Section, Tracker
from bot.domain.story import Outcome
from bot.engine.text import clip, one_line
from bot.engine.wording.changes import changes_text
from bot.engine.wording.display import DONE, ICONS, headline
from bot.engine.wording.fights import decision_line, fight_turn_line, happened_line
from bot.engine.wording.rolls import check_line, roll_line

__all__ = ["outcome_lines", "result_lines"]

_LINE_LENGTH = 350
_MOST_CHANGE_LINES = 12


def outcome_lines(outcome: Outcome, language: Language = ENGLISH) -> Sequence[str]:
    """Word a take's results for a reader. One that an earlier release stored has only its English lines."""
    return result_lines(without_repeats(outcome.results), language) if outcome.results else outcome.notes


def result_lines(results: Iterable[Result], language: Language = ENGLISH) -> list[str]:
    """Word results, a line each. Changes to the world share lines, and too many changes are cut short."""
    lines: list[str] = []
    for are_changes, run in groupby(results, lambda each: isinstance(each, SheetResult | WorldResult)):
        if are_changes:
            lines += _change_lines(list(run), language)
        else:
            lines += (text for each in run for text in _texts(each, language))
    return lines


def prompt_notes(results: Sequence[Result]) -> list[str]:
    """Word results as later prompts read them: without the arithmetic of a fight, or offers that will have lapsed."""
    told = filter(is_told, without_repeats(results))
    return result_lines(_with_its_words(each) for each in told if not isinstance(each, NotePassed))


def _with_its_words(result: Result) -> Result:
    """A handout's first words go with its turn, for summaries and search to find."""
    if not isinstance(result, HandoutGiven):
        return result
    return PlainLine(clip(f"Handout, “{result.name}”: {one_line(result.text)}", _LINE_LENGTH))


def without_repeats(results: Sequence[Result]) -> list[Result]:
    """Leave out of each sheet's changes the health and conditions that a fight's deeds have told."""
    events = [each for each in results if isinstance(each, Happened)]
    told = {(each.who, each.what) for each in events if each.deed in (Deed.GAINS, Deed.LOSES, Deed.USES)}
    left = {each.target or each.who: each.health for each in events if each.health}

    def is_repeat(name: str, change: ThingChange) -> bool:
        line = change.after or change.before if isinstance(change, EntryChange) else None
        if line is None or line.section is Section.CONDITION:
            return line is not None and (name, line.name) in told
        health = left.get(name)
        if health is None or health.count is None:
            return health is not None and line.text == health.wounds
        return line.section is Section.RESOURCE and (line.count, line.maximum) == (
            health.count,
            health.maximum,
        )

    return [
        replace(each, changes=tuple(it for it in each.changes if not is_repeat(each.name, it)))
        if events and isinstance(each, SheetChanged)
        else each
        for each in results
    ]


def is_told(result: Result) -> bool:
    """Whether a result is worth a line of its own, and is not only arithmetic or a button."""
    is_working = isinstance(result, RollMade) and result.is_working
    return not is_working and (not isinstance(result, DecisionOpen) or result.holds)


def _change_lines(results: Sequence[Result], language: Language) -> list[str]:
    sheets = [text for each in results if isinstance(each, SheetResult) for text in _texts(each, language)]
    world = [text for each in results if isinstance(each, WorldResult) for text in _texts(each, language)]
    lines = [clip(line, _LINE_LENGTH) for line in (*sheets, *_packed(world))]
    if len(lines) <= _MOST_CHANGE_LINES:
        return lines
    return [*lines[: _MOST_CHANGE_LINES - 1], language.say("…and more, which /world shows")]


def _texts(result: Result, language: Language) -> Iterator[str]:
    match result:
        case RollMade():
            yield f"🎲 {result.who}, {roll_line(result.roll, language)}"
        case CheckAsked():
            yield check_line(result.check, language)
        case SheetJoined(name, health):
            if health:
                pool = f"{health.name} {health.count}/{health.maximum}"
                yield language.say("{name} joins with {health}", name=name, health=pool)
            else:
                yield language.say("{name} joins", name=name)
        case SheetChanged():
            if said := changes_text(result.kind, result.changes, language):
                yield f"{result.name} {said}"
        case SceneChanged():
            yield from [f"{ICONS[EntityKind.SCENE]} {result.place}"] * bool(result.place)
            yield from [f"🕰️ {result.time}"] * bool(result.time)
            yield from [language.say("⚔️ The fight is over")] * result.fight_ended
        case PinWritten():
            yield f"{ICONS[EntityKind.PIN]} {one_line(result.text)}"
        case FileWritten():
            yield f"{ICONS[result.kind]} {result.name if result.is_new else _updated(result.name, language)}"
        case TrackerWritten():
            yield _tracker_text(result, language)
        case HandoutGiven():
            yield f"{ICONS[EntityKind.HANDOUT]} {result.name}"
        case NotePassed():
            yield language.say("🤫 The GM has passed someone a private note.")
        case FightTurn():
            yield fight_turn_line(result, language)
        case Happened():
            yield happened_line(result, language)
        case DecisionOpen():
            yield decision_line(result, language)
        case RulingMade():
            yield language.say("⚖️ Ruling: {text}", text=result.text)
        case ChangeLeftOut():
            yield language.say(
                "One of the GM's changes was left out: an edit made while it wrote had made it impossible."
            )
        case PlainLine():
            yield result.text
        case _:
            assert_never(result)


def _tracker_text(result: TrackerWritten, language: Language) -> str:
    icon = ICONS[result.kind]
    if result.before not in (None, result.value):
        size = f"/{result.maximum}" if result.maximum else ""
        done = f", {language.say(DONE[result.kind])}" if result.done else ""
        return f"{icon} {result.name} {result.before} → {result.value}{size}{done}"
    tracker = Tracker(
        id="", kind=result.kind, name=result.name, value=result.value, maximum=result.maximum,
        owed_by=result.owed_by, owed_to=result.owed_to,
    )  # fmt: skip
    title = headline(tracker, language)
    if result.done:
        return f"✅ {title}"
    return f"{icon} {title if result.before is None else _updated(title, language)}"


def _updated(name: str, language: Language) -> str:
    return language.say("{name} updated", name=name)


def _packed(pieces: Iterable[str]) -> list[str]:
    lines: list[str] = []
    for piece in pieces:
        if lines and len(lines[-1]) + len(piece) < _LINE_LENGTH // 2:
            lines[-1] += f" · {piece}"
        else:
            lines.append(piece)
    return lines
