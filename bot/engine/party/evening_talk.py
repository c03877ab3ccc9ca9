"""What becomes of a message that is about the evening and not the story: a deadline, a stop, or a wish for next time.

Words that could be a character's are saved as a move all the same, and held, so that a wrong guess loses nothing.
"""

from dataclasses import dataclass
from enum import Enum, auto

from bot.domain.campaign import Pace, Status
from bot.domain.people import GM, Person
from bot.domain.story import Move, MoveKind, Post
from bot.engine.party import evening, membership, table_talk, wishes
from bot.engine.party.move_filter import in_character, is_aside
from bot.engine.party.moves import add
from bot.engine.party.player_names import characters_of
from bot.engine.table.table import Table
from bot.store.campaign import deliveries, meta, moves, players

_ANSWER_SECONDS = 15 * 60  # after an offer or a wrap-up, for which what is typed may be an answer to it


class TalkKind(Enum):
    """What a message says about the evening."""

    DEADLINE = auto()
    STOP = auto()
    YES = auto()  # to the offer
    NO = auto()
    FAREWELL = auto()  # while the offer stands
    WISH = auto()
    CHAT = auto()  # goodbyes, once the evening is over


@dataclass(frozen=True, slots=True)
class EveningTalk:
    """A message that is about the evening."""

    meaning: TalkKind
    text: str
    move: str = ""  # what of it could be a move
    minutes: int = 0

    @property
    def is_held(self) -> bool:
        """Whether its words are saved as a move too."""
        return bool(self.move) and self.meaning in (TalkKind.DEADLINE, TalkKind.STOP, TalkKind.FAREWELL)


async def understand(
    table: Table, player_id: str, text: str, *, to_gm: bool = False, answers_wrap_up: bool = False
) -> EveningTalk | None:
    """Work out whether a message is about the evening. What is said `to_gm`, as with `/gm`, can be no move."""
    if table.branch.status is not Status.PLAYING or not text:
        return None
    move = "" if to_gm else in_character(text)
    if table.options.human_gm:  # who minds the time themself
        is_wish = (
            answers_wrap_up and player_id not in table.options.gm_ids and not table_talk.is_farewell(text)
        )
        return EveningTalk(TalkKind.WISH, text, move) if is_wish else None
    if minutes := table_talk.minutes_left(text, to_gm=to_gm):
        return EveningTalk(TalkKind.DEADLINE, text, move, minutes)
    if answers_wrap_up and not (table_talk.is_farewell(text) or table_talk.is_stopping(text)):
        return EveningTalk(TalkKind.WISH, text, move)
    meaning = await _by_the_moment(table, player_id, text, move, to_gm=to_gm)
    return EveningTalk(meaning, text, move) if meaning else None


async def _by_the_moment(
    table: Table, player_id: str, text: str, move: str, *, to_gm: bool
) -> TalkKind | None:
    is_stopping, now = table_talk.is_stopping(text, to_gm=to_gm), table.house.clock()
    async with table.db.read() as sql:
        stored = await evening.read(sql)
        if not (is_stopping or stored.offered_at or stored.closed_at):
            return None
        ended = await meta.get(sql, evening.ENDED, 0)
        is_over = stored.is_closing or not await evening.latest_unwrapped(sql)
        player = await players.get(sql, player_id) if is_over else None
        has_answered = is_over and bool(await wishes.wish_since(sql, player_id, ended))
        theirs = [each.name for each in await characters_of(sql, player_id)] if is_over else []
    if not is_over:
        return await _while_playing(table, text, is_stopping=is_stopping)
    is_fresh = stored.is_closing or now - ended < _ANSWER_SECONDS
    if is_fresh and (is_stopping or table_talk.is_farewell(text)):
        return TalkKind.CHAT
    if stored.is_closing:
        return TalkKind.CHAT if table_talk.yes_or_no(text) else None
    if not (move and ended and player and player.in_party):
        return None
    # By post, the next move may come at any time, so only what is plainly an answer is taken for one.
    is_likely = is_fresh and table.options.pace is not Pace.ROUNDS and not has_answered
    is_wish = table_talk.is_about_next_time(move) or (is_likely and not table_talk.is_action(move, theirs))
    return TalkKind.WISH if is_wish and len(move) <= wishes.WISH_LIMIT else None


async def _while_playing(table: Table, text: str, *, is_stopping: bool) -> TalkKind | None:
    answer, is_farewell = table_talk.yes_or_no(text), table_talk.is_farewell(text)
    shown = await evening.status(table) if answer is not None or is_farewell else None
    if shown and shown.phase is evening.Phase.ASKED and table.house.clock() - shown.at < _ANSWER_SECONDS:
        # Once the GM has spoken again, a yes may be meant for it.
        async with table.db.read() as sql:
            latest = await evening.latest_unwrapped(sql)
        if is_farewell:
            return TalkKind.FAREWELL
        if is_aside(text) or not (latest and any(each.arrived_at > shown.at for each in latest.moves)):
            return TalkKind.YES if answer else TalkKind.NO
    return TalkKind.STOP if is_stopping else None


async def act_on(
    table: Table, person: Person, talk: EveningTalk, *, post: Post | None = None, said_at: float | None = None
) -> Move | None:
    """Do what a message asks. Returns the move that its words are held as, if they are."""
    if talk.meaning is TalkKind.WISH:
        await wishes.add_typed(table, person, talk.move or talk.text, post)
        return None
    if talk.meaning in (TalkKind.YES, TalkKind.NO):
        await (evening.wrap_up if talk.meaning is TalkKind.YES else evening.keep_playing)(table, person)
    held = None
    async with table.change() as sql:
        if post and await moves.by_message(sql, GM, post.message_id):
            return None
        await membership.admit_to_edit(table, sql, person)
        if talk.is_held:
            held = await add(table, sql, person, talk.move, MoveKind.SAY, post, urgent=False, said_at=said_at)
            await moves.hold(sql, [held], calm=True)
        if talk.meaning is TalkKind.DEADLINE:
            await evening.set_deadline(sql, talk.minutes, said_at or table.house.clock())
        elif talk.meaning is TalkKind.STOP:
            await evening.offer(table, sql)
        if post:
            await deliveries.advance_cursor(sql, post)
    return held
