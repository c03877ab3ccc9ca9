"""The names of abilities, skills, conditions and damage types, and of the lines that a 5e sheet has."""

ABILITIES = ("STR", "DEX", "CON", "INT", "WIS", "CHA")
SKILLS = {
    "Acrobatics": "DEX", "Animal Handling": "WIS", "Arcana": "INT", "Athletics": "STR", "Deception": "CHA",
    "History": "INT", "Insight": "WIS", "Intimidation": "CHA", "Investigation": "INT", "Medicine": "WIS",
    "Nature": "INT", "Perception": "WIS", "Performance": "CHA", "Persuasion": "CHA", "Religion": "INT",
    "Sleight of Hand": "DEX", "Stealth": "DEX", "Survival": "WIS",
}  # fmt: skip
CONDITIONS = (
    "blinded", "charmed", "deafened", "exhaustion", "frightened", "grappled", "incapacitated", "invisible",
    "paralyzed", "petrified", "poisoned", "prone", "restrained", "stunned", "unconscious",
)  # fmt: skip
DAMAGE_TYPES = (
    "acid", "bludgeoning", "cold", "fire", "force", "lightning", "necrotic", "piercing", "poison", "psychic",
    "radiant", "slashing", "thunder",
)  # fmt: skip
SIZES = ("tiny", "small", "medium", "large", "huge", "gargantuan")
COINS = ("pp", "gp", "ep", "sp", "cp")

# Resources.
HP, TEMP_HP, XP, PACT_SLOTS = "HP", "Temp HP", "XP", "Pact slots"
# Stats. An ability's line is its name, with a value such as `16 (+3)`, and a skill's is its name, with `+5`.
AC, LEVEL, CLASS, SPEED, INITIATIVE, PROFICIENCY = (
    "AC",
    "Level",
    "Class",
    "Speed",
    "Initiative",
    "Proficiency",
)
SPELL_ATTACK, SPELL_DC, PASSIVE_PERCEPTION = "Spell attack", "Spell DC", "Passive Perception"
# In an item's brackets: it is carried but does nothing. Or it is worn, though better armour is carried.
STOWED, WORN = "stowed", "worn"


def save_line(ability: str) -> str:
    """Name the stat of a saving throw: `DEX save`."""
    return f"{ability} save"


def slots_line(level: int) -> str:
    """Name the resource of one level's spell slots: `Level 2 slots`."""
    return f"Level {level} slots"


def hit_dice_line(sides: int) -> str:
    """Name the resource of one size of hit dice: `Hit dice d10`."""
    return f"Hit dice d{sides}"


def modifier(score: int) -> int:
    """Give an ability score's modifier."""
    return (score - 10) // 2
