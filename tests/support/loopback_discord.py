"""Just enough of Discord, on loopback, for the real bot process to log in and play.

It outlives the processes that connect to it, so a test can kill one and see what the next makes of
the channel. It keeps Discord's rules of time, size, visibility and private threads. For roles and
permissions use simcord: here everyone has them all.
"""

import itertools
import json
import re
import time
import zlib
from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime

from aiohttp import web
from discord.utils import time_snowflake

from tests.support import discord_payloads as payloads
from tests.support.loopback_rules import LoopbackRules, api_error

GUILD = 700_000_000_000_000_001
CHANNEL = 800_000_000_000_000_001
DIRECT = 600_000_000_000_000_001  # stands for every direct-message channel
COMMAND, COMPONENT = 2, 3
REPLY, DEFERRED_REPLY, DEFERRED_UPDATE, UPDATE = 4, 5, 6, 7
EPHEMERAL, LOADING = 1 << 6, 1 << 7
TYPING_SECONDS = 10


@dataclass(eq=False)
class Trouble:
    """An error for the next `times` requests that match `pattern`, such as "POST /channels/1/messages"."""

    pattern: str
    status: int
    code: int = 0
    times: float = 1
    carried_out: bool = False  # the request takes effect all the same
    retry_after: float = 0.05
    is_global: bool = False
    met: int = 0

    def response(self):
        body = {"code": self.code, "message": "Scripted failure."}
        headers = {"Via": "1.1 loopback"}
        if self.status == 429:
            body |= {"retry_after": self.retry_after, "global": self.is_global}
            headers |= {"Retry-After": str(self.retry_after)}
            headers |= {"X-RateLimit-Global": "true"} if self.is_global else {}
        encoded = json.dumps(body).encode()
        return web.Response(
            status=self.status, body=encoded, content_type="application/json", headers=headers
        )


class LoopbackDiscord(LoopbackRules):
    def __init__(self, channels=None):
        super().__init__(channels or {CHANNEL: GUILD})
        self.token = "dummy.discord.token"
        self.archived = set()  # threads
        self.slow_edits = {}  # by message id: the seconds that an edit is told to wait, as for an old message
        self.typed = defaultdict(list)  # by channel: when the bot began to type
        self.forms = []
        self.troubles = []
        self.watch = lambda request, done: None  # called before and after each request takes effect
        self.times = []  # when each request that counts towards the global limit came
        self.direct = []  # the text of each direct message
        self.commands = []
        self.requests = []  # (method, path) of each authorized call
        self.unknown = []  # the calls this server has no answer for
        self._messages = {}
        self._nonces = {}
        self._interactions = {}
        self._originals = {}  # the message that each interaction's token edits
        self._players = {}
        self._ids = itertools.count(time_snowflake(datetime.now(UTC)))

    # What a test does, from any thread

    def say(self, name, text, channel=CHANNEL, *, reply_to=None, bot=False):
        """Post as a player, or as another bot. With no bot connected, the message only joins the history."""
        more = {"mentions": [payloads.BOT] if f"<@{payloads.BOT_ID}>" in text else []}
        if more["mentions"] and self.is_shut_out_of(channel):
            self._on_loop(self._add_to(channel))
        if reply_to:  # which pings its author, as a mention does
            reference = {"message_id": reply_to["id"], "channel_id": reply_to["channel_id"]}
            more = {"type": 19, "message_reference": reference, "mentions": [reply_to["author"]]}
        return self._on_loop(self._post(channel, _player(name) | {"bot": bot}, {"content": text}, **more))

    def skip(self, seconds):
        """Date everything from now on that much later."""
        self._ids = itertools.count(next(self._ids) + (int(seconds * 1000) << 22))

    def command(self, name, command, channel=CHANNEL, /, **options):
        self._on_loop(self._interact(name, channel, COMMAND, payloads.command_data(command, options)))

    def press(self, name, message, label):
        buttons = (button for row in message["components"] for button in row["components"])
        custom_id = next(button["custom_id"] for button in buttons if button.get("label") == label)
        data = {"component_type": 2, "custom_id": custom_id}
        self._on_loop(self._interact(name, int(message["channel_id"]), COMPONENT, data, message=message))

    def messages(self, channel=CHANNEL):
        """Oldest first."""
        return [each for each in list(self._messages.values()) if each["channel_id"] == str(channel)]

    def bot_messages(self, channel=CHANNEL):
        return [each for each in self.messages(channel) if each["author"] == payloads.BOT]

    def seen_by_all(self, channel=CHANNEL):
        return [each for each in self.bot_messages(channel) if not each.get("flags", 0) & EPHEMERAL]

    def is_typing(self, channel=CHANNEL):
        return any(time.monotonic() - at < TYPING_SECONDS for at in self.typed[channel][-1:])

    def trouble(self, *arguments, **options):
        self.troubles.append(trouble := Trouble(*arguments, **options))
        return trouble

    def forget_nonces(self):
        """As Discord does after a few minutes."""
        self._nonces.clear()

    def remove_bot_from(self, thread):
        self.joined.discard(thread)
        self._on_loop(self._members_changed(thread, removed_member_ids=[str(payloads.BOT_ID)]))

    def delete_channel(self, channel):
        self._on_loop(self._dispatch("CHANNEL_DELETE", payloads.channel(channel, self.channels.pop(channel))))

    async def _interact(self, name, channel, kind, data, **more):
        event = payloads.interaction(
            next(self._ids), channel, self.channels[channel], _player(name), kind, data
        )
        self._interactions[event["token"]] = event = event | more | {"channel": self._described(channel)}
        self._made_at[event["token"]] = time.monotonic()
        await self._dispatch("INTERACTION_CREATE", event)

    async def _add_to(self, thread):
        self.joined.add(thread)
        await self._dispatch("THREAD_CREATE", self._described(thread))
        me = {
            "id": str(thread),
            "user_id": str(payloads.BOT_ID),
            "join_timestamp": payloads.LONG_AGO,
            "flags": 0,
        }
        await self._members_changed(thread, added_members=[me])

    async def _members_changed(self, thread, **changes):
        where = {"id": str(thread), "guild_id": str(self.channels[thread]), "member_count": 1}
        await self._dispatch("THREAD_MEMBERS_UPDATE", where | changes)

    def _described(self, channel):
        if channel not in self.threads:
            return payloads.channel(channel, self.channels[channel])
        states = (channel in each for each in (self.archived, self.private, self.locked))
        return payloads.thread(channel, self.channels[channel], *states)

    async def _post(self, channel, author, fields, **more):
        message = payloads.message(next(self._ids), channel, self.channels[channel], author)
        message |= _shown(fields) | more
        self._messages[message["id"]] = message
        self._players[author["id"]] = author
        self.archived.discard(channel)
        await self._dispatch("MESSAGE_CREATE", message)
        return message

    async def _change(self, message_id, fields):
        message = self._find(message_id)
        flags = message.get("flags", 0) & EPHEMERAL  # who sees a message never changes
        self._messages[message_id] = message = message | _shown(fields) | {"flags": flags}
        await self._dispatch("MESSAGE_UPDATE", message)
        return message

    def _find(self, message_id):
        if message_id not in self._messages:
            raise api_error(web.HTTPNotFound, 10008, "Unknown Message")
        return self._messages[message_id]

    # The REST API

    def routes(self):
        message = "/channels/{channel}/messages/{message}"
        gateway = {"url": self._gateway_url, "shards": 1, "session_start_limit": self.login_limit}
        table = [
            ("GET", "/users/@me", _always(lambda: payloads.BOT)),
            (
                "GET",
                "/oauth2/applications/@me",
                _always(lambda: payloads.application(self.allows_message_content)),
            ),
            ("GET", "/gateway/bot", _always(lambda: gateway)),
            ("GET", "/applications/{application}/commands", _always(lambda: self.commands)),
            ("PUT", "/applications/{application}/commands", self._sync),
            ("*", "/channels/{channel}", self._channel),
            ("GET", "/guilds/{guild}/members/{user}", self._member),
            (
                "POST",
                "/users/@me/channels",
                _always(lambda: {"id": str(DIRECT), "type": 1, "recipients": []}),
            ),
            ("*", "/channels/{channel}/messages/pins/{message}", _always(lambda: None)),
            ("POST", "/channels/{channel}/typing", self._typing),
            ("PUT", "/channels/{channel}/thread-members/@me", self._join),
            ("GET", "/channels/{channel}/messages", self._history),
            ("POST", "/channels/{channel}/messages", self._send),
            ("*", message, self._message),
            ("*", message + "/reactions/{emoji}/@me", _always(lambda: None)),
            ("POST", "/interactions/{interaction}/{token}/callback", self._callback),
            ("POST", "/webhooks/{application}/{token}", self._follow_up),
            ("*", "/webhooks/{application}/{token}/messages/{message}", self._message),
            ("*", "/{anything:.*}", self._unknown),
        ]
        api = [web.route(method, f"/api{path}", self._endpoint(answer)) for method, path, answer in table]
        return [web.get("/gateway", self._connect), *api]

    def _endpoint(self, answer):
        async def handle(request):
            known_token = request.match_info.get("token") in self._interactions
            if not known_token and request.headers.get("Authorization") != f"Bot {self.token}":
                raise api_error(web.HTTPUnauthorized, 0, "401: Unauthorized")
            body = await self._body(request)
            self.requests.append((request.method, request.path.removeprefix("/api")))
            if not known_token:
                self.times.append(time.monotonic())
            line = " ".join(self.requests[-1])
            due = (
                each for each in self.troubles if each.met < each.times and re.fullmatch(each.pattern, line)
            )
            if trouble := next(due, None):
                if trouble.carried_out:
                    await answer(request, body)
                trouble.met += 1
                return trouble.response()
            channel = int(request.match_info.get("channel", DIRECT))
            if channel != DIRECT and channel not in self.channels:
                raise api_error(web.HTTPNotFound, 10003, "Unknown Channel")
            self._keep_rules(request, channel, body)
            if request.method == "PATCH" and (wait := self.slow_edits.get(request.match_info.get("message"))):
                return Trouble("", 429, 30046, retry_after=wait).response()
            self.watch(line, False)
            found = await answer(request, body)
            self.watch(line, True)
            if found is None:
                return web.Response(status=204)
            return web.Response(body=json.dumps(found).encode(), content_type="application/json")

        return handle

    async def _typing(self, request, body):
        self.typed[int(request.match_info["channel"])].append(time.monotonic())

    async def _join(self, request, body):
        await self._add_to(int(request.match_info["channel"]))

    async def _unknown(self, request, body):
        self.unknown.append((request.method, request.path))
        raise api_error(web.HTTPNotFound, 0, "404: Not Found")

    async def _sync(self, request, body):
        ours = {"application_id": str(payloads.BOT_ID), "description": ""}
        self.commands = [{"id": str(next(self._ids)), **ours, **command} for command in body]
        return self.commands

    async def _channel(self, request, body):
        channel = int(request.match_info["channel"])
        if body.get("archived") is False:
            self.archived.discard(channel)
        return self._described(channel)

    async def _member(self, request, body):
        if request.match_info["user"] not in self._players:
            raise api_error(web.HTTPNotFound, 10007, "Unknown Member")
        return payloads.member(self._players[request.match_info["user"]])

    async def _history(self, request, body):
        query = {name: int(value) for name, value in request.query.items()}
        after, before, limit = query.get("after", 0), query.get("before", 2**64), query.get("limit", 50)
        found = [
            each for each in self.messages(request.match_info["channel"]) if after < int(each["id"]) < before
        ]
        page = found[:limit] if "after" in query else found[-limit:]
        return [{key: value for key, value in each.items() if key != "member"} for each in reversed(page)]

    async def _send(self, request, body):
        if request.match_info["channel"] == str(DIRECT):
            self.direct.append(body["content"])
            return payloads.message(next(self._ids), DIRECT, 0, payloads.BOT) | _shown(body)
        nonce = body.get("nonce")
        if body.get("enforce_nonce") and self._nonces.get(nonce) in self._messages:
            return self._messages[self._nonces[nonce]]
        message = await self._post(int(request.match_info["channel"]), payloads.BOT, body)
        self._nonces[nonce] = message["id"]
        return message

    async def _message(self, request, body):
        named = request.match_info["message"]
        message = self._find(
            self._originals.get(request.match_info["token"]) if named == "@original" else named
        )
        if request.method != "GET" and int(message["channel_id"]) in self.archived:
            raise api_error(web.HTTPBadRequest, 50083, "Thread is archived")
        if request.method == "DELETE":
            del self._messages[message["id"]]
            await self._dispatch(
                "MESSAGE_DELETE", {key: message[key] for key in ("id", "channel_id", "guild_id")}
            )
            return None
        return await self._change(message["id"], body) if request.method == "PATCH" else message

    async def _callback(self, request, body):
        token, kind, fields = request.match_info["token"], body["type"], body.get("data") or {}
        interaction = self._interactions[token]
        answer = {"interaction": {"id": interaction["id"], "type": interaction["type"]}}
        self._acknowledged.add(token)
        if kind in (REPLY, DEFERRED_REPLY):
            fields["flags"] = fields.get("flags", 0) | (LOADING if kind == DEFERRED_REPLY else 0)
            message = await self._post(int(interaction["channel_id"]), payloads.BOT, fields)
        elif kind in (UPDATE, DEFERRED_UPDATE):
            message = await self._change(interaction["message"]["id"], fields)
        else:
            self.forms += [fields] if "custom_id" in fields else []
            return answer
        self._originals[token] = message["id"]
        answer["interaction"]["response_message_id"] = message["id"]
        return answer | {"resource": {"type": kind, "message": message}}

    async def _follow_up(self, request, body):
        token = request.match_info["token"]
        original = self._messages.get(self._originals.get(token), {})
        if original.get("flags", 0) & LOADING:  # it takes the place of "thinking", and its visibility
            return await self._change(original["id"], body)
        return await self._post(int(self._interactions[token]["channel_id"]), payloads.BOT, body)


def _player(name):
    return payloads.user(100_000_000_000_000_000 + zlib.crc32(name.encode()), name)


def _shown(fields):
    blank = {"content": "", "embeds": [], "components": [], "flags": 0}
    return {key: fields[key] or nothing for key, nothing in blank.items() if key in fields}


def _always(make):
    async def answer(request, body):
        return make()

    return answer
