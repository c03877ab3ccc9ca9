"""Finds the people whom an adventure describes, and the other names that each goes by."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from bot.domain.adventure import AdventureKind
from bot.engine.text import word_count
from bot.formats.adventures.heading_words import HeadingTopic, names_a_place, split_key, start_rank, topic_of
from bot.formats.adventures.listings import described, sentences, table_rows
from bot.formats.adventures.manuscript import ProseBlock, as_name, is_title_case, joined, unmarked
from bot.formats.adventures.monster_names import known_monsters
from bot.formats.adventures.passages import Find
from bot.formats.adventures.sections import AdventureSection

_TITLE = re.compile(
    r"(?:(?:High|Grand) [A-Z]\w+"
    r"|(?:Old |Arch)?(?:Sheriff|Lord|Lady|Sir|Dame|King|Queen|Prince(?:ss)?|Duke|Duchess|Baron(?:ess)?"
    r"|Count(?:ess)?|Captain|Sergeant|Commander|General|Mayor|Elder|Chief(?:tain)?|Father|Mother|Brother|Sister|Abbot"
    r"|Abbess|Priest(?:ess)?|Master|Mistress|Madame?|Doctor|Professor|Reeve|Warden|Constable|Inspector|Widow|Granny"
    r"|Aunt(?:ie)?|Uncle|Innkeeper|Miss|(?:Dr|Mrs?|Ms)\.?|Herr|Frau|Graf|Gräfin|Hauptmann|Don|Doña|Señora?|Padre"
    r"|Capitán|Monsieur|Père|Capitaine|Dona|Dom)|Old|Young|Little|Big|Mad) +"
)
_FOLK = (
    r"human|(?:half-)?(?:elf|orc)|elven|dwarf|dwarven|halfling|gnome|tiefling|dragonborn|(?:wo)?man|boy|girl|child"
    r"|(?:inn|shop|bar|gate)keep(?:er)?|bartender|merchant|trader|travell?er|adventurer|(?:black)?smith|farmer|mayor"
    r"|priest(?:ess)?|wizard|witch|knight|noble|captain|sheriff|hermit|widow|owner|leader|daughter|son|wife|husband"
)
_SAYS_WHO = re.compile(rf"(?:[\w’'-]+,? ){{0,4}}(?:{_FOLK})\b(?![’'])", re.IGNORECASE)
_NAME = r"(?:(?:Dr|Mrs?|Ms)\. )?[A-ZÀ-Þ][\w’'-]+(?: (?:the |of |von |van |de )?[A-ZÀ-Þ][\w’'-]+){0,3}"
_INTRODUCED = re.compile(
    rf"\b(?:{_FOLK}),? (?:named|called) ({_NAME})"
    rf"|({_NAME}) \((?:[LNC][GNE]|N|(?:fe)?male|he/him|she/her|they/them)[ ,;)]"
)
_BOLD_AND_DESCRIBED = re.compile(
    rf"\*\*({_NAME})\*\*(?:,| is) (?:an?|the) (?:[\w’'-]+,? ){{0,3}}(?:{_FOLK})\b(?![’'])"
)
_LABELS = re.compile(
    r"(?:appearance|personality(?: traits?)?|traits?|motivations?|motives?|goals?|wants?|knows?|ideals?|bonds?|flaws?"
    r"|secrets?|quotes?|voice|mannerisms?|quirks?|race|class|age|gender|alignment|role|occupation|location|stats"
    r"|statistics|equipment|relationships?|names?|looks?|attitude|area aspects|tips?|example|level|author|setting"
    r"|players?|what .*|who .*|if .*|when .*|how .*|d\d+)",
    re.IGNORECASE,
)
_PLURAL_NAME = re.compile(r"\b(?=([A-Z]\w{1,30} [A-Z]\w{1,30})s\b)")
_MOST_INTRODUCED = 12  # in one paragraph
_OPENERS = re.compile(r"(?:A|An|If|When|While|With|And|But|Then|Here|Inside|In|At|Only|Both|Meanwhile) ")


def people_of(sections: list[AdventureSection]) -> list[Find]:
    """List each person once: those in a cast first, then those who are introduced in passing."""
    found = [each for section in sections for each in _cast(section)]
    known = {name for each in found for name in (each.name, *_short_names(each.name))}
    for section in sections:
        if section.is_stat_block or section.is_front_matter:
            continue
        for each in _in_passing(section):
            if each.name not in known:
                known.update([each.name, *_short_names(each.name)])
                found.append(each)
    # A bare first name or surname is an alias only if nobody else, and no place, has it.
    shared = Counter(word for name in {each.name for each in found} for word in set(name.split()))
    taken = {word for each in sections if each.is_place for word in as_name(each.name).split()}
    # Nor is an epithet that a whole band goes by, as the Red Hands do.
    text = " ".join(block.text for each in sections for block in each.blocks)
    bands = set(_PLURAL_NAME.findall(text))
    return [
        replace(
            each,
            aliases=tuple(
                name
                for name in dict.fromkeys([*each.aliases, *_short_names(each.name)])
                if name != each.name
                and not (name in bands and each.name.endswith(f"he {name}"))
                and (" " in name or (shared[name] <= 1 and (name not in taken or each.name.startswith(name))))
            ),
        )
        for each in found
    ]


def _cast(section: AdventureSection) -> Iterator[Find]:
    """The people under a heading such as `NPCs`: one to a subsection, a paragraph, an item or a row."""
    above = section.parent
    portrayed = re.fullmatch(r"(?i)(?:role-?playing|portraying|npc:) (.*)", section.name)
    is_in_cast = above is not None and above.topic is HeadingTopic.PEOPLE and not section.is_place
    listed = list(_listed(section.blocks)) if section.topic is HeadingTopic.PEOPLE or is_in_cast else []
    if section.topic is not HeadingTopic.PEOPLE and (
        portrayed or (is_in_cast and not _is_group(section, listed))
    ):
        first = next((block for each in section.family() for block in each.blocks), None)
        if first and (
            person := _person(
                portrayed[1] if portrayed else split_key(section.name)[1], section.whole_text(), first
            )
        ):
            yield person
    else:
        yield from listed


def _is_group(section: AdventureSection, listed: list[Find]) -> bool:
    is_of_many = section.name.lower().endswith("s") or names_a_place(section.name)
    return len(listed) > 1 and (is_of_many or listed[0].block is section.blocks[0])


def _listed(blocks: list[ProseBlock]) -> Iterator[Find]:
    groups: list[tuple[str, list[ProseBlock]]] = []
    for block in blocks:
        for cells, row in table_rows(block):
            name = cells[1] if len(cells) > 2 and not any(map(str.isalpha, cells[0])) else cells[0]
            if person := _person(unmarked(name), row, block):
                yield person
        is_nested = block.text.startswith(" ") and bool(groups)
        names = [] if is_nested else [(line, _lead(line)) for line in block.text.split("\n")]
        if len(names) > 1 and all(name for _, name in names):
            yield from filter(None, (_person(name, line, block) for line, name in names))
        elif names and names[0][1]:
            groups.append((names[0][1], [block]))
        elif groups and not block.text.startswith("|"):
            groups[-1][1].append(block)
    for name, group in groups:
        if person := _person(name, joined(group), group[0]):
            yield person


def _lead(line: str) -> str:
    """The name that opens a line of a cast, if one does."""
    named = described(line)
    opening = re.match(rf"(?:- )?({_NAME})(?:, (?:an?|the) | \(| is (?:an?|the) )", line[:120])
    name = (
        named[0]
        if named
        else opening[1]
        if opening and not re.match(r"S?[Hh]e$|It$|Th\w+$", opening[1])
        else ""
    )
    return name if name and _person(name, "", ProseBlock("")) else ""


def _in_passing(section: AdventureSection) -> Iterator[Find]:
    for block in section.blocks:
        lines = [(line, described(line)) for line in block.text.split("\n")] if not block.is_quote else []
        jotted = [(line, named) for line, named in lines if named and word_count(named[0]) <= 4]
        are_people = [_TITLE.match(name) or _SAYS_WHO.match(rest) for _, (name, rest) in jotted]
        is_list = len(jotted) > 2 and sum(map(bool, are_people)) * 2 >= len(jotted)
        for (line, (name, _)), is_person in zip(jotted, are_people, strict=True):
            is_dashed = not line.lstrip("- ").startswith("*") and ":" not in line[: len(name) + 4]
            is_sure = (is_dashed and len(name) > 1) or (
                re.match(r"(?!Old|Young|Little|Big|Mad)", name) and _TITLE.match(name)
            )
            text = block.text if len(jotted) == 1 and block.text.startswith(line) else line
            if (
                (is_person or is_list)
                and is_sure
                and not names_a_place(name)
                and (person := _person(name, text, block))
            ):
                yield person
        plain = unmarked(block.text)
        introduced = _INTRODUCED.finditer(plain) if re.search(r"named|called|\(", plain) else ()
        for named in [*introduced, *_BOLD_AND_DESCRIBED.finditer(block.text)][:_MOST_INTRODUCED]:
            name = _OPENERS.sub("", named[named.lastindex or 1], count=1)
            said = sentences(block.text)
            first = next((at for at, each in enumerate(said) if name in each), 0)
            if person := _person(name, " ".join(said[first:]), block):
                yield person


def _person(written: str, text: str, block: ProseBlock) -> Find | None:
    """Make a person of a name as it is written, which may have a nickname, and a role after it."""
    name, *after = re.split(r", | \(| [–—-] |: ", as_name(written.strip()), maxsplit=1)
    is_label = _LABELS.fullmatch(name) or start_rank(name) or topic_of(name) is not HeadingTopic.UNKNOWN
    is_name = is_title_case(name) or (name[:1].isalpha() and name.lower() == name.upper())
    if (
        is_label
        or not is_name
        or name.lower() in known_monsters()
        or word_count(name) > 6
        or any(map(str.isdigit, name))
    ):
        return None
    epithet = re.fullmatch(r"[Tt]he ((?:[A-Z][\w’'-]+ ?){2,})\)?", after[0]) if after else None
    return Find(AdventureKind.PERSON, name, text, block, (epithet[1],) if epithet else ())


def _short_names(name: str) -> list[str]:
    """`Captain Ada Voss the Red Hand` is also Ada Voss, Ada, Captain Voss, Voss and Red Hand."""
    nicknames = re.findall(r"[\"“]([^\"“”]+)[\"”]", name)
    proper, *epithet = re.split(
        r" (?:[Tt]he|der|die|el|la|le|of) ", re.sub(r" ?[\"“][^\"“”]+[\"”]", "", name), maxsplit=1
    )
    if proper.startswith("The "):
        return [name.removeprefix("The ")] if name.count(" ") > 1 else []
    title = _TITLE.match(proper)
    words = proper[title.end() if title else 0 :].split()
    names = [proper, " ".join(words), *words[:1], *nicknames]
    if len(words) > 1:
        names += [title[0] + words[-1], title[0] + words[0]] if title else []
        names.append(words[-1])
    if epithet and " " in epithet[0] and " of " not in name:
        names.append(epithet[0])
    return [each for each in names if len(each) > 2 and not _TITLE.fullmatch(each + " ")]
