"""A fact in words for players, with whose word it rests on and who corrected it."""

from collections.abc import Callable, Mapping

from bot.domain.facts import Fact


def fact_notes(fact: Fact, correctors: Mapping[str, str], words: Callable[[str], str] = str) -> list[str]:
    """Say what a reader should know beside a fact's text. `words` escapes names for where they are shown."""
    who = words(correctors.get(fact.player_id or "", "a player"))
    notes = [
        f"according to {words(fact.claimed_by)}" if fact.claimed_by and not fact.struck else "",
        f"{'struck out' if fact.struck else 'corrected'} by {who}" if fact.is_correction else "",
        "only you know this" if fact.audience else "",
    ]
    return [each for each in notes if each]
