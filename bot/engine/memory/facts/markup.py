"""Facts as the narrator and the scribe read them in answer to something."""

from collections.abc import Iterable

from bot.domain.facts import Fact
from bot.engine.memory.facts.search import Matter
from bot.engine.text import escape, tag

MOST_EARLIER = 3


def fact_text(fact: Fact) -> str:
    """A fact in plain text for a prompt, with how far it can be trusted."""
    if fact.struck:
        return f"The players say that this is not true: {fact.text}"
    claim = f"Claimed by {fact.claimed_by}: " * bool(fact.claimed_by)
    # No public turn can replace a private fact, so it may have been overtaken.
    private = f"Learnt privately in turn {fact.turn}: " * bool(fact.audience)
    return f"{private}{'Corrected by a player: ' * fact.is_correction}{claim}{fact.text}"


def fact_line(fact: Fact) -> str:
    """The same, with its turn to cite."""
    return f"{fact_text(fact)} [{fact.turn}]"


def matters_markup(found: Iterable[Matter]) -> list[str]:
    """Current facts, each with how things stood before. What a player corrected was never so, and is left out."""
    return [
        tag(
            "fact",
            "\n".join(
                map(
                    escape,
                    [
                        f"Now: {fact_line(each.now)}",
                        *(f"Before: {fact_line(old)}" for old in once_true(each)),
                    ],
                )
            ),
        )
        for each in found
    ]


def once_true(matter: Matter) -> list[Fact]:
    """The latest few of the facts that the story itself replaced."""
    corrections = {each.id for each in (matter.now, *matter.before) if each.is_correction}
    return [each for each in matter.before if each.replaced_by not in corrections and not each.struck][
        :MOST_EARLIER
    ]
