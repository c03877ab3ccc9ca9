"""A model in this process, for runs too long to send through the strict server."""

import asyncio
import json

from bot.domain.model import ModelInfo, Response, Stop, ToolCall, Usage
from tests.support.scribe import faithful


def text_of(request):
    blocks = [*request.system, *(block for message in request.messages for block in message.blocks)]
    results = [result.text for step in request.steps for result in step.results]
    return "\n".join([*(block.text for block in blocks), *results])


class ScriptedModel:
    """`narrator(request)` gives prose or a list of calls. `count` stands for the model's own tokenizer."""

    def __init__(self, narrator, count=lambda text: len(text) // 3):
        self.narrator = narrator
        self.scribe = lambda request: faithful(
            request.messages[0].blocks[0].text, chapter=bool(request.answer_schema)
        )
        self.count = count
        self.scribe_may_answer = asyncio.Event()
        self.scribe_may_answer.set()
        self.billed = True
        self.scribe_calls = 0
        self.prompt_tokens = 0  # the narrator's latest

    async def describe(self, name):
        return ModelInfo(name, 200_000, billed=self.billed)

    async def respond(self, request, on_text=None):
        tools = (
            json.dumps([(tool.name, tool.description, tool.schema) for tool in request.tools])
            if request.tools
            else ""
        )
        size = self.count(text_of(request) + tools)
        if "haiku" in request.model:
            self.scribe_calls += 1
            answer = self.scribe(request)
            await self.scribe_may_answer.wait()
        else:
            self.prompt_tokens = size
            answer = self.narrator(request)
        if isinstance(answer, str):
            whole = on_text is None or on_text(answer)
            return Response(answer, Stop.DONE if whole else Stop.CLOSED, Usage(size, self.count(answer)))
        calls = tuple(ToolCall(str(number), *call) for number, call in enumerate(answer))
        return Response("", Stop.TOOLS, Usage(size, 50), calls)

    async def close(self):
        pass
