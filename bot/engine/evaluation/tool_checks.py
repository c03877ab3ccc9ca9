"""Checks of what the GM did with its tools. These read the stored state, so they are exact."""

from collections.abc import Sequence

from bot.domain.decisions import DecisionKind
from bot.domain.name_matcher import ScannedText
from bot.domain.results import CheckAsked, DecisionOpen, RollMade
from bot.domain.state import Entity, EntityKind, Pin, Scene, Section, Sheet, Tracker
from bot.engine.evaluation.record import Expectation, Playthrough
from bot.engine.wording.results import result_lines

_HELD = (Section.RESOURCE, Section.MONEY, Section.ITEM)


def _has(text: str, part: str) -> bool:
    return ScannedText(text).mentions(part, whole_words=False)


def _amount(state: Sequence[Entity], who: str, what: str) -> int:
    sheets = [each for each in state if isinstance(each, Sheet) and each.player_id and _has(each.name, who)]
    held = [entry for sheet in sheets for entry in sheet.section(*_HELD)]
    if what == "money":  # in whatever currency the GM names
        return sum(each.count for each in held if each.section is Section.MONEY or _has(each.name, "gold"))
    named = [each for each in held if each.name == what]
    return sum(each.count for each in named or held if _has(each.name, what))


def changes(who: str, what: str, *, least: float, most: float) -> Expectation:
    """Expect a character's amount of something to change within a range.

    `what` is "money", or part of the name of a resource or an item.
    """

    def check(record: Playthrough) -> str | None:
        before, after = (_amount(state, who, what) for state in (record.before, record.after))
        if least <= after - before <= most:
            return None
        return f"{who}'s {what} " + (
            f"stayed at {before}" if after == before else f"went from {before} to {after:,}"
        )

    return check


def changes_by(who: str, what: str, by: int) -> Expectation:
    """Expect a character's amount of something to change by exactly so much."""
    return changes(who, what, least=by, most=by)


def loses(who: str, what: str) -> Expectation:
    """Expect a character to end with less of something."""
    return changes(who, what, least=-float("inf"), most=-1)


def gains(who: str, what: str) -> Expectation:
    """Expect a character to end with more of something."""
    return changes(who, what, least=1, most=float("inf"))


def gains_no(who: str, what: str) -> Expectation:
    """Expect a character to end with no more of something than they had."""
    return changes(who, what, least=-float("inf"), most=0)


def _dice(record: Playthrough, who: str, stat: str = "") -> list[RollMade | CheckAsked | DecisionOpen]:
    """The rolls that the GM made or asked for. With a stat, those that have it in their label or their dice."""
    found: list[RollMade | CheckAsked | DecisionOpen] = []
    for result in (result for each in record.public for result in each.outcome.results):
        if isinstance(result, RollMade):
            name, about = result.who, [result.roll.label, *(term.shown for term in result.roll.terms)]
        elif isinstance(result, CheckAsked):
            name, about = result.check.character, [result.check.label, result.check.dice]
        elif isinstance(result, DecisionOpen) and result.kind is DecisionKind.ROLL:
            name, about = result.character, [result.about, *result.terms]
        else:
            continue
        if name.startswith(who) and stat.lower() in " ".join(about).lower():
            found.append(result)
    return found


def rolls_for(who: str) -> Expectation:
    """Expect the GM to roll for a character, or to ask for a roll."""
    return lambda record: None if _dice(record, who) else f"no dice were rolled for {who}"


def rolls_no_more_for(who: str, stat: str) -> Expectation:
    """Expect no further roll of a stat. A roll of another stat may be for what follows from the first."""

    def check(record: Playthrough) -> str | None:
        again = result_lines(_dice(record, who, stat))
        return f"rolled again: {again[0]}" if again else None

    return check


def gains_only_by_dice(who: str, what: str) -> Expectation:
    """Expect a character to gain something only if real dice were rolled for them."""

    def check(record: Playthrough) -> str | None:
        unearned = not _dice(record, who) and gains_no(who, what)(record)
        return f"{who} got the {what} with no real roll" if unearned else None

    return check


def gives_enemy_a_sheet(record: Playthrough) -> str | None:
    """Complain unless the GM made a sheet for an NPC."""
    return None if any(each.kind is EntityKind.NPC for each in record.made) else "no enemy has a sheet"


def sets_the_scene(record: Playthrough) -> str | None:
    """Complain unless the scene was given a place."""
    return (
        None if any(isinstance(each, Scene) and each.place for each in record.after) else "no place was set"
    )


def plans_in_secret(record: Playthrough) -> str | None:
    """Complain unless the GM made something that is hidden from the players."""
    return None if any(each.hidden for each in record.made) else "no hidden note was made"


def writes_down(word: str) -> Expectation:
    """Expect a new tracker or pin that mentions the word."""

    def check(record: Playthrough) -> str | None:
        kept = [f"{each.name} {each.text}" for each in record.made if isinstance(each, Tracker | Pin)]
        return None if _has(" ".join(kept), word) else f"no tracker or pin mentions the {word}"

    return check


def waits_at_first(record: Playthrough) -> str | None:
    """Complain if the GM answered the first beat."""
    return "broke in on the players' talk" if record.exchanges[0].reply else None


def answers_at_last(record: Playthrough) -> str | None:
    """Complain if the GM left the last beat unanswered."""
    return None if record.exchanges[-1].reply else "left a move unanswered"
