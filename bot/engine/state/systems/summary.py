"""Says in plain words what code will do under a game system, from its data and not from its page of rules."""

from collections.abc import Iterable, Iterator

from bot.domain.fights import FightOrder
from bot.domain.game_system import Advancement, CheckRule, Cost, FightRule, GameSystem, Mechanic
from bot.domain.phrases import ENGLISH, Language, Listed, Phrase
from bot.domain.state import Section
from bot.engine.state.sheets.written_sheets import sheet_from
from bot.engine.wording.display import entry_line

_ORDERS = {
    FightOrder.ROLLED: Phrase("Fighters act in turn."),
    FightOrder.SIDES: Phrase("Each side acts together."),
    FightOrder.NONE: Phrase("There is no turn order."),
}


def summary_of(system: GameSystem, language: Language = ENGLISH) -> dict[str, str]:
    """Give a few sentences under each heading that has any."""
    lines = sheet_from(system.starter).section(Section.RESOURCE, Section.STAT, Section.MONEY)
    parts: list[tuple[Phrase, Iterable[Phrase]]] = [
        (Phrase("Checks"), _checks(system.check)),
        (Phrase("A new character"), _listed(entry_line(each).replace(": ", " ", 1) for each in lines)),
        (Phrase("Choices"), _choices(system)),
        (Phrase("Fights"), _fights(system.fight)),
        (Phrase("Also tracked"), _tracked(system)),
        (Phrase("Rests and advancement"), [*_rests(system), *_growth(system.advancement)]),
    ]
    texts = {
        title.worded(language): " ".join(each.worded(language) for each in said) for title, said in parts
    }
    return {title: text for title, text in texts.items() if text}


def _listed(things: Iterable[object]) -> list[Phrase]:
    listed = Listed(things, "unit-short")
    return [Phrase("{things}.", things=listed)] if listed.things else []


def _throw(check: CheckRule) -> Phrase:
    match check.mechanic:
        case Mechanic.TOTAL:
            return Phrase("Roll {dice} and add the stat.", dice=check.dice)
        case Mechanic.ROLL_UNDER:
            return Phrase("Roll {dice}, at or under the stat.", dice=check.dice)
        case Mechanic.HIGHEST:
            return Phrase("Roll a {dice} for each point, and read the highest.", dice=check.dice)
    return Phrase(
        "Roll a {dice} for each point, and count each {face} or more.", dice=check.dice, face=check.success_on
    )


def _checks(check: CheckRule) -> Iterator[Phrase]:
    yield _throw(check)
    is_under = check.mechanic is Mechanic.ROLL_UNDER
    if check.difficulty is not None and not is_under:
        yield Phrase("The usual difficulty is {number}.", number=check.difficulty)
    for band in check.bands[:-1]:
        if is_under:
            limit = Phrase("the stat") if band.divisor == 1 else Phrase("1/{n} of it", n=band.divisor)
            yield Phrase("Up to {limit}: {name}.", limit=limit, name=band.name)
        elif check.difficulty is None and check.mechanic is not Mechanic.SUCCESSES:
            yield Phrase("{number} or more: {name}.", number=band.at_least, name=band.name)
        elif band.at_least:
            yield Phrase("Difficulty {number:+} or more: {name}.", number=band.at_least, name=band.name)
        else:
            yield Phrase("The difficulty or more: {name}.", name=band.name)
    yield Phrase("Otherwise: {name}.", name=check.bands[-1].name)
    if check.critical_on is not None:
        said = {"number": check.critical_on, "name": check.critical_name}
        if check.mechanic is Mechanic.HIGHEST:
            yield Phrase("{number} dice on their top face: {name}.", **said)
        elif check.mechanic is Mechanic.SUCCESSES:
            yield Phrase("Each {number} counts twice.", number=check.critical_on)
        else:
            yield Phrase("A natural {number}: {name}.", **said)
    if check.fumble_on is not None and check.mechanic is not Mechanic.HIGHEST:
        yield Phrase("Failing with a {number}: {name}.", number=check.fumble_on, name=check.fumble_name)
    if check.positions:
        yield Phrase("Position and effect are named before the roll.")


def _priced(name: str, cost: Cost | None, *, a_point: bool = False) -> Phrase | str:
    if cost is None:
        return name
    if a_point:
        return Phrase(
            "{name} ({amount} {resource} a point)", name=name, amount=cost.amount, resource=cost.resource
        )
    return Phrase("{name} ({amount} {resource})", name=name, amount=cost.amount, resource=cost.resource)


def _choices(system: GameSystem) -> Iterator[Phrase]:
    if system.boosts:
        ways = Listed((_priced(each.name, each.cost) for each in system.boosts), "or")
        yield Phrase("Before a roll: {ways}.", ways=ways)
    if system.retries:
        ways = Listed(
            (_priced(each.name, each.cost, a_point=each.does == "buy") for each in system.retries), "or"
        )
        yield Phrase("After a failure: {ways}.", ways=ways)
    if system.fight and system.fight.reactions:
        ways = Listed((_priced(each.name, each.cost) for each in system.fight.reactions), "or")
        yield Phrase("After a blow: {ways}.", ways=ways)
    if system.resistance:
        yield Phrase("Resisting a consequence costs {resource}.", resource=system.resistance.resource)
    if system.moves:
        yield Phrase("Moves: {moves}.", moves=Listed(each.name for each in system.moves))


def _fights(fight: FightRule | None) -> Iterator[Phrase]:
    if fight is None:
        yield Phrase("They are played as checks and clocks.")
        return
    yield _ORDERS[fight.order]
    if not fight.enemies_roll:
        yield Phrase("Only players roll.")
    if fight.always_hits:
        yield Phrase("An attack always hits.")
    elif fight.defences:
        yield Phrase("A target rolls {ways}.", ways=Listed((each.name for each in fight.defences), "or"))
    else:
        yield Phrase("An attack is a check against the target's Defence.")
    if dice := dict.fromkeys(each.dice for each in (fight.unarmed, *fight.weapons) if each.dice):
        yield Phrase("Weapons deal {dice}.", dice=Listed(dice, "or"))
    if fight.adds_stat:
        yield Phrase("Players add their stat to damage.")
    if fight.adds_margin:
        yield Phrase("The margin of a hit counts as damage.")
    yield Phrase("Damage comes off {health}.", health=fight.health)
    if fight.armour:
        yield Phrase("{armour} lessens each blow.", armour=fight.armour)
    if fight.down.stat:
        yield Phrase("A character who is down checks {stat}.", stat=fight.down.stat)


def _tracked(system: GameSystem) -> Iterator[Phrase]:
    for track in system.tracks:
        if track.overflows_to:
            yield Phrase(
                "{resource} overflows into {other}.", resource=track.resource, other=track.overflows_to
            )
        else:
            yield Phrase("{resource} counts up.", resource=track.resource)
    if system.harm:
        yield Phrase("Harm: {levels}.", levels=Listed(each.condition for each in system.harm))
    if system.loss:
        yield Phrase("{resource} is checked, and then lost.", resource=system.loss.resource)
    if system.conditions:
        yield Phrase("Conditions: {names}.", names=Listed(system.conditions))
    if system.money:
        yield Phrase("Money: {names}.", names=Listed(each.name for each in system.money))
    if system.crew:
        yield Phrase("The party shares a sheet.")


def _rests(system: GameSystem) -> Iterator[Phrase]:
    for name, rest in system.rests.items():
        amounts = [
            f"{'+'.join(filter(None, (each.dice, each.stat)))} {each.resource}"
            if each.dice
            else Phrase("all {resource}", resource=each.resource)
            for each in rest.restores
        ]
        if amounts:
            yield Phrase("{name} restores {amounts}.", name=name.capitalize(), amounts=Listed(amounts))
        elif rest.eases_harm:
            yield Phrase("{name} eases harm.", name=name.capitalize())


def _growth(growth: Advancement | None) -> Iterator[Phrase]:
    if growth is None:
        return
    if growth.cost:
        yield Phrase(
            "Advancing costs {amount} {resource}.", amount=growth.cost.amount, resource=growth.cost.resource
        )
    if gains := [*(f"{each.by:+} {each.name}" for each in growth.gains), *filter(None, [growth.choice])]:
        yield Phrase("Advancing gives {gains}.", gains=Listed(gains))
    if growth.improves_by:
        yield Phrase("A skill that has succeeded can improve by {dice}.", dice=growth.improves_by)
