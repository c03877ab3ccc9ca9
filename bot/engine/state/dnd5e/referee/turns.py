"""Carries out a turn's intents in their order: the Attack action with its extra attacks, Multiattack, and the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from bot.domain.dnd5e.powers import Power, Timing
from bot.domain.errors import LongtaleError
from bot.domain.fights import AWAY, Act, Intent
from bot.engine.rules.dnd5e.afflictions import conditions_of
from bot.engine.rules.dnd5e.creatures import has_trait
from bot.engine.rules.dnd5e.features import attacks_per_action
from bot.engine.rules.dnd5e.repertoire import Usable, repertoire
from bot.engine.state.dnd5e.referee import (
    aiming,
    basic_actions,
    casting,
    compulsions,
    costs,
    effects,
    intents,
    lingering,
    movement,
    riders,
    tactics,
)
from bot.engine.state.dnd5e.referee.use import Hits, Use
from bot.engine.state.referee import positions
from bot.engine.state.referee.board import Board

_STEP, _NICK = "step", "nick"
Plan = tuple[Intent, Usable | None]


@dataclass(slots=True)
class CreatureTurn:
    """What one creature has done so far with a set of intents."""

    board: Board
    who: str
    key: str
    hits: Hits = field(default_factory=Hits)
    attacks_left: int = 0  # of the Attack action
    light: Power | None = None  # a light weapon that has been used, which allows an attack with another
    steps: int = 0

    def next_key(self) -> str:
        """Give the key of the next thing's dice. A turn that goes on in a later call does not use one twice."""
        costs.spend(self.board, self.who, _STEP)
        self.steps += 1
        return f"{self.key}/{(costs.has_spent(self.board, self.who, _STEP) or self.steps) - 1}"

    def use(self, intent: Intent, usable: Usable) -> Use:
        """Begin a use of a power in this turn."""
        return Use(intent, usable, self.next_key(), self.hits)

    @property
    def can_go_on(self) -> bool:
        """Whether they are still up and able."""
        return aiming.is_up(self.board, self.who) and "incapacitated" not in conditions_of(
            self.board.sheets[self.who]
        )


def take_turn(board: Board, who: str, given: Sequence[Intent]) -> bool:
    """Take a fighter's turn. False if a player has their action left, and so is still up."""
    board.can_stop = True
    movement.stand_up(board, who)  # if they have come round since their side's turn began
    forced = [] if board.is_player(who) else compulsions.compelled(board, who)
    given = forced or given
    turn = carry_out(board, who, given or [Intent(who, Act.ATTACK)])
    if not board.is_player(who):
        if (
            turn.can_go_on
            and not any(each.using for each in given)
            and (spare := tactics.spare_moment(board, who, Timing.BONUS))
        ):
            use_power(turn, *spare)
        return True
    riders.offer_smite(board, who, turn.hits, f"{turn.next_key()}/smite")
    is_done = costs.has_spent(board, who, basic_actions.NOTHING) or not costs.has_time(
        board, who, Timing.ACTION
    )
    if is_done or not (turn.can_go_on and board.may_wait_for(who)):
        return True
    board.tell(f"{board.name(who)} still has an action, so their turn goes on: ask what else they do.")
    return False


def carry_out(board: Board, who: str, given: Sequence[Intent], key: str = "") -> CreatureTurn:
    """Carry out one creature's intents. Outside a fight, `key` is that of their dice."""
    turn = CreatureTurn(board, who, key or board.fight_key(who))
    is_own_choice = not board.is_player(who) and who in board.stances
    chosen = [
        it
        for each in given
        for it in (
            tactics.choose(board, each)
            if is_own_choice and intents.is_plain_attack(each) and not each.using
            else [each]
        )
    ]
    plans = _with_extras(turn, [(each, intents.meant(board, each)) for each in chosen])
    for place, (intent, usable) in enumerate(plans):
        if not turn.can_go_on:
            break
        if not _moves_last(intent, usable):
            _move(turn, intent)
            intent = replace(intent, move="")
        if turn.can_go_on:
            _do(turn, intent, usable, _attacks_to_keep(turn, usable, plans[place + 1 :]))
            if not (usable and usable.name in movement.TELEPORTS and intent.move == AWAY):
                _move(turn, intent)
        lingering.settle(board)
    return turn


def use_power(turn: CreatureTurn, intent: Intent, usable: Usable) -> None:
    """Use a spell, a feature or an item. One that is some attacks, such as Flurry of Blows, makes them."""
    board, use = turn.board, turn.use(intent, usable)
    if usable.is_harmful and turn.who in board.stances and not positions.foes(board, turn.who):
        return
    if not usable.power.strikes:
        casting.perform(board, use)
        return
    if aiming.foe_for(board, intent, intent.targets) is None:
        return
    casting.pay_for(board, use)
    known = [each for each in repertoire(board.sheets[turn.who]) if not each.power.strikes]
    for place, names in enumerate(usable.power.strikes):
        target = aiming.foe_for(board, intent, _from(intent.targets, place))
        if target and (blow := tactics.pick(board, intent, target, names, known)):
            _blow(turn, intent, blow, place)
    effects.resolve(board, use, [turn.who] * any(each.healing for each in usable.power.effects))


def _moves_last(intent: Intent, usable: Usable | None) -> bool:
    """A fighter strikes before backing away, and first does whatever helps them move."""
    if usable and _is_of_attack_action(usable):
        return bool(usable.power.reach) and intent.move == AWAY
    name = basic_actions.name_of(intent) or basic_actions.named(intent.choice)
    return name in (movement.DASH, movement.DISENGAGE) or bool(
        usable and usable.name in movement.WAYS_OF_MOVING
    )


def _attacks_to_keep(turn: CreatureTurn, usable: Usable | None, later: Sequence[Plan]) -> int:
    """Count the weapons that are named next and need an attack of the Attack action, as a second light one does not."""
    board, who = turn.board, turn.who
    following = takewhile(lambda it: it[1] and _is_of_attack_action(it[1]) and not it[0].is_bonus, later)
    weapons = [each.power for _, each in following if each]
    if usable is None or not weapons or board.sheets[who].monster:
        return len(weapons)
    has_bonus = costs.has_time(board, who, Timing.BONUS) and not any(
        intent.is_bonus or (each and each.power.timing is Timing.BONUS) for intent, each in later
    )
    *_, before, last = usable.power, *weapons
    is_second = "light" in before.properties and "light" in last.properties
    is_monks = "unarmed" in last.properties and has_trait(board.sheets[who], "Martial Arts")
    is_nicked = is_second and _NICK in (before.mastery, last.mastery)
    return len(weapons) - (is_nicked or (has_bonus and (is_second or is_monks)))


def _do(turn: CreatureTurn, intent: Intent, usable: Usable | None, more_attacks: int) -> None:
    board, who = turn.board, turn.who
    if name := basic_actions.name_of(intent):
        basic_actions.take(board, intent, name, turn.next_key())
    elif usable is None or intent.stat:
        if basic_actions.improvise(board, intent, turn.next_key()) and usable:
            use_power(turn, intent, _at_no_cost(usable))
    elif not usable.power.effects and (quick := basic_actions.named(intent.choice)):
        casting.pay_for(board, turn.use(intent, _at_no_cost(usable)), is_quiet=True)
        basic_actions.take(board, replace(intent, is_bonus=True), quick, turn.next_key())
    elif (
        board.sheets[who].monster
        and who in board.stances
        and (way := _multiattack(turn, intent, usable, more_attacks))
    ):
        costs.take_time(board, who, Timing.ACTION, tactics.MULTIATTACK)
        for place, each in enumerate(way):
            _blow(turn, intent, each, place)
    elif _is_of_attack_action(usable):
        _attack(turn, intent, usable, more_attacks)
    else:
        use_power(turn, intent, usable)


def _multiattack(turn: CreatureTurn, intent: Intent, usable: Usable, more_attacks: int) -> list[Usable]:
    """A monster that is told one attack makes the whole Multiattack that has it. One told several makes those."""
    board = turn.board
    target = aiming.foe_for(board, intent, intent.targets)
    if (
        target is None
        or more_attacks
        or turn.attacks_left
        or not costs.has_time(board, turn.who, Timing.ACTION)
    ):
        return []
    if intents.is_plain_attack(intent):
        return tactics.best_way(board, intent, target)
    return (
        tactics.best_way(board, intent, target, usable.name) if usable.is_attack and not intent.ruled else []
    )


def _attack(turn: CreatureTurn, intent: Intent, usable: Usable, more_attacks: int) -> None:
    """Make all the attacks that are left with this weapon, but for one for each weapon that is named after it."""
    board, who, sheet = turn.board, turn.who, turn.board.sheets[turn.who]
    target = aiming.foe_for(board, intent, intent.targets)
    if target is None:
        if not (turn.steps or intent.targets or who in board.stances):
            raise LongtaleError("Say whom {what} is aimed at.", what=usable.name)
        board.tell(f"{sheet.name}'s target is out of the fight, so {usable.name} is not used.")
        return
    if intent.is_bonus or not (turn.attacks_left or costs.has_time(board, who, Timing.ACTION)):
        _extra_attack(turn, intent, usable)
        return
    if not movement.come_within_range(
        board, Use(intent, usable, f"{turn.key}/{turn.steps}/approach"), target
    ):
        return
    most = max(map(len, sheet.monster.multiattack), default=1) if sheet.monster else attacks_per_action(sheet)
    if not turn.attacks_left:
        costs.take_time(board, who, Timing.ACTION, usable.name)
        turn.attacks_left = most + costs.take_haste(board, who)
    if who in board.stances and costs.has_time(board, who, Timing.ACTION):  # by Action Surge
        more_attacks = max(more_attacks - most, 0)
    is_slow = "loading" in usable.power.properties and not has_trait(sheet, "Crossbow Expert", "Gunner")
    is_single = sheet.monster is not None or not usable.is_attack or is_slow
    for place in range(1 if is_single else max(turn.attacks_left - more_attacks, 1)):
        turn.attacks_left -= 1
        _blow(turn, intent, usable, place)
    if "light" in usable.power.properties:
        turn.light = usable.power


def _extra_attack(turn: CreatureTurn, intent: Intent, usable: Usable) -> None:
    """A second light weapon, a monk's strike, or whatever the GM says takes the bonus action."""
    board, who, power = turn.board, turn.who, usable.power
    sheet, is_second = board.sheets[who], turn.light is not None and "light" in power.properties
    is_monks = "unarmed" in power.properties and has_trait(sheet, "Martial Arts")
    has_nick = _NICK in (power.mastery, turn.light and turn.light.mastery)
    if is_second and has_nick and not costs.has_spent(board, who, _NICK):
        costs.spend(board, who, _NICK)
    elif intent.is_bonus or ((is_second or is_monks) and costs.has_time(board, who, Timing.BONUS)):
        costs.take_time(board, who, Timing.BONUS, power.name)
    else:
        board.tell(f"{sheet.name} has no action or attack left for {power.name}.")
        return
    turn.light = None
    _blow(turn, intent, usable, 0, adds_modifier=not is_second or has_trait(sheet, "Two-Weapon Fighting"))


def _blow(
    turn: CreatureTurn, intent: Intent, usable: Usable, place: int, *, adds_modifier: bool = True
) -> None:
    """One of several attacks, whose action is paid for. They go to the targets in order, and on from one who falls."""
    board = turn.board
    target = aiming.foe_for(board, intent, _from(intent.targets, place))
    if not (target and turn.can_go_on and costs.can_afford(board, turn.who, usable)):
        return
    if turn.who in board.stances and target in board.stances and not usable.power.area:
        # What cannot reach its target goes to whoever is at hand.
        if not movement.come_within_range(board, Use(intent, usable, f"{turn.key}/{turn.steps}/to"), target):
            target = next(iter(positions.engaged_with(board, turn.who)), None)
        if not (target and turn.can_go_on):
            return
    aimed = replace(intent, targets=(target,))
    if usable.power.area and {turn.who, target} <= board.stances.keys():
        aimed = tactics.aimed(board, aimed, usable, target)
    use = turn.use(aimed, _at_no_cost(usable))
    use.adds_modifier = adds_modifier
    use.has_charged = not place and bool(costs.has_spent(board, turn.who, movement.MOVED))
    casting.perform(board, use)


def _with_extras(turn: CreatureTurn, plans: Sequence[Plan]) -> list[Plan]:
    """Set aside what is added to a hit. Any other extra, such as Rage, is used before what it was named with."""
    board, ordered = turn.board, list[Plan]()
    for intent, usable in plans:
        for each, found in [*intents.extras_of(board, intent, usable), (intent, usable)]:
            if found is None or found.power.trigger != "on hit":
                ordered.append((each, found))
            elif not riders.is_unasked(found):
                turn.hits.extras.append((found, each))
    if turn.hits.extras and not any(each and each.is_harmful for _, each in ordered):
        attack = Intent(turn.who, Act.ATTACK, turn.hits.extras[0][1].targets)
        ordered.append((attack, intents.meant(board, attack)))
    return ordered


def _move(turn: CreatureTurn, intent: Intent) -> None:
    board, who = turn.board, turn.who
    if not (intent.move and who in board.stances and turn.can_go_on):
        return
    if intent.move == AWAY:
        movement.back_away(board, who, turn.next_key())
    elif intent.move != who and positions.is_there(board, intent.move):
        movement.go_to(board, who, intent.move, turn.next_key())


def _is_of_attack_action(usable: Usable) -> bool:
    is_blow = usable.is_attack or basic_actions.WRESTLING in usable.power.properties
    return is_blow and usable.power.timing is Timing.ACTION


def _at_no_cost(usable: Usable) -> Usable:
    return replace(usable, power=replace(usable.power, timing=Timing.FREE))


def _from(targets: Sequence[str], place: int) -> list[str]:
    """The targets, beginning with the one for this attack. The last has all the attacks that are left."""
    at = min(place, len(targets) - 1)
    return [*targets[at:], *targets[:at]]
