"""Puts sheets, trackers, files, pins and the scene in the prompt, within ceilings that no long campaign can swamp."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.domain.context import Part, PartKind
from bot.domain.dnd5e.names import ABILITIES, SKILLS, save_line
from bot.domain.handouts import Handout
from bot.domain.name_matcher import KeyIndex
from bot.domain.people import GM, Viewer
from bot.domain.state import (
    FILES,
    SCENE_ID,
    TRACKERS,
    Entity,
    EntityKind,
    Entry,
    File,
    Pin,
    Section,
    Sheet,
    Tracker,
)
from bot.domain.story import Move, MoveKind
from bot.engine.prompts import directions
from bot.engine.state.enemy_health import is_veiled
from bot.engine.state.fights import fight_line
from bot.engine.state.scenes import cast_sheets
from bot.engine.state.secrecy import as_known_to
from bot.engine.table.table import Table
from bot.engine.text import clip, one_line, plural, quote
from bot.engine.wording.display import entry_line, in_full, scene_lines
from bot.store.campaign import entities, players
from bot.store.sqlite.database import Sql

# Ceilings, in characters for each token of the prompt's room. A token is about four characters.
_SHARES = {
    "party": 0.4,
    "others": 0.15,
    "trackers": 0.2,
    "secrets": 0.1,
    "whispers": 0.2,
    "files": 0.3,
    "handouts": 0.08,
}
_HANDOUTS_IN_FULL, _HANDOUT_TITLES_LENGTH = 3, 300
_MOST_ROOM = 40_000
_LEAST_SHEET, _MOST_SHEET = 400, 4000
_LATEST_WORDS = 600  # characters at the end of the scene, where the new moves are
_NOTES_CUE_EVERY = 10
_REMEMBER = re.compile(
    r"""(^|[.!?"“*]\s*)((please|and|oh|gm),? )?(remember|don['’]?t forget)\b""", re.I | re.M
)


async def state_parts(
    table: Table,
    sql: Sql,
    moves: Sequence[Move],
    room: int,
    scene: str,
    *,
    viewer: Viewer = GM,
    scene_id: str = SCENE_ID,
) -> list[Part]:
    """Make the prompt's parts for the game's state.

    `room` is the whole prompt's, in tokens, and `scene` is the words of what is happening.
    """
    ceiling = {name: int(share * min(room, _MOST_ROOM)) for name, share in _SHARES.items()}
    setting = await entities.scene(sql, scene_id)
    words = "\n".join([setting.place, *setting.cast, scene])
    named = await _named(sql, viewer, words)

    moving = {move.character_id for move in moves}
    party = await entities.current(sql, viewer, Sheet, EntityKind.CHARACTER)
    party.sort(key=lambda each: each.id not in moving)
    crews = await entities.shared_sheets(sql, viewer)
    cast = [
        *crews,
        *await cast_sheets(sql, viewer, setting),
        *(each for each in named if isinstance(each, Sheet)),
    ]
    others = list({each.id: each for each in cast if each.kind is EntityKind.NPC and not each.done}.values())
    trackers = _by_relevance(await entities.current(sql, viewer, Tracker, *TRACKERS), words)
    pins = await entities.current(sql, viewer, Pin, EntityKind.PIN)

    names = await players.names(sql)
    stats, packs = _party(party, names, words, ceiling["party"])
    playing = {each.player_id for each in party}
    stats += dict.fromkeys(
        f"{names.get(move.player_id, move.speaker)} has no sheet yet."
        for move in moves
        if move.player_id not in playing
    )
    # By the player whose secret each is, so that the record of a turn can be shown without it.
    kept: defaultdict[str | None, list[str]] = defaultdict(list)
    for sheet in (*party, *others):
        for line in _private(sheet):
            kept[line.audience].append(f"{sheet.name} privately has {entry_line(line)}")
    for thing in (*others, *pins, *trackers):
        if isinstance(thing, Sheet) and thing.secret:
            thing = as_known_to(thing, None)
        if thing.secret:
            kept[thing.audience].append(in_full(thing))
    handouts = _handouts(
        await entities.current(sql, viewer, Handout, EntityKind.HANDOUT), words, ceiling["handouts"]
    )
    secrets = kept.pop(None, [])
    private = {owner: _within(lines, ceiling["whispers"] // len(kept)) for owner, lines in kept.items()}
    enemies = [each for each in others if is_veiled(each, table.options)]
    others = [each for each in others if not is_veiled(each, table.options)]
    present = [
        *scene_lines(setting),
        await fight_line(sql, scene_id),
        *_others(others, words, ceiling["others"]),
    ]
    public = [in_full(each) for each in trackers if not each.secret]
    blocks = [
        (PartKind.STATS, "sheets", stats),
        (PartKind.INVENTORY, "inventory", packs),
        (PartKind.CHARACTERS, "scene", present),
        (PartKind.CHARACTERS, "enemies", _others(enemies, words, ceiling["others"])),
        (PartKind.TRACKERS, "trackers", _within(public, ceiling["trackers"])),
        (PartKind.TRACKERS, "handouts", handouts.get(None, [])),
        (PartKind.TRACKERS, "hidden_notes", _within(secrets, ceiling["secrets"])),
        (PartKind.PINS, "pins", [f"- {in_full(each)}" for each in pins if not each.secret]),
    ]
    return [
        *_file_parts(table, [each for each in named if isinstance(each, File)], ceiling["files"]),
        *(
            table.house.part(kind, quote(name, text), hidden=name in ("hidden_notes", "enemies"))
            for kind, name, lines in blocks
            if (text := "\n".join(filter(None, lines)))
        ),
        *(
            _private_part(
                table, owner, names.get(owner, ""), [*private.get(owner, []), *handouts.get(owner, [])]
            )
            for owner in private | handouts
            if owner
        ),
    ]


def _handouts(handouts: Sequence[Handout], words: str, ceiling: int) -> dict[str | None, list[str]]:
    """By who can read them: in full the few that the scene names or that are newest, and then others' titles."""
    named = KeyIndex((each.name, each.id) for each in handouts).find(words)
    held: defaultdict[str | None, list[Handout]] = defaultdict(list)
    for each in sorted(handouts, key=lambda each: (each.id not in named, -each.version)):
        held[each.audience].append(each)
    lines = {}
    for reader, theirs in held.items():
        room, whole = ceiling // (len(held.keys() - {None}) if reader else 1), []
        for each in theirs[:_HANDOUTS_IN_FULL]:
            if room > 0:
                whole.append(clip(in_full(each), max(room, _LEAST_SHEET)))
                room -= len(whole[-1])
        titles = ", ".join(_within([each.name for each in theirs[len(whole) :]], _HANDOUT_TITLES_LENGTH))
        lines[reader] = [*whole, f"Other handouts, to look_up: {titles}"] if titles else whole
    return lines


def _private_part(table: Table, owner: str, name: str, lines: Sequence[str]) -> Part:
    markup = quote("private_notes", "\n".join([directions()["private_notes"], *lines]), player=name)
    return replace(table.house.part(PartKind.TRACKERS, markup, hidden=True), audience=owner)


async def state_cues(
    sql: Sql, moves: Sequence[Move], last: int, *, has_tools: bool, is_planned: bool = False
) -> list[str]:
    """The names of the directions that this turn's state and moves call for.

    Where the plot `is_planned`, the GM is not asked to keep its own notes on it.
    """
    asks = any(move.kind is MoveKind.SAY and _REMEMBER.search(move.text) for move in moves)
    cues = {
        "opening_party": not last and bool(await entities.count(sql, GM, EntityKind.CHARACTER)),
        "remember": asks,
        "remember_pin": asks and has_tools,
        "keep_notes": has_tools
        and not is_planned
        and last % _NOTES_CUE_EVERY == 0
        and not any(
            each.hidden and not each.audience for each in await entities.current(sql, GM, Tracker, *TRACKERS)
        ),
    }
    return [name for name, applies in cues.items() if applies]


async def _named(sql: Sql, viewer: Viewer, words: str) -> list[Entity]:
    """Files and the GM's sheets that the scene names: those named last, and then changed last, come first."""
    index = KeyIndex(await entities.names_near(sql, viewer, words, (*FILES, EntityKind.NPC)))
    latest = index.find(words[-_LATEST_WORDS:])
    found = await entities.several(sql, viewer, index.find(words), Entity)
    return sorted(found, key=lambda each: (each.id not in latest, -each.version))


def _by_relevance(trackers: Sequence[Tracker], words: str) -> list[Tracker]:
    keys = ((key, each.id) for each in trackers for key in (each.name, each.owed_by, each.owed_to))
    named = KeyIndex(keys).find(words)
    return sorted(trackers, key=lambda each: (each.id not in named, -each.version))


def _file_parts(table: Table, files: Sequence[File], ceiling: int) -> Iterator[Part]:
    for file in files:
        if ceiling <= 0:
            return
        text = in_full(file)
        ceiling -= len(text)
        part = table.house.part(PartKind.FILES, quote("file", text), file.name, hidden=file.secret)
        yield replace(part, audience=file.audience)


def _party(
    party: Sequence[Sheet], names: dict[str, str], words: str, ceiling: int
) -> tuple[list[str], list[str]]:
    shown = party[: max(ceiling // _LEAST_SHEET, 6)]
    share = _share(ceiling, len(shown))
    stats = [
        _stats(each, f"played by {names.get(each.player_id or '', 'a player')}", words, share)
        for each in shown
    ]
    if left_out := party[len(shown) :]:
        stats.append(
            f"{plural(len(left_out), 'more character')}: {clip(', '.join(each.name for each in left_out), 300)}"
        )
    packs = [f"{each.name}: {pack}" for each in shown if (pack := _pack(each, words, share))]
    return stats, packs


def _others(others: Sequence[Sheet], words: str, ceiling: int) -> list[str]:
    public = [each for each in others if not each.secret]
    share = _share(ceiling, len(public))
    lines = [
        "; ".join(
            filter(
                None,
                [
                    _stats(each, "the party's" if each.shared else "yours", words, share),
                    _pack(each, words, share),
                ],
            )
        )
        for each in public
    ]
    return _within(lines, ceiling)


def _share(ceiling: int, sheets: int) -> int:
    return min(max(ceiling // max(sheets, 1), _LEAST_SHEET), _MOST_SHEET)


def _stats(sheet: Sheet, whose: str, words: str, share: int) -> str:
    sheet = as_known_to(sheet, None)
    conditions = [
        *(["dead"] if sheet.dead else []),
        _listed(sheet.section(Section.CONDITION), words, share // 8),
    ]
    pieces = [
        _listed(sheet.section(Section.RESOURCE), words, share // (4 if sheet.build else 6)),
        _listed(
            [each for each in sheet.section(Section.STAT) if _is_telling(sheet, each)], words, share * 2 // 5
        ),
        f"conditions: {said}" if (said := ", ".join(filter(None, conditions))) else "",
        f"notes: {clip(one_line(sheet.text), share // 4)}" if sheet.text else "",
    ]
    origin = filter(None, map(one_line, [sheet.build.species, sheet.build.background] if sheet.build else []))
    return f"{sheet.name} ({', '.join([*origin, whose])}): {'; '.join(filter(None, pieces))}"


def _is_telling(sheet: Sheet, stat: Entry) -> bool:
    """Of a 5e character's saves and skills, only their proficient skills say what the scores do not. Code rolls all."""
    if sheet.build is None:
        return True
    is_plain = stat.name in SKILLS and stat.name not in (*sheet.build.skills, *sheet.build.expertise)
    return not (is_plain or stat.name in map(save_line, ABILITIES))


def _pack(sheet: Sheet, words: str, share: int) -> str:
    money, items = (
        [each for each in sheet.section(part) if not each.audience] for part in (Section.MONEY, Section.ITEM)
    )
    return "; ".join(filter(None, [_listed(money, words, share // 8), _listed(items, words, share // 3)]))


def _private(sheet: Sheet) -> list[Entry]:
    return [each for each in sheet.entries.values() if each.audience]


def _listed(lines: Sequence[Entry], words: str, ceiling: int) -> str:
    """Past the ceiling, what the scene names is listed first."""
    if sum(len(entry_line(each)) + 2 for each in lines) > ceiling:
        named = KeyIndex((each.name, each.key) for each in lines).find(words)
        lines = sorted(lines, key=lambda each: (not each.is_health, each.key not in named))
    return ", ".join(_within([entry_line(each) for each in lines], ceiling))


def _within(lines: Sequence[str], ceiling: int) -> list[str]:
    """The first lines that fit, never none, and then a count of the rest."""
    for place, line in enumerate(lines):
        ceiling -= len(line) + 2
        if ceiling < 0 and place:
            return [*lines[:place], f"and {len(lines) - place:,} more (look_up)"]
    return list(lines)
