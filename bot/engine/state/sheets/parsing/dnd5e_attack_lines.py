"""Reads one attack from a line of a 5e sheet."""

import re

from bot.engine.state.sheets.parsing.dnd5e_powers import PrintedAttack
from bot.engine.state.sheets.parsing.dnd5e_values import (
    DICE,
)

_TO_HIT = re.compile(
    r"(?:(?<![\w)])|(?<=d20))([-+] ?\d{1,2})(?![\dd])|\b(\d{1,2}) to hit|\b(dc ?\d{1,2}(?: \w{3,12})?)", re.I
)


def attack_in(line: str) -> PrintedAttack | None:
    """Read `Longsword +5 1d8+3 slashing`, a table's row, a stat block's action or Avrae's line. None if it is none."""
    line = line.strip("| ")
    dice = re.search(rf"(?:(?<![-+])\b\d{{1,3}} ?\()?(?<![A-Za-z])(?!1?d20\b){DICE}", line)
    rolls = list(_TO_HIT.finditer(line, 0, dice.start() if dice else len(line)))
    after = re.search(r"([-+] ?\d{1,2}) to hit", line)
    roll = rolls[-1] if rolls else None
    if not (roll or after) or not (dice or re.search(r"(?i)to hit|damage|bludgeoning", line)):
        return None
    if not dice and rolls:
        roll = rolls[0]
    start = min(each.start() for each in (roll, dice) if each) if roll or dice else len(line)
    head = re.split(
        r"(?i)[:|,]|\. | [-–—] |\b(?:melee|ranged|to hit|atk|attack bonus|1?d20)\b", line[:start]
    )[0]
    name = head.strip(" (.-–—")
    name = name.partition("(")[0].strip() if name.count("(") > name.count(")") else name
    bonus = roll[0] if roll else after[1] if after else ""
    rest = (
        line[dice.start() :]
        if dice
        else re.sub(r"(?i)^.*\bhit\b[:,. ]*", "", line[roll.end() :] if roll else "")
    )
    damage = re.sub(r"[,;]? ?[-+] ?\d{1,2} to hit", "", rest).replace(" | ", " ").strip(" |,")
    return (
        PrintedAttack(name, bonus, damage, "ranged" * bool(re.search(r"(?i)(?<!or )\branged\b", line)))
        if name
        else None
    )
