"""Turns the API's errors into `ModelError`s in a player's words. The server's own go with them, for the operator."""

import re
from dataclasses import replace
from typing import Any

from anthropic import APIStatusError

from bot.domain.model import NO_USAGE, Fault, ModelError, Usage
from bot.domain.phrases import Phrase
from bot.models.own_server import count_in
from bot.models.request_format import Abilities, Json

KEY, WORKSPACE = "ANTHROPIC_API_KEY", "ANTHROPIC_WORKSPACE_ID"

# An error in mid-stream arrives under status 200, so its type has to stand in for the status.
_STATUS_OF_TYPE = {
    "invalid_request_error": 400,
    "exceed_context_size_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "request_too_large": 413,
    "rate_limit_error": 429,
}
_OVERFLOW = re.compile(r"prompt is too long|exceeds?\b.{0,30}\bcontext|context (size|length|window)", re.I)
_LIMIT = re.compile(r"> (\d{1,9})\b")
_OUT_OF_CREDIT = re.compile(r"credit balance|usage limits?|spend(ing)? (limit|cap)", re.I)
_WORKSPACE = re.compile(r"workspace[- ]id|scoped to a workspace|\bworkspace\b.{0,60}\bnot found", re.I)
_GRAMMAR = re.compile(
    r"\bgrammar\b|schema is too complex|too many (optional |strict )?(parameters|tools)", re.I
)
_THINKING = re.compile(r"\b(thinking|reasoning)\b", re.I)
_NO_TOOLS = re.compile(r"not support tool|support tool use|tools param requires", re.I)
_REASON_LIMIT = 500
_LEAST_KEY = 6  # a shorter one is a placeholder, and a part of ordinary words
_LEAST_QUOTE = 16  # characters that a reason shares with the prompt


def detail(error: APIStatusError) -> dict[str, Any]:
    """The object in an error's body that has its type and message, however the server wraps it."""
    inner = error.body.get("error", error.body) if isinstance(error.body, dict) else error.body
    return inner if isinstance(inner, dict) else {"message": inner or ""}


def explain(error: APIStatusError, model: str, usage: Usage = NO_USAGE) -> ModelError:
    """Classify an error of the API, and say what can be done about it."""
    found = detail(error)
    kind, said = str(found.get("type")), str(found.get("message"))
    reason = str(found.get("message") or found.get("detail") or f"error {error.status_code}")
    mid_stream = error.status_code == 200
    status = _STATUS_OF_TYPE.get(kind, 500) if mid_stream else error.status_code

    if status == 413 or (status == 400 and (kind == "exceed_context_size_error" or _OVERFLOW.search(said))):
        named = _LIMIT.search(said)
        window = count_in(found, "n_ctx") or (int(named[1]) if named else None)
        message = Phrase("There is more story than the model can read at once.")
        return ModelError(Fault.TOO_LONG, message, usage, window, reason=reason)

    fault, setting = Fault.ACCOUNT, None
    if status == 401:
        setting = KEY
        message = Phrase(
            "The model's service did not accept the key. Whoever runs the bot should check {setting}.",
            setting=KEY,
        )
    elif status == 402 or (status in (400, 429) and _OUT_OF_CREDIT.search(said)):
        message = Phrase(
            "The Claude account is out of credit or at its limit. Whoever runs the bot can raise it."
        )
    elif status in (400, 403, 404) and _WORKSPACE.search(said):
        setting = WORKSPACE
        message = Phrase(
            "The bot's key needs a workspace that it may use. Whoever runs the bot should set {setting}.",
            setting=WORKSPACE,
        )
    elif status == 403:
        message = Phrase(
            "The bot's key may not use {model}. Whoever runs the bot should check its permissions.",
            model=model,
        )
    elif status == 404:
        message = Phrase(
            "There is no model called {model}. Whoever runs the bot should check "
            "LONGTALE_NARRATOR_MODEL, LONGTALE_SCRIBE_MODEL and ANTHROPIC_BASE_URL.",
            model=model,
        )
    elif status == 429:
        fault, message = Fault.BUSY, Phrase("The model is getting too many requests just now.")
    elif status < 500 and status not in (408, 409):
        fault = Fault.MALFORMED
        message = Phrase("The model's service rejected the request (error {status}).", status=status)
    elif mid_stream:
        fault, message = Fault.DROPPED, dropped(usage).phrase
    else:
        fault, message = Fault.BUSY, Phrase("The model's service is overloaded or down just now.")
    return ModelError(fault, message, usage, reason=reason, setting=setting)


def fit_for_log(reason: str, key: str | None, prompt: str = "") -> str:
    """A server's reason on one short line, without the key or anything that it quotes of the prompt."""
    text = (reason.replace(key, "…") if key and len(key) >= _LEAST_KEY else reason)[:_REASON_LIMIT]
    kept = list(text)
    for start in range(len(text) - _LEAST_QUOTE + 1):
        if text[start : start + _LEAST_QUOTE] in prompt:
            kept[start : start + _LEAST_QUOTE] = "…" * _LEAST_QUOTE
    line = "".join(each if each.isprintable() else " " for each in kept)
    return " ".join(re.sub("…+", "…", line).split())


def without_refused(error: ModelError, body: Json, abilities: Abilities) -> Abilities | None:
    """The abilities less the optional feature that this request was rejected for, if it was for one."""
    if error.fault is not Fault.MALFORMED:
        return None
    if _GRAMMAR.search(error.reason):
        if any(tool.get("strict") for tool in body.get("tools", ())):
            return replace(abilities, strict_tools=False)
        if "format" in body.get("output_config", ()):
            return replace(abilities, schemas=False)
    if "tools" in body and _NO_TOOLS.search(error.reason):
        return replace(abilities, tools=False)
    if "thinking" in body and _THINKING.search(error.reason):
        return replace(abilities, thinking_off=False)
    return None


def retired(model: str) -> ModelError:
    """The error for a model that its provider has withdrawn."""
    return ModelError(
        Fault.ACCOUNT,
        Phrase(
            "{model} has been retired. Whoever runs the bot should name a newer model where it is set: "
            "LONGTALE_NARRATOR_MODEL, LONGTALE_SCRIBE_MODEL, LONGTALE_EXTRA_MODELS or "
            "LONGTALE_METERED_MODELS.",
            model=model,
        ),
    )


def unreachable(cause: BaseException | None = None) -> ModelError:
    """The error for a server that could not be connected to."""
    reason = str(cause.__cause__ or cause) if cause else ""
    return ModelError(Fault.UNREACHABLE, "The model's service cannot be reached.", reason=reason)


def stalled(usage: Usage = NO_USAGE) -> ModelError:
    """The error for a server that has gone silent for too long."""
    return ModelError(Fault.DROPPED, "The model stopped answering.", usage)


def dropped(usage: Usage) -> ModelError:
    """The error for an answer that broke off."""
    return ModelError(Fault.DROPPED, "The model's answer broke off before its end.", usage)


def refused(usage: Usage) -> ModelError:
    """The error for an answer that the model declined to write."""
    return ModelError(Fault.REFUSED, "The model declined to write this.", usage)


def garbled(usage: Usage) -> ModelError:
    """The error for an answer that cannot be read. Asking again may work."""
    return ModelError(Fault.MALFORMED, "The model's answer came out garbled.", usage, may_pass=True)
