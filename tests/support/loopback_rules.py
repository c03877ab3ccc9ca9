"""The requests that the loopback Discord refuses, as Discord would: too late, too large, blocked or shut out."""

import json
import time

from aiohttp import web

from tests.support.discord_limits import UPLOAD_BYTES, commands_over_limits, over_limits
from tests.support.loopback_gateway import LoopbackGateway

ACKNOWLEDGE_SECONDS, TOKEN_SECONDS = 3, 15 * 60


class LoopbackRules(LoopbackGateway):
    def __init__(self, channels):
        super().__init__(channels)
        self.locked = set()  # threads
        self.manages_threads = False  # which lets the bot join a private one by itself
        self.harmful_links = set()
        self.automod_words = set()
        self.broken = []  # each rule of time or size that the bot broke
        self._made_at = {}  # by an interaction's token
        self._acknowledged = set()  # tokens

    async def _body(self, request):
        if request.content_type != "multipart/form-data":
            return await request.json() if request.can_read_body else {}
        if (size := request.content_length or 0) > UPLOAD_BYTES:
            self._break(f"an upload of {size} bytes", web.HTTPBadRequest, 40005, "Request entity too large")
        return json.loads((await request.post())["payload_json"])

    def _keep_rules(self, request, channel, body):
        if self.is_shut_out_of(channel) and not (self.manages_threads and "thread-members" in request.path):
            raise api_error(web.HTTPForbidden, 50001, "Missing Access")
        if channel in self.locked and request.method != "GET":
            raise api_error(web.HTTPForbidden, 160005, "Thread is locked")
        if (token := request.match_info.get("token")) in self._made_at:
            self._keep_time(token, is_callback=request.path.endswith("/callback"))
        is_sync = isinstance(body, list)
        if over := commands_over_limits(body) if is_sync else over_limits(body.get("data") or body):
            self._break("; ".join(over), web.HTTPBadRequest, 50035, "Invalid Form Body")
        said = json.dumps(body, ensure_ascii=False)
        if any(link in said for link in self.harmful_links):
            raise api_error(web.HTTPBadRequest, 240000, "Message blocked by harmful links filter")
        if any(word in said for word in self.automod_words):
            raise api_error(web.HTTPBadRequest, 200000, "Message was blocked by automatic moderation")

    def _keep_time(self, token, *, is_callback):
        age, is_acknowledged = time.monotonic() - self._made_at[token], token in self._acknowledged
        if is_callback and is_acknowledged:
            self._break("acknowledged twice", web.HTTPBadRequest, 40060, "Already acknowledged")
        if is_callback and age > ACKNOWLEDGE_SECONDS:
            self._break(f"acknowledged after {age:.1f} s", web.HTTPNotFound, 10062, "Unknown interaction")
        if not (is_callback or is_acknowledged):
            self._break("followed up before acknowledging", web.HTTPNotFound, 10015, "Unknown Webhook")
        if age > TOKEN_SECONDS:
            self._break("used an expired token", web.HTTPUnauthorized, 50027, "Invalid Webhook Token")

    def _break(self, rule, *error):
        self.broken.append(rule)
        raise api_error(*error)


def api_error(kind, code, message):
    error = kind(text=json.dumps({"code": code, "message": message}))
    error.headers["Content-Type"] = "application/json"  # discord.py reads no JSON if a charset follows
    return error
