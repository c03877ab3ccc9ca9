"""What the GM is told of each creature: the names that its intents can use, and what it has left."""

from collections import defaultdict

from bot.domain.dnd5e.powers import Timing
from bot.domain.state import Section, Sheet
from bot.engine.rules.dnd5e.defences import armour_class
from bot.engine.rules.dnd5e.features import attacks_per_action
from bot.engine.rules.dnd5e.repertoire import Usable, repertoire
from bot.engine.state.dnd5e.referee import costs, movement
from bot.engine.state.referee import positions
from bot.engine.state.referee.actions import group_of
from bot.engine.state.referee.board import Board
from bot.engine.text import clip
from bot.engine.wording.display import entry_line

_LONGEST_LIST = 700  # characters
_MARKS = {Timing.BONUS: " (bonus)", Timing.REACTION: " (reaction)", Timing.LEGENDARY: " (legendary)"}


def briefing(board: Board) -> list[str]:
    """List what each player's character can use, and each kind of monster in the fight."""
    party = [each for each in board.sheets.values() if each.player_id and not (each.done or each.dead)]
    fighters = (board.sheets[who] for who in board.stances)
    others = {group_of(each.name): each for each in fighters if not (each.player_id or each.down)}
    return [_can_use(name, each) for name, each in {**{it.name: it for it in party}, **others}.items()]


def standing(board: Board, who: str) -> list[str]:
    """Say what a fighter has left that the sheets in the prompt may not show."""
    sheet = board.sheets[who]
    counters = (
        []
        if sheet.player_id
        else [entry_line(it) for it in sheet.section(Section.RESOURCE) if not it.is_health]
    )
    is_mid_turn = board.stances[who].begun == board.scene.round and who not in board.fight.acted
    timings = (Timing.REACTION, *[Timing.BONUS, costs.SLOT] * is_mid_turn)
    spent = [f"{each} used" for each in timings if sheet.player_id and costs.has_spent(board, who, each)]
    too_far = [
        board.name(each)
        for each in (positions.foes(board, who) if who in board.fight.awaited else ())
        if positions.distance(board, who, each) > movement.zones_left(board, who)
    ]
    far = [f"cannot reach {' or '.join(too_far)} in melee this turn"] * bool(too_far)
    return [f"AC {armour_class(sheet)}", *counters, *spent, *far]


def _can_use(name: str, sheet: Sheet) -> str:
    lists: defaultdict[str, list[str]] = defaultdict(list)
    attacks = 1 if sheet.monster else attacks_per_action(sheet)
    known: dict[str, Usable] = {}
    for each in repertoire(sheet):
        known.setdefault(each.name, each)
    for each in sorted(known.values(), key=_place):
        if each.is_prepared or each.free_casts or (each.spell and each.spell.ritual):
            lists[_heading(each, attacks)].append(each.name + _mark(each))
    said = (f"{title}: {clip('; '.join(names), _LONGEST_LIST)}" for title, names in lists.items())
    edition = " (by the 2014 class rules)" if sheet.build and sheet.build.is_older else ""
    return f"{name}{edition} can use. {'. '.join(said)}."


def _place(usable: Usable) -> tuple[int, bool]:
    """Features that code can do something with come before the rest, which a long list loses first."""
    power = usable.power
    return usable.spell.level if usable.spell else -1, not (
        usable.is_attack or power.effects or power.spends or power.strikes
    )


def _heading(usable: Usable, attacks: int) -> str:
    if usable.spell:
        return f"Level {usable.spell.level}" if usable.spell.level else "Cantrips"
    if usable.is_attack:
        return "Attacks" if attacks == 1 else f"Attacks, {attacks} an action"
    power = usable.power
    return (
        "Features"
        if power.effects or power.strikes or power.grants_action or power.from_pool
        else "Other features"
    )


def _mark(usable: Usable) -> str:
    if usable.power.trigger == "on hit":
        return " (on a hit)"
    return (
        " (only as a ritual)"
        if not (usable.is_prepared or usable.free_casts)
        else _MARKS.get(usable.power.timing, "")
    )
