"""Whom a power is used on: the targets that an intent means, who an area catches, and who is close to whom."""

from collections.abc import Sequence
from dataclasses import replace

from bot.domain.dnd5e.powers import Boons, Timing
from bot.domain.fights import Intent
from bot.domain.state import Section
from bot.domain.words import fold
from bot.engine.rules.dnd5e.afflictions import conditions_of, effects_on, sources_of
from bot.engine.state.dnd5e.referee import costs, dying, movement
from bot.engine.state.dnd5e.referee.use import Use
from bot.engine.state.referee import actions, positions
from bot.engine.state.referee.board import Board

_SHOOTS_FROM = 60  # feet of range, from which a monster that can either strike or shoot keeps its distance


def is_up(board: Board, who: str) -> bool:
    """Whether a creature is standing, in a fight or out of one."""
    return positions.is_standing(board, who) if who in board.stances else not board.sheets[who].down


def are_friends(board: Board, who: str, other: str) -> bool:
    """Whether two are on one side. Outside a fight, the players' characters are."""
    if who in board.stances and other in board.stances:
        return board.stances[who].side is board.stances[other].side
    return board.is_player(who) and board.is_player(other)


def beside(board: Board, who: str) -> list[str]:
    """List who stands with a creature, itself too if it is up."""
    return positions.caught_with(board, "", [who]) if who in board.stances else [who]


def is_pressed(board: Board, who: str) -> bool:
    """Whether a foe who can act is within a fighter's reach."""
    return who in board.stances and any(_is_able(board, each) for each in positions.engaged_with(board, who))


def is_flanked(board: Board, target: str, attacker: str) -> bool:
    """Whether someone besides the attacker, who can act, is engaged with the target."""
    engaged = positions.engaged_with(board, target) if target in board.stances else ()
    return any(each != attacker and _is_able(board, each) for each in engaged)


def is_close(board: Board, who: str, target: str, *, is_melee: bool) -> bool:
    """Whether an attack is made from within 5 feet."""
    if who in board.stances and target in board.stances:
        return board.stances[who].spot == board.stances[target].spot
    return is_melee


def is_melee(board: Board, use: Use, target: str) -> bool:
    """Whether a power is used at arm's length. What can be swung or thrown is swung, if the target can be reached."""
    power, stance = use.power, board.stances.get(use.who)
    if not (power.reach and power.range):
        return bool(power.reach)
    if {"thrown", "throw", "ranged"}.intersection(fold(use.intent.choice).split()):
        return False
    if stance is None or target not in board.stances or is_close(board, use.who, target, is_melee=True):
        return True
    keeps_away = stance.ranged or power.range >= _SHOOTS_FROM or positions.engaged_with(board, use.who)
    return not keeps_away and positions.distance(board, use.who, target) <= movement.zones_left(
        board, use.who
    )


def foe_for(board: Board, intent: Intent, wanted: Sequence[str]) -> str | None:
    """Choose one target: the first that is up, or another of their group, or else whoever is at hand."""
    who = intent.who
    if up := next((each for each in wanted if is_up(board, each)), None):
        return up
    if intent.finishes and wanted and not board.sheets[wanted[0]].dead:
        return wanted[0]
    if who not in board.stances:
        return None
    foes, kinds = _fair_game(board, who), {actions.group_of(board.name(each)) for each in wanted}
    alike = [each for each in foes if actions.group_of(board.name(each)) in kinds]
    if not board.is_player(who):
        return next(iter(actions.picked(board, who, foes)), None)
    if wanted and not costs.has_spent(board, who, Timing.ACTION):  # while they can, they choose again
        return next(iter(_nearest(board, who, alike) or positions.engaged_with(board, who)), None)
    near = _nearest(board, who, foes)
    return next(iter([each for each in near if each in alike] or actions.picked(board, who, near)), None)


def _fair_game(board: Board, who: str) -> list[str]:
    """List a fighter's foes, but for any who has charmed them. Those whom damage would wake are left till last."""
    charmers = sources_of(board.sheets[who], "charmed")
    foes = [each for each in positions.foes(board, who) if each not in charmers]
    awake = [
        it for it in foes if not any("damage" in each.ends_on for _, each in effects_on(board.sheets[it]))
    ]
    return awake or foes


def _nearest(board: Board, who: str, others: Sequence[str]) -> list[str]:
    spot = board.stances[who].spot
    how_far = {it: (board.stances[it].spot != spot, positions.distance(board, who, it)) for it in others}
    return [each for each in others if how_far[each] == min(how_far.values())]


def targets_of(board: Board, use: Use) -> list[str]:
    """List whom a power that has been paid for is used on.

    An area also catches those of a target's own side who stand with them. It catches its user's friends only if
    they are named, as it can usually be placed to miss them.
    """
    who, power, intent = use.who, use.power, use.intent
    if not (power.reach or power.range or power.area):
        return [who]
    has_shots = power.repeats > 1 or (use.usable.spell and use.usable.spell.grows == "repeats")
    named = [
        it for it in (intent.targets if has_shots else dict.fromkeys(intent.targets)) if it in board.sheets
    ]
    named = [each for each in named if each not in board.stances or positions.is_there(board, each)]
    if power.again and power.area and named and all(are_friends(board, who, each) for each in named):
        return []  # it is given to them, as Dragon's Breath is, and is not aimed at them
    if use.usable.is_harmful:
        up = [each for each in named if is_up(board, each) or intent.finishes]
        if power.around_user and who in board.stances:
            up += positions.engaged_with(board, who) if named else _foes_within(board, who, power.area)
        named = up or [
            *filter(None, [None if power.around_user and not named else foe_for(board, intent, named)])
        ]
    elif not named and any(each.revives or each.stabilises for each in power.effects):
        named = _fallen(board, who, dead=any(each.revives for each in power.effects))[:1]
    elif (
        not named
        and (power.from_pool or any(each.healing for each in power.effects))
        and not _is_a_drink(board, use)
    ):
        named = _worst_off(board, who)[: None if power.area else power.targets]
    elif not named:
        return [who] if power.effects else []
    if power.area and use.usable.is_harmful:
        with_them = (it for each in named if not are_friends(board, who, each) for it in beside(board, each))
        return list(
            dict.fromkeys([*named, *(each for each in with_them if not are_friends(board, who, each))])
        )
    most = power.targets + power.targets_per_slot * use.levels_up
    most = max(most, power.repeats + power.repeats_per_slot * use.levels_up)
    most *= use.usable.cantrip_steps if use.usable.spell and use.usable.spell.grows == "repeats" else 1
    if power.area and power.targets == 1:
        return named
    if len(named) > most and (most > 1 or not use.usable.is_harmful):
        board.tell(f"{power.name} reaches only {', '.join(map(board.name, named[:most]))}.")
    return named[:most]


def chosen(intent: Intent, options: Sequence[str]) -> str:
    """Take the option that an intent's choice names, or else the first."""
    said = fold(intent.choice)
    ends = ((each, fold(each).rpartition(" ")[2]) for each in options)
    return next((each for each, end in ends if said and (end in said or end[:4] == said[:4])), options[0])


def chosen_boons(intent: Intent, boons: Boons) -> Boons:
    """Settle which resistance some boons give, where they offer a choice such as `cold/fire`."""
    return replace(boons, resistances=tuple(chosen(intent, each.split("/")) for each in boons.resistances))


def _foes_within(board: Board, who: str, feet: int) -> list[str]:
    if feet <= movement.ARMS_LENGTH:
        return positions.engaged_with(board, who)
    return [
        it for it in positions.foes(board, who) if positions.distance(board, who, it) <= feet // movement.ZONE
    ]


def _fallen(board: Board, who: str, *, dead: bool) -> list[str]:
    return [
        key
        for key, each in board.sheets.items()
        if are_friends(board, who, key) and (each.dead if dead else dying.is_dying(each))
    ]


def _is_a_drink(board: Board, use: Use) -> bool:
    return board.line(use.who, use.power.spends, Section.ITEM) is not None


def _worst_off(board: Board, who: str) -> list[str]:
    """List a healer's living friends, themself too, the most hurt first."""
    friends = [
        each
        for key, each in board.sheets.items()
        if key == who
        or (are_friends(board, who, key) and key not in board.terms.absent and not (each.dead or each.done))
        if key in board.stances or who not in board.stances
    ]
    return [
        each.id
        for each in sorted(
            friends, key=lambda it: it.health.count / max(it.health.maximum, 1) if it.health else 1
        )
    ]


def _is_able(board: Board, who: str) -> bool:
    return "incapacitated" not in conditions_of(board.sheets[who])
