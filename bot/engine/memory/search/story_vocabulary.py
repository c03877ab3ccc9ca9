"""Keeps the words that a story has used in memory, so that a search outside English need not read them all again.

They are kept for as long as the file is open. Some may be private or deleted, so only the index's counts say which
of them a viewer's story has.
"""

import asyncio
from collections.abc import Iterable, Sequence
from weakref import WeakKeyDictionary

from bot.engine.memory.search.word_forms import Vocabulary, WordForms
from bot.store.campaign import search as index
from bot.store.sqlite.database import Sql

# Up to this many characters, the work takes about as long as handing it to a thread would.
_QUICK_TO_BUILD, _QUICK_TO_SCAN = 20_000, 5_000_000
_kept: WeakKeyDictionary[Sql, tuple[int, Vocabulary]] = WeakKeyDictionary()


async def possible_forms(sql: Sql, asked: Sequence[str]) -> dict[str, WordForms]:
    """For each term, every form of it that any turn may have, whoever can see that turn."""
    vocabulary = await _vocabulary(sql)
    if vocabulary.size * len(asked) > _QUICK_TO_SCAN:
        return await asyncio.to_thread(vocabulary.possible_forms, asked)
    return vocabulary.possible_forms(asked)


def learn(sql: Sql, terms: Iterable[str]) -> None:
    """Add the terms of turns that are being indexed through this connection."""
    if kept := _kept.get(sql):
        kept[1].add(terms)


async def _vocabulary(sql: Sql) -> Vocabulary:
    version = await index.outside_version(sql)
    if sql not in _kept or _kept[sql][0] != version:
        known = await index.whole_vocabulary(sql)
        is_quick = len(known) <= _QUICK_TO_BUILD
        _kept[sql] = version, Vocabulary(known) if is_quick else await asyncio.to_thread(Vocabulary, known)
    return _kept[sql][1]
