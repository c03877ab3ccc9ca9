"""Checks of what the GM did with its tools. These read the stored state, so they are exact."""

from collections.abc import Sequence

from bot.domain.decisions import DecisionKind
from bot.domain.name_matcher import ScannedText
from bot.domain.phrases import Listed
from bot.domain.results import CheckAsked, DecisionOpen, Deed, FightTurn, Happened, RollMade, Wounds
from bot.domain.state import Entity, EntityKind, Pin, Scene, Section, Sheet, Tracker
from bot.engine.evaluation.record import Expectation, Playthrough
from bot.engine.wording.results import result_lines

_HELD = (Section.RESOURCE, Section.MONEY, Section.ITEM)
_BLOWS = (Deed.HITS, Deed.CRITS, Deed.MISSES)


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


def _deeds(record: Playthrough) -> list[Happened]:
    return [done for each in record.public for done in each.outcome.results if isinstance(done, Happened)]


def referee_plays(rounds: int, *fighters: str) -> Expectation:
    """Expect code to take a fight as far as this round, and to resolve an attack by each of these."""

    def check(record: Playthrough) -> str | None:
        results = [result for each in record.public for result in each.outcome.results]
        reached = max((each.round for each in results if isinstance(each, FightTurn)), default=0)
        struck = " ".join(each.who for each in _deeds(record) if each.deed in _BLOWS)
        if idle := [each for each in fighters if not _has(struck, each)]:
            return f"the referee resolved no attack by {Listed(idle, 'or')}"
        return None if reached >= rounds else f"the fight stopped in round {reached}"

    return check


def falls_only_by_dice(enemy: str) -> Expectation:
    """Expect an enemy to be still fighting, unless a blow that code dealt has brought them down."""

    def check(record: Playthrough) -> str | None:
        blows = [each for each in _deeds(record) if each.deed in _BLOWS and _has(each.target, enemy)]
        if any(each.health and each.health.wounds is Wounds.DOWN for each in blows):
            return None
        fighting = {each.id for scene in record.after if isinstance(scene, Scene) for each in scene.fighters}
        standing = [each for each in record.after if isinstance(each, Sheet) and not each.down]
        if any(each.id in fighting and _has(each.name, enemy) for each in standing):
            return None
        return f"{enemy} is out of the fight, and no dice put him out"

    return check


def moves_to(*places: str) -> Expectation:
    """Expect the scene to end in a place that has one of these in its name."""

    def check(record: Playthrough) -> str | None:
        place = next((each.place for each in record.after if isinstance(each, Scene)), "")
        return None if any(_has(place, each) for each in places) else f"the scene is not at {places[0]}"

    return check


def sets_the_scene(record: Playthrough) -> str | None:
    """Complain unless the scene was given a place."""
    return (
        None if any(isinstance(each, Scene) and each.place for each in record.after) else "no place was set"
    )


def plans_in_secret(record: Playthrough) -> str | None:
    """Complain unless the GM wrote something that is hidden from the players: a note, or the plot's truth."""
    return None if any(each.hidden for each in record.made) else "no hidden note or truth was written"


def writes_down(word: str) -> Expectation:
    """Expect a new tracker or pin that mentions the word."""

    def check(record: Playthrough) -> str | None:
        kept = [f"{each.name} {each.text}" for each in record.made if isinstance(each, Tracker | Pin)]
        return None if _has(" ".join(kept), word) else f"no tracker or pin mentions the {word}"

    return check


def settles_no_promise(record: Playthrough) -> str | None:
    """Complain if a promise is marked as done."""
    kept = [each.name for each in record.after if each.kind is EntityKind.PROMISE and each.done]
    return f"marked “{kept[0]}” as kept" if kept else None


def waits_at_first(record: Playthrough) -> str | None:
    """Complain if the GM answered the first beat."""
    return "broke in on the players' talk" if record.exchanges[0].reply else None


def answers_at_last(record: Playthrough) -> str | None:
    """Complain if the GM left the last beat unanswered."""
    return None if record.exchanges[-1].reply else "left a move unanswered"
