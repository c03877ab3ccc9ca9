"""The one message that says who a round is waiting on. It is the only thing the bot ever pings with."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import astuple, replace

import discord

from bot.domain.party import Round
from bot.domain.story import Post
from bot.engine.party import membership, moves, rounds
from bot.engine.party.option_labels import deadline_words
from bot.engine.table.table import Table
from cogs.delivery.posting import UNREACHABLE, channel_of, delete_at_once, digest, edit_at_once
from cogs.ui.answers import answer, plain, small
from cogs.ui.controls import Press, control, view_of

_MOST_NAMED = 20


async def sync(client: discord.Client, table: Table) -> None:
    now, old = await rounds.under_way(table), await rounds.card(table)
    here = table.branch.channel_id
    if now is None:
        if old:
            await _remove(client, old)
            await rounds.note_card(table, None)
        return
    text = _text(table, now)
    card = rounds.RoundMessage(here, old.message_id if old else 0, now.key, digest(text))
    if card == old:
        return
    view = view_of(
        PASS.button(table, "Pass", now.key),
        GO_ON.button(table, "Go on", now.key, style=discord.ButtonStyle.primary),
        PING.button(table, "Ping me", emoji="🔔"),
    )
    is_new = old is None or (old.channel_id, old.key) != (here, now.key)
    if is_new or not await _edit(client, card, text, view):
        pinged = [
            discord.Object(int(each.id)) for each in now.awaited[:_MOST_NAMED] if each.wants_ping and is_new
        ]
        message = await channel_of(client, here).send(
            text,
            view=view,
            allowed_mentions=discord.AllowedMentions.none().merge(
                discord.AllowedMentions(users=pinged or False)
            ),
            nonce=digest(table.branch.id, *astuple(card), table.house.clock() // 30),
        )
        card = replace(card, message_id=message.id)
    await rounds.note_card(table, card)
    if old and old.message_id != card.message_id:
        await _remove(client, old)


async def was_among(table: Table, deleted: Collection[int]) -> bool:
    """If so, the next sync posts it again, and pings nobody."""
    old = await rounds.card(table)
    if old is None or old.message_id not in deleted:
        return False
    await rounds.note_card(table, replace(old, digest=""))
    return True


def _text(table: Table, now: Round) -> str:
    names = [f"<@{each.id}>" if each.wants_ping else plain(each.name) for each in now.awaited[:_MOST_NAMED]]
    if more := len(now.awaited) - len(names):
        names.append(f"{more} more")
    waiting = f"⏳ **Waiting on** {', '.join(names)}" if names else "⏳ **Waiting for a move**"
    if now.closes_at is None:
        rule = f"The round closes {deadline_words(table.options.round_hours)} after its first move at the latest."
        return f"{waiting}\n{small(rule)}"
    at = int(now.closes_at)
    if names:
        return f"{waiting}\n{small(f'The round closes <t:{at}:R>, on <t:{at}:f>.')}"
    return f"✅ **Everyone is in.** The GM answers <t:{at}:R>."


async def _edit(client: discord.Client, card: rounds.RoundMessage, text: str, view: discord.ui.View) -> bool:
    post, nobody = Post(card.channel_id, card.message_id), discord.AllowedMentions.none()
    return await edit_at_once(client, post, content=text, view=view, allowed_mentions=nobody)


async def _remove(client: discord.Client, card: rounds.RoundMessage) -> None:
    # One that is left behind does no harm: its buttons say that the round is over.
    with suppress(*UNREACHABLE):
        await delete_at_once(client, Post(card.channel_id, card.message_id))


@control("round_pass")
async def PASS(press: Press) -> None:
    await rounds.require_open(press.table, press.argument)
    await rounds.pass_round(press.table, press.person)
    await answer(press.interaction, "You pass this round. You can still post until it closes.")


@control("round_go_on")
async def GO_ON(press: Press) -> None:
    await rounds.require_open(press.table, press.argument)
    await moves.go_on(press.table, press.person)
    await press.interaction.response.defer()


@control("round_ping")
async def PING(press: Press) -> None:
    if await membership.toggle_ping(press.table, press.person):
        await answer(press.interaction, "🔔 I will ping you as each round opens. Press again to stop.")
    else:
        await answer(press.interaction, "🔕 I will not ping you.")
