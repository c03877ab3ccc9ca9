import json

from bot.engine.admin import server_settings
from bot.store.server import accounts, ledger

SONNET, OPUS = "claude-sonnet-5-6", "claude-opus-5-6"
PLANS = {"basic": {"context_tokens": 12_000, "memory_depth": 50}, "patron": {"context_tokens": 20_000}}


async def grant(table, amount):
    await server_settings.grant_credits(table.house, table.server, table.campaign.host_id, amount)


async def balance(table):
    """As stored, which must also be what the running bot believes."""
    async with table.server.db.read() as sql:
        stored = await accounts.load(sql)
    assert stored.unsettled == {}
    assert stored.available(table.campaign.host_id) == table.server.accounts.available(table.campaign.host_id)
    return stored.available(table.campaign.host_id)


async def spent(server):
    async with server.db.read() as sql:
        return {total.campaign_id: total.usd for total in await ledger.totals_since(sql, 0)}


async def spend(table, usd, *, takes=1, days_ago=0, saved=0):
    """Put earlier turns in the ledger. Call before any model call, which is when the month is read."""
    house = table.house
    async with table.server.db.write() as sql:
        for _ in range(takes):
            at = house.clock() - days_ago * 86_400
            entry = ledger.LedgerRow(
                at,
                table.campaign.id,
                house.new_key(),
                "turn",
                SONNET,
                ledger.Usage(),
                usd / takes,
                saved / takes,
            )
            await ledger.record(sql, entry)


def shown(result):
    """Everything that an interaction put on screen, as one text."""
    messages = [each for each in (result.response, *result.followups) if each]
    parts = [[each.content, [embed.to_dict() for embed in each.embeds], each.components] for each in messages]
    return json.dumps([*parts, result.modal], ensure_ascii=False)


def control_id(message, word):
    ids = (each.get("custom_id", "") for row in message.components for each in row["components"])
    return next(each for each in ids if word in each)


async def choose(actor, message, word, *values):
    return await actor.select(message, list(values), custom_id=control_id(message, word))


async def change(actor, panel, key, value):
    """Pick a setting on a panel, then choose or type its value."""
    opened = await choose(actor, panel, "_pick", key)
    if opened.modal:
        return await actor.submit_modal(opened, {"value": value})
    return await choose(actor, opened.response, "_choose", value)


def make_operator(room, actor):
    """As the application's owner."""
    room.bot.owner_id = actor.id
