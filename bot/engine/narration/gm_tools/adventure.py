"""The GM's tool for a written adventure, and what moving the scene does in one."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from bot.domain.errors import LongtaleError
from bot.domain.state import Scene
from bot.domain.words import fold
from bot.engine.narration.gm_tools.tool import Draft, Tool
from bot.engine.plot import adventure_progress
from bot.engine.plot.adventure_progress import read_progress
from bot.engine.plot.adventure_text import AdventureReader
from bot.engine.plot.plot_edits import plot_line
from bot.engine.plot.plot_state import read_plot
from bot.engine.plot.scene_brief import clue_line, clues_at
from bot.engine.state.editor import NAME_LIMIT, StateEditor
from bot.engine.text import escape, one_line, quote
from bot.store.campaign import entities
from bot.store.campaign.adventure import EntryName

_MOST_QUERIES = 4


class _AdventureAsked(BaseModel):
    read: list[str] = Field([], description="Names of parts, places or people, or words to search for")
    go: str = Field("", description="A part that the story has come to. For a place, use set_scene")
    killed: list[str] = Field([], max_length=30, description="Only those who have no sheet")
    taken: list[str] = Field([], max_length=30, description="Its treasure")
    revived: list[str] = Field([], max_length=30)


async def _adventure(draft: Draft, asked: _AdventureAsked) -> str:
    async def act(editor: StateEditor) -> list[str]:
        lines = []
        if asked.killed or asked.taken:
            killed, taken = (
                [plot_line(each, NAME_LIMIT) for each in it] for it in (asked.killed, asked.taken)
            )
            await adventure_progress.note_deeds(editor, await _progress(editor), killed=killed, taken=taken)
            lines.append("Noted.")
        if asked.revived:
            await adventure_progress.note_revived(editor, await _progress(editor), asked.revived)
            lines.append("They are alive again.")
        if one_line(asked.go):
            passage = (await _progress(editor)).meant(asked.go)
            if passage is None:
                raise LongtaleError("No part or place is called “{name}”. Search with `read`.", name=asked.go)
            lines.append(await _come_to(draft, editor, passage, ()))
        reader = AdventureReader(editor.sql, await _progress(editor), draft.system)
        queries = list(filter(None, map(one_line, asked.read)))
        for query in queries[:_MOST_QUERIES]:
            lines.append(await reader.search(query) or escape(f"The adventure has nothing on “{query}”."))
        if len(queries) > _MOST_QUERIES:
            lines.append(f"Only the first {_MOST_QUERIES} were read. Ask again for any other that you need.")
        return lines

    lines = await draft.state.do(act)
    draft.acted |= bool(asked.killed or asked.taken or asked.revived or asked.go)
    return "\n".join(dict.fromkeys(lines)) or "Nothing was asked."


async def _progress(editor: StateEditor) -> adventure_progress.AdventureProgress:
    progress = await read_progress(editor.sql)
    if progress is None:
        raise LongtaleError("The host has removed the adventure.")
    return progress


async def _come_to(draft: Draft, editor: StateEditor, passage: EntryName, cast: Sequence[str]) -> str:
    if not editor.audience:
        await _note_so_far(draft, editor)
        await adventure_progress.come_to(editor, await _progress(editor), passage)
    reader = AdventureReader(editor.sql, await _progress(editor), draft.system)
    return "\n".join(filter(None, [await reader.passage(passage), await reader.people(cast, passage)]))


async def on_arriving(draft: Draft, editor: StateEditor, before: Scene) -> str:
    """After the scene is set: move on in the adventure, and give what the GM has prepared there and not yet read."""
    scene = await entities.scene(editor.sql, editor.scene)
    newcomers = [each for each in scene.present if each not in before.present]
    plot, lines = await read_plot(editor.sql, scene=editor.scene), []
    if draft.has_adventure and (progress := await read_progress(editor.sql)):
        passage = progress.meant(scene.place) if fold(scene.place) != fold(before.place) else None
        was_away = progress.has_been_left(before.place, draft.state.after)
        if passage and (passage != progress.here or not progress.visits or was_away):
            lines.append(await _come_to(draft, editor, passage, scene.present))
        else:
            lines.append(await AdventureReader(editor.sql, progress).people(newcomers))
    known = clues_at(plot, before)
    if clues := [each for each in clues_at(plot, scene) if each not in known]:
        lines.append(quote("brief", "\n".join(map(clue_line, clues))))
    return "\n".join(filter(None, lines))


async def keep_track(draft: Draft) -> None:
    """After the GM's reply, note what it did in the adventure: that it has begun, who died and what was taken."""
    if draft.has_adventure and not draft.audience and (draft.state.fields_changed or not draft.state.after):
        await draft.state.do(lambda editor: _note_so_far(draft, editor))


async def _note_so_far(draft: Draft, editor: StateEditor) -> None:
    if not draft.state.after and (progress := await read_progress(editor.sql)) and not progress.visits:
        await adventure_progress.come_to(editor, progress, progress.start)
    await adventure_progress.note_what_befell(editor)


ADVENTURE = Tool(
    "adventure",
    "Read or search the written adventure, move on in it, or note what has changed in it.",
    _AdventureAsked,
    _adventure,
    acts=False,
)
