"""Token counts for budgeting a prompt. They are GPT-2's: callers calibrate them against real usage."""

import json
import math
from functools import cache, lru_cache

import structlog
import tiktoken

from bot.domain.model import CountTokens

log = structlog.get_logger()

# tiktoken's own download host is blocked on many networks. This is the same vocabulary.
VOCABULARY = "openai-community/gpt2"
_END_OF_TEXT = "<|endoftext|>"
# Merging is slow on one unbroken run of characters, so long text is counted in slices.
_SLICE = 2000
_SLICES_REMEMBERED = 4096


@cache
def load_counter() -> CountTokens:
    """Load the function that counts tokens. Blocks on first use, and downloads about 1 MB on the first start."""
    from bot.models import hub  # slow to import

    try:
        encoding = _gpt2(json.loads(hub.fetch(VOCABULARY, "vocab.json").read_bytes()))
    except (hub.Unavailable, OSError, ValueError, KeyError) as error:
        log.warning("no vocabulary, so counting four characters a token", cause=type(error).__name__)
        return estimate

    # Instructions, summaries and chapters come round every turn.
    @lru_cache(_SLICES_REMEMBERED)
    def count_whole_slice(text: str) -> int:
        return len(encoding.encode_ordinary(text))

    def count(text: str) -> int:
        rest = len(text) - len(text) % _SLICE
        whole = sum(count_whole_slice(text[start : start + _SLICE]) for start in range(0, rest, _SLICE))
        return whole + len(encoding.encode_ordinary(text[rest:]))

    return count


def estimate(text: str) -> int:
    """Guess a text's tokens from its length, for when there is no vocabulary."""
    return math.ceil(len(text) / 4)


def _gpt2(vocabulary: dict[str, int]) -> tiktoken.Encoding:
    from tiktoken_ext.openai_public import r50k_pat_str  # type: ignore[import-untyped]

    # The file spells each unprintable byte as a character from 256 up. A token's id is its merge rank.
    plain = [byte for byte in range(256) if chr(byte).isprintable() and byte != ord(" ")]
    escaped = [byte for byte in range(256) if byte not in plain]
    unescape = {256 + place: byte for place, byte in enumerate(escaped)}
    ranks = {
        token.translate(unescape).encode("latin-1"): rank
        for token, rank in vocabulary.items()
        if token != _END_OF_TEXT
    }
    return tiktoken.Encoding("gpt2", pat_str=r50k_pat_str, mergeable_ranks=ranks, special_tokens={})
