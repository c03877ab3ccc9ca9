"""Stand-ins for the servers that operators run themselves, where they differ from Claude's API."""

from aiohttp import web

from tests.support.api_rules import Rejected, require
from tests.support.model_server import Answer, ModelServer

MODEL = "qwen3.5:9b"


class PlainServer(ModelServer):
    """Serves the Messages API and says nothing of itself."""

    def __init__(self, window=4096):
        super().__init__()
        self.key, self.lists_models, self.window = None, False, window


class LlamaCppServer(PlainServer):
    def routes(self):
        return [*super().routes(), web.get("/props", self._props)]

    async def _props(self, request):
        return web.json_response({"default_generation_settings": {"n_ctx": self.window}})


class OllamaServer(PlainServer):
    """Has one model, which thinks all of `max_tokens` away unless it is told not to."""

    def __init__(self, window=4096, capabilities=("completion", "tools", "thinking")):
        super().__init__(window)
        self.capabilities = capabilities
        self._loaded = []

    def routes(self):
        own = [web.post("/api/show", self._show), web.post("/api/generate", self._load)]
        return [*super().routes(), *own, web.get("/api/ps", self._running)]

    async def _model(self, request):
        if (name := request.match_info["name"]) == MODEL:
            return web.json_response({"id": name, "object": "model", "owned_by": "library"})
        missing = {"message": f"model '{name}' not found", "type": "not_found_error"}
        return web.json_response({"error": missing}, status=404)

    async def _show(self, request):
        return web.json_response({"capabilities": self.capabilities})

    async def _load(self, request):
        self._loaded = [{"name": MODEL, "context_length": self.window}]
        return web.json_response({"done": True, "done_reason": "load"})

    async def _running(self, request):
        return web.json_response({"models": self._loaded})

    def _check(self, body):
        if body["model"] != MODEL:
            raise Rejected(f"model '{body['model']}' not found", 404)
        require("tools" in self.capabilities or not body.get("tools"), f"{MODEL} does not support tools")
        super()._check(body)

    def _next_answer(self, body):
        answer = super()._next_answer(body)
        if "thinking" in self.capabilities and body.get("thinking") != {"type": "disabled"}:
            return Answer(thinking=True, stop="max_tokens")
        return answer
