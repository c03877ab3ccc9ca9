"""The optional `/healthz`, `/readyz` and `/metrics`. They give counts, never ids or story text."""

import asyncio
import os
import shutil
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import asdict
from pathlib import Path

import aiohttp
import prometheus_client as prometheus
from aiohttp import web

from bot.domain.campaign import Status
from bot.domain.errors import SetupError
from bot.domain.model import NO_USAGE, Model, ModelError, ModelInfo, OnText, Request, Response
from bot.domain.money import Price
from bot.logs import PROBLEMS
from cogs.core.client import Longtale

_LAG_SAMPLE_SECONDS = 0.25


@asynccontextmanager
async def serve_health(bot: Longtale, host: str, port: int, data_dir: Path) -> AsyncIterator[None]:
    """Serve the health checks and metrics for as long as the block runs. Enter before the bot logs in."""
    registry = prometheus.CollectorRegistry()
    prometheus.ProcessCollector(registry=registry)
    _watch_tables(bot, data_dir, registry)
    _watch_discord(bot, registry)
    house = bot.game.house
    house.model = _Counted(house.model, house.spend_caps.price, registry)

    async def alive(_: web.Request) -> web.Response:
        return web.Response(text="alive\n")

    async def ready(_: web.Request) -> web.Response:
        if bot.is_playing():
            return web.Response(text="ready\n")
        return web.Response(text="starting, stopping or cut off from Discord\n", status=503)

    async def metrics(_: web.Request) -> web.Response:
        kind = {"Content-Type": prometheus.CONTENT_TYPE_PLAIN_0_0_4}
        return web.Response(body=prometheus.generate_latest(registry), headers=kind)

    app = web.Application()
    app.add_routes([web.get("/healthz", alive), web.get("/readyz", ready), web.get("/metrics", metrics)])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    sampling = asyncio.create_task(_sample_lag(registry))
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            why = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
            raise SetupError(
                f"Cannot listen on {host}:{port} ({why}). Check LONGTALE_HEALTH_HOST and LONGTALE_HEALTH_PORT."
            ) from None
        yield
    finally:
        sampling.cancel()
        await runner.cleanup()


def _watch_tables(bot: Longtale, data_dir: Path, registry: prometheus.CollectorRegistry) -> None:
    tables = bot.game.open_tables
    readings: dict[tuple[str, str], Callable[[], float]] = {
        ("ready", "1 while connected to Discord"): bot.is_playing,
        ("servers", "Discord servers of this process"): lambda: len(bot.guilds),
        ("tables", "Campaigns being played"): lambda: sum(
            each.branch.status is Status.PLAYING for each in tables()
        ),
        ("turns_running", "Tables whose GM is at work"): lambda: sum(
            each.narrator.running for each in tables()
        ),
        ("chores_running", "Summaries and indexing under way"): lambda: sum(
            chore.running for each in tables() for chore in each.chores.values()
        ),
        ("databases_open", "Open SQLite files"): lambda: len(bot.game.house.storage.pool.open),
        ("disk_free_bytes", "Room left for the data folder"): lambda: shutil.disk_usage(data_dir).free,
        ("gateway_latency_seconds", "Of the latest heartbeat"): lambda: bot.latency,
    }
    for (name, meaning), read in readings.items():
        prometheus.Gauge(f"longtale_{name}", meaning, registry=registry).set_function(read)
    registry.register(_Problems())


class _Problems(prometheus.registry.Collector):
    def collect(self) -> list[prometheus.Metric]:
        family = prometheus.metrics_core.CounterMetricFamily(
            "longtale_log_problems", "Warnings and errors logged", labels=["level"]
        )
        for level, count in PROBLEMS.items():
            family.add_metric([level], count)
        return [family]


def _watch_discord(bot: Longtale, registry: prometheus.CollectorRegistry) -> None:
    requests = prometheus.Counter(
        "longtale_discord_requests", "Requests to Discord", ["status"], registry=registry
    )

    async def answered(_: object, __: object, ended: aiohttp.TraceRequestEndParams) -> None:
        requests.labels(ended.response.status).inc()

    async def unanswered(*_: object) -> None:
        requests.labels("none").inc()

    bot.pace.trace.on_request_end.append(answered)
    bot.pace.trace.on_request_exception.append(unanswered)


async def _sample_lag(registry: prometheus.CollectorRegistry) -> None:
    lag = prometheus.Histogram("longtale_loop_lag_seconds", "How late a timer fires", registry=registry)
    clock = asyncio.get_running_loop().time
    while True:
        due = clock() + _LAG_SAMPLE_SECONDS
        await asyncio.sleep(_LAG_SAMPLE_SECONDS)
        lag.observe(max(clock() - due, 0))


class _Counted:
    """A model that counts its calls."""

    def __init__(
        self, model: Model, price: Callable[[ModelInfo], Price], registry: prometheus.CollectorRegistry
    ) -> None:
        self._model = model
        self._price = price
        self._calls = prometheus.Counter(
            "longtale_model_calls", "Calls by how they ended", ["model", "outcome"], registry=registry
        )
        self._tokens = prometheus.Counter(
            "longtale_model_tokens", "Tokens the model reported", ["model", "kind"], registry=registry
        )
        self._usd = prometheus.Counter(
            "longtale_model_usd", "What those tokens cost", ["model"], registry=registry
        )
        self._seconds = prometheus.Histogram(
            "longtale_model_call_seconds",
            "From request to last word",
            ["model"],
            buckets=(1, 2, 5, 10, 20, 40, 90, 300),
            registry=registry,
        )

    async def describe(self, name: str) -> ModelInfo:
        return await self._model.describe(name)

    async def respond(self, request: Request, on_text: OnText | None = None) -> Response:
        price = self._price(await self.describe(request.model))
        outcome, usage = "cancelled", NO_USAGE
        try:
            with self._seconds.labels(request.model).time():
                response = await self._model.respond(request, on_text)
            outcome, usage = "ok", response.usage
            return response
        except ModelError as error:
            outcome, usage = error.fault.value, error.usage
            raise
        finally:
            self._calls.labels(request.model, outcome).inc()
            self._usd.labels(request.model).inc(price.of(usage))
            for kind, count in asdict(usage).items():
                self._tokens.labels(request.model, kind).inc(count)

    async def close(self) -> None:
        await self._model.close()
