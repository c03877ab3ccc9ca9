"""Which of a 5e character's attacks get a button, where there is room for only a few."""

from collections.abc import Sequence

from bot.engine.rules.dnd5e.plain_dice import average
from bot.engine.state.referee.weapons import Arms


def quick_attacks(attacks: Sequence[Arms], most: int) -> list[Arms]:
    """List the hardest hitting, with one for melee and one for range. One that does no damage is a last resort."""
    ranked = sorted(attacks, key=lambda each: average(each.dice), reverse=True)
    ranked = [each for each in ranked if average(each.dice) > 0] or ranked
    other_kind = [each for each in ranked if each.ranged != ranked[0].ranged]
    return list(dict.fromkeys([*ranked[:1], *other_kind[:1], *ranked]))[:most]
