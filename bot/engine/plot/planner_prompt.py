"""What the planner reads: the setting, the plot, the party, and what has happened since it last planned.

None of it is private to a player, since a host who asks to be spoiled reads what comes of it.
"""

from collections.abc import Iterator, Sequence

from bot.domain.campaign import ScenarioField
from bot.domain.party import Presence
from bot.domain.people import EVERYONE
from bot.domain.plot import Hook
from bot.domain.state import TRACKERS, EntityKind, Pin, Scene, Sheet, Tracker
from bot.domain.story import MoveKind, Turn
from bot.domain.story_time import now_in, time_label
from bot.engine.memory.scribe import how_many_fit, transcript_within
from bot.engine.party.player_names import living_party
from bot.engine.party.safety import content_guidance
from bot.engine.party.wishes import WISH_LIMIT, party_wishes
from bot.engine.plot.adventure_digest import adventure_digest
from bot.engine.plot.loose_names import is_alike, name_words, words_in
from bot.engine.plot.plot_state import BEHIND_THE_SCREEN, TURNS_PLANNED_FROM, Plot, is_outdated
from bot.engine.plot.plot_text import plot_sections, sections_text
from bot.engine.prompts import directions
from bot.engine.table.table import Table
from bot.engine.text import clip, one_line, quote
from bot.engine.wording.display import in_full, scene_lines
from bot.store.campaign import entities, players, scenario, summaries, turns
from bot.store.sqlite.database import Sql

_MOST_ROOM = 24_000  # local tokens
# Ceilings, in characters for each token of room. A token is about four characters.
_SHARES = {"setting": 0.4, "adventure": 0.9, "summary": 0.25, "party": 0.25, "trackers": 0.25, "plot": 0.8}
_SHARE_FOR_TURNS = 0.25
_SPOTLIGHT_TURNS = 20
_LEAST_SPOTLIGHT_TURNS = 4
_TURNS_READ_AGAIN = 2
_SETTING = (
    ScenarioField.PLOT_ESSENTIALS,
    ScenarioField.STORY_BACKGROUND,
    ScenarioField.AI_INSTRUCTIONS,
    ScenarioField.AUTHORS_NOTE,
)


async def planner_material(table: Table, sql: Sql, plot: Plot, scene: Scene, last: int, room: int) -> str:
    """Write the markup that a plan is made from, up to that turn and within so many local tokens."""
    room = min(room, _MOST_ROOM)
    ceiling = {name: int(share * room) for name, share in _SHARES.items()}
    planned_to = plot.brief.turn if plot.brief and not await is_outdated(sql, plot.brief) else 0
    lately = await turns.between(sql, EVERYONE, last - TURNS_PLANNED_FROM, last)
    news = [each for each in lately if each.number > planned_to - _TURNS_READ_AGAIN]
    left_behind = {each.outcome.place for each in lately if each.outcome.place}
    left_behind = {each for each in left_behind if not is_alike(each, scene.place)}
    sections = await plot_sections(sql, BEHIND_THE_SCREEN, scene.id, left_behind=left_behind)
    texts, summary = await scenario.load(sql), await summaries.summary(sql)
    party = await living_party(sql)
    setting = [field for field in _SETTING if field in texts]
    blocks = [
        ("table", f"{directions()[table.options.tone]} {directions()[table.options.lethality]}"),
        ("content_guidance", await content_guidance(sql, texts.get(ScenarioField.CONTENT_GUIDANCE, ""))),
        *((field, clip(texts[field], ceiling["setting"] // len(setting))) for field in setting),
        ("adventure", await adventure_digest(sql, ceiling["adventure"])),
        ("summary", clip(summary.text, ceiling["summary"]) if summary else ""),
        ("party", "\n".join(_character_lines(party, plot, ceiling["party"]))),
        ("trackers", clip(await _tracker_text(sql), ceiling["trackers"])),
        ("plot", "No arc is open.\n\n" * (plot.arc is None) + clip(sections_text(sections), ceiling["plot"])),
    ]
    closing = [
        ("spotlight", "\n".join(await _spotlight_lines(sql, party, lately[-_SPOTLIGHT_TURNS:]))),
        ("wishes", "\n".join(await _wish_lines(sql))),
        ("now", "\n".join([*scene_lines(scene), *_time_lines(plot, scene)])),
    ]
    return "\n\n".join(
        [
            *(quote(name, text) for name, text in blocks if text),
            _latest_within(news, int(room * _SHARE_FOR_TURNS)),
            *(quote(name, text) for name, text in closing if text),
        ]
    )


async def _wish_lines(sql: Sql) -> list[str]:
    return [
        f"{name}: {clip(one_line(text), WISH_LIMIT)}" for name, (text, _) in (await party_wishes(sql)).items()
    ]


def _latest_within(told: Sequence[Turn], room: int) -> str:
    fitting = how_many_fit((each.tokens for each in reversed(told)), room)
    return transcript_within(told[-fitting:], room)


def _character_lines(party: Sequence[Sheet], plot: Plot, ceiling: int) -> Iterator[str]:
    hooked = {each.character_id for each in plot.all(Hook)}
    for sheet in party:
        origin = [sheet.build.species, sheet.build.background] if sheet.build else []
        about = [*origin, *(each.text for each in sheet.entries.values() if each.text[:1].isalpha())][:4]
        said = one_line(f"{sheet.name} ({', '.join(filter(None, about))}): {sheet.text}".replace(" ()", ""))
        yield clip(said, max(ceiling // len(party), 100)) + " [has no hook]" * (sheet.id not in hooked)


async def _tracker_text(sql: Sql) -> str:
    """Promises come first, the oldest at the head, as those are the ones that get forgotten."""
    trackers = await entities.current(sql, BEHIND_THE_SCREEN, Tracker, *TRACKERS)
    promises = [each for each in trackers if each.kind is EntityKind.PROMISE]
    others = [each for each in reversed(trackers) if each.kind is not EntityKind.PROMISE]
    pins = await entities.current(sql, BEHIND_THE_SCREEN, Pin, EntityKind.PIN)
    return "\n".join(map(in_full, [*promises, *pins, *others]))


async def _spotlight_lines(sql: Sql, party: Sequence[Sheet], lately: Sequence[Turn]) -> list[str]:
    """Someone who is named in under half as many replies as the most named has been left out."""
    here = {each.id for each in await players.party(sql) if each.presence is Presence.PLAYING}
    party = [each for each in party if each.player_id in here]
    if len(party) < 2 or len(lately) < _LEAST_SPOTLIGHT_TURNS:
        return []
    replies = [words_in(each.narration) for each in lately]
    named = {each.id: sum(not name_words(each.name).isdisjoint(reply) for reply in replies) for each in party}
    moves = [move.character_id for turn in lately for move in turn.moves if move.kind is MoveKind.SAY]
    return [
        f"{each.name}: made {moves.count(each.id)} moves, named in {named[each.id]} of the last {len(lately)} replies"
        + " [LEFT OUT]" * (2 * named[each.id] < max(named.values()))
        for each in party
    ]


def _time_lines(plot: Plot, scene: Scene) -> list[str]:
    then = f" At your last plan it was {time_label(plot.brief.minute)}." if plot.brief else ""
    return [f"Story time is {time_label(now_in(scene))}.{then}"]
