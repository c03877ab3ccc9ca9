"""What protects a creature just now, and what changes its rolls: its features, its gear and its conditions."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from bot.domain.dnd5e.names import AC, SPEED, SPELL_DC
from bot.domain.dnd5e.powers import Boons, Modifier
from bot.domain.state import Entry, Sheet
from bot.engine.rules.dnd5e.afflictions import CONDITION_BOONS, conditions_of, effects_on, exhaustion_of
from bot.engine.rules.dnd5e.armour import outfit_of
from bot.engine.rules.dnd5e.creatures import ability_bonus
from bot.engine.rules.dnd5e.features import unbaked_boons
from bot.engine.rules.dnd5e.plain_dice import flat_part
from bot.engine.rules.dnd5e.scores import stat

_USUAL_SPEED = 30


class Applied(NamedTuple):
    """A modifier that applies, with the name and the line of the condition behind it, if one is."""

    modifier: Modifier
    cause: str
    line: Entry | None


def modifiers_to(sheet: Sheet, to: str, tags: Collection[str] = ()) -> list[Applied]:
    """List the modifiers to one kind of roll or number. `tags` are what is so of it, as in `Modifier.only`."""
    held = {each.lower() for each in tags}
    return [
        Applied(each, cause, line)
        for boons, cause, line in _boons(sheet)
        for each in boons.modifiers
        if each.to == to
        if not each.only or any(it.lower() in held or held >= {*it.lower().split()} for it in each.only)
    ]


def armour_class(sheet: Sheet) -> int:
    """Give the AC that holds now, with what spells such as Shield and Mage Armor do to it."""
    boons = [effect.boons for _, effect in effects_on(sheet)]
    written = (stat(sheet, each) for each in (AC, "Defence"))
    plain = sheet.monster.ac if sheet.monster else 10 + ability_bonus(sheet, "DEX")
    ac = next((each for each in written if each is not None), plain)
    if base := max((each.base_ac for each in boons), default=0):
        outfit = outfit_of(sheet)  # a ring or a shield still counts, on a sheet that says what gives its AC
        bare = outfit.ac - 2 * bool(outfit.shield_line) if sheet.build else ac
        gain = 0 if outfit.armour else max(base + ability_bonus(sheet, "DEX") - bare, 0)
        ac += 0 if ac - sheet.derived.get(AC, ac) >= gain else gain  # an imported AC may count it already
    added = sum(flat_part(it.by) for each in boons for it in each.modifiers if it.to == "ac")
    return max([ac + added, *(each.least_ac for each in boons)])


def speed_of(sheet: Sheet) -> int:
    """Give how many feet a creature can move in a turn now, by its fastest way."""
    usual = max((feet for _, feet in sheet.monster.speeds), default=0) if sheet.monster else _USUAL_SPEED
    effects = [effect for _, effect in effects_on(sheet)]
    more = sum(flat_part(it.by) for each in effects for it in each.boons.modifiers if it.to == "speed")
    feet = max((stat(sheet, SPEED) or usual) + more - 5 * exhaustion_of(sheet), 0)
    return feet * (1 + any(each.extra_attack for each in effects))  # Haste doubles it


def spell_dc_bonus(sheet: Sheet) -> int:
    """Give what conditions such as Innate Sorcery add to the DC of spells, unless an imported DC counts it already."""
    added = sum(flat_part(each.modifier.by) for each in modifiers_to(sheet, "spell dc") if each.line)
    written = stat(sheet, SPELL_DC) or 0
    return 0 if written - sheet.derived.get(SPELL_DC, written) >= added else added


def is_immune(sheet: Sheet, name: str) -> bool:
    """Whether a creature is immune to a condition."""
    return any(name in boons.immunities for boons, _, _ in _boons(sheet))


def damage_taken(sheet: Sheet, amount: int, kind: str, *, is_magical: bool) -> int:
    """Apply immunity, then resistance, and then vulnerability."""
    names = {"all", kind, *([] if is_magical else [f"nonmagical {kind}"])}
    held = [boons for boons, _, _ in _boons(sheet)]
    if any(names.intersection(each.immunities) for each in held):
        return 0
    if any(names.intersection(each.resistances) for each in held):
        amount //= 2
    return amount * 2 if any(names.intersection(each.vulnerabilities) for each in held) else amount


def _boons(sheet: Sheet) -> Iterator[tuple[Boons, str, Entry | None]]:
    """Two effects of one name count once."""
    yield sheet.monster.boons if sheet.monster else unbaked_boons(sheet), "", None
    for line, effect in {effect.name: (line, effect) for line, effect in effects_on(sheet)}.values():
        yield effect.boons, effect.name, line
    for name in sorted(conditions_of(sheet) & CONDITION_BOONS.keys()):
        yield CONDITION_BOONS[name], name, None
