"""What the conditions on a sheet do: the fifteen of the rules, what spells leave, and what people type."""

import re
from functools import lru_cache

from bot.domain.dnd5e.names import CONDITIONS
from bot.domain.dnd5e.powers import Boons, Lingering, Modifier
from bot.domain.state import Entry, Section, Sheet
from bot.domain.words import fold
from bot.engine.rules.dnd5e.spells import find_spell
from bot.engine.rules.stat_names import is_ability

EXHAUSTION, FATAL_EXHAUSTION = "exhaustion", 6
CANNOT_MOVE = frozenset({"grappled", "restrained", "paralyzed", "petrified", "unconscious"})
FAILS_BODILY_SAVES = frozenset({"paralyzed", "petrified", "stunned", "unconscious"})
_HAMPERED, _EXPOSED = Modifier("attack", edge=-1), Modifier("attacked", edge=1)
_UNSEEN = (Modifier("attack", edge=1), Modifier("attacked", edge=-1), Modifier("initiative", edge=1))
CONDITION_BOONS = {
    "blinded": Boons((_HAMPERED, _EXPOSED)),
    "frightened": Boons((_HAMPERED, Modifier("check", edge=-1))),
    "incapacitated": Boons((Modifier("initiative", edge=-1),)),
    "invisible": Boons(_UNSEEN),
    "paralyzed": Boons((_EXPOSED,)),
    "petrified": Boons((_EXPOSED,), resistances=("all",), immunities=("poisoned",)),
    "poisoned": Boons((_HAMPERED, Modifier("check", edge=-1))),
    "prone": Boons(
        (
            _HAMPERED,
            Modifier("attacked", edge=1, only=("close",)),
            Modifier("attacked", edge=-1, only=("afar",)),
        )
    ),
    "restrained": Boons((_HAMPERED, _EXPOSED, Modifier("save", edge=-1, only=("DEX",)))),
    "stunned": Boons((_EXPOSED,)),
    "unconscious": Boons((_EXPOSED,)),
}
_BRINGS = {
    **dict.fromkeys(("paralyzed", "petrified", "stunned"), ("incapacitated",)),
    "unconscious": ("incapacitated", "prone"),
}
_ALSO_CALLED = {
    "paralysed": "paralyzed", "exhausted": EXHAUSTION, "asleep": "unconscious", "knocked out": "unconscious",
    "cannot act": "incapacitated", "blind": "blinded", "deaf": "deafened", "hidden": "invisible",
}  # fmt: skip
_SPELLS_ALSO_CALLED = {"blessed": "Bless", "hasted": "Haste"}
_LEVELLED = re.compile(r"exhaust(?:ion|ed)\b[^0-9]{0,12}([1-6])?", re.I)
_SIGNED = re.compile(r"([^-+]*?) ?([-+](?:[0-9]?d[0-9]{1,2}|[0-9]{1,2}))(?: (?:to )?([^-+]+))?")
_ROLLS = (Modifier("attack"), Modifier("save"), Modifier("check"))
_CHANGED = {
    **dict.fromkeys(("ac", "defence", "defense"), (Modifier("ac"),)),
    **{
        name + ending: (Modifier(name),)
        for name in ("attack", "save", "check", "damage")
        for ending in ("", "s")
    },
    "": _ROLLS,
}


def effect_of(line: Entry) -> Lingering:
    """Give what a condition's line does: what code left with it, or else what its name and brackets say."""
    return line.effect or _typed(line.name)


def effects_on(sheet: Sheet) -> list[tuple[Entry, Lingering]]:
    """List a sheet's conditions, each with what it does."""
    return [(each, effect_of(each)) for each in sheet.entries.values() if each.section is Section.CONDITION]


def conditions_in(effect: Lingering) -> set[str]:
    """List which of the fifteen conditions an effect amounts to."""
    named = {each for each in (effect.name, *effect.counts_as) if each in CONDITIONS}
    return named | {more for each in named for more in _BRINGS.get(each, ())}


def conditions_of(sheet: Sheet) -> set[str]:
    """List which of the fifteen conditions a creature has. At 0 HP it is unconscious."""
    found = {each for _, effect in effects_on(sheet) for each in conditions_in(effect)}
    return found | conditions_in(Lingering("unconscious")) if sheet.down else found


def sources_of(sheet: Sheet, condition: str) -> set[str]:
    """List who has given a creature one of the fifteen conditions. A line with no source gives an empty id."""
    return {line.source for line, effect in effects_on(sheet) if condition in conditions_in(effect)}


def exhaustion_in(name: str) -> int:
    """Read the level in a condition such as `exhaustion 2`. 0 for any other."""
    found = _LEVELLED.match(name.strip())
    return int(found[1] or 1) if found else 0


def exhaustion_of(sheet: Sheet) -> int:
    """Give a creature's level of exhaustion."""
    return max((exhaustion_in(line.name) for line, _ in effects_on(sheet)), default=0)


@lru_cache(maxsize=512)
def _typed(typed: str) -> Lingering:
    """`webbed (restrained)`, `Bless`, `ward (AC +2)`, `cursed (saves -1d4)` or `inspired (advantage, once)`."""
    name, _, brackets = typed.replace("−", "-").partition("(")
    parts = [each.strip() for each in re.split("[,;]", brackets.rstrip(") ")) if each.strip()]
    words = [_ALSO_CALLED.get(fold(each), fold(each)) for each in (name, *parts)]
    counts_as = tuple(each for each in words if each in CONDITIONS)
    modifiers = tuple(each for part in parts for each in _modifiers(part))
    resistances = tuple(each.split()[-1] for each in words[1:] if each.startswith("resist"))
    if not (counts_as or modifiers or resistances):
        spell = find_spell(_SPELLS_ALSO_CALLED.get(words[0], name))
        given = (each for effect in (spell.power.effects if spell else ()) for each in effect.gives)
        if left := next(given, None):
            return left
    return Lingering(
        words[0], counts_as, Boons(modifiers, resistances), ends_on=("use",) if "once" in words[1:] else ()
    )


def _modifiers(part: str) -> list[Modifier]:
    edge = {"advantage": 1, "disadvantage": -1}.get(fold(part))
    if edge:
        return [Modifier(each.to, edge=edge) for each in _ROLLS]
    found = _SIGNED.fullmatch(part)
    if found is None:
        return []
    what, by = (found[1] or found[3] or "").strip(), found[2]
    if fold(what) in ("attackers", "edge") and "d" not in by:
        rolls = _ROLLS if fold(what) == "edge" else (Modifier("attacked"),)
        return [Modifier(each.to, edge=int(by)) for each in rolls]
    if fold(what) in _CHANGED:
        return [Modifier(each.to, by) for each in _CHANGED[fold(what)]]
    return [Modifier(each.to, by, only=(what[:3].upper() if is_ability(what) else what,)) for each in _ROLLS]
