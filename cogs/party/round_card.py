"""The one message that says who a round is waiting on. It pings those who have asked for that."""

import discord

from bot.domain.party import Round
from bot.engine.party import membership, moves, rounds
from bot.engine.party.option_labels import deadline_words
from bot.engine.table.live_messages import LiveName
from bot.engine.table.table import Table
from cogs.core.admission import MOVE
from cogs.delivery.live_message import Content, LiveMessage
from cogs.delivery.posting import digest
from cogs.ui.answers import answer, plain, small
from cogs.ui.controls import Press, control

_MOST_NAMED = 20


async def _draw(table: Table) -> Content | None:
    now = await rounds.under_way(table)
    if now is None:
        return None
    text = _text(table, now)
    return Content(
        digest=digest(text),
        text=text,
        items=[
            PASS.button(table, "Pass", now.key),
            *[GO_ON.button(table, "Go on", now.key, style=discord.ButtonStyle.primary)]
            * (not table.options.human_gm),
            PING.button(table, "Ping me", emoji="🔔"),
        ],
        key=now.key,
        pings=[each.id for each in now.awaited[:_MOST_NAMED] if each.wants_ping],
    )


ROUND_CARD = LiveMessage(LiveName.ROUND_CARD, "round", _draw)


def _text(table: Table, now: Round) -> str:
    names = [f"<@{each.id}>" if each.wants_ping else plain(each.name) for each in now.awaited[:_MOST_NAMED]]
    if more := len(now.awaited) - len(names):
        names.append(f"{more} more")
    waiting = f"⏳ **Waiting on** {', '.join(names)}" if names else "⏳ **Waiting for a move**"
    if now.closes_at is None:
        rule = f"The round closes {deadline_words(table.options.round_hours)} after its first move at the latest."
        if table.options.human_gm:
            rule = f"Posts are due {deadline_words(table.options.round_hours)} after the round's first."
        return f"{waiting}\n{small(rule)}"
    at = int(now.closes_at)
    if table.options.human_gm:  # whose next post closes the round
        due = small(f"Posts are due <t:{at}:R>, on <t:{at}:f>.")
        return f"{waiting}\n{due}" if names else "✅ **Everyone is in.** Over to the GM."
    if names:
        return f"{waiting}\n{small(f'The round closes <t:{at}:R>, on <t:{at}:f>.')}"
    return f"✅ **Everyone is in.** The GM answers <t:{at}:R>."


@control("round_pass")
async def PASS(press: Press) -> None:
    """Sit this round out."""
    await rounds.require_open(press.table, press.argument)
    await rounds.pass_round(press.table, press.person)
    await answer(press.interaction, "You pass this round. You can still post until it closes.")


@control("round_go_on", admits=MOVE)
async def GO_ON(press: Press) -> None:
    """Close the round now, and have the GM answer."""
    await rounds.require_open(press.table, press.argument)
    await moves.go_on(press.table, press.person)
    await press.interaction.response.defer()


@control("round_ping")
async def PING(press: Press) -> None:
    """Turn one's ping at each new round on or off."""
    if await membership.toggle_ping(press.table, press.person):
        await answer(
            press.interaction,
            "🔔 I will ping you as each round opens, and when you are up in a fight. Press again to stop.",
        )
    else:
        await answer(press.interaction, "🔕 I will not ping you.")
