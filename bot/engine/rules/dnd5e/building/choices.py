"""The one record for every choice in building a character or levelling one up, and which picks it allows."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Literal

from bot.domain.dnd5e.characters import Refill
from bot.domain.errors import LongtaleError
from bot.domain.phrases import Listed, Phrase
from bot.engine.rules.dnd5e.compiled import closest, key_of, likeliest
from bot.engine.text import clip

OwnKind = Literal["spell", "feat", "feature", "subclass", "species", "background"]
_MOST_SUGGESTED, _NAME_LIMIT = 12, 80


class ChoiceHeading(StrEnum):
    """The heading that a choice is under."""

    SPECIES = "Species"
    BACKGROUND = "Background"
    SCORES = "Ability scores"
    SKILLS = "Skills"
    FEATURES = "Class features"
    FEATS = "Feats"
    CANTRIPS = "Cantrips"
    SPELLBOOK = "Spellbook"
    SPELLS = "Spells"
    EQUIPMENT = "Equipment"


@dataclass(frozen=True, slots=True)
class Own:
    """Something from another book, in the player's words."""

    kind: OwnKind
    name: str
    text: str = ""
    level: int = 0  # of a spell
    uses: int = 0
    refill: Refill = Refill.LONG_REST


@dataclass(frozen=True, slots=True)
class Option:
    """One thing that can be picked."""

    name: str
    hint: str = ""
    level: int = 0  # of the class, from which it can be had
    needs: str = ""  # another option of the same choice
    spell_level: int | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class BuildChoice:
    """A question with its options, and how it is answered so far."""

    key: str
    title: Phrase
    topic: ChoiceHeading
    options: tuple[Option, ...]
    count: int = 1
    # Where it stands for several levels' choices: by a level, the most picks that can need that level or a later one.
    most_from: Mapping[int, int] = field(default_factory=dict)
    own_kind: OwnKind | None = None  # what can be brought from another book
    default: tuple[str, ...] = ()
    picked: tuple[str, ...] = ()  # what a menu shows as picked, which is short while the player is swapping
    chosen: tuple[str, ...] = ()  # that, made up to the count with defaults

    def allowed(self, wanted: Iterable[str]) -> tuple[str, ...]:
        """Keep as many of these names as the rules allow together, the earlier ones first."""
        options = {each.name: each for each in self.options}
        waiting, kept = [options[name] for name in dict.fromkeys(wanted) if name in options], list[Option]()
        while len(kept) < self.count and (
            found := next((it for it in waiting if self._fits(it, kept)), None)
        ):
            kept.append(found)
            waiting.remove(found)
        return tuple(each.name for each in kept)

    def _fits(self, option: Option, kept: Sequence[Option]) -> bool:
        if option.needs and all(each.name != option.needs for each in kept):
            return False
        return all(
            sum(each.level >= level for each in kept) < most
            for level, most in self.most_from.items()
            if option.level >= level
        )


@dataclass(frozen=True, slots=True)
class Answers:
    """What a player has picked, by each choice's key. What is missing or no longer allowed is left to the default."""

    picks: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    own: Mapping[str, tuple[Own, ...]] = field(default_factory=dict)  # each is one more option of its choice

    def picking(self, choice: BuildChoice, names: Sequence[str], among: Collection[str] = ()) -> "Answers":
        """Pick these, and unpick the others `among` which they were offered. Earlier picks make room if they must."""
        options = {each.name: each for each in choice.options}
        if unknown := next((name for name in names if name not in options), None):
            raise _no_such_option(choice, unknown)
        added = [name for name in names if not among or name not in choice.picked]
        level, needed = (
            max((options[it].level for it in added), default=0),
            {it.needs for it in choice.options},
        )
        kept = sorted(
            (name for name in choice.picked if name in names or name not in among),
            key=lambda name: (name not in needed, -abs(options[name].level - level)),
        )
        picks = choice.allowed([*added, *kept])
        if refused := next((name for name in added if name not in picks), None):
            raise _not_allowed(choice, options[refused], added)
        return replace(self, picks={**self.picks, choice.key: picks})

    def typing(
        self, ask: Callable[["Answers"], Sequence[BuildChoice]], typed: Mapping[str, Sequence[str]]
    ) -> "Answers":
        """Pick options by their names as a person types them, by each choice's key. `+Name` is from another book.

        They are taken in the order that `ask` puts the choices, as one pick can open another.
        """
        answers, left = self, {key_of(key): key for key in typed}
        while left:
            choices = ask(answers)
            first = next(
                (each.key for each in choices if key_of(each.key) in left), next(iter(left.values()))
            )
            choice = choice_keyed(choices, first)
            said = [each.strip() for each in typed[left.pop(key_of(first))] if each.strip()]
            own = [each for each in said if choice.own_kind and each[0] == "+" and each[1:2].isalpha()]
            answers = answers.picking(choice, [_meant(choice, each) for each in said if each not in own])
            for name in own:
                choice = choice_keyed(ask(answers), first)
                level = max((each.spell_level or 0 for each in choice.options), default=0)
                written = Own(choice.own_kind or "feature", clip(name[1:], _NAME_LIMIT), level=level)
                answers = answers.bringing(choice, written)
        return answers

    def bringing(self, choice: BuildChoice, own: Own) -> "Answers":
        """Pick something from another book."""
        name = next((it.name for it in choice.options if key_of(it.name) == key_of(own.name)), own.name)
        others = tuple(each for each in self.own.get(choice.key, ()) if each.name != name)
        picks = (name, *(each for each in choice.picked if each != name))[: choice.count]
        return Answers(
            {**self.picks, choice.key: picks}, {**self.own, choice.key: (*others, replace(own, name=name))}
        )


NO_ANSWERS = Answers()


def choice_keyed(choices: Sequence[BuildChoice], key: str) -> BuildChoice:
    """Find a choice by its key, or refuse with the keys that there are."""
    if found := next((each for each in choices if key_of(each.key) == key_of(key)), None):
        return found
    if not choices:
        raise LongtaleError("There is nothing left to choose.")
    raise LongtaleError(
        "There is no choice called “{key}” now. The choices are {keys}.",
        key=clip(key, 40),
        keys=Listed(each.key for each in choices),
    )


def _meant(choice: BuildChoice, typed: str) -> str:
    """Find the option that is meant by its name, a part of it or a slip of spelling. `+2 str` is `STR +2`."""

    def letters(name: str) -> list[str]:
        return sorted(filter(str.isalnum, name.casefold()))

    names = [each.name for each in choice.options]
    exact = [name for name in names if name.casefold() == typed.strip().casefold()]
    alike = [name for name in names if letters(name) == letters(typed)]
    partly = [name for name in names if key_of(typed) and key_of(typed) in key_of(name.replace("(", ""))]
    same = [name for name in names if key_of(name) == key_of(typed)]
    for found in (exact, same, alike, partly):
        if len(found) == 1:
            return found[0]
    close = None if any(map(str.isdigit, typed)) else closest({key_of(name): name for name in names}, typed)
    if close is None or len(same) > 1:
        raise _no_such_option(choice, typed)
    return close


def _no_such_option(choice: BuildChoice, typed: str) -> LongtaleError:
    names = [each.name for each in choice.options]
    if not names:
        return LongtaleError("The open rules have no options for {title}.", title=choice.title)
    likely = names if len(names) <= _MOST_SUGGESTED else likeliest(names, typed) or names[:_MOST_SUGGESTED]
    return LongtaleError(
        "“{name}” is not an option for {title}. Try {likely}.",
        name=clip(typed, _NAME_LIMIT),
        title=choice.title,
        likely=Listed(likely, "or"),
    )


def _not_allowed(choice: BuildChoice, option: Option, names: Sequence[str]) -> LongtaleError:
    if len(set(names)) > choice.count:
        return LongtaleError("Pick {count} at most for {title}.", count=choice.count, title=choice.title)
    if option.needs:
        return LongtaleError(
            "{name} needs {other}, so pick that first.", name=option.name, other=option.needs
        )
    level = max(each for each in choice.most_from if each <= option.level)
    return LongtaleError(
        "{name} comes at level {level}, and only {most} of these picks can be from so late a level.",
        name=option.name,
        level=option.level,
        most=choice.most_from[level],
    )
