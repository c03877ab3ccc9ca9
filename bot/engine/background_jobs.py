"""A table's background work. Each step finds what is due in the store, so none is lost at a restart."""

from bot.engine.human_gm.noticing import notice_changes
from bot.engine.memory.facts.noting import keep_facts
from bot.engine.memory.search.indexing import index_turns
from bot.engine.memory.summarizer import summarize
from bot.engine.plot.adventure_reading import read_adventure_step
from bot.engine.plot.planner import plan_ahead
from bot.engine.table.table import TableStep

BACKGROUND_JOBS: dict[str, TableStep] = {
    "scribe": summarize,
    "facts": keep_facts,
    "index": index_turns,
    "sheets": notice_changes,
    "planner": plan_ahead,
    "adventure": read_adventure_step,
}
