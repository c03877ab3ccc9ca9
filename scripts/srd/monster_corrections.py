"""Where the source is wrong, or says something that the reader of stat blocks cannot read, and what is right.

A correction is lines that change a monster, as a host would type them. They are grouped by their reason.
"""

_WEAPONS = "Resist: bludgeoning, piercing, slashing"
_SWARM = "Immune: charmed, frightened, grappled, paralyzed, petrified, prone, restrained, stunned"
_SWARMS = [
    f"Swarm of {kind}" for kind in ("Bats", "Insects", "Piranhas", "Rats", "Ravens", "Venomous Snakes")
]
_WEAPON_PROOF = (
    "Air Elemental", "Chain Devil", "Clay Golem", "Couatl", "Fire Elemental", "Ghost", "Invisible Stalker", "Specter",
    "Swarm of Crawling Claws", "Tarrasque", "Will-o'-Wisp", "Wraith", *_SWARMS,
)  # fmt: skip


def _swallow(save: str, inside: str, keeps_down: int, first: str = "", timing: str = "bonus action") -> str:
    return (
        f"Swallow ({timing}): reach 5 ft · {save} (if grappled): {first}swallowed ({inside}, up to Large) · and more\n"
        f"Swallow Regurgitation (trait): CON save DC {keeps_down} · and more"
    )


def _giggling(dc: int, damage: str, penalty: str) -> str:
    return (
        f"Giggling Magic: once a round · range 90 ft · CHA save DC {dc}: {damage} psychic, "
        f"-{penalty} to attacks and checks until its next turn ends"
    )


CORRECTIONS: dict[str, dict[str, str]] = {
    "The source has no vulnerabilities at all.": {
        **dict.fromkeys(
            ("Awakened Shrub", "Awakened Tree", "Dust Mephit", "Ice Mephit", "Mummy", "Mummy Lord", "Treant"),
            "Vulnerable: fire",
        ),
        **dict.fromkeys(("Minotaur Skeleton", "Skeleton", "Warhorse Skeleton"), "Vulnerable: bludgeoning"),
        **dict.fromkeys(("Magma Mephit", "Salamander"), "Vulnerable: cold"),
        "Earth Elemental": "Vulnerable: thunder",
        "Shadow": "Vulnerable: radiant",
    },
    "It has no resistance or immunity to bludgeoning, piercing or slashing at all.": {
        **dict.fromkeys(_WEAPON_PROOF, _WEAPONS),
        **dict.fromkeys(("Awakened Tree", "Treant"), "Resist: bludgeoning, piercing"),
        **dict.fromkeys(("Black Pudding", "Ochre Jelly"), "Immune: slashing"),
        "Awakened Shrub": "Resist: piercing",
    },
    "It loses the immunities to conditions of a monster that has none to damage.": {
        **dict.fromkeys(_SWARMS, _SWARM),
        **dict.fromkeys(("Doppelganger", "Night Hag", "Vampire Familiar"), "Immune: charmed"),
        "Hydra": "Immune: blinded, charmed, deafened, frightened, stunned, unconscious",
    },
    "It has a slip in one number or defence.": {
        "Awakened Tree": "Slam: +6 to hit, reach 10 ft: 3d6+4 bludgeoning",
        "Axe Beak": "Beak: +4 to hit, reach 5 ft: 1d8+2 slashing",
        "Horned Devil": "Resist: cold",
        "Mastiff": "Saves: WIS +3",
        "Octopus": "CON 11, CHA 4\nSaves: CON +0",
        "Panther": "Skills: Stealth +7",
        "Swarm of Rats": "Saves: DEX +2",
    },
    "It leaves out a trait.": dict.fromkeys(("Green Hag", "Night Hag", "Sea Hag"), "Coven Magic (trait)"),
    "Its lists of spells leave out the level that each is cast at.": {
        "Adult Black Dragon": "Spells: Acid Arrow (level 3)",
        "Adult Bronze Dragon": "Spells: Guiding Bolt (level 2)",
        "Adult Copper Dragon": "Spells: Mind Spike (level 4)",
        "Adult Gold Dragon": "Spells: Guiding Bolt (level 2)",
        "Adult Green Dragon": "Spells: Mind Spike (level 3)",
        "Adult Red Dragon": "Spells: Command (level 2)",
        "Adult Silver Dragon": "Spells: Ice Storm (level 5) 1/day",
        "Ancient Black Dragon": "Spells: Acid Arrow (level 4), Vitriolic Sphere (level 5) 1/day",
        "Ancient Blue Dragon": "Spells: Shatter (level 3)",
        "Ancient Brass Dragon": "Spells: Scorching Ray (level 3)",
        "Ancient Bronze Dragon": "Spells: Guiding Bolt (level 2)",
        "Ancient Copper Dragon": "Spells: Mind Spike (level 5)",
        "Ancient Gold Dragon": "Spells: Guiding Bolt (level 4), Flame Strike (level 6) 1/day",
        "Ancient Green Dragon": "Spells: Mind Spike (level 5)",
        "Ancient Red Dragon": "Spells: Command (level 2), Scorching Ray (level 3), Fireball (level 6) 1/day",
        "Ancient Silver Dragon": "Spells: Ice Knife (level 2), Ice Storm (level 7) 1/day",
        "Archmage": "Spells: Lightning Bolt (level 7) 2/day, Cone of Cold (level 9) 1/day",
        "Efreeti": "Spells: Wall of Fire (level 7) 1/day",
        "Green Hag": "Spells: Ray of Sickness (level 3)",
        "Guardian Naga": "Spells: Cure Wounds (level 6) 1/day, Flame Strike (level 6) 1/day",
        "Lich": "Spells: Fireball (level 5), Lightning Bolt (level 5)",
        "Mage": "Spells: Fireball (level 4) 2/day",
        "Mummy Lord": "Spells: Insect Plague (level 7) 1/day",
        "Night Hag": "Spells: Magic Missile (level 4)",
        "Oni": "Spells: Charm Person (level 2) 1/day",
        "Spirit Naga": "Spells: Hold Person (level 3) 2/day, Lightning Bolt (level 4) 2/day",
    },
    "The rules leave a choice, or a count that changes, and this is the usual one.": {
        "Clay Golem": "Multiattack: 2× Slam",
        "Half-Dragon": "Resist: fire\nClaw: +7 to hit, reach 10 ft: 1d4+4 slashing + 2d6 fire\n"
        "Dragon's Breath: Recharge 5–6 · 30 ft area · DEX save DC 14: 8d6 fire, half on a save",
        "Hydra": "Multiattack: 5× Bite",
    },
    "Advantage against a hurt target is in its attack, and code knows it by this trait's name.": dict.fromkeys(
        ("Giant Shark", "Hunter Shark", "Piranha", "Swarm of Piranhas"), "Blood Frenzy"
    ),
    "A second amount of damage, in a case that no record can state, is shown as a trait.": {
        "Blood Hawk": "Beak against the Bloodied (trait): 1d8+2 piercing · and more",
        "Giant Seahorse": "Ram after a Charge (trait): 2d8+2 bludgeoning · and more",
        "Goat": "Ram after a Charge (trait): 1d4 bludgeoning · and more",
    },
    "A swallow has two saves: the target's, and the monster's own to keep it down.": {
        "Behir": _swallow("DEX save DC 18", "blinded, restrained, 6d6 acid each turn", 14),
        "Kraken": _swallow(
            "DEX save DC 25", "restrained, 7d6 acid each turn", 25, "3d8+10 piercing, ", "action"
        ),
        "Purple Worm": _swallow("STR save DC 19", "blinded, restrained, 5d6 acid each turn", 21),
        "Remorhaz": _swallow("STR save DC 19", "blinded, restrained, 3d6 acid + 3d6 fire each turn", 15),
        "Tarrasque": _swallow("STR save DC 27", "blinded, restrained, 16d6 acid each turn", 20),
    },
    "Its prose is too unusual for the reader.": {
        "Aboleth": "Psychic Drain: heals 1d10 · Consume Memories · and more\n"
        "Mucus Cloud when Dry (trait): 1d12 acid · and more",
        "Adult Copper Dragon": _giggling(17, "7d6", "1d6"),
        "Ancient Copper Dragon": _giggling(21, "9d6", "1d8"),
        "Animated Rug of Smothering": "Smother: +5 to hit, reach 5 ft: grappled (blinded, restrained, "
        "2d6+3 bludgeoning each turn, up to Medium, escape DC 13) · and more",
        "Black Pudding": "Corrosive Form: when hit in melee · 1d8 acid · and more",
        "Bulette": "Deadly Leap: range 15 ft · 5 ft area · DEX save DC 15: 3d12 bludgeoning, half on a save, prone",
        "Centaur Trooper": "Trampling Charge: Recharge 5–6 · range 50 ft · STR save DC 14: 1d6+4 bludgeoning, "
        "prone (up to Medium) · and more",
        "Cloaker": "Attach: +6 to hit, reach 5 ft: 3d6+3 piercing, attached (blinded, up to Large, escape DC 14) "
        "· and more",
        "Darkmantle": "Crush: +5 to hit, reach 5 ft: 1d6+3 bludgeoning, attached (escape DC 13) · and more",
        "Death Dog": "Bite Sickness Each Day (trait): CON save DC 12: 1d10 · and more",
        "Djinni": "Create Whirlwind: range 120 ft · 20 ft area · STR save DC 17: restrained (6d6 thunder each turn, "
        "saves again each turn) · and more",
        "Frost Giant": "War Cry: Recharge 5–6 · advantage on attacks until the user's next turn, "
        "2d10+5 temp HP · and more",
        "Gelatinous Cube": "Engulf: 5 ft around the user · DEX save DC 12: 3d6 acid, half on a save, engulfed "
        "(restrained, 3d6 acid each turn, up to Large, escape DC 12) · and more",
        "Giant Frog": "Swallow: reach 5 ft · (if grappled) swallowed until the user's next turn ends (blinded, "
        "restrained, 2d4 acid each turn, up to Small) · and more",
        "Giant Toad": "Swallow: reach 5 ft · (if grappled) swallowed (blinded, restrained, 3d6 acid each turn, "
        "up to Medium) · and more",
        "Kraken": "Fling: range 60 ft · DEX save DC 25 (if grappled): 4d8 bludgeoning, half on a save, prone "
        "· and more",
        "Mimic": "Bite: +5 to hit, reach 5 ft: 1d8+3 piercing + 1d8 acid; (if grappled) 1d8 piercing · and more",
        "Night Hag": "Nightmare Haunting (longer): 1/day · casts Dream · and more",
        "Otyugh": "Bite: +6 to hit, reach 5 ft: 2d8+3 piercing, poisoned · and more\n"
        "Bite Sickness Each Rest (trait): CON save DC 15: 1d10 · and more",
        "Shadow": "Draining Swipe STR Loss (trait): 1d4 · and more",
        "Shield Guardian": "Protection: reach 5 ft · +5 to AC until the user's next turn · and more",
        "Sphinx of Valor": "Roar: 1/day · 500 ft around the user, chosen targets · WIS save DC 20: "
        "frightened for 1 min\n"
        "Second Roar: 1/day · 500 ft around the user, chosen targets · WIS save DC 20: paralyzed for 1 min "
        "(saves again each turn)\n"
        "Third Roar: 1/day · 500 ft around the user, chosen targets · CON save DC 20: 8d10 thunder, half on a save, "
        "prone\nMultiattack: 2× Claw, Roar/Second Roar/Third Roar",
        "Stone Giant": "Deflect Missile: Recharge 5–6 · range 60 ft · DEX save DC 17: 1d10+6 force · and more",
        "Tarrasque": "World-Shaking Movement: once a round · 60 ft around the user · prone (up to Medium) · and more",
        "Vampire": "Vampire Weakness (trait)\nWeakness to Sunlight (trait): 20 radiant · and more\n"
        "Weakness to Running Water (trait): 20 acid · and more",
        "Vampire Spawn": "Vampire Weakness (trait)\nWeakness to Sunlight (trait): 20 radiant · and more\n"
        "Weakness to Running Water (trait): 20 acid · and more",
        "Will-o'-Wisp": "Vanish: invisible (attacking or casting ends it)\n"
        "Consume Life Regains (trait): heals 3d6 · and more",
    },
}

# The source's name for a power, where it is another's.
MISPRINTS = {("Black Pudding", "Parry"): "Split"}

# Numbers in the prose that no record holds, by the power's name.
LEFT_OUT = {
    "Days or years, not damage.": {
        ("Celestial Restoration", "1d6"), ("Eldritch Restoration", "5d10"), ("Elemental Restoration", "1d4"),
        ("Fiendish Restoration", "1d6"), ("Hellish Restoration", "1d10"), ("Spirit Jar", "1d10"),
        ("Weight of Years", "3d10"),
    },
    "The source's slip, which is corrected.": {("Beak", "1d6+2"), ("Slam", "2d8+4")},
    "A trait's die of chance, which the narrator rolls.": {
        ("Berserk", "1d6"), ("Gibbering", "1d8"), ("Reflective Carapace", "1d6"), ("Troll Spawn", "1d12"),
    },
    "A trait's ability check, which the narrator calls for.": {
        ("Adhesive", "dc 13"), ("Berserk", "dc 15"), ("Mimicry", "dc 10"), ("Mimicry", "dc 14"), ("Ooze Cube", "3d6"),
        ("Ooze Cube", "dc 12"), ("Transparent", "dc 15"),
    },
    "Held as the usual damage and extra dice, which come to the same.": {("Bite", "2d8+3"), ("Bite", "4d6+4")},
    "Code knows the trait by its name.": {("Undead Fortitude", "dc 5")},
}  # fmt: skip
