from random import Random

from bot.domain.state import EntityKind, Entry, Section, Sheet
from bot.engine.rules import dice_systems
from bot.engine.rules.systems import shipped_system


class Falling(Random):
    """A system's dice, falling as they are told. A d100 takes its units, and then each tens."""

    def __new__(cls, *faces):
        return super().__new__(cls)

    def __init__(self, *faces):
        self.faces = list(faces)

    def randint(self, low, high):
        assert low <= self.faces[0] <= high
        return self.faces.pop(0)


def sheet_of(**stats):
    lines = [Entry(Section.STAT, name.replace("_", " "), text=text) for name, text in stats.items()]
    lines.append(Entry(Section.RESOURCE, "Sanity", 50, 99))
    return Sheet(id="m", kind=EntityKind.CHARACTER, name="Mira", entries={each.key: each for each in lines})


def thrown(key, typed, random, **more):
    return dice_systems.throw(
        dice_systems.read(typed, sheet_of(Wits="+1"), shipped_system(key)), random, **more
    )


def ask(who, label="Climb", dice="3d10000", difficulty=9):
    return "ask_check", {
        "who": who,
        "dice": dice,
        "label": label,
        "difficulty": difficulty,
        "stakes": "A fall.",
    }
