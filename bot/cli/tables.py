"""The campaigns that are played at the terminal."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from bot.app import open_game, prepare
from bot.cli.terminal import TerminalStage
from bot.domain.errors import LongtaleError
from bot.domain.people import Person
from bot.domain.phrases import Listed
from bot.domain.stage import Stage
from bot.engine.game import Game
from bot.engine.table.table import Table
from bot.engine.text import one_line
from bot.operator_policy import AT_THE_TERMINAL
from bot.settings import Settings
from bot.store.sqlite.locks import using

__all__ = ["DEFAULT_CAMPAIGN", "LOCAL", "find_table", "local_game", "local_person"]

LOCAL = "local"
DEFAULT_CAMPAIGN = "Adventure"


def local_person(name: str = "Player") -> Person:
    """Make the person who is at the terminal. Whoever can run the command owns the files, so they may do anything."""
    return Person(f"{LOCAL}:{one_line(name).casefold()}", name, manages_server=True)


@asynccontextmanager
async def local_game(
    settings: Settings, stage: Callable[[Table], Stage] = TerminalStage
) -> AsyncIterator[Game]:
    """Open the game for one command, keep restores away meanwhile, and close it afterwards."""
    with using(settings.data_dir):
        await prepare()
        game = open_game(settings.model_copy(update=AT_THE_TERMINAL), stage)
        try:
            yield game
        except BaseException:
            await game.close(grace=0)
            raise
        await game.close()


async def find_table(game: Game, name: str, *, host: Person | None = None) -> Table:
    """The campaign of that name in any letter case. Given a host, it is started if there is none."""
    server = await game.server(LOCAL)
    place = one_line(name).casefold()
    if table := server.table_at(place):
        return table
    if host:
        return await game.start(LOCAL, place, host, name)
    known = Listed(sorted(campaign.name for campaign in server.campaigns.values()), "unit-short")
    raise LongtaleError(
        f"There is no campaign called {one_line(name)}. " + (f"There are: {known}." if known.things else "")
    )
