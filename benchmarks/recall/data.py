"""The campaigns and their queries."""

import json
from dataclasses import dataclass
from pathlib import Path

from bot.cli.progress import index_with_progress
from bot.cli.tables import find_table, local_person
from bot.engine.game import Game
from bot.engine.table.table import Table
from bot.engine.transfer.importing.turns import PastTurn, import_turns
from bot.formats.transcript import read_transcript


@dataclass(frozen=True)
class Query:
    campaign: str
    set: str
    text: str
    turns: frozenset[int]
    held_out: bool  # every second line, which no weight was fitted on


def read_campaigns(folder: Path) -> dict[str, list[PastTurn]]:
    return {
        path.parent.name: read_transcript(path.read_bytes()) for path in sorted(folder.glob("*/turns.jsonl*"))
    }


def read_queries(folder: Path) -> list[Query]:
    return [
        Query(path.parent.name, path.stem, row["query"], frozenset(row["turns"]), place % 2 == 1)
        for path in sorted(folder.glob("*/*.jsonl"))
        if path.stem != "turns"
        for place, row in enumerate(map(json.loads, path.read_bytes().splitlines()))
    ]


def text_of(turn: PastTurn) -> str:
    return "\n".join([*(f"{each.speaker}: {each.text}" for each in turn.actions), turn.narration]).strip()


async def indexed(game: Game, name: str, turns: list[PastTurn]) -> Table:
    """As `longtale import` leaves it. Work that an earlier run did is not done again."""
    table = await find_table(game, name, host=local_person())
    await import_turns(table, turns)
    await index_with_progress(table)
    return table
