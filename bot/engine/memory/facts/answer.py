"""Facts as the scribe must answer them, and what of an answer is kept."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import field_validator

from bot.domain.facts import Fact, name_key
from bot.domain.model import Fault, ModelError
from bot.domain.state import FILES, EntityKind
from bot.domain.story import Turn
from bot.engine.memory.non_answers import has_letters, is_refusal
from bot.engine.memory.scribe_answers import ScribeAnswer, read_answer
from bot.engine.text import clip, one_line

FACT_LIMIT = 300
NAME_LIMIT = 80
MOST_NAMES = 6
_CUE_LIMIT = 120
_MOST_CUES = 6
_MOST_CITED = 3
_MOST_FACTS = 120


class _WrittenFact(ScribeAnswer):
    n: int = 0
    about: str = ""
    kind: Literal["person", "place", "item", "lore"] = "lore"
    aliases: list[str] = []
    others: list[str] = []
    fact: str = ""
    claimed_by: str = ""
    weight: int = 2
    turns: list[int] = []
    replaces: list[int] = []
    answers: list[str] = []
    matters_when: list[str] = []

    @field_validator("kind", mode="before")
    @classmethod
    def _lore_if_unknown(cls, kind: object) -> object:
        """A server that enforces no schema lets a model write "creature", which should not cost the whole answer."""
        return kind if kind in FILES else "lore"


class _WrittenFacts(ScribeAnswer):
    facts: list[_WrittenFact]


FACTS_SCHEMA = _WrittenFacts.model_json_schema(mode="serialization")


@dataclass(frozen=True, slots=True)
class NotedFact:
    """A new fact, with the scribe's number for it and for those that it replaces."""

    fact: Fact
    number: int
    replaces: tuple[int, ...]


def read_facts(answer: str, read: Sequence[Turn]) -> list[NotedFact]:
    """Make facts of the scribe's answer about these turns, or raise ModelError.

    A citation of any other turn is dropped, and so is a fact left with none. Who may see a fact follows from the
    turns, and the scribe has no say in it.
    """
    written = read_answer(_WrittenFacts, answer, "The scribe's answer was not a list of facts.").facts
    numbers = {turn.number for turn in read}
    noted = [
        NotedFact(_fact(each, cited, read[0].audience), each.n, tuple(each.replaces))
        for each in written
        if (cited := sorted(numbers.intersection(each.turns)))
        and has_letters(each.about)
        and not is_refusal(each.fact)
    ]
    if len(noted) < len(written) // 2 or len(noted) > _MOST_FACTS:
        raise ModelError(Fault.MALFORMED, "The scribe's facts were too many, or cited the wrong turns.")
    return noted


def is_within_limits(fact: Fact) -> bool:
    """Whether a fact from elsewhere, such as an archive, is one that could have been noted here."""
    names = (fact.subject, fact.claimed_by, *fact.aliases, *fact.others)
    return (
        0 < len(fact.turns) <= _MOST_CITED
        and has_letters(fact.subject)
        and 0 < len(fact.text.strip()) <= FACT_LIMIT
        and max(map(len, names)) <= NAME_LIMIT
        and max(len(fact.questions), len(fact.cues)) <= _MOST_CUES
    )


def other_names(names: Iterable[str], subject: str) -> tuple[str, ...]:
    """Tidy a list of names, less repeats and the subject's own."""
    tidied = {name_key(each): clip(one_line(each), NAME_LIMIT) for each in names if has_letters(each)}
    return tuple(name for key, name in tidied.items() if key != name_key(subject))


def _fact(written: _WrittenFact, cited: Sequence[int], audience: str | None) -> Fact:
    return Fact(
        subject=clip(one_line(written.about), NAME_LIMIT),
        kind=EntityKind(written.kind),
        text=clip(one_line(written.fact), FACT_LIMIT),
        turns=tuple(cited[-_MOST_CITED:]),
        claimed_by=clip(one_line(written.claimed_by), NAME_LIMIT),
        weight=min(max(written.weight, 1), 3),
        aliases=other_names(written.aliases, written.about)[:MOST_NAMES],
        others=other_names(written.others, written.about)[:MOST_NAMES],
        questions=_short_lines(written.answers),
        cues=_short_lines(written.matters_when),
        audience=audience,
    )


def _short_lines(written: Iterable[str]) -> tuple[str, ...]:
    return tuple(clip(one_line(each), _CUE_LIMIT) for each in written if has_letters(each))[:_MOST_CUES]
