"""What is known of a model: from the API's catalogue, from its server, and from what it has refused."""

import time
from dataclasses import dataclass, replace

from bot.domain.model import ModelInfo
from bot.models import api_errors
from bot.models.own_server import ServedModel, count_in, found_in
from bot.models.request_format import Abilities, Json
from bot.models.thoughts import ThinkingHabit

CLAUDE_WINDOW = 200_000
# Ollama's smallest default. It cuts a longer prompt without a word, so guessing high would lose story.
SMALL_WINDOW = 4096
# A server may be restarted with more room, so a limit that it named in a refusal is tried again.
_NAMED_WINDOW_SECONDS = 600


@dataclass(slots=True)
class KnownModel:
    """What is known of one model, which its refusals can correct."""

    stated: ModelInfo
    abilities: Abilities
    habit: ThinkingHabit
    _named_window: int = 0
    _named_until: float = 0

    @property
    def info(self) -> ModelInfo:
        """The model as the engine should take it now, with any smaller window that a refusal named."""
        stated = replace(self.stated, accepts_tools=self.abilities.tools)
        if time.monotonic() >= self._named_until:
            return stated
        return replace(stated, window=self._named_window, stated=stated)

    def overflowed(self, window: int) -> None:
        """Note the window that a server named in refusing a prompt, which holds for a while."""
        if window < self.stated.window:
            self._named_window, self._named_until = window, time.monotonic() + _NAMED_WINDOW_SECONDS

    def took(self, prompt_tokens: int) -> None:
        """Note a prompt that was accepted. One over the named window shows that to be out of date."""
        if prompt_tokens > self._named_window:
            self._named_until = 0


def read_entry(
    name: str, entry: Json, served: ServedModel | None, *, billed: bool, window: int | None
) -> KnownModel:
    """Work out what a model can do.

    `entry` is the catalogue's, with any field missing, and `window` the operator's. Raises if retired.
    """
    if entry.get("lifecycle") == "retired":
        raise api_errors.retired(name)
    can = entry.get("capabilities")
    is_claude = served is None and (isinstance(found_in(can, "thinking"), dict) or "claude" in name.lower())
    told = served.window if served else count_in(entry, "max_input_tokens")
    # A server that has less than the operator says would cut the prompt, or refuse it.
    window = min(window, told) if window and told and served else window or told
    guess = CLAUDE_WINDOW if billed and is_claude else SMALL_WINDOW
    abilities = Abilities(
        low_effort=found_in(can, "effort", "low", "supported") is True,
        schemas=found_in(can, "structured_outputs", "supported") is not False,
        max_output=count_in(entry, "max_tokens"),
        thinking_off=not is_claude,
        tools=served is None or served.has_tools,
        tool_choice=served is None or served.obeys_tool_choice,
    )
    info = ModelInfo(name, window or guess, billed, accepts_tools=abilities.tools)
    caveat = _deprecation(name, entry) or toolless_caveat(info)
    return KnownModel(replace(info, caveat=caveat), abilities, ThinkingHabit(never_untagged=is_claude))


def toolless_caveat(info: ModelInfo) -> str:
    """What is lost with a model that is given no tools, and how to give it some."""
    lost = "so the GM only narrates: it rolls no dice and keeps no sheets."
    if not (info.uses_tools and info.accepts_tools):
        return f"{info.name} cannot call tools, {lost}"
    if info.narrates_with_tools:
        return ""
    return (
        f"{info.name} is taken to have a window of {info.window:,} tokens, too few for tools, {lost} "
        "Run it with 16384 (for Ollama, OLLAMA_CONTEXT_LENGTH), and if this figure stays, set LONGTALE_MODEL_WINDOW."
    )


def _deprecation(name: str, entry: Json) -> str:
    if entry.get("lifecycle") != "deprecated":
        return ""
    when = f"on {str(entry['retires_at'])[:10]}" if entry.get("retires_at") else "in time"
    return f"{name} is deprecated, and will be retired {when}. Choose a newer model before then."
