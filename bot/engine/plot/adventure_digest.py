"""As much of a written adventure as the planner reads: its outline, people and secrets, nearest the party first."""

from collections.abc import Iterable

from bot.domain.adventure import AdventureEntry, AdventureKind
from bot.engine.plot.adventure_progress import AdventureProgress, counted, read_progress
from bot.engine.text import clip, one_line
from bot.store.campaign import adventure
from bot.store.sqlite.database import Sql

_SHARES = {"overview": 0.2, "here": 0.12, "secrets": 0.18, "people": 0.25, "outline": 0.25}
_OVERVIEW_PASSAGES = 2
_MOST_IN_OUTLINE = 120
_OPENING_LENGTH = 160  # of a passage that has no gist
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
    outline = {each.key: _outline_line(progress, each) for each in near}
    kept = _fitting((outline[key] for key in nearest if key in outline), room["outline"])
    sections = {
        "Overview": [clip("\n".join(each.text for each in head if each != here), room["overview"])],
        "Secrets": _fitting((one_line(each.text) for each in secrets), room["secrets"]),
        "People": _fitting(
            (clip(one_line(f"{it.name}: {it.text}"), _PERSON_LENGTH) for it in people), room["people"]
        ),
        "Outline": [line for line in outline.values() if line in kept],
        f"Where the party is ({here.name})": [clip(here.text, room["here"])],
    }
    return "\n\n".join("\n".join([f"{title}:", *lines]) for title, lines in sections.items() if any(lines))


def _outline_line(progress: AdventureProgress, entry: AdventureEntry) -> str:
    marks = [str(entry.kind)]
    if visit := progress.visit(entry.key):
        deeds = {"killed": counted(visit.killed), "took": ", ".join(visit.taken)}
        marks += ["visited", *(f"{deed} {said}" for deed, said in deeds.items() if said)]
    return f"- {entry.name} ({'; '.join(marks)}): {entry.gist or clip(one_line(entry.text), _OPENING_LENGTH)}"


def _fitting(lines: Iterable[str], room: int) -> list[str]:
    kept = []
    for line in lines:
        room -= len(line) + 1
        if room < 0:
            break
        kept.append(line)
    return kept
