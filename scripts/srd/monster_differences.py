"""Every difference between the compiled monsters and the second source, under which is right, and why.

The verdicts are a model's. Only those that cite the printed stat block were looked up, in public transcriptions.
"""


def _each(what: str, *monsters: str) -> list[str]:
    return [f"{monster}: {what}" for monster in monsters]


DIFFERENCES: dict[str, list[str]] = {
    "Not compared: the wheel has no such monster.": _each("missing", "Giant Centipede", "Giant Wasp", "Werewolf"),
    "Ours is right: it is what the printed stat block has.": [
        "Adult Bronze Dragon: spell DC", "Ancient White Dragon: Freezing Burst DC", "Axe Beak: Beak damage",
        "Barbed Devil: Claws damage", "Barbed Devil: Tail damage", "Elk: AC", "Flying Snake: AC",
        "Flying Snake: Bite damage", "Horned Devil: Infernal Tail damage", "Mimic: Bite damage",
        "Mimic: Pseudopod damage", "Minotaur of Baphomet: Gore recharge", "Succubus: Charm recharge",
        "Swarm of Venomous Snakes: Bites damage", "Swarm of Venomous Snakes: immunities",
        "Swarm of Venomous Snakes: resistances",
    ],
    "Ours is right: the wheel stores no number here, and names no ability or another one to work it out from.": [
        *_each("Claw bonus", "Dust Mephit", "Ice Mephit", "Magma Mephit", "Steam Mephit"),
        *_each("Claw damage", "Dust Mephit", "Ice Mephit", "Magma Mephit", "Steam Mephit"),
        "Adult Gold Dragon: Weakening Breath DC", "Bugbear Stalker: Quick Grapple DC", "Fire Elemental: Burn bonus",
        "Fire Elemental: Burn damage", "Green Hag: spell DC", "Iron Golem: Fiery Bolt bonus",
        "Stone Golem: Force Bolt bonus",
    ],
    "Ours is right: the wheel has a formula for the DC without its ability, or a save with no ability.": [
        *_each("Bite DC", "Pit Fiend", "Werebear", "Wererat", "Weretiger"),
        "Rust Monster: Antennae DC", "Swarm of Ravens: Cacophony DC", "Tarrasque: Thunderous Bellow DC",
        "Wereboar: Gore DC",
    ],
    "Ours is right: the dice agree, and the wheel has lost the damage type.": [
        "Cultist: Ritual Sickle damage", "Frost Giant: Frost Axe damage", "Giant Fire Beetle: Bite damage",
        "Otyugh: Tentacle Slam damage", "Purple Worm: Tail Stinger damage", "Vampire Familiar: Umbral Dagger damage",
    ],
    "Ours is right: the wheel does not mark damage that adds no modifier, or is a flat 1.": [
        *_each("Bite damage", "Frog", "Homunculus", "Lizard", "Spider"),
        "Djinni: Storm Bolt damage", "Specter: Life Drain damage",
    ],
    "Ours is right: the wheel's entry is empty, where Open5e has a value.": [
        *_each("resistances", "Badger", "Giant Badger", "Giant Eagle", "Giant Elk", "Giant Fire Beetle"),
        *_each("resistances", "Giant Owl", "Giant Vulture", "Polar Bear"),
        *_each("Stealth", "Giant Frog", "Shambling Mound"),
        "Ancient Gold Dragon: DEX save", "Ancient Gold Dragon: WIS save", "Archmage: immunities",
        "Cloaker: Phantasms a day", "Couatl: Divine Aid", "Ghost: Possession recharge",
        "Giant Octopus: Ink Cloud a day", "Gnoll Warrior: Rampage", "Werebear: speeds",
    ],
    "Ours is right: the wheel's number does not follow from the monster's own scores, or its kind.": [
        "Ancient Gold Dragon: legendary resistances",  # every other ancient dragon has 4
        "Ogre Zombie: INT save",  # INT 3
    ],
    "Ours is kept: Open5e has the printed sentence, whose average fits its dice, and the wheel only typed-in fields.": [
        "Ankheg: Bite damage", "Behir: Lightning Breath damage", "Giant Crab: Claw damage", "Giant Frog: Bite damage",
        "Giant Octopus: Tentacles damage", "Mummy Lord: Dreadful Glare damage", "Swarm of Insects: Bites damage",
        "Wight: Life Drain damage", "Young Silver Dragon: Rend damage",
    ],
    "Both are right: we hold the same numbers as damage each turn, a later save, or three roars of one use each.": [
        "Animated Rug of Smothering: Smother damage", "Giant Frog: Swallow damage", "Giant Toad: Swallow damage",
        "Otyugh: Bite DC", "Sphinx of Valor: Roar a day", "Sphinx of Valor: Second Roar", "Sphinx of Valor: Third Roar",
    ],
    "Both are right: the rules leave the Half-Dragon's element to the GM, and ours is fire.": [
        "Half-Dragon: Claw damage", "Half-Dragon: Dragon's Breath damage", "Half-Dragon: resistances",
    ],
}  # fmt: skip
