"""Small character sheets for the tests of importing: PDFs made with pypdf, and pasted texts."""

import io

from pypdf import PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, FloatObject, NameObject, TextStringObject

from bot.domain.state import Section
from bot.engine.rules.dnd5e.attacks import attacks_of
from bot.engine.wording.display import entry_line


def pdf(*pages, password=None):
    """A page maps each box's name to its text, or True for a tick, or to either with its left and bottom."""
    writer = PdfWriter()
    for number, boxes in enumerate(pages):
        writer.add_blank_page(612, 792)
        for place, (name, value) in enumerate(boxes.items()):
            value, left, bottom = value if isinstance(value, tuple) else (value, 40, 780 - 3 * place)
            fields = {
                "/Subtype": NameObject("/Widget"),
                "/FT": NameObject("/Btn" if value is True else "/Tx"),
                "/T": TextStringObject(name),
                "/V": NameObject("/Yes") if value is True else TextStringObject(value),
                "/Rect": ArrayObject(map(FloatObject, (left, bottom, left + 9, bottom + 9))),
            }
            writer.add_annotation(number, DictionaryObject({NameObject(k): v for k, v in fields.items()}))
    if password:
        writer.encrypt(password, algorithm="RC4-128")
    writer.write(buffer := io.BytesIO())
    return buffer.getvalue()


def lines(sheet):
    """Each stat's text, each resource as `3/4`, and any other line's count."""
    return {
        each.name: f"{each.count}/{each.maximum}"
        if each.section is Section.RESOURCE
        else each.text or each.count
        for each in sheet.entries.values()
    }


def carried(sheet):
    return [entry_line(each) for each in sheet.section(Section.ITEM)]


def strikes(sheet):
    return {
        each.name: (each.to_hit, *(f"{it.dice} {it.type}" for it in each.effects[0].damage))
        for each in attacks_of(sheet)
    }


BEYOND = {
    **{"CharacterName": "Tamsin Reed", "CLASS  LEVEL": "Fighter 3 / Wizard 2", "RACE": "Human", "Init": "+1"},
    **{
        "STR": "+3",
        "STRmod": "16",
        "DEX": "12",
        "DEXmod ": "+1",
        "CON": "14",
        "INT": "15",
        "WIS": "10",
        "CHA": "8",
    },
    **{"AC": "19", "MaxHP": "41", "CurrentHP": "30", "TempHP": "--", "EXPERIENCE POINTS": "(Milestone)"},
    **{
        "StrProf": "•",
        "ST Strength": "+6",
        "ArcanaProf": "E",
        "Arcana": "+8",
        "Stealth ": "+1",
        "GP": "1,250",
    },
    **{"Wpn Name": "Longsword", "Wpn1 AtkBonus": "+6", "Wpn1 Damage": "1d8+3 Slashing"},
    **{"Wpn Name 2": "Ember Lash", "Wpn2 AtkBonus ": "+5", "Wpn2 Damage ": "2d8 Fire"},
    "Defenses": "Resistances - Cold\nImmunities - Magical Sleep",
    "Actions1": "=== BONUS ACTIONS === \nSecond Wind • 1 / Short Rest \n     Catch your breath. "
    "\n\nEcho Step \n     Swap",
    "Actions2": "places with your echo.",
    "FeaturesTraits1": "=== FIGHTER FEATURES === \n\n* Hit Points • PHB 71 "
    "\n\n* Second Wind • PHB 72 \nCatch your breath. "
    "\n   | 1 / Short Rest • 1 Bonus Action \n\n* Martial Archetype • PHB 72 "
    "\n\n   | Echo Knight \n\n* Twin Blow • HB 2",
    "FeaturesTraits2": "Your echo strikes too. \n\n   | 2 / Long Rest • Special",
    **{"Eq Name0": "Longsword", "Eq Qty0": "1", "Eq Name1": "Chain Mail", "Eq Name2": "Shield"},
    **{"Eq Name3": "Torch", "Eq Qty3": "4", "Eq Name4": "Torch", "Eq Qty4": "1"},
}
BEYOND_SPELLS = (
    {
        **{"spellSaveDC0": "13", "spellAtkBonus0": "+5", "spellHeader0": "=== CANTRIPS ==="},
        **{
            "spellName0": "Ember Lash",
            "spellSource0": "Wizard",
            "spellSaveHit0": "+5",
            "spellRange0": "30 ft.",
        },
        **{"spellHeader1": "=== 1st LEVEL ===", "spellSlotHeader1": "3 Slots OOO"},
        **{"spellPrepared1": "P", "spellName1": "Shield", "spellSource1": "Wizard"},
    },
    {"spellPrepared0": "O", "spellName0": "Alarm [R]", "spellSource0": "Wizard"},
)

TYPED = """Name: Mira Thorn
Race: Wood Elf | Class: Ranger 5 | Background: Outlander
STR 12, DEX 18, CON 14, INT 10, WIS 15, CHA 8
AC 16   HP 31/44   Speed 35 ft
Saves: STR +4, DEX +7
Skills: Perception +5, Stealth +7, Survival
Attacks:
- Longbow +9, 1d8+4 piercing
- Shortsword: +7 to hit, 1d6 + 4 piercing
Spell slots: 4/2
Spells: Hunter's Mark, Cure Wounds
Features:
- Fighting Style: Archery
- Wolf Call (2/short rest): A grey wolf answers.
Equipment: Longbow, Shortsword, Studded Leather, 20 arrows, 35 gp
"""
STAT_BLOCK = """Mira Thorn
Medium humanoid (wood elf), ranger 5, chaotic good
Armor Class 16 (studded leather)
Hit Points 44 (5d10 + 10)
Speed 35 ft.
STR DEX CON INT WIS CHA
12 (+1) 18 (+4) 14 (+2) 10 (+0) 15 (+2) 8 (−1)
Saving Throws Str +4, Dex +7
Skills Perception +5, Stealth +7
Senses darkvision 60 ft., passive Perception 15
Languages Common, Elvish
Actions
Longbow. Ranged Weapon Attack: +9 to hit, range 150/600 ft., one target. Hit: 8 (1d8 + 4) piercing damage.
"""
MARKDOWN = """# Mira Thorn
*Level 5 Wood Elf Ranger*

**Armor Class:** 16
**Hit Points:** 44

| Ability | Score | Modifier | Save |
|---|---|---|---|
| Strength | 12 | +1 | +4 |
| Dexterity | 18 | +4 | +7 |
| Constitution | 14 | +2 | +2 |
| Intelligence | 10 | +0 | +0 |
| Wisdom | 15 | +2 | +2 |
| Charisma | 8 | -1 | -1 |

## Skills
- Perception +5
- Stealth +7

## Attacks
| Weapon | To hit | Damage |
|---|---|---|
| Longbow | +9 | 1d8+4 piercing |

## Spells
### 1st level (4 slots)
- Hunter's Mark

## Inventory
- Longbow
- Arrows (20)
"""
AVRAE = """Mira Thorn
Wood Elf Ranger 5
**Proficiency Bonus**: +3
**AC**: 16
**HP**: 44/44
**Initiative**: +4
**STR**: 12 (+1) **DEX**: 18 (+4) **CON**: 14 (+2)
**INT**: 10 (+0) **WIS**: 15 (+2) **CHA**: 8 (-1)
**Save Proficiencies**: Strength +4, Dexterity +7
**Skill Proficiencies**: Perception +5, Stealth +7
**Senses**: passive Perception 15
Attacks
**Longbow**: Attack: +9 to hit. Hit: 1d8+4 [piercing] damage.
**Unarmed Strike**: Attack: +4 to hit. Hit: 2 [bludgeoning] damage.
"""
WEB_PAGE = (
    "Mira Thorn|Manage|Female|Wood Elf|Ranger 5|Level 5|Short Rest|Long Rest|Ability Scores|Strength|str|+|1|12|"
    "Dexterity|dex|+|4|18|Constitution|con|+|2|14|Intelligence|int|+|0|10|Wisdom|wis|+|2|15|Charisma|cha|-|1|8|"
    "Proficiency|+|3|Bonus|Walking|35|ft.|Speed|Hit Points|Heal|Damage|Current|44|/|Max|44|Temp|--|Saving Throws|"
    "str|+|4|dex|+|7|con|+|2|15|Passive Perception|WIS|Perception|+|5|DEX|Stealth|+|7|Initiative|+|4|Armor|16|Class|"
    "Longbow|Ranged Weapon|150|(600)|+|9|1d8+4"
).replace("|", "\n")
TABLES = """# 🏹 Mira Thorn
<!-- Fill in every box. AC 10 is the least. -->
| Field | Value |
|---|---|
| **Race/Species** | [Wood Elf](../rules/elves.md) |
| **Class & Level** | Ranger 5 |

## ⚔️ Combat Statistics
| Stat | Value | Notes |
|---|---|---|
| Armor Class (AC) | 16 | 18 behind a wall |
| Hit Points (Max) | 44 | |
| Hit Points (Current) | 31 | |

| STR | DEX | CON | INT | WIS | CHA | |
|---|---|---|---|---|---|---|
| 12 | 16 | 14 | 10 | 14 | 8 | Bought |
| | +2 | | | +1 | | Species |
| 12 | 18 | 14 | 10 | 15 | 8 | Total |

## Saves
| Name | Mod | Prof |
|---|---|---|
| STR | +4 | ⭐ |
| DEX | +7 | ⭐ |
| WIS | +3 | |

## Skills
| # | Skill | Ability |
|---|---|---|
| +5 | Perception | WIS |
| +7 | Stealth (Dex) | DEX |

## Spellcasting
| Level | Total | Used |
|---|---|---|
| 1st | 4 | 1 |
| 2nd | 3 | 0 |

| Spell | Level | Range |
|---|---|---|
| Thorn Path | 2 | 30 ft |

## Equipment
### Weapons
| Name | Damage | Type | Attack Bonus |
|---|---|---|---|
| Longbow | 1d8+4 | Piercing | +9 |

### Armor
- Studded Leather

### Gear
| Item | Weight | Qty |
|---|---|---|
| Backpack | 5 lb | 1 |
| Arrows | 1 lb | 20 |

| SP | GP |
|---|---|
| 4 | 35 |
"""
FORUM = """[b]Name:[/b] Mira Thorn
[b]Race:[/b] Wood Elf
[b]Appearance:[/b]
Tall, and muddy to the knee.
[b]Lvl:[/b] 5
[b]Class:[/b] Ranger
[b]Str[/b] 12 {+1}, [b]Dex[/b] 18 {+4}, [b]Con[/b] 14 {+2}, [b]Int[/b] 10, [b]Wis[/b] 15, [b]Cha[/b] 8
Health/Hit Points ....... 44
Armor: Studded Leather AC: 16
Weapons: Simple, Martial
Skills
[ ] Athletics
[X] +5 Perception (Wis)
[X] +7 Stealth (Dex)
[spoiler=Weapons]
[list]
[*]Longbow
Attack bonus: +9
Damage: 1d8(+4) piercing
[/list]
[/spoiler]
"""
CAPTIONED = (
    "Mira Thorn|Ranger 5 Class & Level|Wood Elf Race|Strength 12|+1|Dexterity 18|+4|Constitution 14|+2|"
    "Intelligence 10|+0|Wisdom 15|+2|Charisma 8|-1|+4 Strength|+7 Dexterity|saving throws|+5 Perception|+7 Stealth|"
    "skills|16|Armor Class|44|Hit Points|+4|Initiative|35ft|Speed|Longbow 1d20+9 1d8+4"
).replace("|", "\n")
PARAGRAPH = (
    "Mira Thorn, level 5 wood elf ranger. AC 16, HP 44. Str 12 Dex 18 Con 14 Int 10 Wis 15 Cha 8. "
    "Perception +5, Stealth +7. Longbow +9 (1d8+4 piercing). Carries studded leather, a Longbow and 35 gp."
)
