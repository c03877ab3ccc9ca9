"""The one way to call a model: reserve the most it could cost, call, and record what it did cost."""

import asyncio

import structlog

from bot.domain.model import NO_USAGE, SCHEMA_RESENDS, ModelError, OnText, Request, Response, Usage
from bot.engine.table.table import Server, Table
from bot.store.server import ledger

log = structlog.get_logger()


async def call_model(
    table: Table,
    request: Request,
    *,
    purpose: str,
    prompt_tokens: int,
    take_key: str | None = None,
    on_text: OnText | None = None,
) -> Response:
    """Call a model within the spending caps, and record its cost.

    `prompt_tokens` is the caller's estimate, in the model's own tokens.
    """
    house, server = table.house, table.server
    model = await house.model.describe(request.model)
    campaign, began = table.campaign, house.clock()
    price = house.spend_caps.price(model)
    worst = (
        Usage(cache_write_1h=prompt_tokens, output=request.max_tokens)
        if request.cache
        else Usage(input=prompt_tokens, output=request.max_tokens)
    )
    tries = 1 + SCHEMA_RESENDS if request.answer_schema and not on_text else 1
    async with house.spend_caps.reserve(server.id, campaign, price.of(worst) * tries, began):
        # A call that is cancelled reports nothing, though its prompt is billed.
        usage = Usage(input=prompt_tokens)
        try:
            response = await house.model.respond(request, on_text)
            usage = response.usage
            return response
        except ModelError as error:
            usage = error.usage
            log.warning("model call failed", purpose=purpose, fault=error.fault, **table.ids)
            raise
        finally:
            if usage != NO_USAGE:
                usd, saved = price.of(usage), price.saved_on(usage)
                house.spend_caps.count(server.id, campaign.id, usd)
                entry = ledger.LedgerRow(began, campaign.id, take_key, purpose, model.name, usage, usd, saved)
                await asyncio.shield(_record(server, entry))


async def _record(server: Server, entry: ledger.LedgerRow) -> None:
    async with server.db.write() as sql:
        await ledger.record(sql, entry)
