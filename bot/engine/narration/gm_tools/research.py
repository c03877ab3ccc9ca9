"""The GM's tool for looking something up in the whole campaign."""

from pydantic import BaseModel, Field

from bot.domain.errors import LongtaleError
from bot.domain.people import Viewer
from bot.domain.state import FILES, File
from bot.engine.memory.search.evidence import gather
from bot.engine.narration.gm_tools.tool import Draft, Tool
from bot.engine.text import one_line
from bot.store.campaign import entities

_MOST_QUERIES = 4
_MOST_TURNS = 6


class _Research(BaseModel):
    queries: list[str] = Field(
        description="One to three phrasings of one question, in the names and words that the scene would have used"
    )


async def _research(draft: Draft, asked: _Research) -> str:
    queries = list(dict.fromkeys(filter(None, map(one_line, asked.queries))))[:_MOST_QUERIES]
    if not queries:
        raise LongtaleError("Give at least one query.")
    # Through the draft, which has this turn's changes and, in a redo, lacks the rejected take's.
    files = await draft.state.do(lambda editor: entities.every(editor.sql, editor.viewer, File, FILES))
    viewer = Viewer(draft.audience, sees_hidden=True)
    found = await gather(
        draft.table, queries, files, viewer=viewer, last=draft.state.after, most_turns=_MOST_TURNS
    )
    read = [
        *(each.name for each in found.lore if not each.secret),
        *(chapter.heading for chapter in found.chapters),
        *(f"Turn {number}" for number in found.unchaptered),
    ]
    draft.lookups += [each for each in read if each not in draft.lookups]
    return (
        found.markup() if found else "Nothing was found. Try other words, or treat it as not yet established."
    )


RESEARCH = Tool(
    "research",
    "Search every past turn, chapter, fact, file and card. Use it before you rely on an old name, promise or detail "
    "that your prompt lacks. Results are in story order, so the last is the latest word; some may be beside the point.",
    _Research,
    _research,
    acts=False,
)
