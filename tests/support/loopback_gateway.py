"""The gateway of the loopback Discord: logins, shards and events."""

import asyncio
import itertools
from contextlib import suppress

from aiohttp import web

from tests.support import discord_payloads as payloads
from tests.support.loopback import LoopbackServer

MESSAGE_CONTENT = 1 << 15
DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 9, 10, 11


class LoopbackGateway(LoopbackServer):
    def __init__(self, channels):
        self.channels = channels  # each channel's guild
        self.threads = set()  # those of the channels that are threads
        self.private = set()  # those of the threads that are private
        self.joined = set()  # those of the private threads that the bot is in
        self.allows_message_content = True
        self.gateway_is_up = True
        self.logins = 0  # sessions that became ready
        self.shards = []  # the (number, count) of each
        self.login_limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
        self.stuttering = set()  # channels whose every event is sent twice
        self.unheard = set()  # channels whose events are lost
        self._sockets = {}  # by shard
        self._sequence = itertools.count(1)

    def announce(self, event, data):
        self._on_loop(self._dispatch(event, data))

    def hang_up(self):
        """End every session so that it cannot be resumed, as a long outage does."""
        for socket in list(self._sockets.values()):
            self._on_loop(socket.send_json({"op": INVALID_SESSION, "d": False}))

    def is_shut_out_of(self, channel):
        return channel in self.private - self.joined

    def _on_loop(self, work):
        return asyncio.run_coroutine_threadsafe(work, self.loop).result()

    async def _connect(self, request):
        if not self.gateway_is_up:
            raise web.HTTPBadGateway
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": 41250}})
        async for frame in socket:
            sent = frame.json()
            if sent["op"] == HEARTBEAT:
                await socket.send_json({"op": HEARTBEAT_ACK})
            elif sent["op"] == RESUME:
                await socket.send_json({"op": INVALID_SESSION, "d": False})
            elif sent["op"] == IDENTIFY:
                if sent["d"]["intents"] & MESSAGE_CONTENT and not self.allows_message_content:
                    await socket.close(code=4014)
                else:
                    await self._welcome(socket, tuple(sent["d"].get("shard", (0, 1))))
        return socket

    async def _welcome(self, socket, shard):
        self._sockets[shard] = socket
        guilds = sorted(guild for guild in set(self.channels.values()) if _holds(shard, guild))
        ready = {"user": payloads.BOT, "session_id": "session", "shard": shard}
        ready |= {"resume_gateway_url": self._gateway_url, "application": payloads.application(True)}
        ready |= {"guilds": [{"id": str(each), "unavailable": True} for each in guilds]}
        await self._send_event(socket, "READY", ready)
        for guild in guilds:
            channels = [
                each for each, home in self.channels.items() if home == guild and each not in self.threads
            ]
            await self._send_event(socket, "GUILD_CREATE", payloads.guild(guild, channels))
        self.shards.append(shard)
        self.logins += 1

    async def _dispatch(self, event, data):
        channel = int(data.get("channel_id", 0))
        times = 0 if channel in self.unheard else 2 if channel in self.stuttering else 1
        if self.is_shut_out_of(channel) and event != "INTERACTION_CREATE":
            return
        guild = int(data.get("guild_id") or data["id"])
        for shard, socket in list(self._sockets.items()) * times:
            if _holds(shard, guild):
                await self._send_event(socket, event, data)

    async def _send_event(self, socket, event, data):
        with suppress(ConnectionError):  # what a dead process missed is not sent again
            await socket.send_json({"op": DISPATCH, "t": event, "s": next(self._sequence), "d": data})

    @property
    def _gateway_url(self):
        return f"{self.url.replace('http', 'ws')}/gateway"


def _holds(shard, guild):
    number, count = shard
    return (guild >> 22) % count == number
