"""Tells which feature a name means, as sheets of either edition and every tool write it."""

import re
from functools import lru_cache

from bot.engine.rules.dnd5e.compiled import key_of

_CHOICES = (
    r"(?:additional )?fighting style|(?:eldritch )?invocations?|metamagic(?: options?)?|hunter.s prey|pact boon"
    r"|blessed strikes|elemental fury|divine order|primal order|giant ancestry"
)
# What is chosen may be in brackets after its heading, but so may a class or a number of uses.
_HEADING = re.compile(
    rf"(?:(?:{_CHOICES}|channel divinity|feat|ki)(?: ?:| [-–—] )|(?:{_CHOICES}) ?\((?=[a-z' -]+\)$))(.+)",
    re.IGNORECASE,
)
_SAME = {
    "Focus Points": ("Ki", "Ki Points", "Monk's Focus", "Focus", "Focus Point", "Discipline Points"),
    "Sorcery Points": ("Font of Magic", "Sorcery Point"),
    "Lay on Hands": ("Lay on Hands Pool", "Lay On Hands: Healing Pool"),
    "Rage": ("Rages",),
    "Luck": ("Halfling Luck", "Halfling Lucky"),
    "Lucky": ("Luck Points",),
    "Radiant Strikes": ("Improved Divine Smite",),
    "Empowered Strikes": ("Ki-Empowered Strikes",),
    "Disciplined Survivor": ("Diamond Soul",),
    "Gnomish Cunning": ("Gnome Cunning",),
    "Defense": ("Defence",),
    "Dueling": ("Duelling",),
    "Unarmored Defense": ("Unarmored Defence",),
    "Favored Enemy": ("Favoured Enemy",),
}
_KEYS = {key_of(other): key_of(name) for name, others in _SAME.items() for other in others}


@lru_cache(maxsize=4096)
def feature_key(name: str) -> str:
    """Give the key that all of a feature's names share: `Fighting Style: Archery` is `Archery`."""
    headed = _HEADING.fullmatch(name.strip()[:200])
    key = key_of(headed[1].removesuffix(")") if headed else name) or key_of(name) or name
    key = key.removesuffix("fightingstyle") or key
    return _KEYS.get(key, key)
