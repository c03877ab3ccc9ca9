"""What the 2014 rules give classes and species, by name and level, for characters made under them."""

from dataclasses import replace
from functools import cache

from bot.engine.rules.dnd5e.classes import LevelGain
from bot.engine.rules.dnd5e.equipment import WeaponKind

_DUELLIST = ("light", "simple", "hand crossbow", "longsword", "rapier", "shortsword")
_SCHOLAR = ("dagger", "dart", "sling", "quarterstaff", "light crossbow")
OLDER_TRAINING = {
    "Bard": _DUELLIST,
    "Druid": ("light", "medium", "shield", "simple", "scimitar"),
    "Monk": ("simple", "shortsword"),
    "Rogue": _DUELLIST,
    "Sorcerer": _SCHOLAR,
    "Wizard": _SCHOLAR,
}
# By the present name of a class or a subclass, or by a word of a species' name.
_FEATURES = {
    "Barbarian": "1 Rage, Unarmored Defense; 2 Reckless Attack, Danger Sense; 5 Extra Attack, Fast Movement; "
    "7 Feral Instinct; 9 Brutal Critical; 11 Relentless Rage; 15 Persistent Rage; 18 Indomitable Might; "
    "20 Primal Champion",
    "Path of the Berserker": "3 Frenzy; 6 Mindless Rage; 10 Intimidating Presence; 14 Retaliation",
    "Bard": "1 Spellcasting, Bardic Inspiration; 2 Jack of All Trades, Song of Rest; 3 Expertise; "
    "5 Font of Inspiration; 6 Countercharm; 10 Magical Secrets; 20 Superior Inspiration",
    "College of Lore": "3 Cutting Words; 6 Additional Magical Secrets; 14 Peerless Skill",
    "Cleric": "1 Spellcasting; 2 Channel Divinity; 5 Destroy Undead; 10 Divine Intervention",
    "Life Domain": "1 Disciple of Life; 2 Preserve Life; 6 Blessed Healer; 8 Divine Strike; 17 Supreme Healing",
    "Druid": "1 Druidic, Spellcasting; 2 Wild Shape; 18 Timeless Body, Beast Spells; 20 Archdruid",
    "Circle of the Land": "2 Natural Recovery; 6 Land's Stride; 10 Nature's Ward; 14 Nature's Sanctuary",
    "Fighter": "1 Fighting Style, Second Wind; 2 Action Surge; 5 Extra Attack; 9 Indomitable",
    "Champion": "3 Improved Critical; 7 Remarkable Athlete; 10 Additional Fighting Style; 15 Superior Critical; "
    "18 Survivor",
    "Monk": "1 Unarmored Defense, Martial Arts; 2 Ki, Unarmored Movement; 3 Deflect Missiles; 4 Slow Fall; "
    "5 Extra Attack, Stunning Strike; 6 Ki-Empowered Strikes; 7 Evasion, Stillness of Mind; 10 Purity of Body; "
    "13 Tongue of the Sun and Moon; 14 Diamond Soul; 15 Timeless Body; 18 Empty Body; 20 Perfect Self",
    "Warrior of the Open Hand": "3 Open Hand Technique; 6 Wholeness of Body; 11 Tranquility; 17 Quivering Palm",
    "Paladin": "1 Divine Sense, Lay on Hands; 2 Fighting Style, Spellcasting, Divine Smite; "
    "3 Divine Health, Channel Divinity; 5 Extra Attack; 6 Aura of Protection; 10 Aura of Courage; "
    "11 Improved Divine Smite; 14 Cleansing Touch",
    "Oath of Devotion": "3 Sacred Weapon, Turn the Unholy; 7 Aura of Devotion; 15 Purity of Spirit; 20 Holy Nimbus",
    "Ranger": "1 Favored Enemy, Natural Explorer; 2 Fighting Style, Spellcasting; 3 Primeval Awareness; "
    "5 Extra Attack; 8 Land's Stride; 10 Hide in Plain Sight; 14 Vanish; 18 Feral Senses; 20 Foe Slayer",
    "Hunter": "3 Hunter's Prey; 7 Defensive Tactics; 11 Multiattack; 15 Superior Hunter's Defense",
    "Rogue": "1 Expertise, Sneak Attack, Thieves' Cant; 2 Cunning Action; 5 Uncanny Dodge; 7 Evasion; "
    "11 Reliable Talent; 14 Blindsense; 15 Slippery Mind; 18 Elusive; 20 Stroke of Luck",
    "Thief": "3 Fast Hands, Second-Story Work; 9 Supreme Sneak; 13 Use Magic Device; 17 Thief's Reflexes",
    "Sorcerer": "1 Spellcasting; 2 Font of Magic; 3 Metamagic; 20 Sorcerous Restoration",
    "Draconic Sorcery": "1 Dragon Ancestor, Draconic Resilience; 6 Elemental Affinity; 14 Dragon Wings; "
    "18 Draconic Presence",
    "Warlock": "1 Pact Magic; 2 Eldritch Invocations; 3 Pact Boon; 11 Mystic Arcanum; 20 Eldritch Master",
    "Fiend Patron": "1 Dark One's Blessing; 6 Dark One's Own Luck; 10 Fiendish Resilience; 14 Hurl Through Hell",
    "Wizard": "1 Spellcasting, Arcane Recovery; 18 Spell Mastery; 20 Signature Spells",
    "Evoker": "2 Evocation Savant, Sculpt Spells; 6 Potent Cantrip; 10 Empowered Evocation; 14 Overchannel",
    "dragonborn": "1 Draconic Ancestry, Breath Weapon, Damage Resistance",
    "dwarf": "1 Darkvision, Dwarven Resilience, Stonecunning",
    "hill": "1 Dwarven Toughness",
    "elf": "1 Darkvision, Keen Senses, Fey Ancestry, Trance",
    "drow": "1 Darkvision, Keen Senses, Fey Ancestry, Trance",
    "gnome": "1 Darkvision, Gnome Cunning",
    "halfling": "1 Luck, Brave, Halfling Nimbleness",
    "lightfoot": "1 Naturally Stealthy",
    "stout": "1 Stout Resilience",
    "half-elf": "1 Darkvision, Fey Ancestry",
    "half-orc": "1 Darkvision, Relentless Endurance, Savage Attacks",
    "tiefling": "1 Darkvision, Hellish Resistance, Infernal Legacy",
}
_SPELLS = {
    "Life Domain": "1 Bless, Cure Wounds; 3 Lesser Restoration, Spiritual Weapon; 5 Beacon of Hope, Revivify; "
    "7 Death Ward, Guardian of Faith; 9 Mass Cure Wounds, Raise Dead",
    "Oath of Devotion": "3 Protection from Evil and Good, Sanctuary; 5 Lesser Restoration, Zone of Truth; "
    "9 Beacon of Hope, Dispel Magic; 13 Freedom of Movement, Guardian of Faith; 17 Commune, Flame Strike",
    "tiefling": "1 Thaumaturgy; 3 Hellish Rebuke; 5 Darkness",
    "drow": "1 Dancing Lights; 3 Faerie Fire; 5 Darkness",
}
_WEAPON_DICE = {"Lance": ("1d12", ""), "Trident": ("1d6", "1d8"), "War Pick": ("1d8", "")}
# A species with one of these in its name is the 2014 one, whatever the edition of its class.
OLDER_SPECIES = frozenset({"hill", "mountain", "lightfoot", "stout", "half-elf", "half-orc", "variant"})


def older_features(owner: str) -> tuple[LevelGain, ...]:
    """List the 2014 features of a class, a subclass or a word of a species' name."""
    return _gains(_FEATURES.get(owner, ""))


def older_spells(owner: str) -> tuple[LevelGain, ...]:
    """List the spells that a 2014 subclass or species always has."""
    return _gains(_SPELLS.get(owner, ""))


def older_weapon(weapon: WeaponKind) -> WeaponKind:
    """Give a weapon its 2014 dice."""
    dice, versatile = _WEAPON_DICE.get(weapon.name, (weapon.dice, weapon.versatile))
    return replace(weapon, dice=dice, versatile=versatile)


@cache
def _gains(listed: str) -> tuple[LevelGain, ...]:
    levels = (each.partition(" ") for each in listed.split("; ") if each)
    return tuple(LevelGain(int(level), name) for level, _, names in levels for name in names.split(", "))
