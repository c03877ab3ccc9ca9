"""The changes to the plot that the narrator and the planner can both make. None of them loses a truth."""

from collections.abc import Sequence
from dataclasses import replace

from bot.domain.errors import LongtaleError
from bot.domain.plot import Arc, Clue, Conclusion, Discovery, Ending
from bot.domain.state import EntityKind
from bot.domain.words import fold
from bot.engine.plot.plot_state import Plot
from bot.engine.state.editor import StateEditor
from bot.engine.text import clip, one_line, tidy

TRUTH_LIMIT = 6000
LINE_LIMIT = 400  # of any other text in the plot
_EARLIER_TRUTHS_KEPT = 10


def plot_line(text: str, limit: int = LINE_LIMIT) -> str:
    """Fit what a model wrote to one line of the plot."""
    return clip(one_line(text), limit)


async def begin_arc(
    editor: StateEditor, title: str, truth: str, if_they_fail: str = "", *, is_improvised: bool = False
) -> Arc:
    """Open an arc. The caller has seen that none is open."""
    arc = Arc(
        id=editor.new_id("arc"),
        kind=EntityKind.ARC,
        name=plot_line(title, 80),
        text=_within_limit(tidy(truth)),
        if_they_fail=plot_line(if_they_fail),
        is_improvised=is_improvised,
    )
    await editor.save(None, arc)
    return arc


async def add_to_truth(editor: StateEditor, arc: Arc, more: str) -> Arc:
    """Add to an arc's truth, unless it says that already."""
    if fold(more) in fold(arc.text):
        return arc
    is_restated = fold(arc.text) in fold(more)
    longer = replace(arc, text=_within_limit(tidy(more) if is_restated else f"{arc.text}\n{tidy(more)}"))
    await editor.save(arc, longer)
    return longer


async def revise_truth(editor: StateEditor, arc: Arc, truth: str, because: str) -> Arc:
    """Put another truth in place of an arc's, which is kept beside it with the reason."""
    earlier = (*arc.earlier_truths, f"{arc.text} (Given up because: {plot_line(because)})")
    revised = replace(arc, text=_within_limit(tidy(truth)), earlier_truths=earlier[-_EARLIER_TRUTHS_KEPT:])
    await editor.save(arc, revised)
    return revised


async def end_arc(editor: StateEditor, plot: Plot, ending: Ending, aftermath: str = "") -> None:
    """Close the open arc with its conclusions and clues. Factions, hooks and threads go on into the next."""
    for each in plot.pieces:
        if isinstance(each, Arc):
            await editor.save(each, replace(each, done=True, ending=ending, aftermath=plot_line(aftermath)))
        elif isinstance(each, Conclusion | Clue | Discovery):
            await editor.save(each, replace(each, done=True))


async def discover(editor: StateEditor, plot: Plot, clue: Clue, finders: Sequence[str]) -> None:
    """Enter a clue in the ledger as found by these characters, or with none by the whole party."""
    before = [each.finders for each in plot.discoveries(clue) if each.audience in (None, editor.audience)]
    new = tuple(each for each in dict.fromkeys(finders) if not any(each in them for them in before))
    if () not in before and (new or not finders):
        found = Discovery(id=editor.new_id(clue.id), kind=EntityKind.DISCOVERY, clue=clue.id, finders=new)
        await editor.save(None, found)


def _within_limit(truth: str) -> str:
    if len(truth) > TRUTH_LIMIT:
        raise LongtaleError(
            "The truth would pass {limit:,} characters, so it stands as it was. Keep details in hidden files.",
            limit=TRUTH_LIMIT,
        )
    return truth
