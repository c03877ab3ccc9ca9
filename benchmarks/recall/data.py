"""The campaigns and their queries."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from bot.cli.progress import index_with_progress
from bot.cli.tables import find_table, local_person
from bot.engine.game import Game
from bot.engine.table.table import Table
from bot.engine.transfer.importing.turns import PastTurn, import_turns
from bot.formats.transcript import read_transcript

UNTUNED = "crd3_second"  # nothing may be fitted on it
# Our own queries, by campaign and set.
OURS = {
    ("crd3", "fresh"): "crd3_fresh_callbacks.jsonl",
    (UNTUNED, "callbacks"): "crd3_second_callbacks.jsonl",
}
_NOT_QUERIES = ("turns", "triggers")  # triggers measure what is recalled unasked, which is not a search


@dataclass(frozen=True)
class Query:
    campaign: str
    set: str
    text: str
    turns: frozenset[int]


def read_campaigns(folders: Iterable[Path], queries: Sequence[Query]) -> dict[str, list[PastTurn]]:
    asked = {each.campaign for each in queries}
    paths = (path for folder in folders for path in sorted(folder.glob("*/turns.jsonl*")))
    return {
        path.parent.name: read_transcript(path.read_bytes()) for path in paths if path.parent.name in asked
    }


def read_queries(folders: Sequence[Path]) -> list[Query]:
    paths = {(path.parent.name, path.stem): path for folder in folders for path in folder.glob("*/*.jsonl")}
    for (campaign, name), file in OURS.items():
        if any((folder / campaign).is_dir() for folder in folders):
            paths[campaign, name] = Path(__file__).with_name(file)
    return [
        # locomo-26 and locomo-41 are one set.
        Query(campaign, f"{re.sub(r'-[0-9]+$', '', campaign)} {name}", row["query"], frozenset(row["turns"]))
        for (campaign, name), path in sorted(paths.items())
        if name not in _NOT_QUERIES
        for row in map(json.loads, path.read_bytes().splitlines())
    ]


def is_foreign(campaign: str) -> bool:
    """Whether its name ends in the code of a language other than English, as xquad_de does."""
    return re.search(r"_(?!en)[a-z]{2}$", campaign) is not None


def text_of(turn: PastTurn) -> str:
    return "\n".join([*(f"{each.speaker}: {each.text}" for each in turn.actions), turn.narration]).strip()


async def indexed(game: Game, name: str, turns: list[PastTurn]) -> Table:
    """As `longtale import` leaves it. Work that an earlier run did is not done again."""
    table = await find_table(game, name, host=local_person())
    await import_turns(table, turns)
    await index_with_progress(table)
    return table
