"""A thing's history: who changed it, when, how and why."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from bot.domain.people import Viewer
from bot.domain.phrases import ENGLISH, Language
from bot.domain.state import BOOKKEEPING, Entity, Event
from bot.engine.state.changes import change_of
from bot.engine.wording.changes import changes_text, reason_text
from bot.store.campaign import entities, events, players
from bot.store.sqlite.database import Sql


@dataclass(frozen=True, slots=True)
class HistoryLine:
    """What one author changed for one reason, in the reader's words."""

    turn: int
    author: str
    change: str
    reason: str


async def history(
    sql: Sql, viewer: Viewer, entity: Entity, language: Language = ENGLISH, *, left_out: Collection[str] = ()
) -> list[HistoryLine]:
    """Word the events that the viewer may see, newest first, but for those of the fields that are `left_out`."""
    names = await players.names(sql)
    log = await events.history(sql, viewer, entity.id)
    log = [each for each in log if each.field not in BOOKKEEPING and each.field not in left_out]
    found = []
    for (turn, _, player_id, reason), group in groupby(
        log, lambda each: (each.turn, each.take_key, each.player_id, reason_text(each.reason, language))
    ):
        made = list(group)[::-1]
        if any(each.field == "kind" for each in made):
            said = language.say("created")
        else:
            changes = [change_of(each.field, *_values(each, viewer)) for each in made]
            said = changes_text(entity.kind, changes, language)
        author = names.get(player_id, language.say("A former player")) if player_id else language.say("GM")
        found.append(HistoryLine(turn, author, said, reason))
    return [each for each in found if each.change]


def _values(event: Event, viewer: Viewer) -> list[Any]:
    """Its before and after. A rewind can leave a private line as what a public one of its name replaced."""
    return [
        value and entities.seen_by(viewer, {event.field: value}).get(event.field)
        for value in (event.before, event.after)
    ]
