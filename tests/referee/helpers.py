"""A table with a party, and dice that a test can load."""

from random import Random

from bot.domain.people import Person
from bot.domain.results import DecisionOpen
from bot.engine.party import hosting, membership
from bot.engine.rules.systems import shipped_system
from bot.engine.state.editor import by_hand
from bot.engine.state.referee import player_choices
from bot.engine.state.referee.player_choices import short_id
from bot.engine.state.sheets import characters, sheet_edits
from bot.engine.state.sheets.parsing import sheet_parser
from bot.engine.state.systems import choosing
from bot.store.campaign import entities
from tests.state.helpers import thing
from tests.support.engine import ANA, BEN, CHO
from tests.support.model_server import Answer

DEV = Person("4", "Dev")
PLAYERS = {"Mira": ANA, "Bram": BEN, "Ysolde": CHO, "Corin": DEV}


class Loaded(Random):
    """Gives these faces, and then the last of them again."""

    def __init__(self, *faces):
        super().__init__(0)
        self.faces = list(faces)

    def randint(self, low, high):
        return min(max(self.faces.pop(0) if len(self.faces) > 1 else self.faces[0], low), high)


def percentile(*values):
    """The faces that make these rolls of d100, which share their units."""
    return (values[0] % 10, *(each // 10 % 10 for each in values))


class Dice:
    """Loads each roll whose key has all of a pattern's words. Later patterns come first."""

    def __init__(self):
        self.patterns, self.names = [], {}

    def load(self, pattern, *faces):
        self.patterns.insert(0, (pattern, faces))

    def __call__(self, secret, key):
        for sheet_id, name in self.names.items():
            key = key.replace(sheet_id, name.lower())
        for pattern, faces in self.patterns:
            if all(word.replace("_", " ") in key + "$" for word in pattern.split()):
                return Loaded(*faces)
        return Random(f"{secret}{key}")


async def party(game, dice=None, system="longtale", **sheets):
    """Give each named character their player and these lines."""
    if system != "longtale":
        await choosing.choose(game.table, ANA, system)
    for name, lines in sheets.items():
        sheet = characters.starter(name, shipped_system(system))
        for line in filter(None, lines.split("; ")):
            field, is_item, value = line.partition(": ")
            sheet = (
                sheet_parser.set_field(sheet, field, value) if is_item else sheet_parser.set_line(sheet, line)
            )
        await membership.join(game.table, PLAYERS[name])
        async with by_hand(game.table, PLAYERS[name]) as editor:
            sheet = await characters.add_character(editor, PLAYERS[name].id, sheet)
        if dice:
            dice.names[sheet.id] = name


def fight(*intents, **more):
    return "fight", {"intents": list(intents), **more}


def group(name="Thug", count=1, **more):
    return {"name": name, "count": count, "morale": "fights", **more}


def attack(who, *targets, **more):
    return {"who": who, "do": "attack", "targets": list(targets), **more}


def does(who, act, *targets, **more):
    return {"who": who, "do": act, "targets": list(targets), **more}


def check(who, stat, *consequences, **more):
    names = ("when", "what", "name", "by", "who")
    listed = [dict(zip(names, each, strict=False)) for each in consequences]
    return "check", {
        "who": [who] if isinstance(who, str) else who,
        "stat": stat,
        "consequences": listed,
        **more,
    }


async def told(game, *calls, by=ANA):
    """What the GM is told of a turn's calls, none of which may be refused."""
    await game.play("I act.", Answer(calls=calls), "So it goes.", by=by)
    request = next(each for each in reversed(game.model.requests) if "haiku" not in each["model"])
    results = request["messages"][-1]["content"]
    assert not any(each.get("is_error") for each in results), results
    return "\n".join(each["content"] for each in results)


async def count(game, name, line="HP"):
    sheet = await thing(game, name)
    return next((each.count for each in sheet.entries.values() if each.name == line), None)


async def conditions(game, name):
    return [each.name for each in (await thing(game, name)).section("condition")]


async def scene(game):
    async with game.table.db.read() as sql:
        return await entities.scene(sql)


async def decisions(game):
    return [each for each in (await game.turns())[-1].outcome.results if isinstance(each, DecisionOpen)]


async def press(game, name, choice, *answers, by=None):
    """Press a character's button, and wait for any turn that follows."""
    decision = next(
        each
        for each in await decisions(game)
        if each.character == name and choice in [it.name for it in each.choices]
    )
    game.model.script(*answers)
    chosen = await player_choices.choose(
        game.table, by or PLAYERS[name], short_id(decision.id), short_id(choice)
    )
    await game.table.idle()
    return chosen


async def set_options(game, **changes):
    await hosting.set_options(game.table, ANA, **changes)


async def set_line(game, name, field, value):
    await sheet_edits.set_field(game.table, ANA, field, value, name=name)
