"""Asks llama.cpp or Ollama what the Messages API cannot: the window it runs with, and whether it has tools."""

import asyncio
from dataclasses import dataclass
from typing import Any

import anthropic
import httpx2

_ASKING_SECONDS = 5


@dataclass(frozen=True, slots=True)
class ServedModel:
    """What llama.cpp or Ollama says of the model that it runs."""

    window: int | None
    has_tools: bool = True
    obeys_tool_choice: bool = True


async def ask_server(client: anthropic.AsyncAnthropic, name: str, load_seconds: float) -> ServedModel | None:
    """Ask llama.cpp or Ollama about a model. None for a server that is neither."""
    props = await _ask(client, "/props")
    if window := count_in(props, "default_generation_settings", "n_ctx"):
        return ServedModel(window)
    can = found_in(await _ask(client, "/api/show", {"model": name}), "capabilities")
    if not isinstance(can, list):
        return None
    # Ollama settles the window as it loads the model, which a request with no prompt has it do.
    await _ask(client, "/api/generate", {"model": name}, load_seconds)
    running = found_in(await _ask(client, "/api/ps"), "models")
    names = (name.casefold(), f"{name}:latest".casefold())
    windows = (
        count_in(each, "context_length")
        for each in (running if isinstance(running, list) else ())
        if str(found_in(each, "name")).casefold() in names
    )
    return ServedModel(next(windows, None), "tools" in can, obeys_tool_choice=False)


def found_in(value: object, *keys: str) -> object:
    """What nested JSON has under these keys, or None. Servers answer in shapes of their own."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def count_in(value: object, *keys: str) -> int | None:
    """The positive whole number that nested JSON has under these keys, or None."""
    value = found_in(value, *keys)
    return value if isinstance(value, int) and 0 < value < 2**40 else None


async def _ask(
    client: anthropic.AsyncAnthropic, path: str, body: object = None, seconds: float = _ASKING_SECONDS
) -> Any:
    once: anthropic.RequestOptions = {"max_retries": 0}
    try:
        async with asyncio.timeout(seconds):
            if body is None:
                return (await client.get(path, cast_to=httpx2.Response, options=once)).json()
            return (await client.post(path, cast_to=httpx2.Response, body=body, options=once)).json()
    except (TimeoutError, anthropic.APIError, ValueError):
        return None
