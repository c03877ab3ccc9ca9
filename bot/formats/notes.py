"""World notes in Markdown or plain text: a file for each thing that they are about.

A heading either names a thing, as "Wren" does, or an aspect of one, as "Looks" does. A thing answers to its own
name, and an aspect to the name of what it belongs to.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from bot.domain.errors import LongtaleError
from bot.domain.state import File, Sort
from bot.domain.words import fold
from bot.engine.importing.bundle import Bundle
from bot.engine.importing.turns import clean
from bot.engine.text import one_line
from bot.formats.outline import Section, is_jotting, outline, plain_name, split_front_matter, without_comments
from bot.formats.reading import MB, at_most, no_larger

NOTES_LIMIT = 8 * MB
NOTES_LINE_LIMIT = 200_000
# The title of a gazetteer should not bring all its entries into the prompt.
_MOST_SHARING = 12
_ALIASES = re.compile(
    r"^[*_]*(?:alias(?:es)?|aka|also known as)[*_]*:[*_]*(.+)", re.IGNORECASE | re.MULTILINE
)
_GROUPS = {
    **dict.fromkeys(("people", "characters", "npcs", "cast"), Sort.PERSON),
    **dict.fromkeys(("places", "locations", "regions", "cities", "towns"), Sort.PLACE),
    **dict.fromkeys(("items", "artifacts", "artefacts", "treasure"), Sort.ITEM),
}
_ASPECT_WORDS = """
    ability about action additional alias ally appearance atmosphere attack attitude background backstory basic
    behavior behaviour belief bio biography bond climate combat connection contact culture current debt demographic
    desc description detail dislike dm economy enemy equipment fact family fear feature flaw friend gear general
    geography gm goal government habit hidden history hook ideal idea info information intro introduction inventory
    key knowledge layout like link location look lore manner mannerism misc miscellaneous motivation motive need note
    notable occupation only origin other overview past personality physical plan plot population possession present
    private profile quest quirk quote reference related relation relationship reputation role roleplay roleplaying
    rumor rumour secret skill speech spoiler stat statistic status story strength summary tactic timeline tip
    todo trait trivia voice want weakness what know also see block eye for he she they it his her their and of the s
"""
_ASPECTS = frozenset(_ASPECT_WORDS.split())
_SECRET = re.compile(r"\b(?:secrets?|spoilers?|hidden|private|[gd]m)\b")
# File names that say nothing of what is inside.
_UNNAMED = re.compile(
    r"(?:(?:my|new|the|world|campaign|session|setting|lore|notes?|untitled|readme|index|file|text|document"
    r"|message|\d) ?)*"
)
# What Notion, a browser or a file manager adds to a name.
_COPY_MARK = re.compile(r" [0-9a-f]{32}$| ?\(\d+\)$| (?:- )?copy$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Subject:
    """What a note as a whole is about."""

    names: tuple[str, ...]  # none if nothing says
    is_declared: bool  # in front matter, which settles that the note is about nothing else


@dataclass(frozen=True, slots=True)
class _Parent:
    """A heading that later ones are under."""

    name: str
    level: int
    is_thing: bool
    hidden: bool


def read_notes(text: str, title: str, *, needs_headings: bool) -> Bundle:
    """`title` is the file's name, which the note answers to along with any title of its own."""
    no_larger(len(text), NOTES_LIMIT, "A file of notes")
    at_most(text.count("\n"), NOTES_LINE_LIMIT, "lines of notes")
    bundle = Bundle("World notes", title)
    front, text = split_front_matter(clean(text) + "\n")
    if front is not None and (not front or front.keys() - {"name", "title", "aliases", "alias"}):
        bundle.leave_out("Front matter")
    preamble, sections = outline(without_comments(text, bundle))
    is_plain = not any(each.level for each in sections)
    # Any table's first row looks like a heading.
    if needs_headings and is_plain and len(sections) < 2 and not front:
        raise LongtaleError(
            "That file is in no format that Longtale knows. If it is notes, give it headings or name it .txt."
        )
    if not sections:
        bundle.remarks[
            "No headings were found, so the notes are one file. A line like “# Name” starts one"
        ] += 1
    sections = list(_levelled(sections)) if is_plain else sections
    heading = sections[0] if _has_title(sections) and (sections[0].level == 1 or not preamble) else None
    subject = _subject(front or {}, heading.heading if heading else "", title)
    own, others, bare = _divided(sections[1:] if heading else sections, subject, is_plain=is_plain)
    if heading:
        own.insert(0, heading.body or ("" if own or others or preamble else heading.heading))
        bare.append(heading.heading)
    if about := "\n\n".join(filter(None, [preamble, *own])):
        name, *aliases = subject.names or (title or "Notes",)
        bundle.files.append(_file(name, about, aliases))
    bundle.files += others
    kept = {
        fold(name) for each in bundle.files for name in (*each.aliases, each.name, *each.name.split(": "))
    }
    if lost := sum(fold(name) not in kept for name in bare):
        bundle.leave_out("Headings with no text of their own", lost)
    if hidden := sum(each.hidden for each in others):
        bundle.remarks["Sections with a heading such as Secrets or GM only are hidden from players"] = hidden
    return bundle


def _levelled(sections: list[Section]) -> Iterator[Section]:
    """Plain text has no levels, but an aspect is under the thing before it, and a bare first line is a title."""
    titled = bool(sections) and sections[0].start == 0 and not sections[0].body
    titled = titled and any(each.body for each in sections) and not is_jotting(sections[0].heading)
    for place, each in enumerate(sections):
        yield replace(each, level=1 if titled and not place else 3 if _is_aspect(each.heading) else 2)


def _has_title(sections: list[Section]) -> bool:
    """Whether the first heading is a name, with all the others under it."""
    if not sections or not fold(name := sections[0].heading) or _is_aspect(name) or fold(name) in _GROUPS:
        return False
    first, *rest = sections
    return all(each.level > first.level for each in rest)


def _subject(front: dict[str, Any], heading: str, filename: str) -> _Subject:
    declared = [*_names(front.get("name"), "\n"), *_names(front.get("title"), "\n")]
    aliases = _names(front.get("aliases") or front.get("alias"), ",")
    stem = one_line(_COPY_MARK.sub("", filename[:200].replace("_", " ")))  # Discord makes spaces underscores
    says_nothing = len(stem) < 2 or _UNNAMED.fullmatch(fold(stem)) or fold(stem) in _GROUPS
    # Beside a real title, a lower-case word such as "draft" is more likely a label than a name.
    is_label = (declared or heading) and stem.islower() and " " not in fold(stem)
    names = [*declared, heading, "" if says_nothing or is_label else stem, *aliases]
    distinct = {fold(name): name for name in reversed(names) if fold(name)}.values()
    return _Subject(
        tuple(name for name in dict.fromkeys(names) if name in distinct), bool(front.get("name") or aliases)
    )


def _names(written: Any, separator: str) -> list[str]:
    found = (
        written.split(separator) if isinstance(written, str) else written if isinstance(written, list) else []
    )
    return [plain_name(each) for each in found[:100] if isinstance(each, str)]


def _divided(
    sections: list[Section], subject: _Subject, *, is_plain: bool
) -> tuple[list[str], list[File], list[str]]:
    """The texts that are about the note's own subject, files for the rest, and the headings that have no text."""
    own, files, bare = [], [], []
    uses, lent = Counter(fold(each.heading) for each in sections), Counter[str]()
    is_collection = any(not each.body and fold(each.heading) in _GROUPS for each in sections)
    shared = () if is_collection and not subject.is_declared else subject.names
    above: list[_Parent] = []

    def lend(*names: str) -> list[str]:
        lent.update(names)
        return [name for name in names if lent[name] <= _MOST_SHARING]

    for section, following in zip(sections, [*sections[1:], None], strict=False):
        above = [each for each in above if each.level < section.level]
        name, body, path = section.heading, section.body, [each.name for each in above]
        owners = [each.name for each in reversed(above) if each.is_thing]
        kind = _GROUPS.get(fold(path[-1]), Sort.LORE) if path else Sort.LORE
        is_general = _is_aspect(name) or fold(name) in _GROUPS or not fold(name)
        # "Tithes" under each of ten towns is no name to find a file by.
        is_repeated = uses[fold(name)] > 1
        is_aspect = kind is Sort.LORE and (is_general or (is_repeated if owners else subject.is_declared))
        hidden = any(each.hidden for each in above) or (is_general and bool(_SECRET.search(fold(name))))
        above.append(_Parent(name, section.level, not is_aspect, hidden))
        if not body:
            is_leaf = following is None or following.level <= section.level
            if is_leaf and (is_plain or is_jotting(name)) and not (is_general or hidden):
                own.append(name)  # a line of text that only looked like a heading
            elif is_leaf or not is_aspect or fold(name) in _GROUPS:
                bare.append(name)
        elif not (is_aspect and (owners or subject.names)):
            name = f"{path[-1]}: {name}" if path and is_repeated else name
            files.append(_file(name or "Notes", body, lend(*owners, *shared), kind, hidden=hidden))
        elif owners or hidden:
            names = owners[:1] or list(subject.names)
            files.append(
                _file(f"{names[0]}: {name}", body, [*names, *lend(*owners[1:], *shared)], hidden=hidden)
            )
        else:
            label = ": ".join(filter(None, [*path, name]))
            own.append(f"{label}:\n{body}" if label else body)
    return own, files, bare


def _is_aspect(heading: str) -> bool:
    """Whether a heading is made of words such as Looks, History and Plot Hooks, which fit any subject."""
    words = [word for word in fold(heading).split() if word.isalpha()]
    if not words or words[0] == "the":  # The Key is a thing
        return False
    return all(
        _ASPECTS & {word, word.removesuffix("s"), word.removesuffix("es"), word.replace("ies", "y")}
        for word in words
    )


def _file(
    name: str, text: str, aliases: Iterable[str], kind: Sort = Sort.LORE, *, hidden: bool = False
) -> File:
    known_as = _ALIASES.search(text)
    listed = map(one_line, known_as[1].split(",")) if known_as else ()
    return File(
        id="",
        kind=kind,
        name=name,
        text=text,
        aliases=tuple(dict.fromkeys(filter(None, (*aliases, *listed)))),
        hidden=hidden,
    )
