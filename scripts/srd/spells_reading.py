"""Measures `spell_from_text` against the compiled spells: `python -m scripts.srd.spells_reading FOLDER`."""

import argparse
from collections import Counter
from pathlib import Path

from bot.domain.dnd5e.names import CONDITIONS
from bot.domain.dnd5e.powers import Timing
from bot.domain.dnd5e.spells import Spell
from bot.engine.rules.dnd5e.compiled import key_of
from bot.engine.rules.dnd5e.spells import spells
from bot.engine.rules.dnd5e.written_spells import spell_from_text
from scripts.srd.character_data import read_rows
from scripts.srd.spells import text_of


def facts_of(spell: Spell) -> set[tuple[object, ...]]:
    """List what a spell does as separate facts, so that one left out can be told from one that is wrong."""
    power = spell.power
    facts: set[tuple[object, ...]] = {
        (field, getattr(power, field))
        for field in ("area", "around_user", "chooses", "targets_per_slot", "repeats_per_slot", "trigger")
    }
    facts |= {("grows", spell.grows), ("targets", power.targets - 1), ("repeats", power.repeats - 1)}
    for effect in power.effects:
        facts |= {("attack", effect.attack), ("save", effect.save), ("half", effect.half)}
        facts.add(("only", effect.only_types))
        amounts = [("damage", each) for each in effect.damage]
        for kind, amount in [*amounts, ("healing", effect.healing), ("temp HP", effect.temp_hp)]:
            if amount:
                facts.add((kind, amount.dice, amount.adds_ability, *sorted(amount.type.split("/"))))
                facts.add(("per slot", amount.per_slot, amount.dice))
        for given in effect.gives:
            if given.name in CONDITIONS:
                facts.add(("condition", given.name, given.ends.name, given.minutes))
                facts |= {("saves again", given.repeats_save), ("escape", given.escape_dc)}
                facts.add(("ends on", given.ends_on))
    return {fact for fact in facts if fact[1]}


def main() -> None:
    """Read every spell's text as if it were another book's, and count how the readings compare."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    counts: Counter[str] = Counter()
    for row in read_rows(parser.parse_args().source, "Spell"):
        known = spells()[key_of(row["name"])]
        power = known.power
        timing = Timing.BONUS if known.casting_time == "Bonus action" else power.timing
        read = spell_from_text(
            known.name, known.level, text_of(row), timing=timing, concentration=power.concentration,
            minutes=power.minutes,
        )  # fmt: skip
        extra, missing = facts_of(read) - facts_of(known), facts_of(known) - facts_of(read)
        if not read.power.effects:
            counts[
                "left to the narrator, though compiled" if power.effects else "left to the narrator by both"
            ] += 1
        elif extra:
            counts["read with a fact that differs"] += 1
            print(f"{known.name}: read {sorted(extra, key=str)}, compiled {sorted(missing, key=str)}")
        else:
            counts["read in part, with nothing wrong" if missing else "read with every fact the same"] += 1
    for outcome, count in counts.most_common():
        print(f"{count:4} {outcome}")


if __name__ == "__main__":
    main()
