"""The order of a prompt's parts, in each memory style."""

from bot.domain.campaign import MemoryStyle
from bot.domain.context import PartKind

RECENT_TURNS = 10

_FIXED = (
    PartKind.INSTRUCTIONS,
    PartKind.PLOT_ESSENTIALS,
    PartKind.CONTENT_GUIDANCE,
    PartKind.AI_INSTRUCTIONS,
    PartKind.STORY_BACKGROUND,
    PartKind.STANDING_CARDS,
)
_TRIGGERED = (PartKind.TRIGGERED_CARDS, PartKind.FILES)
_TOLD = (PartKind.SUMMARY, PartKind.CHAPTER)
_STATE = (PartKind.STATS, PartKind.INVENTORY, PartKind.CHARACTERS, PartKind.TRACKERS, PartKind.PINS)
_RECALLED = (
    PartKind.MEMORIES,
    PartKind.FACTS,
    *_STATE,
    PartKind.ADVENTURE,
    PartKind.PLOT,
    PartKind.AUTHORS_NOTE,
)

ORDER = {
    MemoryStyle.RECENT: (*_FIXED, *_TRIGGERED, *_TOLD, *_RECALLED, PartKind.TURNS, PartKind.MOVES),
    # Whatever changes from turn to turn comes after the turns, so that they are read from the cache.
    MemoryStyle.CHAPTERS: (*_FIXED, *_TOLD, PartKind.TURNS, *_TRIGGERED, *_RECALLED, PartKind.MOVES),
}
# These change only when the host edits them, so they are worth a cache breakpoint in either style.
SETTLED = frozenset(_FIXED)
