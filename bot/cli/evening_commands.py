"""`/evening` at the terminal, and the typed lines that are about the evening."""

from bot.cli.terminal import remark
from bot.domain.errors import LongtaleError
from bot.domain.people import Person
from bot.engine.party import evening, evening_talk, table_talk, wishes
from bot.engine.party.evening_talk import EveningTalk, TalkKind
from bot.engine.table.table import Table


async def evening_command(table: Table, person: Person, rest: str) -> None:
    """Set or drop the deadline, wrap up or play on, or answer the wrap-up's question."""
    verb, _, words = rest.partition(" ")
    match verb.lower():
        case "":
            await evening.ask_to_stop(table, person)
        case "end":
            await evening.wrap_up(table, person)
        case "on":
            await evening.keep_playing(table, person)
            await evening.drop_deadline(table, person)
            remark("(Playing on, with no time limit.)")
        case "next" if words.strip():
            await wishes.make_wish(table, person, words)
            remark("(Noted for next time.)")
        case "next":
            wish = await wishes.wish_of(table, person)
            remark(f"(Your answer is: {wish})" if wish else "(You have no answer saved.)")
        case "move":
            await wishes.play_instead(table, person)
        case _:
            minutes = table_talk.minutes_left(f"we have {rest}{' minutes' * rest.isdecimal()}", to_gm=True)
            if minutes is None:
                raise LongtaleError("Give a time, as in /evening 90 minutes, or else end, on or next WISH.")
            await evening_talk.act_on(table, person, EveningTalk(TalkKind.DEADLINE, rest, minutes=minutes))
    await _until_answered(table)


async def took_as_talk(table: Table, person: Person, line: str, *, to_gm: bool = False) -> bool:
    """Act on a line that is about the evening. False if it is about something else."""
    talk = await evening_talk.understand(table, person.id, line, to_gm=to_gm)
    if talk is None:
        return False
    await evening_talk.act_on(table, person, talk)
    if talk.meaning is TalkKind.WISH:
        remark("(Noted for next time. If that was a move, /evening move plays it.)")
    await _until_answered(table)
    return True


async def _until_answered(table: Table) -> None:
    """So that what comes of it is printed before the next prompt."""
    now = await evening.status(table)
    await (table.idle() if now and now.phase is evening.Phase.CLOSING else table.until_shown())
