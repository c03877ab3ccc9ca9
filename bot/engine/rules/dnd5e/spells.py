"""The spells of the open rules, and finding one by any name that it has had."""

from collections.abc import Mapping
from functools import cache

from bot.domain.dnd5e.spells import Spell
from bot.engine.rules.dnd5e.compiled import key_of, read_compiled

# Names from the 2014 rules, and those with a wizard's name in them, which the open rules leave out.
_OTHER_NAMES = {
    "Bigby's Hand": "Arcane Hand",
    "Branding Smite": "Shining Smite",
    "Drawmij's Instant Summons": "Instant Summons",
    "Evard's Black Tentacles": "Black Tentacles",
    "Feeblemind": "Befuddlement",
    "Leomund's Secret Chest": "Secret Chest",
    "Leomund's Tiny Hut": "Tiny Hut",
    "Melf's Acid Arrow": "Acid Arrow",
    "Mordenkainen's Faithful Hound": "Faithful Hound",
    "Mordenkainen's Magnificent Mansion": "Magnificent Mansion",
    "Mordenkainen's Private Sanctum": "Private Sanctum",
    "Mordenkainen's Sword": "Arcane Sword",
    "Nystul's Magic Aura": "Arcanist's Magic Aura",
    "Otiluke's Freezing Sphere": "Freezing Sphere",
    "Otiluke's Resilient Sphere": "Resilient Sphere",
    "Otto's Irresistible Dance": "Irresistible Dance",
    "Rary's Telepathic Bond": "Telepathic Bond",
    "Tasha's Hideous Laughter": "Hideous Laughter",
    "Tenser's Floating Disk": "Floating Disk",
    # As tables commonly write them.
    "Blindness": "Blindness/Deafness",
    "Blindness or Deafness": "Blindness/Deafness",
    "Deafness": "Blindness/Deafness",
    "Colour Spray": "Color Spray",
    "Enlarge": "Enlarge/Reduce",
    "Enlarge or Reduce": "Enlarge/Reduce",
    "Reduce": "Enlarge/Reduce",
    "Protection from Good and Evil": "Protection from Evil and Good",
    "Detect Good and Evil": "Detect Evil and Good",
}


@cache
def spells() -> Mapping[str, Spell]:
    """Give every spell of the open rules, by its `key_of`."""
    return {key_of(spell.name): spell for spell in read_compiled("spells", list[Spell])}


@cache
def _other_keys() -> Mapping[str, str]:
    return {key_of(other): key_of(name) for other, name in _OTHER_NAMES.items()}


def find_spell(name: str) -> Spell | None:
    """Find a spell by its name, or an older one, whatever its case, its punctuation and notes in brackets.

    It forgives no slip of spelling, so that another book's spell is never taken for an open one.
    """
    key = key_of(name.replace("&", " and "))
    return spells().get(_other_keys().get(key, key))


def is_resolved(spell: Spell) -> bool:
    """Say whether code resolves a casting, rather than only paying for it and leaving the rest to the narrator."""
    return bool(spell.power.effects)
