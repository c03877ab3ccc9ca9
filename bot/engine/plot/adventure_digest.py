"""As much of a written adventure as the planner reads: its outline, people and secrets, nearest the party first."""

from collections.abc import Iterable

from bot.domain.adventure import AdventureEntry, AdventureKind
from bot.engine.plot.adventure_progress import AdventureProgress, counted, read_progress
from bot.engine.text import clip, one_line
from bot.store.campaign import adventure
from bot.store.sqlite.database import Sql

_SHARES = {"overview": 0.2, "here": 0.12, "secrets": 0.18, "people": 0.25}  # the outline has the rest
_OVERVIEW_PASSAGES = 2
_MOST_IN_OUTLINE = 120
_LEAST_LENGTH, _LINE_MARKUP = 160, 60  # of a passage in the outline, and of its name and marks
_READ_AHEAD, _TIMES_AS_LONG = 3, 3  # the passages that follow where the party is have more room
_PERSON_LENGTH = 900


async def adventure_digest(sql: Sql, ceiling: int) -> str:
    """Write the adventure within so many characters. Empty if there is none."""
    progress = await read_progress(sql)
    if progress is None:
        return ""
    room = {name: int(share * ceiling) for name, share in _SHARES.items()}
    nearest = {each.key: rank for rank, each in enumerate(progress.nearest_first)}
    near = await adventure.several(sql, list(nearest)[:_MOST_IN_OUTLINE])
    here, start = [(await adventure.several(sql, [each.key]))[0] for each in (progress.here, progress.start)]
    secrets, people = [
        sorted(
            await adventure.listed(sql, [kind]),
            key=lambda each: (each.file != start.file, nearest.get(each.within, len(nearest))),
        )
        for kind in (AdventureKind.SECRET, AdventureKind.PERSON)
    ]
    # An author says what is going on at the head of the file, or of the chapter, in which play begins.
    head = await adventure.heading_passages(sql, start, _OVERVIEW_PASSAGES)
    sections = {
        "Overview": [clip("\n".join(each.text for each in head if each != here), room["overview"])],
        "Secrets": _fitting((one_line(each.text) for each in secrets), room["secrets"]),
        "People": _fitting(
            (clip(one_line(f"{it.name}: {it.text}"), _PERSON_LENGTH) for it in people), room["people"]
        ),
        f"Where the party is ({here.name})": [clip(here.text, room["here"])],
    }
    left = ceiling - sum(len(line) for lines in sections.values() for line in lines)
    at = near.index(here)
    ahead = {each.key for each in near[at + 1 : at + 1 + _READ_AHEAD]}
    length = max(left // (len(near) + (_TIMES_AS_LONG - 1) * len(ahead)) - _LINE_MARKUP, _LEAST_LENGTH)
    outline = {
        it.key: _outline_line(progress, it, length * _TIMES_AS_LONG if it.key in ahead else length)
        for it in near
    }
    kept = _fitting((outline[key] for key in nearest if key in outline), left)
    sections["Outline"] = [line for line in outline.values() if line in kept]
    return "\n\n".join("\n".join([f"{title}:", *lines]) for title, lines in sections.items() if any(lines))


def _outline_line(progress: AdventureProgress, entry: AdventureEntry, length: int) -> str:
    marks = [str(entry.kind)]
    if visit := progress.visit(entry.key):
        deeds = {"killed": counted(visit.killed), "took": ", ".join(visit.taken)}
        marks += ["visited", *(f"{deed} {said}" for deed, said in deeds.items() if said)]
    about = clip(one_line(f"{entry.gist} {entry.text}"), max(length, len(entry.gist) + 1))
    return f"- {entry.name} ({'; '.join(marks)}): {about}"


def _fitting(lines: Iterable[str], room: int) -> list[str]:
    kept = []
    for line in lines:
        room -= len(line) + 1
        if room < 0:
            break
        kept.append(line)
    return kept
