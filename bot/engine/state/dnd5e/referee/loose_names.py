"""Rewrites intents that name a feature as people say it, such as `Channel Divinity: Turn Undead`, to what is used."""

from collections.abc import Sequence
from dataclasses import replace

from bot.domain.fights import Act, Intent
from bot.engine.rules.dnd5e.compiled import key_of
from bot.engine.rules.dnd5e.repertoire import Usable, repertoire
from bot.engine.state.referee.board import Board

_SECOND_WEAPON = ("twoweaponfighting", "offhand", "offhandattack", "dualwield", "dualwielding")


def spelled_out(board: Board, intents: Sequence[Intent]) -> list[Intent]:
    """Give the same intents, each with a name that its creature's sheet has, where that can be told."""
    found: list[Intent] = []
    for intent in intents:
        known = repertoire(board.sheets[intent.who])
        light = [each.name for each in known if each.is_attack and "light" in each.power.properties]
        if light and key_of(intent.using) in _SECOND_WEAPON:
            has_struck = intent.is_bonus or any(it.who == intent.who and it.act is Act.ATTACK for it in found)
            weapons = [light[0], light[:2][-1]][has_struck:]
            found += [replace(intent, act=Act.ATTACK, using=each) for each in weapons]
        else:
            found.append(_one_of_its_uses(intent, known))
    return found


def _one_of_its_uses(intent: Intent, known: Sequence[Usable]) -> Intent:
    """`Cunning Action: Hide` is a feature and a choice. A choice that is itself a feature is used in its place."""
    named = {key_of(each.name): each for each in known}
    whole, _, part = intent.using.replace("(", ":").rstrip(") ").partition(":")
    if key_of(intent.using) in named:
        whole, part = intent.using, intent.choice or part
    feature, chosen = named.get(key_of(whole)), named.get(key_of(part))
    if not part.strip() or (feature and (feature.spell or feature.power.effects or feature.power.strikes)):
        return intent
    if chosen and not chosen.is_attack:
        return replace(intent, using=chosen.name)
    return replace(intent, using=feature.name, choice=part.strip()) if feature else intent
