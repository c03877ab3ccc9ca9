"""`longtale evaluate`: how well the configured narrator runs a table."""

import argparse
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import indent
from typing import TYPE_CHECKING

from bot.cli.tables import local_game
from bot.cli.terminal import remark, say
from bot.domain.errors import CapReached, LongtaleError
from bot.engine.evaluation.record import Playthrough, Script
from bot.engine.evaluation.runner import SERVER, QuietStage, Verdict, judge
from bot.engine.evaluation.scripts import SCRIPTS
from bot.engine.game import Game
from bot.engine.text import plural
from bot.settings import Settings

if TYPE_CHECKING:
    from bot.cli import Commands

PASSED, FAILED, UNFINISHED = 0, 1, 2
_NAME_WIDTH = max(len(script.name) for script in SCRIPTS) + 2


def add_command(commands: "Commands") -> None:
    """Add `longtale evaluate` to the parser."""
    parser = commands.add_parser(
        "evaluate",
        description="Play scripted scenes in a temporary folder, and check how the narrator ran them.",
        epilog="The status is 0 if every scene passed, 1 if any failed, and 2 if the run could not finish.",
    )
    parser.add_argument("scenes", nargs="*", type=_script, metavar="SCENE", help="by default, all of them")
    parser.add_argument("--list", action="store_true", help="name the scenes, and play none")
    parser.add_argument(
        "--limit",
        type=_dollars,
        default=5.0,
        metavar="USD",
        help="spend at most this (default: %(default).0f)",
    )
    parser.add_argument("--transcripts", action="store_true", help="print each scene as it was played")
    parser.set_defaults(run=evaluate)


def _script(name: str) -> Script:
    if script := next((each for each in SCRIPTS if each.name == name.lower()), None):
        return script
    raise argparse.ArgumentTypeError(f"there is no scene called {name!r}; --list names them")


def _dollars(typed: str) -> float:
    try:
        if 0 < (usd := float(typed.removeprefix("$"))) < math.inf:
            return usd
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"give dollars above 0, such as 2.50, not {typed!r}")


async def evaluate(arguments: argparse.Namespace, settings: Settings) -> int:
    """Play the chosen scenes in a temporary folder, print the verdicts, and return the exit status."""
    scripts, limit = arguments.scenes or SCRIPTS, arguments.limit
    if arguments.list:
        print("\n".join(f"{script.name:{_NAME_WIDTH}}{script.aim}" for script in scripts))
        return PASSED
    with TemporaryDirectory(prefix="longtale-evaluation-") as folder:
        # A new folder has spent nothing, so its monthly caps are the limit of this run.
        apart = {"data_dir": Path(folder), "monthly_usd": limit, "server_monthly_usd": limit}
        unhurried = {"gather_seconds": 0, "actions_per_minute": 0}
        async with local_game(settings.model_copy(update=apart | unhurried), QuietStage) as game:
            return await _run(game, scripts, limit, transcripts=arguments.transcripts)


async def _run(game: Game, scripts: Sequence[Script], limit: float, *, transcripts: bool) -> int:
    verdicts: list[Verdict] = []
    try:
        await _introduce(game, len(scripts), limit)
        for script in scripts:
            verdicts.append(await judge(game, script))
            _report(script, verdicts[-1], transcripts=transcripts)
    except CapReached:
        remark(f"Stopped, since the next call could pass the limit of ${limit:,.2f}. --limit raises it.")
    except LongtaleError as error:
        remark(f"Stopped. {error}")
    passed, unplayed = sum(not each.complaints for each in verdicts), len(scripts) - len(verdicts)
    spent = game.house.spend_caps.caps(SERVER)[0].spent
    print(
        f"\n{passed} passed, {len(verdicts) - passed} failed{f', {unplayed} not played' if unplayed else ''}."
        + (f" Spent ${spent:,.2f}." if spent else "")
    )
    return UNFINISHED if unplayed else PASSED if passed == len(scripts) else FAILED


async def _introduce(game: Game, scenes: int, limit: float) -> None:
    model = await game.model.describe(game.house.narrator)
    cost = f"spending at most ${limit:,.2f}" if model.billed else "at no cost"
    caveat = "\nIt cannot call tools, so it fails every scene that needs a change or a roll."
    say(
        f"Playing {plural(scenes, 'scene')} with {model.name}, {cost}.{'' if model.narrates_with_tools else caveat}"
    )


def _report(script: Script, verdict: Verdict, *, transcripts: bool) -> None:
    row = f"{'FAIL' if verdict.complaints else 'pass'}  {script.name:{_NAME_WIDTH}}"
    lines = [row + script.aim, *(f"{'':{len(row)}}- {each}" for each in verdict.complaints)]
    if transcripts:
        lines += ["", indent("\n".join(_transcript(script, verdict.record)), "      | ", lambda _: True), ""]
    print("\n".join(lines), flush=True)


def _transcript(script: Script, record: Playthrough) -> Iterator[str]:
    if script.situation:
        yield f"GM (scripted): {script.situation}"
    for each in record.exchanges:
        aside = " (in private)" if each.private else ""
        yield from (f"{move.speaker}{aside}: {move.text or '(Go on.)'}" for move in each.moves)
        yield f"GM{aside}: {each.reply or '(Waits.)'}"
        yield from (f"  [{note}]" for note in each.outcome.notes)
