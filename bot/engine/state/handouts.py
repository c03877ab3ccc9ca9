"""Gives handouts, and finds the private ones that a turn gave."""

from bot.domain.errors import LongtaleError
from bot.domain.handouts import Handout
from bot.domain.people import Viewer
from bot.domain.results import NotePassed
from bot.domain.state import EntityKind
from bot.domain.story import Turn
from bot.domain.words import fold
from bot.engine.state.editor import StateEditor, tidy_name
from bot.engine.state.sheets.name_lookup import identify
from bot.engine.table.table import Table
from bot.engine.text import within
from bot.store.campaign import entities, events, players

HANDOUT_LIMIT = 1500
_THE_TABLE = {"", "all", "everyone", "party", "the party", "table", "the table"}
_READER = "reader"  # what the editor remembers the player under, for when the change is made again


async def give(editor: StateEditor, title: str, text: str, to: str = "") -> Handout:
    """Give a handout to the table, or `to` the player of that name or character. A whisper's is its player's.

    None replaces another. The same words for the same readers are given only once.
    """
    new = Handout(
        id=editor.new_id(),
        kind=EntityKind.HANDOUT,
        name=tidy_name(title, "A handout's title"),
        text=within(text, HANDOUT_LIMIT, "A handout"),
        audience=editor.audience if fold(to) in _THE_TABLE else await _reader(editor, to),
    )
    if not new.text:
        raise LongtaleError("A handout needs some text.")
    for old in await entities.named(editor.sql, editor.viewer, Handout, [new.name], [new.kind]):
        if (old.text, old.audience) == (new.text, new.audience):
            return old
    await editor.save(None, new)
    return new


async def _reader(editor: StateEditor, name: str) -> str:
    seated = await players.names(editor.sql)
    if _READER not in editor.meant:
        someone = await identify(editor.sql, Viewer(editor.audience), name, for_gm=True, scene=editor.scene)
        if someone is None or someone.player_id is None:
            raise LongtaleError(
                "“{name}” is no player's character, so nothing was given. Name one, or leave `to` out for everyone.",
                name=name,
            )
        editor.meant[_READER] = someone.player_id
    reader = editor.meant[_READER]
    if reader not in seated:
        raise LongtaleError("That player is no longer at the table.")
    if editor.audience not in (None, reader):
        raise LongtaleError("A private turn can give a handout only to its own player.")
    return reader


def passes_a_note(turn: Turn) -> bool:
    """Say whether a public turn gave anyone a private handout."""
    return NotePassed() in turn.outcome.results


async def passed_in(table: Table, viewer: Viewer, take_key: str) -> list[Handout]:
    """List the private handouts that a take gave, of those that still stand and that the viewer may read."""
    async with table.db.read() as sql:
        ids = {each.entity for each in await events.of_take(sql, take_key, live=True) if each.audience}
        return await entities.several(sql, viewer, ids, Handout)
