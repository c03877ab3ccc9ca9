"""The commands that can be typed during `longtale play`."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from bot.cli import chapters, lookup_commands, state_commands
from bot.cli.evening_commands import evening_command, took_as_talk
from bot.cli.facts import facts_command
from bot.cli.memory_commands import show_context, show_recap
from bot.cli.rewind_commands import drop, redo, undo
from bot.cli.terminal import say
from bot.domain.errors import LongtaleError
from bot.domain.people import Person
from bot.engine.memory.recall import recall
from bot.engine.narration import whispers
from bot.engine.narration.question import ask_gm
from bot.engine.party import hosting, moves, table_rules
from bot.engine.rules.systems import SHIPPED, system_key
from bot.engine.state.systems import choosing
from bot.engine.table.table import Table


@dataclass(frozen=True, slots=True)
class Command:
    """A slash command of the terminal, with its line in `/help`."""

    usage: str
    purpose: str
    run: Callable[[Table, Person, str], Awaitable[None]]


async def obey(table: Table, person: Person, line: str) -> None:
    """Run the slash command on a typed line, or refuse an unknown one."""
    name, _, rest = line.removeprefix("/").partition(" ")
    if name.lower() not in COMMANDS:
        raise LongtaleError(f"There is no /{name} here. /help lists the commands.")
    await COMMANDS[name.lower()].run(table, person, rest.strip())


async def _go(table: Table, person: Person, _: str) -> None:
    await moves.go_on(table, person)


async def _gm(table: Table, person: Person, question: str) -> None:
    if not await took_as_talk(table, person, question, to_gm=True):
        say(await ask_gm(table, person, question))


async def _recall(table: Table, person: Person, question: str) -> None:
    say((await recall(table, person, question)).written(str, lambda source: f"turn {source.turn}"))


async def _system(table: Table, person: Person, typed: str) -> None:
    if typed.lower() in ("milestones", "xp"):
        await hosting.set_options(table, person, milestones=typed.lower() == "milestones")
        say(f"In 5e, levels now come {'at milestones' if table.options.milestones else 'from experience'}.")
        return
    if typed:
        say((await choosing.choose(table, person, system_key(typed, table.options.own_system))).worded())
        return
    rules = await table_rules.rulebook(table)
    page = [rules.system.title, rules.system.rules] if rules.system else []
    own = [f"House rules:\n{rules.text}" if page else rules.text] if rules.text else []
    say("\n\n".join([*page, *own, f"/system KEY changes the game system: {', '.join(SHIPPED)}."]))


async def _help(table: Table, person: Person, _: str) -> None:
    rows = [*((command.usage, command.purpose) for command in COMMANDS.values()), ("/quit", "stop for now")]
    width = max(len(usage) for usage, _ in rows)
    say("\n".join(["Type what your character does, or:", *(f"  {a:{width}}  {b}" for a, b in rows)]))


COMMANDS = {
    "go": Command("/go", "have the GM carry on, or try a failed turn again", _go),
    "gm": Command("/gm QUESTION", "ask about the rules or the scene without moving the story", _gm),
    "whisper": Command("/whisper MOVE", "make a move that stays out of recaps and exports", whispers.whisper),
    "roll": Command("/roll [DICE]", "roll dice, or the check that the GM asked for", state_commands.roll),
    "choose": Command(
        "/choose CHOICE", "take a choice that a reply offers, such as Push", state_commands.choose
    ),
    "sheet": Command(
        "/sheet [NAME]",
        "see a sheet; also create NAME, set LINE VALUE, history, import FILE, export, and in 5e build, level, spells",
        state_commands.sheet,
    ),
    "lookup": Command(
        "/lookup NAME", "look up a D&D 5e monster, spell, item or condition", lookup_commands.lookup
    ),
    "monsters": Command(
        "/monsters", "list, write or change your own D&D 5e monsters", lookup_commands.monsters
    ),
    "world": Command(
        "/world [NAME]",
        "see trackers, files, handouts and pins; also unpin N, secrets",
        state_commands.show_world,
    ),
    "facts": Command(
        "/facts [NAME]", "see what is known of someone; also fix N TEXT, strike N, yes", facts_command
    ),
    "remember": Command(
        "/remember FACT", "pin a fact, which the GM then reads every turn", state_commands.remember
    ),
    "system": Command("/system [KEY]", "read the rules, or change the game system", _system),
    "recall": Command("/recall QUESTION", "ask what happened earlier in the story", _recall),
    "chapters": Command("/chapters [yes]", "have an imported story's chapters written", chapters.during_play),
    "redo": Command("/redo [NOTE]", "have the GM tell the latest turn again", redo),
    "undo": Command("/undo", "take back the latest turn", undo),
    "drop": Command("/drop", "drop the waiting moves, if every try at their turn fails", drop),
    "recap": Command("/recap [CHAPTER]", "read the story so far, or a chapter", show_recap),
    "evening": Command(
        "/evening [TIME]",
        "offer the wrap-up, or say how long you have; also end, on, next WISH",
        evening_command,
    ),
    "context": Command("/context", "see what the GM reads, in tokens", show_context),
    "help": Command("/help", "show this list", _help),
}
