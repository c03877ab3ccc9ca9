"""A table's background work. Each step finds what is due in the store, so none is lost at a restart."""

from bot.engine.memory.search.indexing import index_turns
from bot.engine.memory.summarizer import fold
from bot.engine.table.table import TableStep

CHORES: dict[str, TableStep] = {"scribe": fold, "index": index_turns}
