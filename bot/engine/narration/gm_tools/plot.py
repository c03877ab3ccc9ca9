"""The GM's tool for the plot: the truth, the ledger of clues, and how an arc ends."""

from typing import Literal

from pydantic import BaseModel, Field

from bot.domain.errors import LongtaleError
from bot.domain.phrases import Listed
from bot.domain.plot import Clue, Conclusion, Ending
from bot.engine.narration.gm_tools.tool import Draft, Tool
from bot.engine.plot import plot_edits
from bot.engine.plot.plot_state import Plot, read_plot
from bot.engine.plot.scene_brief import clues_at, conclusion_line
from bot.engine.state.editor import StateEditor
from bot.engine.state.sheets import characters
from bot.engine.text import escape, tidy
from bot.store.campaign import entities


class _PlotAsked(BaseModel):
    found: list[str] = Field([], max_length=12, description="Names of clues that you are giving now")
    by: list[str] = Field([], max_length=30, description="Who finds them, unless the whole party does")
    truth: str = Field("", description="A secret that you have settled. It is added to the truth")
    ended: Literal["won", "lost", "left"] | None = Field(
        None, description="How the arc ends, if it does now and for good"
    )


async def _plot(draft: Draft, asked: _PlotAsked) -> str:
    if draft.audience and (tidy(asked.truth) or asked.ended):
        raise LongtaleError("A private turn can only find clues. Keep anything else in a hidden note.")

    async def act(editor: StateEditor) -> list[str]:
        lines = await _find(editor, asked) if asked.found else []
        plot = await read_plot(editor.sql, scene=editor.scene)
        if tidy(asked.truth) and plot.arc:
            await plot_edits.add_to_truth(editor, plot.arc, asked.truth)
            lines.append("Added to the truth, all of which still stands.")
        elif tidy(asked.truth):
            await plot_edits.begin_arc(editor, "", asked.truth, is_improvised=True)
            lines.append("Kept as the truth.")
        if asked.ended:
            await plot_edits.end_arc(
                editor, await read_plot(editor.sql, scene=editor.scene), Ending(asked.ended)
            )
            lines.append("The arc is over. Give it its ending, and let that stand.")
        return lines

    return escape(" ".join(await draft.state.do(act)) or "Nothing was given.")


async def _find(editor: StateEditor, asked: _PlotAsked) -> list[str]:
    before = await read_plot(editor.sql, editor.viewer, editor.scene)
    finders = [(await characters.required_by_gm(editor, name)).id for name in asked.by if name.strip()]
    if editor.audience and not finders:
        finders = [(await characters.sheet_of_player(editor, editor.audience)).id]
    clues = {name: before.named(Clue, name, loosely=True) for name in asked.found}
    for clue in dict.fromkeys(filter(None, clues.values())):
        await plot_edits.discover(editor, before, clue, finders)
    lines = ["Entered."] * any(clues.values())
    # No error, which would cost the reply its prose and the table another request.
    if unknown := [name for name, clue in clues.items() if clue is None]:
        here = [each.name for each in clues_at(before, await entities.scene(editor.sql, editor.scene))]
        lines.append(f"The ledger has no clue called {Listed(unknown, 'or')}, so just tell it.")
        lines += [f"Its clues here are {Listed(here)}."] * bool(here)
    return lines + _newly_reached(before, await read_plot(editor.sql, editor.viewer, editor.scene))


def _newly_reached(before: Plot, after: Plot) -> list[str]:
    return [
        conclusion_line(each)
        for each in after.all(Conclusion)
        if after.is_within_reach(each) and not before.is_within_reach(each)
    ]


PLOT = Tool("plot", "Keep the hidden plot. Give only what has happened.", _PlotAsked, _plot)
