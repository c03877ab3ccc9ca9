"""Small pieces that the embeds of sheets and trackers share."""

from collections.abc import Callable, Iterable, Sequence

import discord

from bot.domain.results import Wounds
from bot.domain.state import Entity, EntityKind, Entry, Pin, Scene, Section, Sheet, Tracker
from bot.engine.state.enemy_health import vital_line
from bot.engine.state.history import HistoryLine
from bot.engine.text import one_line
from bot.engine.wording.display import condition_text, headline
from cogs.ui.answers import COLOUR, plain
from cogs.ui.paging import Page
from cogs.ui.splitting import length

FIELD_LIMIT = 1024
_SEGMENTS = 10
_LOGGED_A_PAGE = 10


def fitted(text: str, limit: int, dress: Callable[[str], str] = plain) -> str:
    """Escape plain text and cut it to a limit, which escapes and emoji both count toward."""
    if length(dress(text)) <= limit:
        return dress(text)
    text = text[:limit]
    while (over := length(dress(text)) + 1 - limit) > 0:
        text = text[: -max(over // 2, 1)]
    return f"{dress(text).rstrip()}…"


def bar(count: int, maximum: int, segments: int = _SEGMENTS) -> str:
    """Draw a progress bar. It looks empty only at 0, and full only at the maximum."""
    segments = min(maximum, segments)
    if count >= maximum:
        return "▰" * segments
    filled = min(max(round(count * segments / maximum), count > 0), segments - 1)
    return "▰" * filled + "▱" * (segments - filled)


def resource_line(entry: Entry) -> str:
    """Draw a resource, such as hit points, as a bar and its numbers."""
    return f"{bar(entry.count, entry.maximum)} **{entry.count}/{entry.maximum}** {plain(entry.name)}".strip()


def character_line(sheet: Sheet, scene: Scene | None = None, more: Sequence[str] = ()) -> str:
    """Draw a character in one line: a health bar, their name and their conditions, and `more` of how they stand.

    An enemy whose health is veiled has its word in place of the bar.
    """
    pool = vital_line(sheet)
    conditions = [
        condition_text(each, scene) if scene else each.name for each in sheet.section(Section.CONDITION)
    ]
    words = [
        each.text for each in sheet.section(Section.STAT)[:1] if sheet.enemy and each.text in tuple(Wounds)
    ]
    states = ["dead"] if sheet.dead else [*words, *["down"] * sheet.down, *more, *conditions]
    # The bar leads, so that a party's bars stand in a column.
    size = _SEGMENTS // 2 if scene and scene.fight else _SEGMENTS  # a fighter's line has more to say
    lead = f"{bar(pool.count * size, pool.maximum * size, size)} " if pool and pool.maximum else ""
    numbers = (
        f" {pool.count}/{pool.maximum}{'' if pool.is_health else f' {fitted(pool.name, 20)}'}" if pool else ""
    )
    said = f" · *{fitted(', '.join(states), 80)}*" if states else ""
    return f"{lead}**{fitted(sheet.name, 40)}**{numbers}{said}"


def thing_line(thing: Entity, limit: int = 200) -> str:
    """Draw a tracker, a file or a pin in one line. A clock gets a bar."""
    if isinstance(thing, Tracker) and thing.kind is EntityKind.CLOCK:
        return (
            f"{bar(thing.value, thing.maximum, 12)} {fitted(thing.name, limit)} {thing.value}/{thing.maximum}"
        )
    return fitted(headline(thing), 2 * limit if isinstance(thing, Pin) else limit)


def chunks(lines: Iterable[str], limit: int = FIELD_LIMIT, gap: str = "\n") -> list[list[str]]:
    """Group lines into runs that each fit in the limit once joined."""
    runs: list[list[str]] = []
    room = 0
    for line in lines:
        if length(line) > room:
            runs.append([])
            room = limit
        runs[-1].append(line)
        room -= length(line + gap)
    return runs


def history_embed(thing: Entity, log: Sequence[HistoryLine], wanted: int) -> tuple[discord.Embed, Page]:
    """Draw one page of the changes made to a sheet or a thing, and say which page that is."""
    page = Page.of_list(wanted, len(log), _LOGGED_A_PAGE)
    lines = [
        f"**{f'Turn {each.turn}' if each.turn else 'Before play'}** · {fitted(each.author, 40)}"
        f"{f' · *{fitted(one_line(each.reason), 100)}*' if each.reason else ''}\n{fitted(each.change, 230)}"
        for each in log[page.number * _LOGGED_A_PAGE :][:_LOGGED_A_PAGE]
    ]
    embed = discord.Embed(
        title=fitted(f"History: {thing.name or headline(thing)}", 250),
        description="\n".join(lines) or "Nothing has changed yet.",
        colour=COLOUR,
    )
    return embed.set_footer(text=page.note), page
