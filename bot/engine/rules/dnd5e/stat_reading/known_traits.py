"""The traits that code knows by their names, and what some of them do to their monster's rolls."""

from collections.abc import Iterable

from bot.domain.dnd5e.powers import Modifier, Power, Timing

# Code resolves all that these do.
KNOWN_TRAITS = (
    "Blood Frenzy", "Bloodied Frenzy", "Bloodied Fury", "Evasion", "Flyby", "Magic Resistance", "Magic Weapons",
    "Nimble Escape", "Pack Tactics", "Undead Fortitude",
)  # fmt: skip

_AGAINST_MAGIC = Modifier("save", edge=1, only=("magic",))
_MODIFIERS = {
    "Aura of Authority": (Modifier("attack", edge=1), Modifier("save", edge=1)),
    "Blurred Form": (Modifier("attacked", edge=-1),),
    "Greater Magic Resistance": (_AGAINST_MAGIC,),
    "Invisibility": (
        Modifier("attack", edge=1),
        Modifier("attacked", edge=-1),
        Modifier("initiative", edge=1),
    ),
    "Magic Resistance": (_AGAINST_MAGIC,),
}


def trait_modifiers(powers: Iterable[Power]) -> tuple[Modifier, ...]:
    """List what the traits among these powers do to their monster's rolls."""
    traits = (power.name for power in powers if power.timing is Timing.PASSIVE)
    return tuple(dict.fromkeys(each for name in traits for each in _MODIFIERS.get(name, ())))
