"""Fits the features of a PDF or a pasted sheet to the rules: code runs those that it knows, and all keep their text."""

from dataclasses import replace

from bot.domain.dnd5e.characters import Character, Feature
from bot.engine.rules.dnd5e.character_sheets import sheet_of
from bot.engine.rules.dnd5e.feature_names import feature_key
from bot.engine.rules.dnd5e.features import features_of
from bot.formats.sheets.own_features import FoundFeature, kept_features
from bot.formats.sheets.own_powers import cost_in


def with_fitted_features(character: Character) -> Character:
    """Give the character with no power of their own in place of one that the rules have."""
    counters = [each.name for each in character.build.features if each.uses]
    printed = [_with_cost(each, counters) for each in character.build.features]

    def by_the_rules(*own: Feature) -> list[Feature]:
        bare = Character(build=replace(character.build, features=own), scores=character.scores)
        return features_of(sheet_of(bare))

    known = by_the_rules(*(Feature(each.name, each.kind) for each in printed))
    kept = [each.feature for each in kept_features(map(FoundFeature, printed), by_the_rules(), known)]
    texts = {feature_key(each.name): each for each in reversed(printed) if each.text}
    fitted = [
        replace(each, text=each.text or said.text)
        if (said := texts.pop(feature_key(each.name), None))
        else each
        for each in kept
    ]
    fitted += [Feature(each.name, each.kind, each.text) for each in reversed(texts.values())]
    return replace(character, build=replace(character.build, features=tuple(fitted)))


def _with_cost(feature: Feature, counters: list[str]) -> Feature:
    """`Use a bonus action and expend one superiority die` has its cost in the second clause."""
    costs = (cost_in(clause, counters) for clause in feature.text.split(" and "))
    if feature.power is None or feature.uses or not (cost := next(filter(None, costs), None)):
        return feature
    return replace(feature, power=replace(feature.power, spends=cost[0], cost=cost[1]))
