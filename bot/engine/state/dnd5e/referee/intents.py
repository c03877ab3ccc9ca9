"""Finds what an intent means among all that its creature can use, and refuses one that could never be carried out."""

from collections.abc import Sequence
from dataclasses import replace

from bot.domain.decisions import Decision, DecisionKind
from bot.domain.dnd5e.powers import Power, Timing
from bot.domain.errors import LongtaleError
from bot.domain.fights import Act, Intent
from bot.domain.phrases import Listed
from bot.domain.state import Section
from bot.domain.story_time import now_in, read_minutes
from bot.domain.words import fold
from bot.engine.rules.dnd5e.afflictions import conditions_of
from bot.engine.rules.dnd5e.compiled import key_of
from bot.engine.rules.dnd5e.equipment import find_item, item_like
from bot.engine.rules.dnd5e.repertoire import (
    Usable,
    as_cast_by,
    as_used_by,
    by_casting_ability,
    find_usable,
    repertoire,
)
from bot.engine.rules.dnd5e.spells import find_spell
from bot.engine.state.dnd5e.referee import basic_actions, casting, costs, loose_names, movement, turns
from bot.engine.state.dnd5e.referee.use import Use
from bot.engine.state.referee import answers, positions, rests
from bot.engine.state.referee.board import Board
from bot.engine.state.sheets import entries

_RITUAL = 10  # minutes more
_ADDED_BY_CODE = ("sneakattack", "savageattacker", "extraattack")
_JUST_ATTACKS = ("", "attack", "attacks", "multiattack", "extraattack")


def is_plain_attack(intent: Intent) -> bool:
    """Whether an intent is to attack, with nothing named to do it with."""
    return (
        intent.act is Act.ATTACK
        and key_of(intent.using) in _JUST_ATTACKS
        and not (intent.stat or (intent.ruled and not intent.extras))
    )


def meant(board: Board, intent: Intent) -> Usable | None:
    """Find what an intent uses. None for a basic action, or for something that is the narrator's to rule on."""
    sheet = board.sheets[intent.who]
    known = sorted(repertoire(sheet), key=lambda each: each.power.timing is Timing.LEGENDARY)
    if is_plain_attack(intent):
        return _handiest(board, intent, [each for each in known if each.is_attack])
    if basic_actions.name_of(intent):
        return None
    found = basic_actions.wrestling(sheet, intent.using) or find_usable(known, intent.using)
    if (
        found and intent.stat and key_of(found.name) != key_of(intent.using)
    ):  # a check that only sounds like it
        found = None
    found = _as_wielded(found, intent, known) if found and found.is_attack else found
    found = found or _not_on_the_sheet(board, intent, known)
    ruled = None if found and found.is_attack else intent.ruled  # with a weapon it is added to a hit
    if found and intent.spend and not found.is_attack:
        found = replace(found, power=replace(found.power, spends=_counter(board, intent)))
    if ruled is None or (found and found.power.effects and not found.power.text):
        return replace(found, power=_with_timing(found, intent)) if found else None
    if found is None:
        return as_used_by(
            sheet,
            replace(
                ruled,
                timing=Timing.BONUS if intent.is_bonus else Timing.ACTION,
                has_more=False,
                spends=_counter(board, intent),
            ),
        )
    power = replace(
        _with_timing(found, intent), effects=ruled.effects, reach=ruled.reach, range=ruled.range, area=ruled.area,
        targets=ruled.targets, trigger=found.power.trigger, has_more=False,
    )  # fmt: skip
    return replace(found, power=power, to_hit=found.to_hit if ruled.to_hit is None else ruled.to_hit)


def extras_of(board: Board, intent: Intent, usable: Usable | None) -> list[tuple[Intent, Usable | None]]:
    """Find what an intent adds to its hits. The GM's numbers for an attack are those of the last, or of one more."""
    is_added = usable is not None and usable.is_attack and bool(intent.ruled or intent.spend)
    found: list[tuple[Intent, Usable | None]] = []
    for place, name in enumerate(names := intent.extras or ("Extra",) * is_added, start=1):
        extra = Intent(intent.who, Act.EFFECT, intent.targets, name, slot=intent.slot)
        if is_added and place == len(names):
            extra = replace(
                extra, ruled=intent.ruled and replace(intent.ruled, name=name), spend=intent.spend
            )
        if key_of(name) in _ADDED_BY_CODE and not extra.ruled:
            continue
        known = meant(board, extra) or as_used_by(
            board.sheets[intent.who], Power(name=name, spends=_counter(board, extra), has_more=True)
        )
        power = known.power
        if not (power.trigger or known.spell or power.grants_action) and (extra.ruled or not power.effects):
            timing = power.timing if power.timing is Timing.BONUS else Timing.FREE
            known = replace(
                known, power=replace(power, trigger="on hit", timing=timing, properties=(), has_more=True)
            )
        found.append((extra, known))
    return found


def accept(board: Board, intents: Sequence[Intent]) -> list[Intent]:
    """Take reactions at once, set legendary actions aside, and try out the rest, which are kept for their turns."""
    kept: list[Intent] = []
    for place, intent in enumerate(loose_names.spelled_out(board, intents)):
        try:
            usable = meant(board, intent)
            timing = usable.power.timing if usable else None
            if usable and (decision := _offer_of(board, intent.who, usable)):
                answers.answer(board, decision.id, usable.name, intent.who)
            elif usable and timing is Timing.REACTION and positions.is_standing(board, intent.who):
                casting.perform(board, Use(intent, usable, f"{board.fight_key(intent.who)}/reaction {place}"))
            elif timing is Timing.LEGENDARY:
                board.change_fight(between=(*board.fight.between, intent))
            else:
                kept.append(intent)
        except LongtaleError as error:
            raise _for(board, intent.who, error) from error
    for who in dict.fromkeys(each.who for each in kept if positions.is_standing(board, each.who)):
        trial = board.with_pieces(board.pieces)
        trial.secret = ""  # other dice than the real ones
        if who in board.fight.acted or board.stances[who].begun < board.scene.round:
            trial.change_stance(who, spent=())
        try:
            turns.carry_out(trial, who, [each for each in kept if each.who == who])
        except LongtaleError as error:
            raise _for(board, who, error) from error
    return kept


def use(board: Board, intent: Intent, key: str) -> None:
    """Carry out an intent at once. What takes minutes, as a ritual does, moves the time on.

    For a fighter it is only the GM's numbers for something that they have done, and costs nothing.
    """
    if intent.who in board.stances and intent.ruled:
        ruled = as_used_by(
            board.sheets[intent.who], replace(intent.ruled, timing=Timing.FREE, has_more=False)
        )
        casting.perform(board, Use(intent, ruled, key), intent.targets or (intent.who,))
        return
    intent = loose_names.spelled_out(board, [intent])[0]
    usable, name = meant(board, intent), board.name(intent.who)
    if board.sheets[intent.who].down or "incapacitated" in conditions_of(board.sheets[intent.who]):
        raise LongtaleError("{name} is in no state to act.", name=name)
    if usable is None and not basic_actions.name_of(intent):
        raise LongtaleError(
            "{name} has nothing called “{what}” that code knows. Narrate it, or give its `effect`.",
            name=name,
            what=intent.using,
        )
    if usable and usable.is_harmful and not (intent.targets or usable.power.concentration):
        board.tell(f"{usable.name} is aimed at nobody with a sheet, so rule on what it does.")
    spell = usable.spell if usable else None
    is_ritual = spell is not None and "ritual" in intent.choice.lower()
    if is_ritual and not (spell and spell.ritual):
        raise LongtaleError("{spell} is no ritual.", spell=intent.using)
    minutes = _RITUAL * is_ritual + (read_minutes(spell.casting_time) if spell else 0)
    if minutes and not (board.terms.audience or board.scene.fight):
        rests.pass_time(board, now_in(board.scene) + minutes)
    if usable and is_ritual:
        casting.perform(board, Use(replace(intent, slot=0), replace(usable, needs_slot=False), key))
    else:
        turns.carry_out(board, intent.who, [intent], key)


def _offer_of(board: Board, who: str, usable: Usable) -> Decision | None:
    """The open choice that naming a reaction answers."""
    is_reaction = usable.power.timing is Timing.REACTION
    theirs = (
        it for it in board.scene.decisions if it.who == who and it.kind is DecisionKind.POWER and is_reaction
    )
    return next((each for each in theirs if any(it.name == usable.name for it in each.choices)), None)


def _as_wielded(weapon: Usable, intent: Intent, known: Sequence[Usable]) -> Usable:
    """A weapon in as many hands as was chosen. One named for a spell, as in `Dagger (True Strike)`, casts it."""
    spells = (each for each in known if each.spell and each.spell.uses_weapon)
    if cast := next((each for each in spells if f"({each.name})" in weapon.name), None):
        return cast
    item, said = item_like(weapon.name), fold(intent.choice).split()
    if not (
        item and item.weapon and item.weapon.versatile and {"handed", "hand", "hands"}.intersection(said)
    ):
        return weapon
    dice = item.weapon.dice if "one" in said else item.weapon.versatile
    return by_casting_ability(weapon, weapon, dice)


def _counter(board: Board, intent: Intent) -> str:
    """The counter that the GM says an intent spends, by its name on the sheet."""
    sheet = board.sheets[intent.who]
    line = costs.counter(sheet, intent.spend)
    if intent.spend and line is None:
        raise entries.lacks(sheet, intent.spend, Section.RESOURCE)
    return line.name if line else ""


def _for(board: Board, who: str, error: LongtaleError) -> LongtaleError:
    return LongtaleError(
        "For {name}: {error} Nothing in this call was done.", name=board.name(who), error=error
    )


def _with_timing(usable: Usable, intent: Intent) -> Power:
    """A feature that code knows nothing of takes the bonus action if the GM says so, as does a quickened spell."""
    is_quickened = (
        intent.is_bonus and not usable.is_attack and usable.power.timing in (Timing.ACTION, Timing.FREE)
    )
    return (
        replace(usable.power, timing=Timing.BONUS)
        if is_quickened and not usable.power.trigger
        else usable.power
    )


def _handiest(board: Board, intent: Intent, attacks: Sequence[Usable]) -> Usable | None:
    target = next((each for each in intent.targets if each in board.stances), None)
    reaching = (
        each
        for each in attacks
        if target and intent.who in board.stances and movement.can_reach(board, Use(intent, each, ""), target)
    )
    return next(reaching, next(iter(attacks), None))


def _not_on_the_sheet(board: Board, intent: Intent, known: Sequence[Usable]) -> Usable | None:
    """A spell or a weapon of the rules is refused, unless the sheet was typed by hand or the GM gives its numbers."""
    sheet, spell, item = board.sheets[intent.who], find_spell(intent.using), find_item(intent.using)
    if intent.stat or not (spell or (item and item.weapon and not intent.ruled)):
        return None
    if spell and not sheet.build:
        cast = as_cast_by(sheet, spell)
        innate = next((each for each in known if each.spell), cast)
        return replace(
            cast, to_hit=innate.to_hit, dc=innate.dc, needs_slot=cast.needs_slot and not sheet.monster
        )
    raise LongtaleError(
        "{name} does not have {what}. They have {others}.",
        name=sheet.name,
        what=intent.using,
        others=Listed([each.name for each in known if (each.spell if spell else each.is_attack)] or ["none"]),
    )
