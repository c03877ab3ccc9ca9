"""Reads a 5e sheet's features, with their counters, as people write them."""

import re
from typing import Literal

from bot.domain.dnd5e.characters import Feature, Refill
from bot.domain.dnd5e.powers import Power
from bot.engine.rules.dnd5e.equipment import find_item
from bot.engine.state.sheets.parsing.dnd5e_boxes import lines_of, name_and_text
from bot.engine.state.sheets.parsing.dnd5e_draft import SheetDraft
from bot.engine.state.sheets.parsing.dnd5e_values import (
    cleaned,
    timing_in,
    uses_in,
)
from bot.engine.state.sheets.parsing.stat_lines import pieces
from bot.engine.text import clip

Kind = Literal["class", "species", "feat", "item", "other"]


def read_features(draft: SheetDraft, text: str, kind: Kind = "other") -> None:
    """Read features: a list of names, or each name with its own text after it or under it."""
    found: list[list[str]] = []
    lines = list(lines_of(text))
    # A line in lower case goes on from the one above, unless its writer begins none with a capital.
    has_capitals = any(line[:1].isupper() for line in lines)
    for line in lines:
        name, said = name_and_text(line.strip("| "))
        listed = pieces(line)
        is_short = all(len(re.sub(r"\(.*\)", "", each).split()) <= 5 for each in listed)
        is_names = is_short and (line[:1].isupper() or (line[:1].isalpha() and not has_capitals))
        if name:
            found.append([name, said])
        elif is_names and not (len(listed) == 1 and line.endswith(".") and len(line.split()) > 3):
            found += [[each.rstrip(".:"), ""] for each in listed]
        elif found:
            found[-1][1] = f"{found[-1][1]} {line}".strip()
        elif is_names or len(line.split()) <= 6:
            found += [[each, ""] for each in listed]
        else:
            draft.note("", line)
    for name, said in found:
        if re.fullmatch(r"(?i)(?:class |racial |species )?(?:features|traits|feats?)", name):
            read_features(draft, said, "feat" if re.fullmatch("(?i)feats?", name) else kind)
        elif re.fullmatch(r"(?i)weapon master(?:y|ies)", re.sub(r" ?\(.*", "", name)):
            read_masteries(draft, f"{name} {said}")
        else:
            add_feature(draft, name, said, kind)


def add_feature(draft: SheetDraft, name: str, text: str, kind: Kind = "other") -> None:
    """Add a feature, with any counter that its name or its text gives: `Rage (3/long rest)`, `Ki 2/5`."""
    if re.fullmatch(r"(?i)(?:additional )?fighting style", name) and 0 < len(text.split()) <= 3:
        name, text = text.rstrip("."), ""
    name = re.sub(r"(?i)^fighting style \((.+)\)$", r"\1", name)
    whole = f"{name} {text}"
    pool = re.search(r"[ (](\d{1,3}) ?/ ?(\d{1,3})\)?$", whole.strip()) if len(whole) < 50 else None
    counter = uses_in(whole) or (pool and (int(pool[2]), Refill.LONG_REST, int(pool[1])))
    uses, refill, left = counter or (0, Refill.LONG_REST, None)
    bare = (
        re.sub(r" ?\((?=[^()]*(?:\d|action|rest))[^()]*\)| [-–—]? ?\(?\d.*", "", name, flags=re.I).strip()
        or name
    )
    text = (
        text
        if bare == name
        else f"{name[len(bare) :].strip(' -–—')} {text}".strip()
        if name.startswith(bare)
        else whole
    )
    bare = clip(bare, 80)
    timing = timing_in(whole[:200])
    power = Power(name=bare, timing=timing, spends=bare * bool(uses)) if timing else None
    draft.feature(Feature(bare, kind, text, power, uses=uses, refill=refill))
    if uses and left is not None:
        draft.left[bare] = min(left, uses)


def read_masteries(draft: SheetDraft, text: str) -> None:
    """Read the weapons that are named among other words, as in `Longsword (Sap), Vex (Rapier)`."""
    items = (find_item(each) for each in re.split(r"[,;:()|•]| and | - ", cleaned(text)) if each.strip())
    draft.listed("masteries", *(each.weapon.name for each in items if each and each.weapon))
