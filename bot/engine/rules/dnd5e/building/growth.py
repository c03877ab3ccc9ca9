"""A character while their choices are being made, one after another."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from bot.domain.dnd5e.characters import Build, ClassLevels, Feature, KnownSpell
from bot.domain.phrases import Phrase
from bot.domain.state import EntityKind, Sheet
from bot.engine.rules.dnd5e.building.choices import Answers, BuildChoice, ChoiceHeading, Option, Own, OwnKind
from bot.engine.rules.dnd5e.building.defaults import Defaults
from bot.engine.rules.dnd5e.feature_names import feature_key
from bot.engine.rules.dnd5e.spellcasting import spells_of


@dataclass(slots=True)
class Growth:
    """The build and scores so far, and the choices that led to them. Each choice may depend on those before it."""

    build: Build
    scores: dict[str, int]
    answers: Answers
    defaults: Defaults = field(default_factory=Defaults)
    carried: list[str] = field(default_factory=list)  # the names of their belongings
    asked: list[BuildChoice] = field(default_factory=list)
    class_name: str = ""  # before keys and titles, while more than one class has choices

    @property
    def is_older(self) -> bool:
        """Whether they follow the 2014 rules."""
        return self.build.is_older

    def ask(
        self,
        key: str,
        title: Phrase,
        topic: ChoiceHeading,
        options: Iterable[Option | str],
        count: int = 1,
        *,
        prefer: Sequence[str] = (),
        most_from: Mapping[int, int] | None = None,
        own_kind: OwnKind | None = None,
    ) -> tuple[str, ...]:
        """Put a choice, and give the player's picks made up with defaults. One with nothing to pick is not put."""
        offered = {
            it.name: it for it in (Option(each) if isinstance(each, str) else each for each in options)
        }
        ranked = [*prefer, *self.defaults.options, *offered]
        key = self._full(key)
        for own in self.answers.own.get(key, ()) if own_kind else ():
            offered.setdefault(own.name, Option(own.name, own.text))
        if count <= 0 or not (offered or own_kind):
            return ()
        if self.class_name:
            title = Phrase("{class_name}: {title}", class_name=self.class_name, title=title)
        choice = BuildChoice(
            key=key,
            title=title,
            topic=topic,
            options=tuple(offered.values()),
            count=count,
            most_from=most_from or {},
            own_kind=own_kind,
        )
        default, picked = choice.allowed(ranked), choice.allowed(self.answers.picks.get(key, ()))
        chosen = choice.allowed([*picked, *ranked]) if picked else default
        is_swapping = count > 1 and key in self.answers.picks
        self.asked.append(
            replace(choice, default=default, picked=picked if is_swapping else chosen, chosen=chosen)
        )
        return chosen

    def ask_by_level(
        self,
        key: str,
        title: Phrase,
        topic: ChoiceHeading,
        options: Sequence[Option],
        gains: Mapping[int, int],
        *,
        prefer: Sequence[str] = (),
        swaps: int | None = None,
        own_kind: OwnKind | None = None,
    ) -> tuple[str, ...]:
        """Put the choices of several levels as one. `gains` is how many each level adds.

        Each level also lets `swaps` earlier picks be replaced, where None is any number.
        """
        most_from = {
            first: sum(more + swaps for level, more in gains.items() if level >= first)
            for first in {each.level for each in options}
            if swaps is not None
        }
        by_name = {each.name: each for each in options}
        liked = [by_name[name] for name in (*prefer, *self.defaults.options) if name in by_name]
        ranked = [*_highest_first(liked), *_highest_first(options)]
        default: list[str] = []
        for level, more in gains.items():
            within = (each.name for each in ranked if each.level <= level and each.name not in default)
            default += list(dict.fromkeys(within))[:more]
        return self.ask(
            key,
            title,
            topic,
            options,
            sum(gains.values()),
            prefer=[*default, *prefer],
            most_from=most_from,
            own_kind=own_kind,
        )

    def own(self, key: str, name: str) -> Own | None:
        """Find what the player wrote of a pick, if they brought it from another book."""
        return next((each for each in self.answers.own.get(self._full(key), ()) if each.name == name), None)

    def has(self, feature: str) -> bool:
        """Say whether their build lists a feature."""
        return any(feature_key(each.name) == feature_key(feature) for each in self.build.features)

    def add_feature(self, feature: Feature) -> None:
        """Add a feature to their build."""
        self.build = replace(self.build, features=(*self.build.features, feature))

    def add_spell(self, spell: KnownSpell) -> None:
        """Add a spell to their build, in place of any of its name."""
        others = tuple(each for each in self.build.spells if each.name != spell.name)
        self.build = replace(self.build, spells=(*others, spell))

    def change_class(self, levels: ClassLevels) -> None:
        """Replace the class of this name."""
        classes = tuple(levels if each.name == levels.name else each for each in self.build.classes)
        self.build = replace(self.build, classes=classes)

    def _full(self, key: str) -> str:
        initials = "".join(filter(str.isalnum, self.class_name.lower()))[:9]
        return f"{initials}-{key}" if initials else key


def bare_sheet(build: Build) -> Sheet:
    """Make a sheet with nothing but a build, to ask the rules what that gives."""
    return Sheet(id="", kind=EntityKind.CHARACTER, build=build)


def spell_names(build: Build) -> set[str]:
    """Name all the spells of a build, with those that its classes and species give, as the rules name them."""
    return {spell.name for _, spell in spells_of(bare_sheet(build))}


def _highest_first(options: Iterable[Option]) -> list[Option]:
    return sorted(options, key=lambda each: -(each.spell_level or 0))
