"""Takes the markup of wikis, forums and note apps off a pasted 5e sheet, and puts each fact on one line."""

import re

import regex

from bot.domain.dnd5e.names import SKILLS
from bot.engine.state.sheets.parsing.dnd5e_stats import line_named
from bot.engine.state.sheets.parsing.dnd5e_values import (
    ABILITY_NAMES,
    DICE,
    LINE_LIMIT,
    ability_named,
    cleaned,
    plainly_spaced,
)

TICK = "✓"
_ABILITY = "|".join(f"{each[:3]}(?:{each[3:]})?" for each in ABILITY_NAMES)
_RATED = "|".join((*SKILLS, _ABILITY))
_TAGS = (
    "b|i|u|s|em|strong|list|ul|ol|li|p|div|span|h[1-6]|size|colou?r|font|center|code|quote|url|ooc|spoiler"
)
_REWRITES = [
    (regex.compile(pattern, regex.I), written)
    for pattern, written in (
        (r"^(?:> ?)+", ""),
        (r"^\[![a-z]{1,20}\].*|!\[\[[^\[\]]{0,200}\]\]|!\[[^\[\]]{0,200}\]\([^()]{0,500}\)", ""),
        (r"\[\[(?:[^\[\]|]{0,200}\|)?([^\[\]|]{1,200})\]\]", r"\1"),
        (r"\[([^\[\]]{1,200})\]\((?:https?:|[./#])[^()]{0,500}\)", r"\1"),
        (r"\[(?:spoiler|sblock)=\"?([^\[\]\"]{1,60})\"?\]", r"\1: "),
        (r"\[\*\]|<li>", "- "),
        (rf"\[/?(?:{_TAGS}|sblock)(?:=[^\[\]]{{0,200}})?\]|</?(?:{_TAGS})(?: [^<>]{{0,200}})?>", ""),
        (r"<br ?/?>", ", "),
        (r"&nbsp;", " "),
        (r"\\(?=[-+#*_.\[\]()])", ""),
        (r"\[x\]|\(x\)|[✓✔✅☑☒⭐★●◉⭕]", TICK),
        (r"\[ \]|\( \)|[☐○◯❌✗✘⬜]", "☐"),
        (r"(?:(?!☐)\p{Extended_Pictographic}[\u200d\ufe0f]*)+ ?", ""),
        (r" ?\.{4,} ?", ": "),
        (r"(?<=[a-z)*]) ?:(?:[ \t]+|(?=[\w+]))", ": "),
        (r"\+ (?=\d{1,2}\b)", "+"),
        (r"(?<=\b\d{1,2})D(?=\d)", "d"),
        (r"[{\[]([-+]\d{1,2})(?:[;,][^{}\[\]]{0,40})?[}\]]", r"(\1)"),
        (rf"\b({_RATED})([*_]{{0,2}}) ?\((?:{_ABILITY})\)", r"\1\2"),
        (r"^(?!character |#)([\w /()-]{3,60}) (class (?:&|and) level)$", r"\2: \1"),
        (r"^(?!character )([a-z-]{3,20}(?: [a-z-]{3,20})?) (background|race)$", r"\2: \1"),
        (r"^([a-z]{2,20})_([a-z]{2,20}):", r"\1 \2:"),
        (r"^([a-z ]{3,30}: )\[([^\[\]]*)\]$", r"\1\2"),
    )
]  # fmt: skip
_UNTICKED = re.compile(rf"(?i)(?:[-*] )?☐ ?\**(?:{_RATED})\**")
_PART_OF_ATTACK = re.compile(
    rf"(?i)(?:attack(?: bonus| roll)?|to hit|hit(?: bonus)?): (?P<hit>[-+]\d{{1,2}})\b.*"
    rf"|damage: (?P<damage>{DICE}.*)"
)
_TAGS_OF_NOTE = re.compile(r"(?m)^(?:tags|cssclass(?:es)?|layout):.*(?:\n {0,4}- .*){0,20}$")
_NUMBER = re.compile(r"[-+]?\d{1,4}(?: ?/ ?\d{1,4}| ?ft\.?)?")
_SCORE = re.compile(rf"(?i)\b(?:{_ABILITY}):? \d")
_SENTENCE_END = re.compile(r"(?<!\bft)\. {1,2}(?=[A-Za-z])")


def unmarked(text: str) -> list[str]:
    """Give the lines that say something. A tick, however it was drawn, is `TICK`."""
    lines: list[str] = []
    for line in _TAGS_OF_NOTE.sub("", "".join(_outside_comments(plainly_spaced(text)))).splitlines():
        line = line[:LINE_LIMIT].strip(" ")
        for pattern, written in _REWRITES:
            line = pattern.sub(written, line)
        if not (line.startswith("```") or _UNTICKED.fullmatch(line)):
            line = line.replace("☐", "").strip(" ")
            # A whole sheet may be one paragraph.
            lines += _SENTENCE_END.split(line) if len(_SCORE.findall(line)) > 3 else [line]
    return _with_attacks_joined(_with_captions_joined([line for line in lines if line.strip()]))


def _outside_comments(text: str) -> list[str]:
    first, *others = text.split("<!--")
    return [first, *(each.partition("-->")[2] if "-->" in each else each for each in others)]


def _with_captions_joined(lines: list[str]) -> list[str]:
    """A printed sheet has each label under its number, so a copy of it has one more number first and label last."""
    kinds = "".join(
        "n" if _NUMBER.fullmatch(line) else "l" if line_named(line) or ability_named(line) else " "
        for line in lines
    )
    for run in reversed(list(re.finditer(r"(?<![ln])(?:nl){2,}(?![ln])", kinds))):
        pairs = zip(lines[run.start() : run.end() : 2], lines[run.start() + 1 : run.end() : 2], strict=True)
        lines[run.start() : run.end()] = [f"{label}: {number}" for number, label in pairs]
    return lines


def _with_attacks_joined(lines: list[str]) -> list[str]:
    """A weapon's name may have `Attack bonus: +5` and `Damage: 1d8+3` on the two lines under it."""
    joined: list[str] = []
    for line in lines:
        joined.append(line)
        parts = [_PART_OF_ATTACK.fullmatch(cleaned(each)) for each in joined[-2:]]
        said = {name: part[name] for part in parts if part for name in ("hit", "damage") if part[name]}
        if len(said) == 2 and len(joined) > 2:
            joined[-3:] = [f"{cleaned(joined[-3]).rstrip(':')}: {said['hit']} to hit, {said['damage']}"]
    return joined
