"""Compiles the spells: `python -m scripts.srd.spells FOLDER`, where the folder has Open5e's tables.

What is regular in the source is read by pattern, and the rest comes from the tables beside this file. Nothing is
written if a table says what the source does not, or if a summary borrows the source's words.
"""

import argparse
import re
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

from pydantic import TypeAdapter

from bot.domain.dnd5e.powers import Effect, Power, Timing
from bot.domain.dnd5e.spells import Spell
from scripts.srd.character_data import Row, read_rows, write_records
from scripts.srd.spells_table import EFFECT_KEYS, EffectReader, Table, amounts_of, unsupported

_BORROWED_RUN = 6  # words
_TIMINGS = {"Action": Timing.ACTION, "Bonus action": Timing.BONUS, "Reaction": Timing.REACTION}
_MINUTES = {"round": 0.1, "minute": 1, "hour": 60, "day": 1440}
_FEET = {"feet": 1, "mile": 5280, "miles": 5280}
_AREA = re.compile(
    r"(\d+)[- ]foot(?:-radius|-long)?(?:, \d+[- ]foot[- ]?(?:high|wide|tall))? "
    r"(Sphere|Cube|Cone|Cylinder|Line|Emanation|square|circle)"
)
_PER_SLOT = re.compile(r"increases? by (\d+(?:d\d+)?) for (?:each spell|every) slot level")
_MORE_TARGETS = re.compile(r"(?:target|affect) one additional \w+ for each")
_CANTRIP_DICE = re.compile(r"damage increases by \d+d\d+ when you reach")


def read_table(name: str) -> Table:
    """Read one of the tables beside this file."""
    return tomllib.loads(Path(__file__).with_name(f"spell_{name}.toml").read_text(encoding="utf-8"))


def text_of(row: Row) -> str:
    """Give all that the source says a spell does."""
    return f"{row['desc']}\n{row['higher_level'] or ''}".strip()


def compile_spells(source: Path) -> tuple[list[Spell], list[str]]:
    """Compile every spell, and list the faults that were found."""
    rows = sorted(read_rows(source, "Spell"), key=lambda row: row["name"])
    mechanics, summaries, fixes = map(read_table, ("mechanics", "summaries", "fixes"))
    named = {name for table in (mechanics, summaries, *fixes.values()) for name in table}
    faults = [f"{name}: there is no such spell" for name in sorted(named - {row["name"] for row in rows})]
    borrowed = {run for row in rows for run in runs_of(text_of(row))}
    compiled = []
    for row in rows:
        name = row["name"]
        spell = compile_spell(row, mechanics.get(name, {}), summaries.get(name, ""), fixes)
        compiled.append(spell)
        faults += (f"{name}: {fault}" for fault in _faults(spell, row, fixes, borrowed))
    shape = TypeAdapter(list[Spell])
    return shape.validate_json(shape.dump_json(compiled)), faults


def compile_spell(row: Row, mechanics: Table, summary: str, fixes: Table) -> Spell:
    """Compile one spell from its row of the source and its row of mechanics."""
    given = dict(mechanics)
    name, higher = row["name"], row["higher_level"] or ""
    casting_time = fixes["casting_time"].get(name) or _casting_time(row)
    area = given.pop("area", fixes["area"].get(name, _area(row, is_resolved=bool(mechanics))))
    grows = given.pop("grows", "dice" if _CANTRIP_DICE.search(higher) else "")
    uses_weapon = given.pop("uses_weapon", False)
    power: Table = {
        "name": name,
        "timing": _TIMINGS.get(casting_time.split(" or ")[0], Timing.LONGER),
        "minutes": _minutes(row["duration"]),
        "concentration": row["concentration"],
        "has_more": not mechanics,
        **_distance(row["range_text"]),
    }
    if mechanics:
        power |= _spread(row, area, given) | _resolved(row, given)
    return Spell(
        power=Power(**power),
        level=row["level"],
        school=row["school"],
        classes=tuple(sorted(each.partition("_")[2].capitalize() for each in row["classes"])),
        ritual=row["ritual"],
        grows=grows,
        uses_weapon=uses_weapon,
        casting_time=casting_time,
        range=row["range_text"].replace("feet", "ft"),
        area=area,
        duration=f"Up to {row['duration']}" if row["concentration"] else row["duration"].capitalize(),
        components=_components(row),
        summary=summary,
    )


def runs_of(text: str) -> set[tuple[str, ...]]:
    """List each run of six words in a text, whatever its case and punctuation."""
    words = re.findall(r"[a-z0-9]+", text.lower().replace("'", "").replace("’", ""))
    return {tuple(words[at : at + _BORROWED_RUN]) for at in range(len(words) - _BORROWED_RUN + 1)}


def _casting_time(row: Row) -> str:
    return re.sub(r"(?<=\d)(?=[a-z])|-", " ", row["casting_time"]).capitalize()


def _minutes(duration: str) -> int:
    """One round is no minutes, as what lasts so long ends on a turn. More rounds count as a minute."""
    found = re.match(r"(\d+) (round|minute|hour|day)", duration)
    return round(int(found[1]) * _MINUTES[found[2]]) if found else 0


def _distance(said: str) -> Table:
    number, _, unit = said.partition(" ")
    if unit in _FEET:
        return {"range": int(number) * _FEET[unit]}
    return {"reach": 5} if said == "Touch" else {}


def _area(row: Row, *, is_resolved: bool) -> str:
    """The first shape in a spell's text is often an aside, so it counts only if something else agrees."""
    found = _AREA.search(row["desc"])
    if found and (is_resolved or row["shape_type"] or found[2] in ("Emanation", "Cylinder")):
        return f"{found[1]} ft {found[2].lower()}"
    return ""


def _components(row: Row) -> str:
    letters = ", ".join(each[0].upper() for each in ("verbal", "somatic", "material") if row[each])
    material = row["material_specified"] or ""
    costs = " + ".join(" ".join(each) for each in re.findall(r"(\d[\d,]*)\+? ([GSC]P)", material))
    notes = ", ".join(filter(None, [costs, "used up" if "consume" in material else ""]))
    return f"{letters} ({notes})" if notes else letters


def _spread(row: Row, area: str, given: Table) -> Table:
    """Say whom a spell catches. One that counts its targets has no area for code, though it may show one."""
    if given.pop("all_in_range", False):
        return {
            "area": _distance(row["range_text"])["range"],
            "range": 0,
            "around_user": True,
            "chooses": True,
        }
    if area and "targets" not in given:
        return {"area": int(area.split()[0]), "around_user": area.endswith("emanation")}
    return {"targets_per_slot": int(bool(_MORE_TARGETS.search(row["higher_level"] or "")))}


def _resolved(row: Row, given: Table) -> Table:
    """Give the fields of a power that its row of mechanics sets."""
    gain = _PER_SLOT.search(row["higher_level"] or "")
    is_spelt_out = "'per_slot'" in repr(given)
    reader = EffectReader(row["name"], gain[1] if gain and not is_spelt_out else "")
    effects: list[Effect] = [reader.effect({key: given.pop(key) for key in given.keys() & EFFECT_KEYS})]
    if "then" in given:
        effects.append(reader.effect(given.pop("then")))
    if given.pop("zone", False):
        given |= {"again": "FREE", "once_a_round": True, "has_more": True}
    timings = {key: Timing[given[key]] for key in given.keys() & {"timing", "again"}}
    return {**given, **timings, "effects": tuple(effects)}


def _faults(spell: Spell, row: Row, fixes: Table, borrowed: set[tuple[str, ...]]) -> Iterator[str]:
    power = spell.power
    lacking = unsupported(power, f"{text_of(row)} {row['range_text']}")
    if odd := lacking ^ set(fixes["unsaid"].get(spell.name, ())):
        yield f"its text and the tables disagree on {', '.join(sorted(odd))}"
    gains = (
        power.targets_per_slot or power.repeats_per_slot or any(each.per_slot for each in amounts_of(power))
    )
    if spell.level and row["higher_level"] and not gains and not power.has_more:
        yield "what a higher slot does is lost"
    if not spell.summary:
        yield "it has no summary"
    yield from (f"its summary borrows `{' '.join(run)}`" for run in sorted(runs_of(spell.summary) & borrowed))


def main() -> int:
    """Compile the spells, and write them unless there is a fault."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    compiled, faults = compile_spells(parser.parse_args().source)
    if faults:
        print("\n".join(faults), file=sys.stderr)
        return 1
    write_records("spells", compiled)
    return 0


if __name__ == "__main__":
    sys.exit(main())
