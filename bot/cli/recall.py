"""`longtale recall`: ask the Memory Bank's search what it would find."""

import argparse
import json
import sys
from collections.abc import Iterable
from textwrap import indent
from typing import TYPE_CHECKING

from bot.cli.progress import index_with_progress
from bot.cli.tables import DEFAULT_CAMPAIGN, find_table, local_game
from bot.domain.errors import LongtaleError
from bot.domain.people import GM
from bot.domain.search import Hit
from bot.engine.memory.memory_bank import MOST_MEMORIES, strong_hits
from bot.engine.memory.search import search
from bot.settings import Settings

if TYPE_CHECKING:
    from bot.cli import Commands

MOST_TURNS = 200


def add_command(commands: "Commands") -> None:
    """Add `longtale recall` to the parser."""
    parser = commands.add_parser(
        "recall",
        description="Search with the Memory Bank's own search, best first. No language model is called.",
    )
    parser.add_argument("query", nargs="*", metavar="WORD", help="without any, each line of input is a query")
    parser.add_argument("--campaign", metavar="NAME", default=DEFAULT_CAMPAIGN, help="(default: %(default)s)")
    parser.add_argument(
        "--limit", metavar="N", type=int, default=MOST_MEMORIES, help="(default: %(default)s)"
    )
    parser.add_argument("--json", action="store_true", help='print {"query": …, "turns": […]} for each query')
    parser.set_defaults(run=recall)


async def recall(arguments: argparse.Namespace, settings: Settings) -> None:
    """Search the campaign for each query, and print the turns found."""
    if not 1 <= arguments.limit <= MOST_TURNS:
        raise LongtaleError(f"--limit can be from 1 to {MOST_TURNS}.")
    lines: Iterable[str] = [" ".join(arguments.query)] if arguments.query else sys.stdin
    async with local_game(settings) as game:
        table = await find_table(game, arguments.campaign)
        await index_with_progress(table)
        for line in lines:
            query = line.rstrip("\r\n")
            hits = await search(table, query, viewer=GM, limit=arguments.limit)
            found = {"query": query, "turns": [hit.turn for hit in hits]}
            print(json.dumps(found) if arguments.json else _listed(query, hits), flush=True)


def _listed(query: str, hits: list[Hit]) -> str:
    kept = strong_hits(query, hits)
    shown = (
        f"Turn {hit.turn}{'' if hit in kept else ' (too weak for the Memory Bank)'}\n{indent(hit.text, '  ')}\n"
        for hit in hits
    )
    return "\n".join(shown) or "Nothing was found.\n"
