"""World notes in Markdown or plain text: a file for each thing that they are about.

A heading either names a thing, as "Wren" does, or an aspect of one, as "Looks" does. A thing answers to its own
name, and an aspect to the name of what it belongs to.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from bot.domain.errors import LongtaleError
from bot.domain.phrases import Listed
from bot.domain.state import EntityKind, File
from bot.domain.words import fold
from bot.engine.text import clip, one_line
from bot.engine.transfer.importing.bundle import Bundle
from bot.engine.transfer.importing.turns import clean
from bot.formats.decoding import MB, at_most, no_larger
from bot.formats.note_headings import (
    GROUPS,
    is_aspect,
    is_general,
    is_secret,
    names_in,
    names_in_title,
    says_nothing,
)
from bot.formats.note_outline import (
    NoteSection,
    is_jotting,
    outline,
    plain_name,
    split_front_matter,
    without_comments,
)
from bot.formats.note_secrets import is_marked_secret, with_secrets_apart

NOTES_FORMAT = "World notes"
NOTES_LIMIT = 8 * MB
NOTES_LINE_LIMIT = 200_000
# The title of a gazetteer should not bring all its entries into the prompt.
_MOST_SHARING = 12
_MOST_REPORTED = 8
_ALIASES = re.compile(
    r"^[*_]*(?:alias(?:es)?|aka|also known as)[*_]*:[*_]*(.+)", re.IGNORECASE | re.MULTILINE
)
# What Notion, a browser or a file manager adds to a name.
_COPY_MARK = re.compile(r" [0-9a-f]{32}$| ?\(\d+\)$| (?:- )?copy$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Subject:
    """What a note as a whole is about."""

    names: tuple[str, ...]  # none if nothing says
    is_declared: bool  # in front matter, which settles that the note is about nothing else
    lends_names: bool = True  # to the files on other things in the note


@dataclass(frozen=True, slots=True)
class _Parent:
    """A heading that later ones are under."""

    name: str
    level: int
    is_group: bool
    answers_to: list[str]  # nothing, if it is only an aspect of something


def read_notes(text: str, title: str, *, needs_headings: bool) -> Bundle:
    """Read world notes as files.

    `title` is the file's name, which the note answers to along with any title of its own.
    """
    no_larger(len(text), NOTES_LIMIT, "A file of notes")
    at_most(text.count("\n"), NOTES_LINE_LIMIT, "lines of notes")
    bundle = Bundle(NOTES_FORMAT, title)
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
    stem = one_line(_COPY_MARK.sub("", title[:200].replace("_", " ")))  # Discord makes spaces underscores
    titled = _has_title(sections, stem) and (sections[0].level == 1 or not preamble)
    heading = sections[0].heading if titled else ""
    subject = _subject(front or {}, heading, stem)
    if not (is_plain or titled or subject.is_declared) and (not subject.names or _is_label(stem)):
        sections = list(_nested(sections))
    opening, *sections = with_secrets_apart(
        [NoteSection("", 0, 0, 0, preamble), *sections], is_plain=is_plain
    )
    # The preamble's secrets may come before the title.
    top = sections.pop(sections[0].heading != heading) if titled else opening
    if _is_collection(sections) and not (subject.is_declared or (titled and top.body)):
        subject = replace(subject, lends_names=False)
    own, others, bare = _divided(sections, subject, is_plain=is_plain)
    if titled:
        own.insert(0, top.body or ("" if own or others or preamble else heading))
        bare.append(heading)
    if about := "\n\n".join(filter(None, [opening.body, *own])):
        name, *aliases = subject.names or (title or "Notes",)
        bundle.files.append(_file(name, about, aliases))
    bundle.files += others
    if top.hidden or is_secret(stem) or is_marked_secret(front or {}) or any(map(is_secret, subject.names)):
        bundle.files = [replace(each, hidden=True) for each in bundle.files]
    kept = {
        fold(name) for each in bundle.files for name in (*each.aliases, each.name, *each.name.split(": "))
    }
    if lost := sum(fold(name) not in kept for name in bare):
        bundle.leave_out("Headings with no text of their own", lost)
    _report_hidden(bundle)
    return bundle


def _report_hidden(bundle: Bundle) -> None:
    """By name, so that the host sees a wrong guess, such as a place called Secret Garden."""
    names = list(dict.fromkeys(f"“{clip(each.name, 60)}”" for each in bundle.files if each.hidden))
    if len(names) > _MOST_REPORTED:
        names[_MOST_REPORTED:] = [f"{len(names) - _MOST_REPORTED:,} more"]
    if names:
        bundle.remarks[
            f"Taken for secret and hidden from players: {Listed(names)}. "
            "To show one, open /world, press Spoil me, pick it and press Reveal"
        ] = 1


def _levelled(sections: list[NoteSection]) -> Iterator[NoteSection]:
    """Plain text has no levels, but an aspect is under the thing before it, and a bare first line is a title."""
    titled = bool(sections) and sections[0].start == 0 and not sections[0].body
    titled = titled and any(each.body for each in sections) and not is_jotting(sections[0].heading)
    for place, each in enumerate(sections):
        yield replace(each, level=1 if titled and not place else 3 if is_aspect(each.heading) else 2)


def _nested(sections: list[NoteSection]) -> Iterator[NoteSection]:
    """In a note with no subject, "# Looks" belongs to the "# Wren" before it, and takes its own headings along."""
    outermost = min((each.level for each in sections), default=0)
    follows_thing = is_moved = False
    for each in sections:
        if each.level == outermost:
            is_moved = follows_thing and is_aspect(each.heading)
            follows_thing = is_moved or not is_general(each.heading)
        yield replace(each, level=each.level + is_moved)


def _has_title(sections: list[NoteSection], stem: str) -> bool:
    """Whether the first heading is a name that all the others are about."""
    if not sections or is_general(sections[0].heading):
        return False
    first, *rest = sections
    if all(each.level > first.level for each in rest):
        return True
    if any(each.level < first.level for each in rest):
        return False
    peers = [
        fold(each.heading) for each in rest if each.level == first.level and fold(each.heading) not in GROUPS
    ]
    # Then comes "# Looks", and only once: a second would be someone else's.
    is_one_subject = bool(peers) and is_aspect(peers[0]) and len(set(peers)) == len(peers)
    in_stem = {fold(name) for name in names_in_title(stem)}
    agrees = not in_stem or in_stem & {fold(name) for name in names_in_title(first.heading)}
    return is_one_subject and bool(agrees or (first.level == 1 and _is_label(stem)))


def _is_label(stem: str) -> bool:
    """Beside a real title, a lower-case word such as "scratch" is more likely a label than a name."""
    return stem.islower() and " " not in fold(stem)


def _subject(front: dict[str, Any], heading: str, stem: str) -> _Subject:
    declared = [*_names(front.get("name"), "\n"), *_names(front.get("title"), "\n")]
    aliases = _names(front.get("aliases") or front.get("alias"), ",")
    is_passed_over = says_nothing(stem) or ((declared or heading) and _is_label(stem))
    titles = [*declared, heading, "" if is_passed_over else stem]
    names = [*titles, *(name for each in titles for name in names_in_title(each)), *aliases]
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
    sections: list[NoteSection], subject: _Subject, *, is_plain: bool
) -> tuple[list[str], list[File], list[str]]:
    """The texts that are about the note's own subject, files for the rest, and the headings that have no text."""
    own, files, bare = [], [], []
    uses = Counter(fold(each.heading) for each in sections)
    lent_to = {False: Counter[str](), True: Counter[str]()}  # by whether the file is in a group
    shared = subject.names if subject.lends_names else ()
    above: list[_Parent] = []

    def lend(*names: str) -> list[str]:
        # A long list of items must leave the subject's names to the sections after it.
        lent = lent_to[any(each.is_group for each in above)]
        lent.update(set(names))
        return [name for name in names if lent[name] <= _MOST_SHARING]

    for section, following in zip(sections, [*sections[1:], None], strict=False):
        above = [each for each in above if each.level < section.level]
        name, body, path = section.heading, section.body, [each.name for each in above]
        owners = [each.answers_to for each in reversed(above) if each.answers_to]
        kind = GROUPS.get(fold(path[-1]), EntityKind.LORE) if path else EntityKind.LORE
        general, hidden = is_general(name), section.hidden
        # "Tithes" under each of ten towns is no name to find a file by.
        is_repeated = uses[fold(name)] > 1
        is_part = kind is EntityKind.LORE and (general or (is_repeated if owners else subject.is_declared))
        answers_to = [] if is_part else list(dict.fromkeys([name, *names_in(name)]))
        above.append(_Parent(name, section.level, fold(name) in GROUPS, answers_to))
        is_leaf = following is None or following.level <= section.level
        if hidden and is_leaf and not (body or general):
            body = name  # the heading is the secret
        called = [each for owner in owners for each in owner]
        if not body:
            if is_leaf and (is_plain or is_jotting(name)) and not general:
                own.append(name)  # a line of text that only looked like a heading
            elif is_leaf or not is_part or fold(name) in GROUPS:
                bare.append(name)
        elif not (is_part and (owners or subject.names)):
            is_qualified = bool(path) and is_repeated
            aliases = [*([] if is_qualified else answers_to), *lend(*called, *shared)]
            name = f"{path[-1]}: {name}" if is_qualified else name
            files.append(_file(name or "Notes", body, aliases, kind, hidden=hidden))
        elif owners or hidden:
            names = owners[0] if owners else list(subject.names)
            further = lend(*(each for each in (*called, *shared) if each not in names))
            files.append(_file(f"{names[0]}: {name}", body, [*names, *further], hidden=hidden))
        else:
            label = ": ".join(filter(None, [*path, name]))
            own.append(f"{label}:\n{body}" if label else body)
    return own, files, bare


def _is_collection(sections: list[NoteSection]) -> bool:
    """Whether the note lists people or places, and has no Looks or History to show a subject of its own."""
    written = [each for each in sections if not each.hidden]
    outermost = min((each.level for each in written), default=0)
    return not any(each.level == outermost and is_aspect(each.heading) for each in written) and any(
        GROUPS.get(fold(each.heading)) in (EntityKind.PERSON, EntityKind.PLACE)
        and following.level > each.level
        for each, following in pairwise(written)
    )


def _file(
    name: str, text: str, aliases: Iterable[str], kind: EntityKind = EntityKind.LORE, *, hidden: bool = False
) -> File:
    known_as = _ALIASES.search(text)
    further = map(one_line, known_as[1].split(",")) if known_as else ()
    return File(
        id="",
        kind=kind,
        name=name,
        text=text,
        aliases=tuple(dict.fromkeys(each for each in (*aliases, *further) if each and each != name)),
        hidden=hidden,
    )
