"""Characters and tables for the tests of /lookup and of the sheet's pages."""

from dataclasses import replace

from bot.cli.play_commands import obey
from bot.domain.dnd5e.characters import Belonging, Build, Character, ClassLevels, Feature, KnownSpell
from bot.domain.dnd5e.powers import Effect, Points, Power
from bot.domain.dnd5e.spells import Spell
from bot.domain.people import Person
from bot.engine.rules.dnd5e.character_sheets import sheet_of
from bot.engine.state.editor import by_hand
from bot.engine.state.sheets import characters, entries
from tests.support.engine import ANA

GRAVE_BELL = Spell(
    power=Power(
        name="Grave Bell",
        range=60,
        effects=(Effect(save="WIS", damage=(Points("1d8", "necrotic"),)),),
        text="A bell that only the *target* hears.",
    ),
    grows="dice",
)
STORY = "Once a day I ask the river a question. " * 12 + "It answers in riddles."


def cleric(*more_lines, **changes):
    """A level 5 cleric with AC 16 and 31 of 38 HP, and some things from other books."""
    build = Build(
        classes=(ClassLevels("Cleric", 5, "Life Domain"),),
        species="Human",
        background="Acolyte",
        skills=("Insight", "Medicine"),
        languages=("Common", "Elvish"),
        features=(
            Feature("River Oracle", "feat", STORY, uses=1),
            Feature("Lantern of the Drowned", "item", "It glows near the dead."),
        ),
        spells=(
            *map(KnownSpell, ("Sacred Flame", "Light", "Healing Word", "Guiding Bolt", "Spirit Guardians")),
            KnownSpell("Hold Person", prepared=False),
            KnownSpell("Grave Bell", own=GRAVE_BELL),
        ),
    )
    carried = ("Mace", "Scale Mail", "Shield", "Rope", "Lantern of the Drowned", "Potion of Healing")
    character = Character(
        name="Mira",
        build=replace(build, **changes),
        scores={"STR": 14, "DEX": 10, "CON": 14, "INT": 10, "WIS": 18, "CHA": 12},
        items=[Belonging(each) for each in carried],
        coins={"gp": 12},
        left={"HP": 31, "Level 1 slots": 3},
        notes="Owes the ferryman.",
    )
    return entries.put(sheet_of(character), *more_lines)


def person_for(member):
    return Person(str(member.id), member.name)


async def play_5e(table, **options):
    await table.save_options(system="dnd5e", **options)


async def give(table, person, sheet):
    async with by_hand(table, person) as editor:
        return await characters.add_character(editor, person.id, sheet)


def typist(game, capsys):
    async def typing(line, person=ANA):
        capsys.readouterr()
        await obey(game.table, person, line)
        return capsys.readouterr().out.strip()

    return typing
